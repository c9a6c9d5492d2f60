# The paper's experiments. The grids are the catalog's.
study: paper
protocol: >-
  The experiments of Vargas-Vieyra, Bellet and Denis (2020). 40% to 90% of the points are unlabeled,
  and split evenly into validation and test points. Texts are means of 43,981 of the GoogleNews word
  vectors. The synthetic data is our reconstruction.
datasets: [synthetic, comp, rel, sports, trec]
unlabeled: [0.9, 0.75, 0.6, 0.4]
seeds: [0, 1, 2, 3, 4]
methods: [radial, knn, kalo, joint-1alt, joint-alpha0, joint]
showcase: { dataset: rel, unlabeled: 0.75 }
tables:
  [summary, table1, table2a, table2b, poster, paired, across-datasets, metrics, graph-quality,
   run-times, choices]

catalog:
  tables:
    table1: { title: "Table 1: synthetic data" }
    table2a: { title: "Table 2a: Label Spreading" }
    table2b: { title: "Table 2b: GCN" }
  figures:
    figure1: { title: "Figure 1: the synthetic data" }
    figure2: { title: "Figure 2: graphs on the synthetic data" }
    figure3: { title: "Figure 3: the representation" }
    figure4: { title: "Figure 4: the graph" }
