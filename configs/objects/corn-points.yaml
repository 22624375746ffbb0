# corn.yaml without its text prompts. See docs/guide/objects.md.
#   editgauge objects find corn-points ear.jpg --out ear
search:
  model_path: facebook/sam2.1-hiera-tiny
  label: kernel
  passes:
    - {tile: 200, overlap: 60, grid: 6}
  gates: {min_area: 5, max_area: 650}
  budget: {requests: 256, points: 25000, candidates: 100000}

metric_configs:
  count_change:
    pipe_name: objects-pipe
    init_config: ${search}
