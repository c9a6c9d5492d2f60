# The flag `unfamiliar`, on Banking77's `train` and `valid` texts.
study: unfamiliar
datasets: [banking77]
features: [minilm-sentence, ngrams]
seeds: [0, 1, 2]
loop:
  function: jointgraph.study.simulations.trials:missing_classes
  settings: { missing: 15, per_class: 10 }
tables: [flags]
figures: []

catalog:
  datasets: { banking77: { settings: { scored: valid } } }
  tables:
    flags:
      function: jointgraph.report.summary:means
      title: Classes with no label
      caption: >-
        15 of the 77 classes have no label, and the others have ten. An AUROC says how well a score
        tells their rows apart. The other figures are shares of rows. All are means over the seeds.
      settings:
        columns:
          mass_auroc: AUROC of the label mass
          confidence_auroc: AUROC of confidence
          missing_flagged: Their rows flagged
          others_flagged: Other rows flagged
          missing_in_first_50: Their share of the first 50 to label
      needs: { loop: true }
