# Cell nuclei of about 28 pixels, as in the 2018 Data Science Bowl. See docs/reference/figures.md.
#   editgauge objects find nuclei cells.png --out cells
search:
  model_path: facebook/sam2.1-hiera-tiny
  device: auto
  label: nucleus
  passes:
    - {grid: 16}
    - {tile: 168, overlap: 56, grid: 14}
  # Two nuclei that touch are larger than this, so their common mask cannot absorb them.
  gates: {min_area: 30, max_area: 800}

metric_configs:
  count_change:
    pipe_name: objects-pipe
    init_config: ${search}
