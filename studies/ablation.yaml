# Why the paper's later rounds do not pay: one change at a time, with 3% of the labels.
study: ablation
protocol: >-
  Each variant changes one setting of the paper's method, and runs five rounds with no early
  stopping. 3% of the points are labeled, and the others are split evenly into validation and test
  points. Texts are mean word vectors.
datasets: [digits, sports]
unlabeled: [0.97]
seeds: [0, 1, 2, 3, 4]
methods:
  [base, alpha-0, alpha-0.01, margin-1, steps-5, steps-100, random-triplets, entropy, sum-scaling,
   joint-plus]
classifiers: [ls]
tables: [ablation]
figures: [ablation]

catalog:
  methods:
    base: &base
      function: jointgraph.methods.joint:joint
      patience: 5 # no early stopping
      settings: &settings { k: 64, degree: 20, alpha: 1, margin: 0.1, steps: 30, rounds: 5 }
    alpha-0: { <<: *base, settings: { <<: *settings, alpha: 0 } }
    alpha-0.01: { <<: *base, settings: { <<: *settings, alpha: 0.01 } }
    margin-1: { <<: *base, settings: { <<: *settings, margin: 1 } }
    steps-5: { <<: *base, settings: { <<: *settings, steps: 5 } }
    steps-100: { <<: *base, settings: { <<: *settings, steps: 100 } }
    random-triplets: { <<: *base, settings: { <<: *settings, triplets: random } }
    entropy: { <<: *base, settings: { <<: *settings, degree: null, gamma: 32 } }
    sum-scaling: { <<: *base, settings: { <<: *settings, degree: null, beta: 1e-5, scaling: sum } }
    joint-plus: { patience: 5 }
  classifiers:
    ls: { grid: { trade_off: [0.9] } }
