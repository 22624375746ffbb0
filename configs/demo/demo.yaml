# The demo's pairs with their boxes: did the objects keep their shape, are they still the same objects,
# and was the rest of the picture left alone?
dataset:
  path: pairs.jsonl

metric_configs:
  region_iou:
    pipe_name: sam-pipe
    init_config: &sam
      model_path: facebook/sam2.1-hiera-tiny
  presence:
    pipe_name: sam-pipe
    init_config: *sam
  background_psnr:
    pipe_name: pixel-pipe
    metric: psnr
    scope: unedit_area
  whole_l1:
    pipe_name: pixel-pipe
    metric: l1
