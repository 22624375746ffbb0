"""What pycocotools makes of a truth and some masks, under the names of editgauge's summary."""

import contextlib
import copy
import io
from typing import Any

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

Record = dict[str, Any]
SIZES = ("small", "medium", "large")


def evaluate(truth: Record, masks: list[Record], by_category: bool, most: list[int]) -> Record:
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO()
        coco.dataset = {"info": {}, **copy.deepcopy(truth)}
        coco.createIndex()
        evaluation = COCOeval(coco, coco.loadRes(copy.deepcopy(masks)), "segm")
        evaluation.params.useCats = int(by_category)
        evaluation.params.maxDets = most
        evaluation.evaluate()
        evaluation.accumulate()
    return dict(evaluation.eval)


def mean(values: Any) -> float | None:
    """pycocotools has -1 where there is nothing to find."""
    return float(values[values > -1].mean()) if (values > -1).any() else None


def instance_figures(truth: Record, masks: list[Record]) -> Record:
    precision = evaluate(truth, masks, True, [100])["precision"]  # by threshold, recall, category, size and limit
    return {
        "ap": mean(precision[..., 0, 0]),
        "ap50": mean(precision[0, ..., 0, 0]),
        "ap75": mean(precision[5, ..., 0, 0]),
        **{f"ap_{size}": mean(precision[..., place, 0]) for place, size in enumerate(SIZES, 1)},
    }


def proposal_figures(truth: Record, masks: list[Record]) -> Record:
    recall = evaluate(truth, masks, False, [100, 1000])["recall"]  # by threshold, category, size and limit
    return {
        "ar100": mean(recall[..., 0, 0]),
        "ar1000": mean(recall[..., 0, 1]),
        **{f"ar1000_{size}": mean(recall[..., place, 1]) for place, size in enumerate(SIZES, 1)},
    }
