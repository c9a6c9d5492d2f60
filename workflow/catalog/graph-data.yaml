# Data sets that come with a graph. docs/evidence/given-graphs.md has their protocols and credits.
catalog:
  datasets:
    texas: &pei
      function: jointgraph.data.networks:heterophilous
      <<: &network { graph: true, features: [raw], unlabeled: [] }
      splits: [geom-gcn]
      files: { file: texas }
      settings: { split: geom-gcn }
    cornell: { <<: *pei, files: { file: cornell } }
    wisconsin: { <<: *pei, files: { file: wisconsin } }
    actor: { <<: *pei, files: { file: actor } }

    chameleon: &platonov
      <<: *pei
      splits: [platonov]
      files: { file: chameleon }
      settings: { split: platonov }
    squirrel: { <<: *platonov, files: { file: squirrel } }
    minesweeper: { <<: *platonov, files: { file: minesweeper }, measure: roc_auc }
    tolokers: { <<: *platonov, files: { file: tolokers }, measure: roc_auc }

    photo:
      function: jointgraph.data.networks:photo
      <<: *network
      splits: [tunedgnn]
      files: { file: amazon-photo, split: amazon-photo-split }

    prognn-cora: &prognn
      function: jointgraph.data.networks:prognn
      <<: *network
      splits: [prognn]
      files: { file: prognn-cora, split: prognn-cora-split }
      attacks:
        metattack: { 0.05: cora-meta05, 0.15: cora-meta15, 0.25: cora-meta25 }
    prognn-citeseer:
      <<: *prognn
      files: { file: prognn-citeseer, split: prognn-citeseer-split }
      attacks:
        metattack: { 0.05: citeseer-meta05, 0.15: citeseer-meta15, 0.25: citeseer-meta25 }
    polblogs:
      <<: *prognn
      files: { file: polblogs, split: polblogs-split }
      attacks:
        metattack: { 0.05: polblogs-meta05, 0.15: polblogs-meta15, 0.25: polblogs-meta25 }

  splits:
    geom-gcn: { function: &official "jointgraph.data.official_splits:official", settings: { name: geom-gcn } }
    platonov: { function: *official, settings: { name: platonov } }
    tunedgnn: { function: *official, settings: { name: tunedgnn } }
    prognn: { function: *official, settings: { name: prognn } }
    masks: { function: *official, settings: { name: masks } }

  sources:
    texas: &heterophilous
      folder: heterophilous
      url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data
      file: texas.npz
      checksum: sha256:b164b99e6c3d43e4ab07488ec59bd8c815f90cbc1bd4cf425ce587d2b534d844
    cornell: { <<: *heterophilous, file: cornell.npz, checksum: "sha256:684c54ba3daa13b0ba1f04a3d6dd1b1175c1ae9bdeb982851fd4ff96d3aac298" }
    wisconsin: { <<: *heterophilous, file: wisconsin.npz, checksum: "sha256:2543c89838cfc75f737f7c4664cc1d097f8268602c20b2d1bd4f21407df9c074" }
    actor: { <<: *heterophilous, file: actor.npz, checksum: "sha256:c350eef06b2c2a9bf8218be2b57cac6d4003d0922eb597a039e9123f75817816" }
    chameleon: { <<: *heterophilous, file: chameleon_filtered.npz, checksum: "sha256:bf46f07e1fb5249280447e5fe3100f3e82fc4b93ad1e13ffcfdec924b6ac0bb5" }
    squirrel: { <<: *heterophilous, file: squirrel_filtered.npz, checksum: "sha256:f06370ffb3116c5de8b7a600005400b2293c025e0ce2f6916d8201a825505ac7" }
    minesweeper: { <<: *heterophilous, file: minesweeper.npz, checksum: "sha256:e664c8dacf1e8ac466c2c09ed4b237bd2c5541f47a6eae9c6092cb87f16412b3" }
    tolokers: { <<: *heterophilous, file: tolokers.npz, checksum: "sha256:dacf3ac94cec53d03cd2adb5255c08b33dee1656c33ca8164a464bd9450a1667" }
    amazon-photo:
      folder: photo
      url: https://raw.githubusercontent.com/shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz
      file: amazon_electronics_photo.npz
      checksum: sha256:bdb1feb8e6ff42ee44024b04479145029c563fd42fc31bff80af20887ba0439a
    amazon-photo-split:
      folder: photo
      url: https://raw.githubusercontent.com/LUOyk1999/tunedGNN/23f9604e8b13a9a6d3faa2f691cd844006979153/medium_graph/data
      file: amazon-photo_split.npz
      checksum: sha256:0609f6ab15ddabfe33a34f10d960d09499e634472f72104abb1f3be858127432
    prognn-cora: &clean
      folder: prognn
      url: https://raw.githubusercontent.com/danielzuegner/gnn-meta-attack/982d900d05f19f0bd061b8d4988310bd7baa5f91/data
      file: cora.npz
      checksum: sha256:398a5c8f949a4f2a3c8fb248f777d2756c654de714762d6a18c04eaa19a96271
    prognn-citeseer: { <<: *clean, file: citeseer.npz, checksum: "sha256:36e9a5bbe84eaa0c3c6b226f8b27450bb79246a5df22c375b3bacddb856efa8e" }
    polblogs: { <<: *clean, file: polblogs.npz, checksum: "sha256:cd0983c2b1caa3bbe2703a4e316f97bb1dccd33f98800d3d8e4bbe51cc86941b" }
    prognn-cora-split: &split
      folder: prognn
      url: https://raw.githubusercontent.com/ChandlerBang/Pro-GNN/90e11956bf8145dc2ff441fc9923bc95b535f289/splits
      file: cora_prognn_splits.json
      checksum: sha256:40a3e7e4025c349095d425c597a9db53b2ddd2437f0d5ccf7b46417d912f1db0
    prognn-citeseer-split: { <<: *split, file: citeseer_prognn_splits.json, checksum: "sha256:12ab5787371b8826691d0c6f33ba7c250dff2754a0f571578bc83920594bb9a3" }
    polblogs-split: { <<: *split, file: polblogs_prognn_splits.json, checksum: "sha256:06e04855543c9b35fc5d172d1488d12834c8f8d75350616930b9b306be4db296" }
    cora-meta05: &attacked
      folder: prognn
      url: https://raw.githubusercontent.com/ChandlerBang/Pro-GNN/90e11956bf8145dc2ff441fc9923bc95b535f289/meta
      file: cora_meta_adj_0.05.npz
      checksum: sha256:bfb6ed914acbae726906ff0aa09b5ae70713849dcc637d8f08eeb27c0ef24c1f
    cora-meta15: { <<: *attacked, file: cora_meta_adj_0.15.npz, checksum: "sha256:f22e02303c239ba236acf3c214e4ff8e2539d68992737e2d909d02a96eabfc88" }
    cora-meta25: { <<: *attacked, file: cora_meta_adj_0.25.npz, checksum: "sha256:2e0e4eb2293a48f9a54c612bb1ac36b7ef4e643626acf4c159792b2cb6b534d8" }
    citeseer-meta05: { <<: *attacked, file: citeseer_meta_adj_0.05.npz, checksum: "sha256:8d27840b7ead85ed90260d54a6f4ff65740d869e1203017111c7fa9ef355242f" }
    citeseer-meta15: { <<: *attacked, file: citeseer_meta_adj_0.15.npz, checksum: "sha256:69069c65343fc75c7b508bd97263a1a2d96212f62e72259ce34c4146f6db866d" }
    citeseer-meta25: { <<: *attacked, file: citeseer_meta_adj_0.25.npz, checksum: "sha256:63ff4f587683c93f36ff9ef987b9efad36260af5407bdf1a4175359dfb25ce91" }
    polblogs-meta05: { <<: *attacked, file: polblogs_meta_adj_0.05.npz, checksum: "sha256:dc707f19ed4d3e5ad18c309de49a84ab5b2eb1491d6054bec900c8ad5bf0662c" }
    polblogs-meta15: { <<: *attacked, file: polblogs_meta_adj_0.15.npz, checksum: "sha256:db13407a6b283cbc2d428d598019e2dd66e09330589183c4ab34e2203ee43ad0" }
    polblogs-meta25: { <<: *attacked, file: polblogs_meta_adj_0.25.npz, checksum: "sha256:855b846a97b0b85515ab36cd4c5a6f15b5e9ec91a76a1946d157fee7b2272a78" }
