# The benchmarks of Chapelle, Schölkopf and Zien's book. A seed picks one of its 12 fixed splits.
study: ssl-book
protocol: >-
  The benchmarks of Chapelle, Schölkopf and Zien's book have 12 fixed splits of 10 labels and 12 of
  100, and every other point is tested. There are no validation labels. The models that end in -cv
  tune themselves by cross-validation on their training labels.
datasets: [g241c, g241d, digit1, usps, coil, bci, book-text]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
methods: [joint-1alt, joint, auto]
classifiers: [ls, knn-ls-cv, knn-poisson-cv, logreg-cv]
tables: [published, experts]
figures: []

# There are no validation labels. The -cv models tune themselves on the training labels, and joint
# has the settings of the few-labels study.
catalog:
  methods:
    joint:
      settings: { rounds: 3 }
      grid: { k: [64], beta: null, degree: [20], alpha: [0.01] }
  classifiers:
    ls: { grid: { trade_off: [0.95] } }
  tables:
    published: { title: The benchmarks of the book }
