# Intents from 5 labeled texts a class. The splits are fixed, so one seed is enough.
# For 10 a class as well, add 10-shot to `splits` below.
study: intents
protocol: >-
  This is 5-shot learning: five texts of each class are labeled, in Zhang et al.'s fixed splits. The
  other training texts are unlabeled, and so are the test texts, which the graphs include.
  auto-unseen fits without the test texts, like the published methods. There are no validation
  labels.
datasets: [banking77, clinc150, hwu64]
features: [ngrams, minilm-sentence, minilm-ngrams]
seeds: [0]
methods: [knn, joint, auto]
classifiers: [ls, poisson, logreg, auto-unseen]
tables: [published, experts]
figures: []

# There are no validation labels. These settings were fixed on the `valid` texts of banking77 and
# hwu64. The rows have unit length, so the Euclidean and the cosine graph are the same.
catalog:
  datasets: { banking77: &five { splits: [5-shot] }, clinc150: *five, hwu64: *five }
  methods:
    knn: { grid: { k: [10] } }
    joint:
      classifiers: [ls]
      settings: { rounds: 1 } # a second round raised the error
      grid: { k: [128], beta: null, degree: [20], alpha: [0.01] }
  classifiers:
    ls: { grid: { trade_off: [0.95] } }
    logreg: { grid: { C: [0.03] } }
