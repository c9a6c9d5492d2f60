# In this folder: jointgraph run --brief --cores 2 --configfile rivals.yaml
study: rivals
datasets: [wine, cancer, digits]
seeds: [0, 1, 2, 3, 4]
methods: [knn, kalo, auto, mutual]
classifiers: [ls, logreg, svm]
tables: [summary, results, paired]
figures: [error-time]

catalog:
  datasets:
    digits: { unlabeled: [], splits: [train-50-val-100] }
