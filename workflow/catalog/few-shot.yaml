# Short texts with few labels, and the methods that train an encoder on them.
catalog:
  datasets:
    cr:
      function: jointgraph.data.few_shot:numbered_lines
      <<: &few { unlabeled: [], splits: [per-class-8, per-class-64] }
      files: { file: customer-reviews }
      settings: { classes: [negative, positive] }
    sst-5:
      function: jointgraph.data.few_shot:numbered_lines
      <<: *few
      files: { file: sst-5 }
      settings: { classes: [very negative, negative, neutral, positive, very positive] }
    emotion: { function: "jointgraph.data.few_shot:emotion", <<: *few, files: { file: emotion } }
    ag-news: { function: "jointgraph.data.few_shot:ag_news", <<: *few, files: { file: ag-news } }
    trec-sample: { function: "jointgraph.data.few_shot:trec", <<: *few, files: { file: trec-questions } }

  splits:
    per-class-8: { function: &per_class "jointgraph.data.splits:per_class", settings: { count: 8 } }
    per-class-64: { function: *per_class, settings: { count: 64 } }

  # These read the texts, whatever the study's features are. They need the extra `encoder`.
  methods:
    auto-encoder: # the fit of the command `label`
      function: &label jointgraph.study.encoder_methods:labeled_texts
      <<: &own { screen: own, classifiers: [own], resources: { mem_mb: 4000, runtime: 120 } }
      settings: &minilm
        model: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    auto-tuned: { function: *label, <<: *own, settings: { <<: *minilm, tune: true } }
    joint-encoder: &joint
      function: jointgraph.methods.joint_encoder:joint_encoder
      <<: *own
      settings: &rounds { <<: *minilm, alpha: 1, degree: 10, rounds: 2, device: $device }
    joint-encoder-alpha0: { <<: *joint, settings: { <<: *rounds, alpha: 0 } }
    setfit: # it needs the extra `rivals` too
      function: jointgraph.methods.setfit:setfit
      label: SetFit
      baseline: true
      <<: *own
      settings: { <<: *minilm, iterations: 20, batch_size: 16, epochs: 1, device: $device }

  tables:
    summed-times:
      function: jointgraph.report.summary:summed_times
      title: Run times by split
      caption: CPU seconds for one run, averaged over the seeds and summed over the data sets.
      needs: { toy: false }
    stated-accuracy:
      function: jointgraph.report.rounds:stated_accuracy
      title: The stated accuracy
      caption: >-
        The accuracy that the command states, its 95% interval and the test accuracy, as means over
        the runs. Below and Above count the runs whose test accuracy lies outside their interval.
      needs: { method: auto-tuned }

  sources:
    customer-reviews:
      file: custrev.all
      folder: few-shot
      url: &convolutions https://raw.githubusercontent.com/harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data
      checksum: sha256:a3839a79bd3285177a07158c6104b49038a7a06ab2abe897734cde5d22e5e325
    sst-5:
      file: stsa.fine.train
      folder: few-shot
      url: *convolutions
      checksum: sha256:9b52b5f686ed438d4d0274c385369251b3d579b578fddd340ba8a9bae2ca4bee
    emotion:
      file: train.txt
      folder: few-shot/emotion
      url: https://raw.githubusercontent.com/niuzaisheng/AttExplainer/fc8080f783028a0f2f6510175d0cf48a9fb2e3a3/data/emotion
      checksum: sha256:29d6a6986e391f1882d17089d53bedff82443e1e6bb6ab2427c0aafd5e261910
    ag-news:
      file: ag_news_test.csv
      folder: few-shot
      remote_file: test.csv
      url: https://raw.githubusercontent.com/mhjabreel/CharCnn_Keras/555590db4219b1243abb1918effd6a7425a2d75f/data/ag_news_csv
      checksum: sha256:521465c2428ed7f02f8d6db6ffdd4b5447c1c701962353eb2c40d548c3c85699
