# Domain adaptation. The settings were chosen on eight newsgroups that none of these data sets has.
catalog:
  # A topic is [source, target]: the first and the last group of its hierarchy, by the alphabet.
  datasets:
    comp-rec: &shifted
      function: jointgraph.data.topics:shifted_topics
      files: { archive: 20news }
      unlabeled: [] # a split by ratio would train on the target's labels
      splits: [source-half]
      settings:
        topics:
          comp: &comp [comp.graphics, comp.windows.x]
          rec: &rec [rec.autos, rec.sport.hockey]
    comp-sci:
      <<: *shifted
      settings:
        topics:
          comp: *comp
          sci: &sci [sci.crypt, sci.space]
    comp-talk:
      <<: *shifted
      settings:
        topics:
          comp: *comp
          talk: &talk [talk.politics.guns, talk.religion.misc]
    rec-sci:
      <<: *shifted
      settings: { topics: { rec: *rec, sci: *sci } }
    rec-talk:
      <<: *shifted
      settings: { topics: { rec: *rec, talk: *talk } }
    sci-talk:
      <<: *shifted
      settings: { topics: { sci: *sci, talk: *talk } }

  splits:
    source-half:
      function: jointgraph.data.domains:by_domain
      settings: { labeled: 0.5 }

  methods:
    bridge:
      function: jointgraph.methods.bridge:bridge
      settings: &bridge
        k: 32
        degree: 20
        smoothness: 3
        strength: 1
        margin: 0.3
        steps: 30
        rounds: 3
        trade_off: 0.99
    bridge-1alt:
      view: { of: bridge, last_round: 1 }
    # Smoothness on the input graph alone. With no bridge, every round would be the same.
    no-bridge:
      function: jointgraph.methods.bridge:bridge
      settings: { <<: *bridge, strength: 0, rounds: 1 }

  classifiers:
    coral:
      function: jointgraph.classifiers.coral:coral
      grid: { ridge: [1], C: [0.001] }

  figures:
    every-seed:
      function: jointgraph.report.dots:every_seed
      title: Test error of every run
      caption: A dot for each seed, and a stroke at their mean.
      needs: { toy: false }
