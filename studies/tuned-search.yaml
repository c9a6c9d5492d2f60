# The choice of gcn-tuned's settings where its authors give none. It needs the extra `rivals`.
study: tuned-search
protocol: >-
  Ten random points of the space of Luo, Shi and Wu (2024) train on the first split, whose
  validation labels choose one. On the two large sets a training stops early, and on tolokers only
  the narrowest width is tried.
datasets: [texas, cornell, wisconsin, actor, tolokers]
seeds: [0]
methods: [given]
classifiers: [gcn-tuned]
tables: [choices]
figures: []

catalog:
  datasets:
    actor:
      classifiers: { gcn-tuned: { settings: { patience: 50 } } }
    tolokers:
      classifiers: { gcn-tuned: { settings: { width: 64, weight_decay: 0, patience: 100 } } }
  classifiers:
    ls: { grid: { trade_off: [0.9] } } # it only ranks the graphs, and there is one
