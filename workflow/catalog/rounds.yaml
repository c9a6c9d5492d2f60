# joint-plus, the data on which it was confirmed, and the exhibits about rounds.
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
    joint-plus:
      function: jointgraph.study.methods.plus:joint_plus
      settings: { k: 64, degree: 10, smoothness: 3, rounds: 5 }
      screen: own
      classifiers: [own]
    joint-plus-1alt:
      view: { of: joint-plus, last_round: 1 }
      classifiers: [own]
    # Whitened principal directions in place of the smooth ones, and one round.
    whitened-1alt:
      function: jointgraph.study.methods.plus:joint_plus
      settings: { k: 64, degree: 10, rounds: 1 }
      screen: own
      classifiers: [own]
