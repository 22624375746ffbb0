format_version: 1
backends:
  - interface: detector
    key: owlvit
    known_tensors: [owlvit.vision_model.embeddings.class_embedding]
    files: [vocab.json, merges.txt]
