"""Has a real validator read configs/schema.json: it must accept every config in the project, and refuse typos."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).parents[3]
SOUND = [
    "{pipe_name: sam-pipe, default_config: '${site.sam}', init_config: {precision: '${env:P:fp32}', device: }}",
    "{pipe_name: other-pipe, metric: own, init_config: {own: 1}}",
]
FAULTY = [
    "{pipe_name: sam-pipe, init_config: {model_pth: a.pt}}",
    "{pipe_name: sam-pipe, init_config: {precision: fp8}}",
    "{pipe_name: sam-pipe, metric: psnr}",
    "{pipe_name: pixel-pipe, metric: l1, runtime_params: {size: 3}}",
    "{pipe_name: pixel-pipe, scope: inside}",
    "{pipe_name: pixel-pipe, scoep: edit_area}",
]


def main() -> int:
    schema = json.loads((ROOT / "configs" / "schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    cases = {path.read_text(): True for path in [*ROOT.glob("configs/**/*.yaml"), ROOT / "plugins/example/config.yaml"]}
    cases |= {f"metric_configs: {{entry: {entry}}}": entry in SOUND for entry in SOUND + FAULTY}
    misjudged = [text for text, is_sound in cases.items() if validator.is_valid(yaml.safe_load(text)) != is_sound]
    print(*misjudged, f"The schema judges {len(cases) - len(misjudged)} of {len(cases)} configs rightly", sep="\n")
    return 1 if misjudged else 0


if __name__ == "__main__":
    sys.exit(main())
