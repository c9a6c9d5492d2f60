# A config as the release's docs taught it, after the upgrade steps of CHANGELOG.md.
study: released
datasets: [mine]
seeds: [100]
methods: [near, paper, paper-1alt, smooth]
classifiers: [ls, logreg]
tables: [table2a]
figures: []
catalog:
  features:
    numbers: { function: "jointgraph.study.jobs.prepare:raw" }
  datasets:
    mine:
      function: jointgraph.data.synthetic:two_cluster_pairs
      features: [numbers]
      unlabeled: [0.6]
  methods:
    near:
      function: jointgraph.graphs.knn:knn_graph
      baseline: true
      grid: { k: [3, 5] }
    paper:
      function: jointgraph.methods.joint:joint
      settings: { k: 2, alpha: 0.01, margin: 0.1, steps: 30, rounds: 3, triplets: random }
      grid: { beta: [1e-3, 0.1] }
    paper-1alt:
      view: { of: paper, last_round: 1 }
    smooth:
      function: jointgraph.methods.joint_plus:joint_plus
      settings: { k: 2, degree: 10, rounds: 2 }
      screen: theirs
      classifiers: [theirs]
  classifiers:
    theirs: { function: "jointgraph.methods.candidate:own_scores" }
    logreg: { grid: { C: [0.1, 1] } }
