# Data sets with several labels a row, and the methods that read tags. See docs/tags.md.
catalog:
  datasets:
    nlupp-banking: &banking
      function: jointgraph.data.tagged:nlupp
      unlabeled: []
      splits: [twentieth]
      files: { archive: nlupp }
      settings: { domain: banking }
    nlupp-hotels: { <<: *banking, settings: { domain: hotels } }
    hwu64-pairs:
      function: jointgraph.data.tagged:paired_intents
      <<: &tenth { unlabeled: [], splits: [tenth] }
      files: { archive: hwu64 }
    blogcatalog: { function: "jointgraph.data.tagged:matlab_graph", <<: *tenth, features: [raw], files: { file: blogcatalog } }
    ppi: &ppi
      function: jointgraph.data.tagged:listed_graph
      <<: *tenth
      features: [raw]
      files: { edges: ppi-edges, tags: ppi-tags }
    wikipedia: { <<: *ppi, files: { edges: wikipedia-edges, tags: wikipedia-tags } }

  splits:
    twentieth: { function: "jointgraph.data.official_splits:official", settings: { name: twentieths }, validation: false }
    tenth: { function: "jointgraph.data.splits:by_ratio", settings: { unlabeled: 0.9, validation: false }, validation: false }

  methods:
    auto-combinations: # each combination of tags is a class
      function: jointgraph.methods.auto:auto
      <<: &own { screen: own, classifiers: [own] }
      settings: { combinations: true }
    auto-given-combinations: { function: "jointgraph.methods.auto:auto_given", <<: *own, settings: { combinations: true } }
    logreg-tags:
      function: jointgraph.methods.tags.rivals:logistic_tags
      <<: *own
      settings: { C: [0.0003, 0.003, 0.03, 0.3, 10] }
    netmf:
      function: jointgraph.methods.tags.rivals:netmf
      label: NetMF
      <<: *own
      settings: { windows: [1, 10], C: [0.001, 0.015, 0.04, 0.1] }
      resources: { mem_mb: 3000 }
    auto-encoder-names: # the command `label`, with --classes
      function: jointgraph.study.encoder_methods:labeled_texts
      <<: *own
      settings: { model: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, named: true }

  sources:
    blogcatalog:
      file: blogcatalog.mat
      folder: tagged-graphs
      url: https://raw.githubusercontent.com/phanein/deepwalk/6e6dff245e4692e9bea47e9017c1034e51afbf29/example_graphs
      checksum: sha256:d4f4fb89ce1ccd4b7e2a183386c000773cc9362cc61f1be5b246a6d9c259da8f
    ppi-edges: &prone
      file: PPI.ungraph
      folder: tagged-graphs
      url: https://raw.githubusercontent.com/THUDM/ProNE/873630a5943f3eba8f4bbc9751fdf16af98d2171/data
      checksum: sha256:853faf8f8f9705d0ccf2f12db80277cc779ccef04ba6a8703671138dca76796a
    ppi-tags: { <<: *prone, file: PPI.cmty, checksum: "sha256:d57a61e7cc5c46acafdd370c5126a2a5c57cb23f1a84ed1d0877f20149c90637" }
    wikipedia-edges: { <<: *prone, file: wikipedia.ungraph, checksum: "sha256:b7fb8e25ce2870a518004e1efff4a691545d358fdb401bfa2f0d2091f58de4ef" }
    wikipedia-tags: { <<: *prone, file: wikipedia.cmty, checksum: "sha256:4637f70be5df82868d01e2fca2c9a702d35457beedf0f42c55a79b749d1f2411" }
    nlupp:
      file: nlupp.zip
      folder: nlupp
      url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/nlupp/data
      checksums:
        ontology.json: sha256:58736607898d17f73e8afa4fa41ca455670756398f3fc91751c31b62327e38c5
        banking/fold0.json: sha256:bc9544ba197f5f073d07beab056466997ad986077d1ee46b434a251568034d0c
        banking/fold1.json: sha256:ebe7cb30185e0884c9f6a20c8650636bb7ed0419d1a1a5608d63eb323f5df2ec
        banking/fold2.json: sha256:9ce7cc6605cfa7dcb07be2b5f6ecb6cc075db5f344c998963a7a0be34727db99
        banking/fold3.json: sha256:caff1b2b46503f85ae0ea2add66498857b341c87e87fa3dfbd3e8f12ee092fcd
        banking/fold4.json: sha256:2c5121f7bcdca72c5a790b6a5ab1de6e0d89f5e9c6038bfa36507942f91aae5e
        banking/fold5.json: sha256:fbc4252be25dfe5fd81b246eb51bcd9fccf509e43d29968832b99dcd0595449e
        banking/fold6.json: sha256:fc2cbe872188462202f0fa4abdc4ee3bb38df130530500cb29f0c58c7f130cf1
        banking/fold7.json: sha256:3029b8f9364ce6fc5ea202dc3b5d00b89a678cc90e49be0b865ace4cd944cea9
        banking/fold8.json: sha256:7c76964657343991ed2d2c874db11b679b35cbe9fbf1ab05259667c02fd87335
        banking/fold9.json: sha256:2d26f835b622d2c8bf83f4f29ebfc2cf5b1615f9cf7082e341f2cd77fd5d6a89
        banking/fold10.json: sha256:a61de5477bd09ac0baa4152705be278f819de5ae60226c65c19d341b01330f6f
        banking/fold11.json: sha256:cc01ca2a90f3da8c0e9d3762e59d1a84329bd357e5e9f17f490108ce5450b3a6
        banking/fold12.json: sha256:d47c38523d56a9ffff0ffc1e4daa14339a6e42dfbf7b29ede030f1cc659dd612
        banking/fold13.json: sha256:cb4c26ebecc7e68b8be0fafb4a691c9199fe6bb1368f0b549d29c6a1d6438fd1
        banking/fold14.json: sha256:2b5350380c0d13e9cdef211a02b7406d97be2a766081bdab9beba12035948b48
        banking/fold15.json: sha256:48ab8cf2a87cadfa3be845de6071f91cf22089b6618c471eceb749e6c719739e
        banking/fold16.json: sha256:29e3bce3fa74908b85ee8c595b17419ae8161414cd4eb682fc41a79abe93c2bc
        banking/fold17.json: sha256:4bf5dfe9d5114ef0300f970ed4c473eb7a9090900223a01af018e6a3e2a17bee
        banking/fold18.json: sha256:f4f514ae92501dbe009ef639f229558d966eb63066f6273327558b51b9fcf69a
        banking/fold19.json: sha256:c24f0fb42c4714d27f8639351c22df75e714e1e3e2451032d73452e4faa3942c
        hotels/fold0.json: sha256:16724351a44b5c8b32c84a827dcd8530f4d248c6fac4d309d88fd21245fca448
        hotels/fold1.json: sha256:123aeb21f3c73a47ce7df75ff28ba2cd318c9782f1c779e75e8e9322a36e68e7
        hotels/fold2.json: sha256:517732b73e40ac30993ec9ca7e7531ca2e7abac829258391961836dd7ebdc2d6
        hotels/fold3.json: sha256:555561c4484df605b2d180f762559d013bc864b304a6619a172d582eff15f859
        hotels/fold4.json: sha256:a6c7459c085a09646a1c77de4c70a288076d2426a7f2f15c8838dc4e3d4ee9a6
        hotels/fold5.json: sha256:489b91cb4132083fc975b85cce9774602e9aa7af46db2b7561884af17e281453
        hotels/fold6.json: sha256:052e52bf41f87b24c5bbf246e871f6456b105230bd84a8f7f13ff65bedcc2cad
        hotels/fold7.json: sha256:aa7869f8031cd3caa94675cc92052afd8526cbaa81b400de665fb95ba4b62c6c
        hotels/fold8.json: sha256:1d20d1b1b0ff349f33649d219b2359828977fd9663ba758e4e9e67672a0954a2
        hotels/fold9.json: sha256:0346a8658c7e47750d7a8589cd8b3b3e22f8beed3074b6488daa4213f47b5966
        hotels/fold10.json: sha256:b5ed876c74026c5be1aa6ae3956134a89894e01baa410c1ded1e52e72750839e
        hotels/fold11.json: sha256:582d1de5ac593226182b5e32c146750b6678a9d6198aef4c0cdfe9ad8b077161
        hotels/fold12.json: sha256:f36349037466f2cc01430fef6b39ffadb0d4222396c7beae028cf07f333f897a
        hotels/fold13.json: sha256:ee9773b91c2e37ea566b4f09687b6951a5c44d36e22292cead93eb221904e06a
        hotels/fold14.json: sha256:722562aa47b087cbd432930064da2e080df0ada23000783a9493786125a22dad
        hotels/fold15.json: sha256:f2d34e8c75d1e49f29b905de61d6690ae6f85f4e040f6f72882e161a09e57c24
        hotels/fold16.json: sha256:dac95faf7ba946819714ec5e4e3014d0cf3e054634cc10f1ac9f7693a90280cb
        hotels/fold17.json: sha256:3e0a95d9c8097d40d8919b5405938c0088a80926d262f03c9234fc93a20a5d33
        hotels/fold18.json: sha256:1034017ae94f7eb50ecf2cfb4ef850c53e362506b69b02ee7c99f346eec16437
        hotels/fold19.json: sha256:b0140eecf03dd9e6cb251c1a4b42edff2f4ea2c74079a9988777ee7181ebb3e7
