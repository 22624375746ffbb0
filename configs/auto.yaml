# For pairs that have only an instruction. It undoes any drift, finds the boxes, and asks whether the rest was left alone.
# It needs no server. See docs/guide/no-boxes.md.
prepare:
  align: {}
  ground: {}

metric_configs:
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
