# PIE-Bench's columns for background preservation, by its own rules. See docs/guide/pie-bench.md.
#   editgauge run pie-bench --pairs data/mapping_file.json --edited output/METHOD --out runs/METHOD
dataset:
  format: pie-bench
  decoding: stored

metric_configs:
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
