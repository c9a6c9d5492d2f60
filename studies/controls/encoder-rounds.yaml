# Do the unlabeled rows help to train the encoder? It needs the extra `encoder`.
study: control-encoder-rounds
protocol: >-
  joint-encoder trains all-MiniLM-L6-v2 on the labels, and in its second round on the learned
  graph's edges too. Its control trains on the labels again. Each set is a fixed sample of 2,000
  texts, of which all but the labeled ones are tested.
datasets: [cr, sst-5, emotion, ag-news, trec-sample]
features: [minilm-sentence]
seeds: [0]
methods: [joint-encoder, joint-encoder-alpha0]
classifiers: [own]
tables: [by-split, results]
figures: []
