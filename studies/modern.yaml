study: modern
datasets: [comp, rel, sports, trec]
features: [minilm]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [0, 1, 2, 3, 4]
