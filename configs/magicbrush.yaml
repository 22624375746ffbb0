# MagicBrush's columns against its ground-truth edits. See docs/guide/magicbrush.md.
#   editgauge run magicbrush --pairs test/edit_sessions.json --edited generated --out runs/single-turn
# For its multi-turn rows, add --set dataset.turns=iterative.
dataset:
  format: magicbrush
  decoding: stored

metric_configs:
  l1:
    pipe_name: pixel-pipe
    against: target
  l2:
    pipe_name: pixel-pipe
    metric: mse
    against: target
  clip_i:
    pipe_name: clip-pipe
    metric: clip_cls_sim
    init_config: {model_path: openai/clip-vit-base-patch32}
    runtime_params: {projected: true}
    against: target
  dinov2:  # Not the suite's DINO column, which is the first DINO's.
    pipe_name: dino-v3-pipe
    metric: dino_cls_sim
    init_config: {model_path: facebook/dinov2-small}
    against: target
