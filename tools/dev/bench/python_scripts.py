"""The two Python procedures that editgauge is timed against. It runs as a process, so that its memory is its own.

usage: python_scripts.py pipe|careful SETTING_AS_JSON PAIRS.jsonl
It prints JSON: the scores, the seconds after the model was loaded, the time when it was, and the peak memory.
"""

import functools
import json
import re
import sys
import time
from pathlib import Path

import torch
from PIL import Image
from transformers import Sam2Model

from predictor import Predictor
from setting import Setting

Boxes = list[list[float]]


def best_masks(predictor: Predictor, boxes: Boxes) -> list[torch.Tensor]:
    corners = torch.tensor([[[*box[:2], 2], [*box[2:], 3]] for box in boxes], dtype=torch.float32)
    return [
        predictor.mask(logits[scores.argmax()]) for scores, logits in zip(*predictor.predict_many(corners), strict=True)
    ]


def mean_iou(firsts: list[torch.Tensor], seconds: list[torch.Tensor]) -> float:
    overlaps = [(int((a & b).sum()), int((a | b).sum())) for a, b in zip(firsts, seconds, strict=True)]
    return sum(both / either if either else 1 for both, either in overlaps) / len(overlaps)


def the_pipe(model: Sam2Model, pairs: list[tuple[Path, Path, Boxes]]) -> list[float]:
    """As in common use: both images are encoded again for every box."""
    scores = []
    for ref, edited, boxes in pairs:
        images = [Image.open(path).convert("RGB") for path in (ref, edited)]
        masks = [[best_masks(Predictor(model, one, images[0].size), [box])[0] for box in boxes] for one in images]
        scores.append(mean_iou(*masks))
    return scores


def careful(model: Sam2Model, pairs: list[tuple[Path, Path, Boxes]]) -> list[float]:
    """Each image is encoded once, and its boxes are decoded together."""
    encoded = functools.lru_cache(1)(lambda ref: Predictor(model, ref))
    scores = {}
    for index, (ref, edited, boxes) in sorted(enumerate(pairs), key=lambda item: item[1][0]):
        before = encoded(ref)
        scores[index] = mean_iou(best_masks(before, boxes), best_masks(Predictor(model, edited, before.size), boxes))
    return [scores[index] for index in range(len(pairs))]


def main() -> None:
    procedure = {"pipe": the_pipe, "careful": careful}[sys.argv[1]]
    setting = Setting(**json.loads(sys.argv[2]))
    rows = map(json.loads, Path(sys.argv[3]).read_text().splitlines())
    pairs = [(Path(row["ref"]), Path(row["edited"]), row["coords"]) for row in rows]
    model = setting.load()
    loaded_at = time.time()
    if setting.device != "cpu":
        procedure(model, pairs[:1])  # CUDA's libraries load on their first use.
    start = time.perf_counter()
    scores = procedure(model, pairs)
    seconds = time.perf_counter() - start
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10
    print(json.dumps({"scores": scores, "seconds": seconds, "loaded_at": loaded_at, "peak_mib": peak}))


if __name__ == "__main__":
    main()
