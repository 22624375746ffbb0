metric_configs:
  sharpness:
    pipe_name: "example_pipe:Sharpness"
    init_config: {step: 2}
