# The default estimator and the methods that it builds on, with their data and exhibits.
catalog:
  datasets:
    vehicles:
      function: &newsgroups jointgraph.data.corpora:newsgroups
      files: &archive { archive: 20news }
      settings: { groups: [rec.autos, rec.motorcycles] }
    science:
      function: *newsgroups
      files: *archive
      settings: { groups: [sci.med, sci.space] }
    politics:
      function: *newsgroups
      files: *archive
      settings: { groups: [talk.politics.guns, talk.politics.misc] }
    graphics:
      function: *newsgroups
      files: *archive
      settings: { groups: [comp.graphics, comp.windows.x] }

  methods:
    auto: # JointGraphClassifier() with its defaults
      function: jointgraph.methods.auto:auto
      screen: own
      classifiers: [own]
    joint-feedback: &feedback
      function: jointgraph.methods.joint_feedback:joint_feedback
      settings: &three_rounds { k: 64, degree: 10, rounds: 3 }
      screen: own
      classifiers: [own]
    joint-fixed-graph: # the control: Θ moves as in joint-feedback, and W stays that of round 1
      <<: *feedback
      settings: { <<: *three_rounds, fixed_graph: true }
    joint-plus:
      function: jointgraph.methods.joint_plus:joint_plus
      settings: { k: 64, degree: 10, smoothness: 3, rounds: 5 }
      screen: own
      classifiers: [own]
    joint-plus-1alt:
      view: { of: joint-plus, last_round: 1 }
      classifiers: [own]
    # Whitened principal directions in place of the smooth ones, and one round.
    whitened-1alt:
      function: jointgraph.methods.joint_plus:joint_plus
      settings: { k: 64, degree: 10, rounds: 1 }
      screen: own
      classifiers: [own]

  tables:
    ablation:
      function: jointgraph.report.rounds:first_and_last
      title: What the rounds change
      caption: >-
        Validation error and the embedding's effective rank, from the first round to the last, as
        means over the seeds.
      needs: { classifier: ls }
    by-round:
      function: jointgraph.report.rounds:error_by_round
      title: Error by round
      caption: >-
        Test error after each round, averaged over the seeds. The control moves Θ in the
        same way, and keeps the graph of round 1.
      settings: { method: joint-feedback, control: joint-fixed-graph }
      needs: { method: joint-fixed-graph }
    experts:
      function: jointgraph.report.rounds:expert_weights
      title: Which experts carry the weight
      caption: Each expert's share of the weight in auto, in percent, averaged over the runs.
      needs: { method: auto }
    plus-gain:
      function: jointgraph.report.rounds:gain
      title: joint-plus against its rivals
      caption: >-
        Test error, mean over the seeds, with the lowest of each row in bold. The change is from
        the row's lowest of kalo, joint-1alt and logreg to joint-plus.
      settings: { model: joint-plus, rivals: [kalo, joint-1alt, logreg] }
      needs: { method: joint-plus }

  figures:
    ablation:
      function: jointgraph.report.rounds:traces
      title: Error and rank against round
      caption: Validation error and the embedding's effective rank, as means over the seeds.
      settings: { below: effective_rank }
      needs: { classifier: ls }
