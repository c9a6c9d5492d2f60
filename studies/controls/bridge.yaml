# Does the bridge do more than centring each domain, or than its rounds' extra steps?
# These tasks have no validation labels, and nothing is selected.
study: control-bridge
protocol: >-
  A control of the bridge between two domains: centring each domain alone, and as many steps without
  the bridge. Only the source domain has labels, and nothing is selected.
datasets: [comp-sci, rec-sci, sci-talk]
features: [tfidf]
seeds: [100]
methods: [no-bridge-90-steps, no-bridge-centred, bridge-1alt, bridge]
classifiers: [ls]
tables: [errors]
figures: []

catalog:
  methods:
    no-bridge-centred:
      function: jointgraph.study.controls:bridge_centred
      settings: &no_bridge
        { k: 32, degree: 20, smoothness: 3, strength: 0, margin: 0.3, steps: 30, rounds: 1, trade_off: 0.99 }
    no-bridge-90-steps:
      function: jointgraph.methods.bridge:bridge
      settings: { <<: *no_bridge, steps: 90 }
  classifiers:
    ls: { grid: { trade_off: [0.99] } }
  tables:
    errors:
      function: jointgraph.report.summary:mean_errors
      title: The bridge or centring
      caption: Error of Label Spreading on the target domain, with seed 100.
      settings: { rows: [method], across: dataset, measure: test_error }
