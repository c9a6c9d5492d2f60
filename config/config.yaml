# For a project that imports the workflow as a module. In a checkout, edit ../config.yaml instead.
# These keys are laid over the defaults. README.md lists the others.
study: quick
datasets: [synthetic, digits]
unlabeled: [0.9, 0.75, 0.4]
seeds: [0, 1]
methods: [radial, knn, kalo, joint-1alt, joint]
classifiers: [ls, gcn, logreg]
