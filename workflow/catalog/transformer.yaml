# Transformer features, and the methods that mix their layers.
catalog:
  features:
    minilm:
      function: jointgraph.features.layers:encode_layers
      settings:
        model: sentence-transformers/all-MiniLM-L6-v2
        max_tokens: 256
        device: $device
        precision: auto

  methods:
    mix:
      function: jointgraph.methods.mix:mix
      settings: { margin: 0.3, steps: 100, rounds: 2 }
      grid: { degree: [20], alpha: [1] }
    mix-linear:
      function: jointgraph.methods.mix_linear:mix_linear
      settings: { mix_margin: 0.3, mix_steps: 100, rounds: 2 }
      grid: { k: [64], margin: [0.1, 0.3], steps: [10, 30], degree: [20], alpha: [1] }

  tables:
    poster-best:
      function: jointgraph.report.poster:against_best
      title: Against the poster's best
      caption: >-
        Test error of Label Spreading, averaged over cells and seeds, beside the mean of the lowest
        error that the poster has in each cell. The poster's features are word2vec.
      needs:
        classifier: ls
        datasets: [comp, rel, sports, trec]
        splits: [unlabeled-0.9, unlabeled-0.75, unlabeled-0.6, unlabeled-0.4]

  figures:
    layer-weights:
      function: jointgraph.report.layers:layer_weights
      title: Learned layer weights
      caption: >-
        The selected weights of mix, mean and standard deviation over the seeds. Layer 0 holds the
        token embeddings. The layers have equal variance, and the weights' magnitudes sum to 1.
      needs: { method: mix }
