# Do the unlabeled rows help to train the encoder? It needs the extra `encoder`.
study: control-encoder-rounds
protocol: >-
  The sets and labels of few-shot.yaml. joint-encoder trains all-MiniLM-L6-v2 on the labels, and in
  its second round on the learned graph's edges too. Its control trains on the labels again.
datasets: [cr, sst-5, emotion, ag-news, trec-sample]
features: [ngrams] # the methods read the texts instead
seeds: [0]
methods: [joint-encoder, joint-encoder-alpha0]
classifiers: [own]
tables: [by-round]
figures: []

catalog:
  tables:
    by-round:
      caption: Test error after each round. The control's second round trains on the labels alone.
      settings: { method: joint-encoder, control: joint-encoder-alpha0 }
      needs: { method: joint-encoder-alpha0 }
