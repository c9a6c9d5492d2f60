# Everything that a study can name. docs/catalog.md explains the keys.
# A value like $vectors stands for that key of the config.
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
        joint:
          grid: { k: [1, 2, 3] }
          settings: { triplets: random }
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

  methods:
    radial:
      function: jointgraph.graphs.radial:radial_graph
      baseline: true
      stored: false # dense, and quicker to compute than to read
      grid: { gamma: [4, 8, 16, 32, 64, 128, 256, 512] }
    knn:
      function: jointgraph.graphs.knn:knn_graph
      baseline: true
      grid: { k: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 80] }
    kalo:
      function: jointgraph.graphs.log_degree:learn_graph
      baseline: true
      grid: { beta: [1e-5, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3] }
    given:
      function: jointgraph.study.methods.given:given_graph
    joint-1alt:
      view: { of: joint, last_round: 1 }
    joint:
      function: jointgraph.study.methods.joint:joint
      settings: { margin: 0.3, steps: 30, rounds: 10 }
      grid:
        k: [16, 32, 64]
        beta: [1e-5, 1e-3, 0.1, 1]
        alpha: [0.001, 0.01, 1]

  classifiers:
    ls:
      function: jointgraph.classifiers.spreading:label_spreading
      whole_grid: true
      grid: { trade_off: [0.01, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99] }
    gcn:
      function: jointgraph.classifiers.gcn:gcn
      shortlist: $gcn_shortlist
      settings: { device: $device }
    logreg:
      function: jointgraph.classifiers.logistic:logistic_regression
      grid: { C: [1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 10] }
    own:
      function: jointgraph.study.candidate:own_scores

  tables:
    summary:
      function: jointgraph.report.summary:summary
      title: Summary
      caption: >-
        Test error averaged over the cells (data set × split) and the seeds. The counts are of cells
        where the model's mean error is below that of every baseline graph with the same classifier,
        and of cells marked † in the accuracy tables.
      needs: { toy: false }
    table1:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 1: synthetic data"
      caption: &accuracy >-
        Test accuracy in percent, mean ± standard deviation over the seeds, with the best of each
        row in bold. †: better than the best baseline graph, which is picked on validation, by
        McNemar's exact test at 0.05 on more than half of the seeds.
      settings: { toy: true }
      needs: { toy: true }
    table2a:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 2a: Label Spreading"
      caption: *accuracy
      settings: { classifiers: [ls] }
      needs: { toy: false, classifier: ls }
    table2b:
      function: jointgraph.report.accuracy:accuracy
      title: "Table 2b: GCN"
      caption: *accuracy
      settings: { classifiers: [gcn] }
      needs: { toy: false, classifier: gcn }
    poster:
      function: jointgraph.report.poster:beside_poster
      title: Beside the authors' poster
      caption: >-
        Test error of Label Spreading: our mean over the seeds, and in brackets the poster's value.
        Our lowest of each row is in bold.
      needs: { classifier: ls }
    choices:
      function: jointgraph.report.summary:choices
      title: Chosen hyperparameters
      caption: Each value that validation chose, with the number of runs that chose it.
      needs: { toy: false }

  figures:
    figure1:
      function: jointgraph.report.points:input_points
      title: "Figure 1: the synthetic data"
      caption: Our reconstruction of the paper's synthetic data. Hollow points are unlabeled.
      snapshots: { run: { dataset: synthetic }, methods: [joint] }
    figure2:
      function: jointgraph.report.points:graphs_by_round
      title: "Figure 2: graphs on the synthetic data"
      caption: >-
        The selected kalo graph, and the selected joint run's graph after rounds 1, 2 and the last
        that was run, drawn on the input points. Dashed edges join two classes.
      snapshots: { run: { dataset: synthetic }, methods: [kalo, joint] }
    figure3:
      function: jointgraph.report.points:before_and_after
      title: "Figure 3: the representation"
      caption: >-
        The first three principal components of the input features and of the learned
        representation. Faint points are unlabeled.
      snapshots: { run: $showcase, methods: [joint] }
    figure4:
      function: jointgraph.report.points:subgraph
      title: "Figure 4: the graph"
      caption: Spring layout of the learned graph among 50 random nodes. Hollow nodes are unlabeled.
      snapshots: { run: $showcase, methods: [joint] }
    labeled-share:
      function: jointgraph.report.curves:error_by_labeled_share
      title: Error against labeled share
      caption: Test error, mean and standard deviation over the seeds.
      needs: { toy: false }
    rounds:
      function: jointgraph.report.curves:by_round
      title: Error and objective against round
      caption: >-
        The selected run of each split, on the first seed, until early stopping ended it. A star
        marks the selected round. The objective is shown as its change since round 1, divided by
        its magnitude there.
      needs: { method: joint }
