import json
from pathlib import Path

import editgauge

ROOT = Path(__file__).resolve().parents[2]
DEMO = Path(editgauge.__file__).parent / "share/editgauge/configs/demo"
DOG = {"key": "dog", "ref": DEMO / "ref/dog.jpg", "edited": DEMO / "edited/dog_red.jpg"}


def read_lines(file):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def scores_of(entries, pair=DOG):
    (result,) = editgauge.run({"metric_configs": entries}, [pair], out="run", quiet=True)
    assert not result.nulls
    return result.scores
