"""Writes tests/data/demo_expected.jsonl: the demo's masks and scores from transformers, on the real SAM 2.1 tiny."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy
from pycocotools import mask as coco
from transformers import Sam2Model

from predictor import Predictor

ROOT = Path(__file__).parents[3]
DEMO = ROOT / "configs" / "demo"


def best_mask(predictor: Predictor, box: list[float]) -> dict[str, Any]:
    scores, logits = predictor.predict(box)
    chosen = int(scores.argmax())
    mask = coco.encode(numpy.asfortranarray(predictor.mask(logits[chosen]).numpy()))
    return {"chosen": chosen, "mask": {"size": mask["size"], "counts": mask["counts"].decode()}}


def main() -> None:
    model = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny").eval()
    encode = functools.cache(lambda name, size=None: Predictor(model, DEMO / name, size))
    lines = []
    for pair in map(json.loads, (DEMO / "pairs.jsonl").read_text().splitlines()):
        boxes = []
        for box in pair.get("coords", []):
            ref = encode(pair["ref"])
            before, after = best_mask(ref, box), best_mask(encode(pair["edited"], ref.size), box)
            iou = coco.iou([before["mask"]], [after["mask"]], [False]).item()
            boxes.append({"box": box, "iou": round(iou, 6), "ref": before, "edited": after})
        mean = round(sum(box["iou"] for box in boxes) / len(boxes), 6) if boxes else None
        lines.append(json.dumps({"key": pair["key"], "iou": mean, "boxes": boxes}) + "\n")
    (ROOT / "tests" / "data" / "demo_expected.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
