# Lets editgauge list these back ends, and choose one for a checkpoint, without loading LibTorch.
format_version: 1
backends:
  - interface: embedder
    key: dino
    known_tensors:
      - encoder.layer.0.layer_scale1.lambda1
      - layer.0.layer_scale1.lambda1
      - model.layer.0.layer_scale1.lambda1
      - encoder.layer.0.layernorm_before.weight
      - cls_token
  - interface: embedder
    key: clip
    known_tensors:
      - vision_model.pre_layrnorm.weight
      - pre_layrnorm.weight
      - visual.ln_pre.weight
  - interface: structure
    key: dino
    known_tensors: [encoder.layer.0.layernorm_before.weight, cls_token]
  - interface: image_text
    key: clip
    known_tensors: [vision_model.pre_layrnorm.weight, visual.ln_pre.weight]
    files: [vocab.json, merges.txt]
