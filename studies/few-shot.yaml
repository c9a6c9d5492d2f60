# Does training the encoder pay? It needs the extras `encoder` and `rivals`.
study: few-shot
protocol: >-
  Each set is a fixed sample of 2,000 texts. 8 or 64 of each class are labeled, and all others are
  tested. There are no validation labels. Every model starts from all-MiniLM-L6-v2, in float32.
  auto and logreg-cv get its frozen embedding. auto-encoder is `jointgraph label --encoder`, and
  auto-tuned adds `--tune`.
datasets: [cr, sst-5, emotion, ag-news, trec-sample]
features: [minilm-sentence]
seeds: [0, 1, 2]
methods: [auto, auto-encoder, auto-tuned, setfit]
classifiers: [logreg-cv]
tables: [by-split, results, run-times]
figures: []
