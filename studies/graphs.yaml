# Twelve data sets with their own graphs, on their official splits. Nothing is tuned.
study: graphs
protocol: >-
  Twelve data sets come with their own graphs and official splits. Nothing is tuned, and validation
  labels only weigh the experts. auto and no-graph do not see the graph, and the others do.
datasets:
  [cora, citeseer, pubmed, photo, texas, cornell, wisconsin, actor, chameleon, squirrel,
   minesweeper, tolokers]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] # the seed picks one of the ten splits
methods: [auto-given, no-network, refined, unrefined, no-graph, auto]
classifiers: [own]
tables: [published-graphs, no-validation, experts, run-times]
figures: []

catalog:
  datasets:
    cora: &fixed { splits: [planetoid, planetoid-train], seeds: [0, 1] }
    citeseer: *fixed
    pubmed: *fixed
    photo: { seeds: [0, 1] }
  tables:
    no-validation:
      function: jointgraph.report.published_graphs:beside_published
      title: Without validation labels
      caption: >-
        Test accuracy in percent from Planetoid's 20 training labels a class alone, averaged over
        the seeds. Its 500 validation nodes stay unlabeled.
      settings: { splits: [planetoid-train] }
      needs: { splits: [planetoid-train] }
    experts:
      caption: Each expert's share of the weight in auto-given, in percent, averaged over the runs.
      settings: { method: auto-given }
      needs: { method: auto-given }
    run-times: { caption: "CPU seconds for one fit, averaged over the runs." }
