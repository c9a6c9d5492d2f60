# joint-plus with 5 and 20 labels a class, on newsgroup pairs that had no part in its development.
study: joint-plus
protocol: >-
  These newsgroup pairs played no part in the development of joint-plus. 5 or 20 points a class are
  labeled, and every other point is tested. There are no validation labels. Texts are mean word
  vectors.
datasets: [vehicles, science, politics, graphics]
unlabeled: []
splits: [per-class-5, per-class-20]
seeds: [0, 1, 2, 3, 4]
methods: [kalo, joint-1alt, whitened-1alt, joint-plus-1alt, joint-plus]
classifiers: [ls, logreg]
tables: [plus-gain]
figures: [labeled-share]

# These splits have no validation labels. kalo's and logreg's settings are those of few-labels.yaml.
catalog:
  methods:
    kalo:
      grid: { beta: null, degree: [40] }
      screen: poisson
      classifiers: [poisson]
    joint:
      settings: { margin: 0.1, steps: 30, rounds: 1 }
      grid: { k: [64], beta: null, degree: [20], alpha: [0] }
  classifiers:
    ls: { grid: { trade_off: [0.95] } }
    logreg: { grid: { C: [3] } }
  figures:
    labeled-share:
      caption: >-
        Test error, mean and standard deviation over the seeds. kalo's graph is classified by Poisson
        learning, and joint-1alt's by Label Spreading.
