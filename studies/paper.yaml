# The paper's experiments. The grids are the catalog's.
study: paper
datasets: [synthetic, comp, rel, sports, trec]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [0, 1, 2, 3, 4]
methods: [radial, knn, kalo, joint-1alt, joint-alpha0, joint]
showcase: { dataset: rel, unlabeled: 0.75 }
