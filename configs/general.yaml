# For an edit of any kind: are the boxed objects still there, did they keep their outlines, and was the picture outside
# the boxes left alone? So the edited region needs a box too, or a mask. docs/guide/choosing-metrics.md says how to read each.
# Where the boxes have roles, add `role: keep` to the entries of sam-pipe, and `role: edit` to the background's.
prepare:
  align: {}

metric_configs:
  presence:
    pipe_name: sam-pipe
    init_config: &sam
      model_path: facebook/sam2.1-hiera-tiny
  least_presence:  # One lost object shows here, however many were kept.
    pipe_name: sam-pipe
    metric: presence
    init_config: *sam
    runtime_params: {aggregate: min}
  stable_iou:
    pipe_name: sam-pipe
    init_config: *sam
  boundary_iou:
    pipe_name: sam-pipe
    init_config: *sam
    runtime_params: {candidate: reference}
  background_psnr:
    pipe_name: pixel-pipe
    metric: psnr
    scope: unedit_area
  background_ssim:
    pipe_name: ssim-pipe
    metric: ssim
    scope: unedit_area
    runtime_params: {win_size: 11}
