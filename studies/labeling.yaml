# The loop of `jointgraph label`: error against labels spent, and reported accuracy beside the truth.
study: labeling
datasets: [digits, comp, rel, sports, trec, banking77]
features: [ngrams]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]

# Each seed samples `rows` rows, or 40 for each class if that is more, and sets a fifth of them aside.
# A round labels `batch` rows, or 2 for each class if that is more.
loop: { rows: 1500, batch: 50, rounds: 5 }
tables: [first-rows, labels-saved, accuracy, coverage]
figures: [error, accuracy]
