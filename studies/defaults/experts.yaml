# What each expert of `auto` is worth: the error without it, on each kind of data.
study: default-experts
protocol: >-
  The default runs with all of its experts, and without each in turn. The labels are our own draws
  on development seeds, never a published split, and every other point is tested. There are no
  validation labels. Each kind of data has its own count of labels.
datasets:
  [g241c, g241d, digit1, usps, coil, bci, digits, sports, comp, cora, hwu64, australian, banana,
   chess, ionosphere, phoneme, segment, spambase, vehicle]
unlabeled: []
splits: [texts]
seeds: [110, 111]
methods:
  [auto, no-feedback, no-self-training, no-joint-graph, no-main-graph, no-thin-graph,
   no-main-linear, no-all-linear, no-trees]
classifiers: [own]
tables: [errors]
figures: []

catalog:
  datasets:
    g241c: &book { splits: [10-labels, 100-labels] }
    g241d: *book
    digit1: *book
    usps: *book
    coil: *book
    bci: *book
    digits: *book
    cora: { splits: [texts] }
    hwu64: { splits: [intents], features: [ngrams], seeds: [110], settings: { scored: valid } }
    australian: &table { splits: [tables] }
    banana: *table
    chess: *table
    ionosphere: *table
    phoneme: *table
    segment: *table
    spambase: *table
    vehicle: *table
  splits:
    10-labels: &split { function: "jointgraph.data.splits:by_count", settings: { train: 10 } }
    100-labels: { <<: *split, settings: { train: 100 } }
    texts: { <<: *split, settings: { train: 20, per_class: true } }
    intents: { <<: *split, settings: { train: 5, per_class: true } }
    tables:
      function: jointgraph.data.splits:by_ratio
      settings: { unlabeled: 0.9, validation: false }
      validation: false
  methods:
    no-feedback: &auto
      function: jointgraph.methods.auto:auto
      screen: own
      classifiers: [own]
      settings: { without: joint graph with feedback }
    no-self-training: { <<: *auto, settings: { without: joint graph with self-training } }
    no-joint-graph: { <<: *auto, settings: { without: joint graph } }
    no-main-graph: { <<: *auto, settings: { without: graph of the main directions } }
    no-thin-graph: { <<: *auto, settings: { without: thin graph } }
    no-main-linear: { <<: *auto, settings: { without: linear model of the main directions } }
    no-all-linear: { <<: *auto, settings: { without: linear model of all directions } }
    no-trees: { <<: *auto, settings: { without: trees } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: Without each expert
      caption: >-
        Error on the unlabeled points. The first two columns are six of the book's sets and digits.
        The texts are sports, comp and Cora with 20 labels a class, the intents are HWU64 as n-grams
        with 5, and the tables are eight of KEEL's with a tenth labeled.
      settings: { rows: [method], across: split, measure: test_error }
