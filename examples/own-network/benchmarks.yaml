# In this folder: jointgraph run --brief --cores 2 --configfile benchmarks.yaml
study: benchmarks
datasets: [cora, citeseer, texas, cornell, wisconsin, chameleon]
classifiers: [hops, pyg-gcn, sage, gcn-tuned, mlp]
tables: [results, across-datasets, published-rivals, run-times]
figures: [sensitivity, ranks, error-time]
