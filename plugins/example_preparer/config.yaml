prepare:
  example-preparer: {threshold: 200}

metric_configs:
  background_psnr:
    pipe_name: pixel-pipe
    metric: psnr
    scope: unedit_area
