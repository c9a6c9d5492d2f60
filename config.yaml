# The defaults, which are also the quick study. A file given with --configfile needs only the keys
# that it changes: its lists replace these, and its mappings are merged into them.
version: 1

# Results go to results/<study>/.
study: quick

# What to run. The names are entries of the catalog.
datasets: [synthetic, digits] # also: comp, rel, sports, trec
features: [word2vec] # how texts become numbers; also: ngrams, tfidf
unlabeled: [0.9, 0.75, 0.4] # shares of hidden labels, half for validation and half for test
splits: [] # other ways to split, by name
seeds: [0, 1]
# Repeat every run with spoiled inputs, such as { label-noise: [0.1, 0.3] }.
perturbations: {} # also: feature-noise, add-edges, drop-edges, metattack
methods: [radial, knn, kalo, joint-1alt, joint]
classifiers: [ls, gcn, logreg]

# How many of a method's candidates, the best under Label Spreading, get a GCN. Or: all.
gcn_shortlist: 3

# word2vec-sample, googlenews (1.7 GB), or the path of any word2vec or GloVe file.
vectors: word2vec-sample
# A folder with the corpora and vectors, for machines with no network.
data_dir: null
# Where downloads are kept. null: the user's cache folder.
cache_dir: null

# Grid points that share a job; 1 is the full fan-out. It changes no result.
points_per_job: 12
# Let local jobs share their imports. It changes no result.
preload: true
# Where torch computes. On a cluster, a job that is given cuda asks for a GPU.
device: cpu

# What the report shows. An item is left out if the study lacks its data or methods.
tables:
  [summary, results, table1, table2a, table2b, poster, paired, across-datasets, metrics,
   graph-quality, run-times, choices]
figures: [figure1, figure2, figure3, figure4, labeled-share, rounds, sensitivity, ranks, error-time]
# Let the LaTeX tables use the package booktabs.
booktabs: false
# What a reader must know first. The study's page opens with it.
protocol: null
# The run that Figures 3 and 4 picture.
showcase: { dataset: digits, unlabeled: 0.75 }

# How far a test error may lie from the published one in `snakemake verify`.
tolerance: 0.01

# To change a grid, or to add your own data or method, write into the catalog:
#
# catalog:
#   methods:
#     knn:
#       grid: { k: [5, 10] }
