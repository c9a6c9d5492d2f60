# Given graphs under attack and under noise. The attacks were made against a GCN, not against us.
study: robustness
protocol: >-
  The given graph, the features or the labels are spoiled before any model sees them. Metattack's
  graphs are Pro-GNN's, and were made against a GCN, not against our methods. The other
  perturbations are drawn anew for each seed.
datasets: [prognn-cora, prognn-citeseer, polblogs, chameleon]
seeds: [0, 1, 2]
perturbations: &attacked
  metattack: [0.05, 0.15, 0.25]
methods: [auto-given, refined, unrefined, filtered, no-graph, auto]
classifiers: [own]
tables: [published-attacks, added-edges, by-level]
figures: [level-curves]

# Cora's edges mostly join nodes of one class, and Chameleon's do not.
catalog:
  datasets:
    polblogs: { without: [filtered, no-graph, auto] } # it has no features
    chameleon:
      perturbations: &drawn
        add-edges: [0.25, 0.5, 1]
        drop-edges: [0.25, 0.5, 0.9]
        feature-noise: [0.25, 0.5, 0.9]
        label-noise: [0.1, 0.2, 0.4]
    prognn-cora:
      perturbations: { <<: [*attacked, *drawn] }
