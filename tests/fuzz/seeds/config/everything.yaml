timeout: 60
own: &own
  sam: {model_path: facebook/sam2.1-hiera-tiny, device: "${env:UNSET:cuda:0}", precision: fp16}
  size: ${list.1}
list: !tuple [1, 2]
dataset: {path: a.csv, format: csv, box_format: xywh, box_units: unit, editors: {m: "out/{key}.png"}}
metric_configs:
  a:
    pipe_name: p
    default_config: ${own}
    init_config: {<<: *own, colour: "${list}", on: yes}
    scope: edit_area
    role: keep
    against: target
    direction: lower
    metric: x-${name}-$${y}
