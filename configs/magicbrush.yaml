# MagicBrush's columns against its ground-truth edits. See docs/guide/magicbrush.md.
#   editgauge run magicbrush --pairs test/edit_sessions.json --edited generated --out runs/single-turn
# For its multi-turn rows, add --set dataset.turns=iterative.
dataset:
  format: magicbrush
  decoding: stored

clip:
  model_path: timm/vit_base_patch32_clip_224.openai

metric_configs:
  l1:
    pipe_name: pixel-pipe
    against: target
  l2:
    pipe_name: pixel-pipe
    metric: mse
    against: target
  clip_i:
    pipe_name: caption-pipe
    init_config: ${clip}
    against: target
  dino:
    pipe_name: dino-v3-pipe
    metric: dino_i
    init_config: {model_path: timm/vit_small_patch16_224.dino}
    against: target
  clip_t:
    pipe_name: caption-pipe
    init_config: ${clip}
  dinov2:  # Not one of the suite's columns.
    pipe_name: dino-v3-pipe
    metric: dino_cls_sim
    init_config: {model_path: facebook/dinov2-small}
    against: target
