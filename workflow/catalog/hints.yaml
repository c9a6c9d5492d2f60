# Texts with cheap, partly wrong labels, and the classifiers that read those. See docs/hints.md.
catalog:
  datasets:
    trec-rules:
      function: &wrench jointgraph.data.hinted:wrench
      <<: &few { unlabeled: [], splits: [5-of-train, 20-of-train] }
      files: { archive: wrench-trec }
      settings: { tagged: true }
    youtube: { function: *wrench, <<: *few, files: { archive: wrench-youtube } }
    sms:
      function: *wrench
      <<: *few
      files: { archive: wrench-sms }
      settings: { voted: false } # outside `train`, the votes do not belong to their texts
    youtube-shuffled: { function: "jointgraph.data.hinted:shuffled_wrench", <<: *few, files: { archive: wrench-youtube } }
    banking77-simulated: &simulated { function: "jointgraph.data.hinted:simulated_intents", <<: *few, files: { archive: banking77 } }
    banking77-shuffled: { <<: *simulated, settings: { shuffled: true } }

  splits:
    5-of-train: { function: &of_train "jointgraph.data.official_splits:of_training_rows", settings: { count: 5 }, validation: false }
    20-of-train: { function: *of_train, settings: { count: 20 }, validation: false }

  classifiers:
    auto-hints:
      function: jointgraph.study.unseen:predict_hinted
    hint-vote:
      function: jointgraph.methods.hints.rivals:hint_vote
    snorkel: # it needs the extra `rivals`. The settings did best on WRENCH without its test rows.
      function: jointgraph.methods.hints.rivals:snorkel
      label: Snorkel
      settings: { epochs: 200, rate: 0.001, C: 0.003, label_weight: 100 }

  sources:
    wrench-trec:
      file: wrench-trec.zip
      folder: wrench/trec
      url: https://raw.githubusercontent.com/JerrryNie/DyGen/41902c324779157a272548a008a6e487f6d81acc/datasets/trec
      checksums:
        label.json: sha256:c5b6ea0cd3a4632639df7eea02f92640ffb561dd6421d831bad7544defdb2e71
        train.json: sha256:92a1cfc914222003512efd69ee55bd89150bf42f35400c1325f861bfe2a0e350
        valid.json: sha256:56b27e6796ecb4fe63d60060306bdb65dec6f8e5f345cdce068eb50a5f90b5c9
        test.json: sha256:95b1a8fbefbeda9b75b96416814dd46794872809a2295832761b2a0b7bc5de3d
    wrench-youtube:
      file: wrench-youtube.zip
      folder: wrench/youtube
      url: https://raw.githubusercontent.com/JerrryNie/DyGen/41902c324779157a272548a008a6e487f6d81acc/datasets/youtube
      checksums:
        label.json: sha256:6837af4230238ed5c9d5d32ce309083b24491fe5d085f0b779298e7c67eeb74a
        train.json: sha256:8c487acf4e3e16b340e28f3633d5613f83c4db2d3b287e4341c86ff8f2192705
        valid.json: sha256:01d28d71c48e34bdde0566a9eead1d9694baa4eae176cea6d979bb59c4516df3
        test.json: sha256:ef04412aee047657e41d7ad1411f11d05fce13b642bf1bec8897d138343ee12d
    wrench-sms:
      file: wrench-sms.zip
      folder: wrench/sms
      url: https://raw.githubusercontent.com/JerrryNie/DyGen/41902c324779157a272548a008a6e487f6d81acc/datasets/sms
      checksums:
        label.json: sha256:5ba8069344eaf5578717910018232889bb77d6dad78b7fe7d002aeb089bc7efb
        train.json: sha256:9d77f52d2af078dbcecffad72c6b22cb6f8fe89c68db0ad99e811be06ec46800
        valid.json: sha256:977a3b91bdbdb12186b44ee422a51eac85de343b8159e4973b16cf4b3d245d32
        test.json: sha256:7a3fad03b9ad609e91a276e92b3bc31fbb8a48eacbc1bf42853cd440a4f6c080
