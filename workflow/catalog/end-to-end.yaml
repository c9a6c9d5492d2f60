# Training the representation, the graph and the classifier together.
catalog:
  methods:
    end-to-end:
      function: jointgraph.methods.end_to_end:end_to_end
      settings: { k: 64, degree: 20, step_size: 0.06, steps: 4, rounds: 5, device: $device }
      patience: 5
      screen: own
      classifiers: [own]

  tables:
    end-to-end:
      function: jointgraph.report.rounds:gain
      title: End to end against two stages
      caption: >-
        Test error, mean over the seeds, with the lowest of each row in bold. The change is from
        joint-1alt to end-to-end.
      settings: { model: end-to-end, rivals: [joint-1alt] }
      needs: { method: end-to-end }

  figures:
    end-to-end:
      function: jointgraph.report.rounds:traces
      title: End-to-end training
      caption: >-
        Validation error, and the cross-entropy of the training labels when they are held out of
        the spreading, as means over the seeds. A round is 4 gradient steps.
      settings: { below: loss, lines: split, method: end-to-end }
      needs: { method: end-to-end }
