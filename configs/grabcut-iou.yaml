# Mask overlap on GrabCut, a baseline that needs no weights. Its scores are not comparable with SAM's.
metric_configs:
  grabcut_iou:
    pipe_name: sam-pipe
    metric: iou
    init_config:
      backend: grabcut
