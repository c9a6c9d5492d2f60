# Several labels a row, on texts and on graphs. It needs the extra `encoder`.
study: multi-label
protocol: >-
  A twentieth of NLU++ is labeled, and a tenth of the other sets. Every other row is tested, and
  there are no validation labels. logreg-tags and NetMF choose their settings and their cut by
  cross-validation on the training labels. In hwu64-pairs, nine texts of ten have one intent.
datasets: [nlupp-banking, nlupp-hotels, hwu64-pairs, banking, hotels, blogcatalog, ppi, wikipedia]
features: [ngrams, minilm-sentence]
seeds: [0, 1, 2, 3, 4]
methods:
  - logreg-tags
  - auto-combinations
  - auto
  - auto-encoder
  - auto-encoder-names
  - netmf
  - auto-given-combinations
  - auto-given
classifiers: [own]
tables: [texts, one-tag, command, graphs-told, graphs, macro]
figures: []

catalog:
  datasets:
    nlupp-banking: &texts { without: [auto-encoder, auto-encoder-names, netmf, auto-given, auto-given-combinations] }
    nlupp-hotels: *texts
    hwu64-pairs: *texts
    banking: &command # the command makes its own features, which are those of the rivals here
      function: jointgraph.data.tagged:nlupp
      unlabeled: []
      splits: [twentieth]
      features: [minilm-ngrams]
      files: { archive: nlupp }
      settings: { domain: banking }
      without: [auto, netmf, auto-given, auto-given-combinations]
    hotels: { <<: *command, settings: { domain: hotels } }
    blogcatalog: &graphs { without: [logreg-tags, auto, auto-combinations, auto-encoder, auto-encoder-names] }
    ppi: *graphs
    wikipedia: *graphs
  tables:
    texts: &table
      function: jointgraph.report.summary:scores_by_set
      title: NLU++
      caption: Micro-F1 in percent, averaged over the seeds.
      settings: { <<: &f1 { measure: micro_f1, blocks: features }, datasets: [nlupp-banking, nlupp-hotels] }
    one-tag: { <<: *table, title: Mostly one tag, settings: { <<: *f1, datasets: [hwu64-pairs] } }
    command: { <<: *table, title: NLU++ through the command, settings: { <<: *f1, datasets: [banking, hotels] } }
    graphs: { <<: *table, title: Graphs, settings: &nodes { measure: micro_f1, datasets: [blogcatalog, ppi, wikipedia] } }
    graphs-told:
      <<: *table
      title: Graphs, as their papers score them
      caption: Micro-F1 in percent, if each node gets as many of its likeliest tags as it truly has.
      settings: { <<: *nodes, measure: micro_f1_told_count }
    macro:
      function: jointgraph.report.summary:means
      title: Micro-F1 and macro-F1
      caption: Averaged over the seeds.
      settings: { columns: [micro_f1, macro_f1] }
