# The settings that Luo, Shi and Wu (2024) give for their networks: medium_graph/run_gnn.sh of
# github.com/LUOyk1999/tunedGNN, in its revised form, which we read in a public copy.
catalog:
  datasets:
    cora:
      classifiers:
        gcn-tuned:
          settings: { width: 512, depth: 3, dropout: 0.7, norm: none, residual: false, linear_first: false, learning_rate: 0.001, weight_decay: 0.0005, epochs: 500 }
        sage-tuned:
          settings: { width: 256, depth: 3, dropout: 0.7, norm: none, residual: false, linear_first: false, learning_rate: 0.001, weight_decay: 0.0005, epochs: 500 }
        gat-tuned:
          settings: { width: 512, depth: 3, dropout: 0.2, norm: none, residual: true, linear_first: false, learning_rate: 0.001, weight_decay: 0.0005, epochs: 500 }
    citeseer:
      classifiers:
        gcn-tuned:
          settings: { width: 512, depth: 2, dropout: 0.5, norm: none, residual: false, linear_first: false, learning_rate: 0.001, weight_decay: 0.01, epochs: 500 }
        sage-tuned:
          settings: { width: 512, depth: 3, dropout: 0.2, norm: none, residual: false, linear_first: false, learning_rate: 0.001, weight_decay: 0.01, epochs: 500 }
        gat-tuned:
          settings: { width: 256, depth: 3, dropout: 0.5, norm: none, residual: true, linear_first: false, learning_rate: 0.001, weight_decay: 0.01, epochs: 500 }
    pubmed:
      classifiers:
        gcn-tuned:
          settings: { width: 256, depth: 2, dropout: 0.7, norm: none, residual: false, linear_first: false, learning_rate: 0.005, weight_decay: 0.0005, epochs: 500 }
        sage-tuned:
          settings: { width: 512, depth: 4, dropout: 0.7, norm: none, residual: false, linear_first: false, learning_rate: 0.005, weight_decay: 0.0005, epochs: 500 }
        gat-tuned:
          settings: { width: 512, depth: 2, dropout: 0.5, norm: none, residual: false, linear_first: false, learning_rate: 0.01, weight_decay: 0.0005, epochs: 500 }
    photo:
      classifiers:
        gcn-tuned:
          settings: { width: 256, depth: 6, dropout: 0.5, norm: layer, residual: true, linear_first: false, learning_rate: 0.001, weight_decay: 0.00005, epochs: 1000, input_scaling: row-normalised }
        sage-tuned:
          settings: { width: 64, depth: 6, dropout: 0.2, norm: layer, residual: true, linear_first: false, learning_rate: 0.001, weight_decay: 0.00005, epochs: 1000, input_scaling: row-normalised }
        gat-tuned:
          settings: { width: 64, depth: 3, dropout: 0.5, norm: layer, residual: true, linear_first: false, learning_rate: 0.001, weight_decay: 0.00005, epochs: 1000, input_scaling: row-normalised }
    chameleon:
      classifiers:
        gcn-tuned:
          settings: { width: 512, depth: 5, dropout: 0.2, norm: none, residual: false, linear_first: false, learning_rate: 0.005, weight_decay: 0.001, epochs: 200 }
        sage-tuned:
          settings: { width: 256, depth: 4, dropout: 0.7, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0.001, epochs: 200 }
        gat-tuned:
          settings: { width: 256, depth: 2, dropout: 0.7, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0.001, epochs: 200 }
    squirrel:
      classifiers:
        gcn-tuned:
          settings: { width: 256, depth: 4, dropout: 0.7, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0.0005, epochs: 500 }
        sage-tuned:
          settings: { width: 256, depth: 3, dropout: 0.7, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0.0005, epochs: 500 }
        gat-tuned:
          settings: { width: 512, depth: 7, dropout: 0.5, norm: batch, residual: true, linear_first: false, learning_rate: 0.005, weight_decay: 0.0005, epochs: 500 }
    minesweeper:
      classifiers:
        gcn-tuned:
          settings: { width: 64, depth: 12, dropout: 0.2, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0, epochs: 2000 }
        sage-tuned:
          settings: { width: 64, depth: 15, dropout: 0.2, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0, epochs: 2000 }
        gat-tuned:
          settings: { width: 64, depth: 15, dropout: 0.2, norm: batch, residual: true, linear_first: false, learning_rate: 0.01, weight_decay: 0, epochs: 2000 }
