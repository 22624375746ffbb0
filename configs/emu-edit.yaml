# Emu Edit's table. See docs/guide/emu-edit.md.
#   editgauge run emu-edit --pairs hf://datasets/facebook/emu_edit_test_set --set dataset.split=test --edited results --out runs/emu
dataset:
  decoding: upright

clip:
  model_path: timm/vit_base_patch32_clip_224.openai

metric_configs:
  clip_dir:
    pipe_name: caption-pipe
    metric: clip_direction
    init_config: ${clip}
  clip_im:
    pipe_name: caption-pipe
    metric: clip_i
    init_config: ${clip}
  clip_out:
    pipe_name: caption-pipe
    metric: clip_t
    init_config: ${clip}
  l1:
    pipe_name: pixel-pipe
  dino:
    pipe_name: dino-v3-pipe
    metric: dino_i
    init_config: {model_path: timm/vit_small_patch16_224.dino}
