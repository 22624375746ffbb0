# ImgEdit's score for its basic edits. Give judge.base_url and judge.prompts with --set. See docs/guide/imgedit.md.
judge:
  base_url:
  prompts:
  model: gpt-4.1
  api_key:
  rubric: imgedit
  omit: [max_tokens, temperature, seed]

dataset:
  decoding: stored

metric_configs:
  score: {pipe_name: judge-pipe, default_config: "${judge}"}
