# How much of the whole picture was preserved, for suites without boxes, such as GEdit-Bench and ImgEdit. An editor
# that does nothing wins all of these, so read them beside the suite's own judge. See docs/guide/imgedit.md.
prepare:
  align: {}

metric_configs:
  psnr:
    pipe_name: pixel-pipe
  ssim:
    pipe_name: ssim-pipe
    runtime_params: {win_size: 11}
  dino_structure_similarity:
    pipe_name: dino-v3-pipe
    init_config: &dino {model_path: facebook/dinov2-small}
  dino_cls_sim:
    pipe_name: dino-v3-pipe
    init_config: *dino
