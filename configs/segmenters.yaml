# Segmenters to grade side by side on your own outlines. See docs/guide/segmenter-eval.md.
#   editgauge segmenter-eval segmenters --truth instances.json --images photos --protocol point box --out grades
metric_configs:
  tiny:
    pipe_name: sam-pipe
    metric: iou
    init_config: {model_path: facebook/sam2.1-hiera-tiny}
  small:
    pipe_name: sam-pipe
    metric: iou
    init_config: {model_path: facebook/sam2.1-hiera-small}
  base_plus:
    pipe_name: sam-pipe
    metric: iou
    init_config: {model_path: facebook/sam2.1-hiera-base-plus}
  large:
    pipe_name: sam-pipe
    metric: iou
    init_config: {model_path: facebook/sam2.1-hiera-large}
  sam_vit_b:
    pipe_name: sam-pipe
    metric: iou
    init_config: {model_path: facebook/sam-vit-base}
  grabcut:
    pipe_name: sam-pipe
    metric: iou
    init_config: {backend: grabcut}
