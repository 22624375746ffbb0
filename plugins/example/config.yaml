metric_configs:
  kept:
    pipe_name: example-pipe
    init_config:
      model_path: facebook/sam2.1-hiera-tiny
    runtime_params:
      margin: 2
