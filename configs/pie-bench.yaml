# PIE-Bench's table, by its own rules. See docs/guide/pie-bench.md.
#   editgauge run pie-bench --pairs data/mapping_file.json --edited output/METHOD --out runs/METHOD
dataset:
  format: pie-bench
  decoding: stored

clip:
  model_path: timm/vit_large_patch14_clip_224.openai

metric_configs:
  structure_distance:
    pipe_name: structure-pipe
  psnr_unedit_part:
    pipe_name: pixel-pipe
    metric: psnr
    scope: unedit_area
    runtime_params: &theirs {convention: pie-bench}
  lpips_unedit_part:
    pipe_name: lpips-pipe
    metric: lpips
    init_config: {net: squeeze}
    scope: unedit_area
    runtime_params: *theirs
  mse_unedit_part:
    pipe_name: pixel-pipe
    metric: mse
    scope: unedit_area
    runtime_params: *theirs
  ssim_unedit_part:
    pipe_name: ssim-pipe
    metric: ssim
    scope: unedit_area
    runtime_params: *theirs
  clip_similarity_source_image:
    pipe_name: caption-pipe
    metric: clip_score
    init_config: ${clip}
    runtime_params: {image: ref, text: source_caption, drop_brackets: true}
    direction: none
  clip_similarity_target_image: &of_edit
    pipe_name: caption-pipe
    metric: clip_score
    init_config: ${clip}
    runtime_params: {drop_brackets: true}
  clip_similarity_target_image_edit_part:
    <<: *of_edit
    scope: edit_area
