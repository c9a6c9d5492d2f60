# The paper's 16 cells: end-to-end training and joint-plus against two stages.
study: end-to-end
protocol: >-
  Training through the graph is compared with two stages that have the same start, dimension and
  degree. The unlabeled points are split evenly into validation and test points. Texts are mean word
  vectors.
datasets: [comp, rel, sports, trec]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [0, 1, 2, 3, 4]
methods: [joint-1alt, end-to-end, joint-plus]
classifiers: [ls]
tables: [end-to-end, choices]
figures: [end-to-end]

# The two stages get the same start, k and degree as end-to-end.
catalog:
  methods:
    joint:
      settings: { rounds: 1 }
      grid: { k: [64], beta: null, degree: [20], alpha: [0] }
