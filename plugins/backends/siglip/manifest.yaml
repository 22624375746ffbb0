format_version: 1
backends:
  - interface: image_text
    key: siglip
    known_tensors: [vision_model.head.probe]
    files: [tokenizer.model]
