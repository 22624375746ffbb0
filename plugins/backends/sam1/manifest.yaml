# Lets editgauge list this back end, and choose it for a checkpoint, without loading LibTorch.
format_version: 1
backends:
  - interface: segmenter
    key: sam1
    known_tensors:
      - vision_encoder.layers.0.attn.rel_pos_h
      - vision_encoder.pos_embed
      - image_encoder.blocks.0.attn.rel_pos_h
      - image_encoder.pos_embed
