# Lets editgauge list this back end, and choose it for a checkpoint, without loading LibTorch.
format_version: 1
backends:
  - interface: segmenter
    key: sam2
    known_tensors:
      - vision_encoder.backbone.pos_embed_window
      - vision_encoder.backbone.patch_embed.projection.weight
      - image_encoder.trunk.pos_embed_window
      - image_encoder.trunk.patch_embed.proj.weight
