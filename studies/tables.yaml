# The default beside a forest, boosting and an SVM, on 24 tables.
study: tables
protocol: >-
  Each table of the KEEL repository is cut to at most 2,000 rows. Numbers are standardised, and
  categories are one-hot. A tenth of each class is labeled, and every other row is tested. There are
  no validation labels. forest is scikit-learn's, untuned. The models that end in -cv tune themselves
  by cross-validation on their training labels. Only auto sees the unlabeled rows.
datasets:
  [australian, banana, bupa, chess, contraceptive, german, heart, ionosphere, letter, magic,
   movement_libras, penbased, phoneme, pima, ring, satimage, segment, sonar, spambase, splice,
   texture, tic-tac-toe, vehicle, vowel]
seeds: [0, 1, 2, 3, 4]
methods: [auto]
classifiers: [forest, forest-cv, boosting-cv, svm-cv, logreg-cv]
tables: [results, across-datasets, experts]
figures: [error-time, ranks]

catalog:
  classifiers:
    forest: { grid: null }
