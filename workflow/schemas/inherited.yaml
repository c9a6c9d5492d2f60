# The built-in entries that keep their other keys when a config gives them another function or url.
# Released configs rely on that. Add no name, since a config may use it for an entry of its own.
sources:
  [20news, googlenews, trec-questions, word2vec-sample]
datasets:
  [comp, comp-rec, comp-sci, comp-talk, digits, graphics, politics, rec-sci, rec-talk, rel,
   sci-talk, science, sports, synthetic, trec, vehicles]
features:
  [minilm, raw, tfidf, word2vec]
splits:
  [a-tenth, per-class-1, per-class-2, per-class-20, per-class-5, source-half]
methods:
  [auto, bridge, bridge-1alt, end-to-end, given, joint, joint-1alt, joint-alpha0, joint-feedback,
   joint-fixed-graph, joint-plus, joint-plus-1alt, kalo, knn, mix, mix-linear, nca-knn, no-bridge,
   radial, whitened-1alt]
classifiers:
  [coral, gcn, logreg, ls, own, poisson, self-training]
tables:
  [ablation, across-datasets, by-round, by-split, choices, end-to-end, experts, graph-quality,
   metrics, paired, plus-gain, poisson, poster, poster-best, run-times, summary, table1, table2a,
   table2b]
figures:
  [ablation, end-to-end, every-seed, figure1, figure2, figure3, figure4, labeled-share,
   layer-weights, ranks, rounds, sensitivity]
