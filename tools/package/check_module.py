"""Holds the installed Python package to transformers' value for a pair of the demo. Run it in that folder."""

import json
import sys
from pathlib import Path

import editgauge

expected = json.loads((Path(__file__).parents[2] / "tests/data/demo_expected.jsonl").read_text().splitlines()[0])
pipe = editgauge.SAMPipe(model_path="facebook/sam2.1-hiera-tiny")
found = pipe("ref/dog.jpg", "edited/dog_red.jpg", [box["box"] for box in expected["boxes"]])
print(f"{editgauge.__file__}: iou is {found}, and transformers' {expected['iou']}")
sys.exit(found is None or abs(found - expected["iou"]) > 0.001)
