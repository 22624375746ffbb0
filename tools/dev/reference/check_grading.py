"""Checks segmenter-eval with the real SAM 2.1 tiny: against pycocotools, against transformers, and for its memory."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy
import torch
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from scipy import ndimage
from torchvision import ops
from transformers import Sam2Model

from coco_figures import instance_figures, proposal_figures
from grading_parity import TINY, TOLERANCE, Grades, coco_files, grade
from parity import Verdicts, test_data
from predictor import Predictor

GRID = 12
MOST_GIB = 2


def compare_figures(grades: Grades, truth: COCO, verdicts: Verdicts) -> None:
    oracles = {"instances": instance_figures, "instances_refined": instance_figures, "proposals": proposal_figures}
    for protocol, oracle in oracles.items():
        masks = [mask for mask in grades.masks if mask["protocol"] == protocol]
        figures = oracle(truth.dataset, masks)
        worst = max(abs(grades.summary[protocol][name]["mean"] - value) for name, value in figures.items())
        verdicts.row(worst < 1e-12, f"{protocol}: {len(masks)} masks, {len(figures)} figures, off by {worst:.1e}")


def deepest(mask: Any, label: int) -> tuple[float, list[float]]:
    depths = ndimage.distance_transform_edt(numpy.pad(mask, 1))[1:-1, 1:-1]
    y, x = divmod(int(depths.argmax()), mask.shape[1])
    return depths.max(), [x, y, label]


def ious_by_clicks(predictor: Predictor, truth: Any, with_logits: bool) -> list[float]:
    clicks, earlier, ious = [deepest(truth, 1)[1]], None, []
    for _ in range(9):
        scores, logits = predictor.predict(None, clicks, earlier, one_mask=len(clicks) > 1)
        earlier = logits[scores.argmax()] if with_logits else None
        found = predictor.mask(logits[scores.argmax()]).numpy()
        ious.append((found & truth).sum() / (found | truth).sum())
        clicks.append(max(deepest(found & ~truth, 0), deepest(truth & ~found, 1), key=lambda error: error[0])[1])
    return ious


def proposals(predictor: Predictor) -> list[Any]:
    middles = (torch.arange(GRID) + 0.5) / GRID
    points = torch.cartesian_prod(middles, middles).flip(1) * torch.tensor(predictor.size)
    masks, ranks = [], []
    for point in points.tolist():
        for score, small in zip(*predictor.predict(None, [[*point, 1]]), strict=True):
            logits = torch.nn.functional.interpolate(small[None, None], predictor.size[::-1], mode="bilinear")[0, 0]
            if (logits > 0).any():
                masks.append(logits > 0)
                ranks.append((score + (logits > 1).sum() / (logits > -1).sum()) / 2)
    boxes = ops.masks_to_boxes(torch.stack(masks)) + torch.tensor([0, 0, 1, 1])
    return [masks[kept].numpy() for kept in ops.nms(boxes, torch.stack(ranks), 0.9)]


def compare_protocols(grades: Grades, truth: COCO, images: Path, verdicts: Verdicts) -> None:
    """On the first image, with protocols of its own."""
    image = truth.imgs[min(truth.imgs)]
    predictor = Predictor(Sam2Model.from_pretrained(TINY).eval(), images / image["file_name"])
    objects = [found for found in grades.objects if found["image_id"] == image["id"]]
    for name in ("with_logits", "without_logits"):
        masks = [truth.annToMask(truth.anns[found["id"]]) > 0 for found in objects]
        expected = [ious_by_clicks(predictor, mask, name == "with_logits") for mask in masks]
        worst = abs(numpy.array(expected) - [found["clicks"][name] for found in objects]).max()
        verdicts.row(worst <= TOLERANCE, f"nine clicks {name} on {len(objects)} objects, off by {worst:.5f}")

    ours = [
        mask["segmentation"]
        for mask in grades.masks
        if (mask["protocol"], mask["image_id"]) == ("proposals", image["id"])
    ]
    theirs = [coco_mask.encode(numpy.asfortranarray(mask, numpy.uint8)) for mask in proposals(predictor)]
    least = coco_mask.iou(ours, theirs, [0] * len(theirs)).diagonal().min()
    text = f"{len(ours)} proposals, expected {len(theirs)}; in their order, the least IoU is {least:.5f}"
    verdicts.row(len(ours) == len(theirs) and least >= 1 - TOLERANCE, text)


def check_memory(program: Path, verdicts: Verdicts) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        Image.open(test_data() / "data" / "sam2" / "truck.jpg").resize((1024, 1024)).save(work / "truck.png")
        truth = {
            "images": [{"id": 1, "file_name": "truck.png", "width": 1024, "height": 1024}],
            "annotations": [{"image_id": 1, "segmentation": [[50, 240, 980, 240, 980, 720, 50, 720]]}],
        }
        (work / "truth.json").write_text(json.dumps(truth))
        peak = grade(program, work / "truth.json", work, "--protocol proposals --grid 32").peak_gib
    verdicts.row(peak < MOST_GIB, f"1,024 points on a megapixel: peak memory {peak:.2f} GiB (limit {MOST_GIB})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program

    file, images = coco_files()
    truth = COCO(file)
    verdicts = Verdicts()
    grades = grade(program, file, images, f"--protocol clicks instances proposals --grid {GRID} --save-masks")
    compare_figures(grades, truth, verdicts)
    compare_protocols(grades, truth, images, verdicts)
    check_memory(program, verdicts)
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
