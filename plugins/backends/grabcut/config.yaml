metric_configs:
  iou:
    pipe_name: sam-pipe
    init_config:
      backend: grabcut
