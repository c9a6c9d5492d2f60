# Labels in a source domain only; the test points are the whole target domain.
study: adaptation
protocol: >-
  Only the source domain has labels, and every point of the target domain is tested. Texts are
  tf-idf features. There are no validation labels: each model's settings were fixed on six pairs of
  other newsgroups.
datasets: [comp-rec, comp-sci, comp-talk, rec-sci, rec-talk, sci-talk]
features: [tfidf]
seeds: [0, 1, 2, 3, 4]
methods: [joint, no-bridge, bridge-1alt, bridge]
classifiers: [ls, logreg, coral, self-training]
tables: [table2a]
figures: [every-seed]

# Nothing is selected. Each model's settings are its best on six pairs of other newsgroups.
catalog:
  methods:
    joint:
      settings: { margin: 0.3, rounds: 2 }
      grid: { k: [32], beta: null, degree: [20], alpha: [1] }
  classifiers:
    ls: { grid: { trade_off: [0.99] } }
    logreg: { grid: { C: [0.003] } }
    self-training: { grid: { C: [0.01], threshold: [0.75] } }
  tables:
    table2a:
      title: Accuracy on the target domain
      caption: >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold. The graphs are classified by Label Spreading.
