# Does the stated accuracy hold where tuning gains most? It needs the extra `encoder`.
study: control-tuned-interval
protocol: >-
  Three sets of few-shot.yaml, with 300 labels that are drawn at random in proportion to the
  classes' sizes. All other texts are tested.
datasets: [cr, emotion, trec-sample]
features: [ngrams] # the methods read the texts instead
seeds: [0, 1, 2, 3, 4]
methods: [auto-tuned]
classifiers: [own]
tables: [stated-accuracy]
figures: []

catalog:
  datasets: { cr: &drawn { splits: [train-300] }, emotion: *drawn, trec-sample: *drawn }
  splits:
    train-300: { function: "jointgraph.data.splits:by_count", settings: { train: 300 } }
