# What d32f02a named, written by that commit.
flags:
  label: [-h, --help, --label, --out, --unlabeled-marker, --classes, --sheet, --decimal, --encoding, --probabilities,
    --no-probabilities, --quiet, --vectors, --encoder, --encoder-prompt, --encoder-revision, --seed, --forget,
    --text, --numeric, --category, --ignore]
  predict: [-h, --help, --out, --sheet, --decimal, --encoding, --probabilities, --no-probabilities, --quiet,
    --vectors, --encoder]
  init: [-h, --help]
  run: [-h, --help]
rules: [all, alternate, build_graph, classify, export, export_run, featurize, fetch, figure, gcn, label_loop,
  load, merge, page, propagate, provenance, publish, score, select, shortlist, significance,
  snapshot, split, study, table, verify]
defaults:
  version: 1
  study: quick
  datasets: [synthetic, digits]
  features: [word2vec]
  unlabeled: [0.9, 0.75, 0.4]
  splits: []
  seeds: [0, 1]
  methods: [radial, knn, kalo, joint-1alt, joint]
  classifiers: [ls, gcn, logreg]
  gcn_shortlist: 3
  vectors: word2vec-sample
  data_dir: null
  cache_dir: null
  points_per_job: 12
  preload: true
  device: cpu
  tables: [summary, table1, table2a, table2b, poster, paired, across-datasets, metrics, graph-quality,
    run-times, choices]
  figures: [figure1, figure2, figure3, figure4, labeled-share, rounds, sensitivity, ranks]
  showcase: {dataset: digits, unlabeled: 0.75}
  tolerance: 0.01
catalog:
  datasets: [comp-rec, comp-sci, comp-talk, rec-sci, rec-talk, sci-talk, wine, cancer, 20news10, cora,
    citeseer, g241c, g241d, digit1, usps, coil, bci, book-text, banking77, clinc150, hwu64, synthetic,
    digits, comp, rel, sports, trec, vehicles, science, politics, graphics]
  splits: [source-half, train-10-val-20, train-50-val-100, train-100-val-200, planetoid, labels-10, labels-100,
    5-shot, 10-shot, per-class-1, per-class-2, per-class-5, per-class-20, a-tenth]
  methods: [bridge, bridge-1alt, no-bridge, end-to-end, radial, knn, kalo, given, joint-1alt, joint, joint-alpha0,
    nca-knn, auto, joint-feedback, joint-fixed-graph, joint-plus, joint-plus-1alt, whitened-1alt, mix,
    mix-linear]
  classifiers: [coral, knn-ls-cv, knn-poisson-cv, logreg-cv, auto-unseen, ls, gcn, logreg, own, poisson,
    self-training]
  figures: [every-seed, end-to-end, figure1, figure2, figure3, figure4, labeled-share, rounds, sensitivity,
    ranks, ablation, layer-weights]
  features: [span, ngrams, minilm-sentence, raw, word2vec, tfidf, minilm]
  tables: [published, end-to-end, summary, by-split, table1, table2a, table2b, poster, paired, across-datasets,
    metrics, graph-quality, run-times, choices, poisson, ablation, by-round, experts, plus-gain, poster-best]
  sources: [ssl-book, cora, citeseer, banking77, clinc150, hwu64, 20news, trec-questions, word2vec-sample,
    googlenews]
