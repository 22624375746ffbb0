prepare:
  "example_preparer:bright_part": {threshold: 200}

metric_configs:
  background_psnr:
    pipe_name: pixel-pipe
    metric: psnr
    scope: unedit_area
