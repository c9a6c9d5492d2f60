# Is a larger encoder worth its time? It needs the extra `encoder`.
study: encoders
protocol: >-
  The sets of few-shot.yaml, with 64 labels a class. Each method is the command's fit, without or
  with --tune, on all-MiniLM-L6-v2 or, if its name says so, on all-mpnet-base-v2.
datasets: [cr, sst-5, emotion, ag-news, trec-sample]
features: [ngrams] # the methods read the texts instead
seeds: [0]
methods: [auto-encoder, auto-tuned, mpnet, mpnet-tuned]
classifiers: [own]
tables: [results, summed-times]
figures: []

catalog:
  datasets: { cr: &many { splits: [per-class-64] }, sst-5: *many, emotion: *many, ag-news: *many, trec-sample: *many }
  methods:
    mpnet: &frozen
      function: jointgraph.study.encoder_methods:labeled_texts
      screen: own
      classifiers: [own]
      resources: { mem_mb: 8000, runtime: 120 }
      settings: &mpnet
        model: sentence-transformers/all-mpnet-base-v2
        revision: e8c3b32edf5434bc2275fc9bab85f82640a19130
    mpnet-tuned: { <<: *frozen, settings: { <<: *mpnet, tune: true } }
