# The flag `suspect label`.
study: suspect-labels
datasets: [digits]
seeds: [0, 1, 2]
loop:
  function: jointgraph.study.simulations.trials:wrong_labels
  settings: { labels: 200, wrong: 10 }
tables: [flags]
figures: []

catalog:
  tables:
    flags:
      function: jointgraph.report.summary:means
      title: Wrong labels
      caption: 10 of 200 random labels are made wrong. The counts are means over the seeds.
      settings: { columns: [flags, found] }
      needs: { loop: true }
