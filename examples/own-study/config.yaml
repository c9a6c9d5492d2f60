# In this folder: jointgraph run --brief --cores 2
study: own
datasets: [tickets]
features: [tfidf]
unlabeled: [0.5]
seeds: [0]
methods: [knn, mutual, joint]
classifiers: [ls, logreg]
tables: [summary, table2a, choices]
figures: [figure3]

catalog:
  datasets:
    tickets:
      function: jointgraph.data.own:table
      files: { file: ../tickets.csv }
      settings: { label: label, text: text }
  methods:
    mutual:
      function: mutual_knn:mutual_knn
      grid: { k: [10, 20, 40] }
    joint:
      grid: { k: [16], beta: [0.1], alpha: [0.01] }
