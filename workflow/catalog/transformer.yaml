# Transformer features, and the methods that mix their layers.
catalog:
  features:
    minilm:
      function: jointgraph.features.layers:encode_layers
      settings:
        model: sentence-transformers/all-MiniLM-L6-v2
        max_tokens: 256
        device: $device
        precision: auto
