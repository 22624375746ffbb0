# GEdit-Bench's SC, PQ and O. Give judge.base_url and judge.prompts with --set. See docs/guide/imgedit.md.
judge:
  base_url:
  prompts:
  model: gpt-4.1
  api_key:
  rubric: gedit-bench
  max_tokens: 1400
  omit: [temperature, seed]

dataset:
  decoding: upright

metric_configs:
  SC: &entry {pipe_name: judge-pipe, default_config: "${judge}"}
  PQ: *entry
  O: *entry
