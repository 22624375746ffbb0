# A vision-language model judges each edit, or with `rank` each two. Give judge.base_url and judge.model with --set.
# See docs/guide/judges.md.
judge:
  base_url:
  model:
  api_key:

metric_configs:
  following: &entry {pipe_name: judge-pipe, default_config: "${judge}"}
  preservation: *entry
  quality: *entry
