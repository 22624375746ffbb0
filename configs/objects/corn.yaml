# The kernels on an ear of corn, by the method of lillyguisnet/sam3-segmentation. See docs/guide/objects.md.
# Its text prompts were chosen for SAM 3. Here OWL-ViT answers them. corn-points.yaml needs none.
#   editgauge objects plan corn --size 480x500
search:
  model_path: facebook/sam2.1-hiera-tiny
  label: kernel
  passes:
    - prompts: &prompts [corn kernel, kernel]
    - {tile: 200, overlap: 60, prompts: *prompts, grid: 6}
    - {tile: 120, overlap: 30, prompts: *prompts}
  parents: [ear of corn]
  gates: {min_area: 5, max_area: 650}
  budget: {requests: 256, points: 25000, candidates: 100000}

metric_configs:
  count_change:
    pipe_name: objects-pipe
    init_config: ${search}
