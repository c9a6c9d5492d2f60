# Pictures. The cut has no public address: put 60 test images of each class of CIFAR-10 (Krizhevsky)
# in tables/cifar10-600/, with a folder for each class.
study: pictures
protocol: >-
  600 test images of CIFAR-10 are embedded by facebook/dinov2-small. Three a class are labeled, and
  the others are tested. There are no validation labels.
datasets: [cifar10]
features: [raw]
unlabeled: []
splits: [per-class-3]
seeds: [0, 1, 2, 3, 4]
methods: [auto]
classifiers: [logreg-cv]
tables: [results]
figures: []

catalog:
  splits:
    per-class-3: { function: "jointgraph.data.splits:per_class", settings: { count: 3 } }
  datasets:
    cifar10: { function: "jointgraph.data.own:table", files: { file: tables/cifar10-600 }, settings: { label: label } }
