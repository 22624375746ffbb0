model:
  image_encoder:
    trunk:
      embed_dim: 8
      stages: [1, 2, 3, 2]
      global_att_blocks: [5]
  image_size: 512
