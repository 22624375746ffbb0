# For pairs that have only an instruction. It asks whether the edit did what was asked, and left the rest alone.
# It needs no server. See docs/guide/no-boxes.md.
default_precision: fastest

prepare:
  align: {}
  ground: {}

metric_configs:
  follows:
    pipe_name: follows-pipe
  keeps:
    pipe_name: keeps-pipe
  overall:
    formula: follows * keeps^0.25 * clean
    direction: higher
    range: [0, 1]
  clean:
    pipe_name: follows-pipe
  kept_presence:
    pipe_name: sam-pipe
    metric: presence
    role: keep
    init_config: &sam
      model_path: facebook/sam2.1-hiera-tiny
  kept_iou:
    pipe_name: sam-pipe
    metric: stable_iou
    role: keep
    init_config: *sam
  background_psnr:
    pipe_name: pixel-pipe
    metric: psnr
    role: edit
    scope: unedit_area
  background_ssim:
    pipe_name: ssim-pipe
    metric: ssim
    role: edit
    scope: unedit_area
    runtime_params: {win_size: 11}
  edit_change:  # Near 0, the editor did nothing where it was asked to.
    pipe_name: pixel-pipe
    metric: l1
    role: edit
    scope: edit_area
    direction: none
  whole_ssim:
    pipe_name: ssim-pipe
    metric: ssim
    runtime_params: {win_size: 11}
  drift:
    pipe_name: drift-pipe
