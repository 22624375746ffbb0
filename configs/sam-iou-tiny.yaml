# Mask overlap on SAM 2.1 tiny, which does a sixth of large's arithmetic. Compare its scores only with tiny's.
metric_configs:
  region_iou:
    pipe_name: sam-pipe
    init_config:
      model_path: facebook/sam2.1-hiera-tiny
