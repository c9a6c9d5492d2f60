# Data sets, featurisers and splits. A value like $vectors stands for that key of the config.
catalog:
  sources:
    20news:
      file: 20news-bydate.tar.gz
      url: https://ndownloader.figshare.com/files/5975967
      checksum: sha256:8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610
      content_checksum: sha256:4e712c3e26c96d7788843ba19800a6b096a60a5af9675d6170810749cf03f1b3
    trec-questions:
      file: train_5500.label
      url: https://cogcomp.seas.upenn.edu/Data/QA/QC/train_5500.label
      checksum: sha256:9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3
      content_checksum: sha256:da1731a5e3d5e1604925d1ad6aa9955097121b1ad7b4fc87eb4b1b0be37248e1
    word2vec-sample:
      file: word2vec_sample.zip
      url: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/models/word2vec_sample.zip
      checksum: sha256:d29ff84a6ceca407f8578648568c55894dac34641ceb1fa02f920264fe326b43
      content_checksum: sha256:ffe79a8c5a6f5b2b4467d1c14316a69064b4a6030931da5e3f3daad218589df7
    googlenews:
      file: word2vec-google-news-300.gz
      url: https://github.com/piskvorky/gensim-data/releases/download/word2vec-google-news-300/word2vec-google-news-300.gz
      checksum: md5:a5e5354d40acb95f9ec66d5977d140ef

  datasets:
    synthetic:
      function: jointgraph.data.synthetic:two_cluster_pairs
      toy: true
      features: [raw]
      unlabeled: [0.6]
      splits: []
      methods:
        radial:
          grid: { gamma: [16, 32, 64, 128, 256, 512, 1024, 2048, 4096] }
        joint: &on_synthetic
          grid: { k: [1, 2, 3] }
          # Θ starts on the two directions of noise, and 30 steps do not turn it away from them.
          settings: { triplets: random, steps: 300 }
        joint-alpha0: *on_synthetic
    digits:
      function: jointgraph.data.digits:digits
      features: [raw]
    comp:
      function: jointgraph.data.corpora:newsgroups
      files: { archive: 20news }
      settings: { groups: [comp.sys.ibm.pc.hardware, comp.sys.mac.hardware] }
    rel:
      function: jointgraph.data.corpora:newsgroups
      files: { archive: 20news }
      settings: { groups: [alt.atheism, soc.religion.christian] }
    sports:
      function: jointgraph.data.corpora:newsgroups
      files: { archive: 20news }
      settings: { groups: [rec.sport.baseball, rec.sport.hockey] }
    trec:
      function: jointgraph.data.corpora:trec
      files: { file: trec-questions }

  features:
    raw:
      function: jointgraph.study.jobs.prepare:raw
    word2vec:
      function: jointgraph.features.word_vectors:embed_texts
      files: { path: $vectors }
    tfidf:
      function: jointgraph.features.tfidf:tfidf

  splits: {}
