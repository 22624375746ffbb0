# Counts what an edit lost and added, without boxes. See docs/guide/objects.md.
#   editgauge objects find objects coins.png --set search.object_size=50 --out coins
#   editgauge run objects --pairs pairs.jsonl --set search.object_size=50 --out runs/tonight
search:
  model_path: facebook/sam2.1-hiera-tiny
  device: auto
  label: object
  object_size:  # a usual object's longer side, in pixels. Without it, anything that is not small is an object

metric_configs:
  count_change: &entry
    pipe_name: objects-pipe
    init_config: ${search}
  object_recall: *entry
  object_precision: *entry
  matched_iou: *entry
