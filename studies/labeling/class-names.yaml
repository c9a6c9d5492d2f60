# `jointgraph label --classes`, on the intent sets' `train` and `valid` texts.
study: class-names
datasets: [banking77, clinc150, hwu64]
features: [minilm-sentence]
seeds: [0]
loop:
  function: jointgraph.study.simulations.trials:class_names
  settings: # the names' encoder, which must be that of the features
    model: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
tables: [errors, expected]
figures: []

catalog:
  datasets: { banking77: &valid { settings: { scored: valid } }, clinc150: *valid, hwu64: *valid }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: Starting from class names
      caption: >-
        Error on all rows: of the nearest name by cosine, of the classes' names with no label, of
        the names with twice as many labels as classes, picked by priority, and of five random labels
        a class, without the names and with them.
      settings: { rows: [method], across: dataset, measure: test_error }
      needs: { loop: true }
    expected:
      function: jointgraph.report.summary:means
      title: Is the confidence calibrated?
      caption: The error on all rows, beside the one that the rows' mean confidence implies.
      settings: { columns: [test_error, expected_error] }
      needs: { loop: true }
