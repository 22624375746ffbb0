# Mask overlap on SAM 2.1 large, the model that published scores use. Its weights are a 900 MB download.
dataset:
  decoding: upright  # Published scores ignore colour profiles and transparency.

metric_configs:
  region_iou:
    pipe_name: sam-pipe
    init_config:
      model_path: facebook/sam2.1-hiera-large
