"""How far each contender's masks are from those of fp32, on pairs that none of them was calibrated on."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import Sam2Model

from agreement import masks_of
from parity import mask_iou
from predictor import Predictor, model_input
from setting import Setting
from workloads import Pair, write_pairs

#: From a batch of pixels to the three feature maps, as tensors or arrays.
Encoder = Callable[[torch.Tensor], Sequence[Any]]


@dataclass(frozen=True)
class MaskError:
    overlaps: list[float]
    other_candidates: int

    def cells(self) -> list[str]:
        return [f"{statistics.mean(self.overlaps):.5f}", f"{self.other_candidates} of {len(self.overlaps)}"]


def images_with_boxes(pairs: list[Pair]) -> list[tuple[Image.Image, list[list[float]]]]:
    """Each image once, at its reference's size, with the boxes of all its pairs."""
    found: dict[str, tuple[Image.Image, list[list[float]]]] = {}
    for pair in pairs:
        size = Image.open(pair["ref"]).size
        for file in (pair["ref"], pair["edited"]):
            image = Image.open(file).convert("RGB").resize(size, Image.Resampling.BICUBIC)
            found.setdefault(file, (image, []))[1].extend(pair["coords"])
    return list(found.values())


def errors_of_peers(model: Sam2Model, encoders: dict[str, Encoder], pairs: list[Pair]) -> dict[str, MaskError]:
    """Only the encoder is the peer's. PyTorch decodes every embedding in fp32."""
    overlaps: dict[str, list[float]] = {name: [] for name in encoders}
    others = dict.fromkeys(encoders, 0)
    for image, boxes in images_with_boxes(pairs):
        predictor = Predictor(model, image)
        exact = [predictor.predict(box) for box in boxes]
        for name, encode in encoders.items():
            with torch.inference_mode():
                predictor.embeddings = [
                    torch.as_tensor(part).float() for part in encode(model_input(image, predictor.side))
                ]
            for (scores, logits), (exact_scores, exact_logits) in zip(
                map(predictor.predict, boxes), exact, strict=True
            ):
                mask, wanted = (
                    predictor.mask(logits[scores.argmax()]),
                    predictor.mask(exact_logits[exact_scores.argmax()]),
                )
                overlaps[name].append(int((mask & wanted).sum()) / int((mask | wanted).sum()))
                others[name] += bool(scores.argmax() != exact_scores.argmax())
    return {name: MaskError(overlaps[name], others[name]) for name in encoders}


def errors_of_editgauge(
    program: Path, setting: Setting, precisions: list[str], pairs: list[Pair], folder: Path
) -> list[MaskError]:
    """Of whole runs, against its own fp32."""
    file = write_pairs(pairs, folder / "masks.jsonl")
    exact, *others = (
        masks_of(program, file, replace(setting, precision=one).init_config(), "") for one in ["fp32", *precisions]
    )
    return [
        MaskError(
            [mask_iou(one["mask"], wanted["mask"]) for one, wanted in zip(found, exact, strict=True)],
            sum(one["chosen"] != wanted["chosen"] for one, wanted in zip(found, exact, strict=True)),
        )
        for found in others
    ]
