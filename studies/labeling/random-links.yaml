# How often links that mean nothing are said to have helped.
study: random-links
protocol: Each seed samples 600 rows, labels 150 of them, and gives a row 8 random links on average.
datasets: [digits, comp, rel, sports, trec]
features: [ngrams]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
loop:
  function: jointgraph.study.simulations.trials:random_links
  settings: { rows: 600, labels: 150, degree: 8 }
tables: [verdicts]
figures: []

catalog:
  tables:
    verdicts:
      function: jointgraph.report.loop:percentages
      title: Random links
      caption: The percentage of runs that say that the links helped, or did harm.
      settings: { by: data, rows: round == 0, columns: { helped: Helped, harmed: Did harm } }
      needs: { loop: true }
