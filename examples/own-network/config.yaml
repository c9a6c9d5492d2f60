# In this folder: jointgraph run --brief --cores 2
study: hops
datasets: [wiki]
features: [tfidf]
unlabeled: [0.5]
seeds: [0, 1, 2, 3, 4]
methods: [given, auto-given]
classifiers: [hops, pyg-gcn, mlp]
tables: [results, paired, run-times]
figures: [sensitivity, error-time]

catalog:
  datasets:
    wiki:
      function: jointgraph.data.own:table
      files: { file: ../wiki/pages.csv, links: ../wiki/links.csv }
      settings: { label: label, text: title, id: page }
  classifiers:
    hops:
      function: hops:hops
      label: Hops
      trials: 6
      grid: { depth: [1, 2, 3, 4], decay: [0.001, 0.01, 0.1] }
  tables:
    results: &subject { settings: { classifier: hops } }
    paired: *subject
    across-datasets: *subject
  figures:
    sensitivity: *subject
