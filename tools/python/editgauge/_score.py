"""What a pipe or a preparer in Python gives back, and the records that the library reads."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._values import plain


def _encoded(mask: ArrayLike) -> Any:
    pixels = np.asarray(mask)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"a mask must be height by width, but has the shape {pixels.shape}")
    return json.loads(_native.encode_mask(np.ascontiguousarray(pixels[..., None] != 0, np.uint8)))


def _corners(box: ArrayLike) -> Any:
    return np.asarray(box, float).reshape(4)


@dataclass(frozen=True, eq=False)
class BoxEvidence:
    """One box's value, or why it has none. The report draws its masks."""

    box: ArrayLike
    value: float | None = None
    ref: ArrayLike | None = None
    edited: ArrayLike | None = None
    skipped: str = ""
    facts: Mapping[str, Any] | None = None

    def record(self) -> dict[str, Any]:
        masks = {name: mask for name, mask in (("ref", self.ref), ("edited", self.edited)) if mask is not None}
        return {
            "box": _corners(self.box),
            "value": None if self.value is None else float(self.value),
            "skipped": str(self.skipped),
            "facts": self.facts and dict(self.facts),
            **{name: {"mask": _encoded(mask), "area": np.count_nonzero(mask)} for name, mask in masks.items()},
        }


@dataclass(frozen=True, eq=False)
class Score:
    """A number with its evidence, or the reason why there is none."""

    value: float | None
    facts: Mapping[str, Any] | None = None
    flags: Sequence[str] = ()
    boxes: Sequence[BoxEvidence] = ()
    null: Mapping[str, str] | None = None

    @staticmethod
    def not_applicable(reason: str) -> "Score":
        """The metric means nothing for this pair."""
        return Score(None, null={"kind": "not_applicable", "reason": str(reason)})

    @staticmethod
    def failed(reason: str) -> "Score":
        """It should have had a score, so the next run tries again."""
        return Score(None, null={"kind": "failed", "reason": str(reason)})

    @staticmethod
    def mean_of(boxes: Iterable[BoxEvidence]) -> "Score":
        """Of the boxes that have a finite value. A failure if none has."""
        boxes = list(boxes)
        values = [float(box.value) for box in boxes if box.value is not None and math.isfinite(box.value)]
        score = Score(math.fsum(values) / len(values)) if values else Score.failed("no box has a value")
        return replace(score, boxes=boxes)


def _number(value: Any) -> float:
    if isinstance(value, str | bytes) or math.prod(getattr(value, "shape", ())) != 1 or not hasattr(value, "__float__"):
        found = f"an array of the shape {tuple(value.shape)}" if hasattr(value, "shape") else type(value).__name__
        raise _native.Error(f"it must return one number, None or a Score, but returned {found}")
    return float(value.item() if hasattr(value, "item") else value)


def score_record(answer: Any) -> Any:
    score = answer if isinstance(answer, Score) else Score(answer)
    flags = [score.flags] if isinstance(score.flags, str) else [str(flag) for flag in score.flags]
    record: dict[str, Any] = {"flags": flags, "boxes": [box.record() for box in score.boxes]}
    record["facts"] = None if score.facts is None else dict(score.facts)
    if score.value is None:
        record["null"] = score.null or Score.not_applicable("it returned None").null
    elif math.isfinite(value := _number(score.value)):
        record["value"] = value
    else:
        record["null"] = Score.failed(f"it returned {'NaN' if math.isnan(value) else 'infinity'}").null
    return plain(record)


@dataclass(frozen=True, eq=False)
class Found:
    """An object, with its box in the reference's pixels."""

    box: ArrayLike
    label: str = ""
    role: Literal["edit", "keep"] = "edit"
    image: Literal["ref", "edited"] = "ref"
    score: float = 1


@dataclass(frozen=True, eq=False)
class Preparation:
    """What a preparer found. It must have declared each part that it fills."""

    objects: Sequence[Found] = ()
    mask: ArrayLike | None = None
    text: Mapping[str, Any] = field(default_factory=dict)
    matrix: ArrayLike | None = None
    facts: Mapping[str, Any] | None = None


def preparation_record(answer: Any) -> Any:
    if answer is None or (isinstance(answer, Score) and answer.null):
        return score_record(answer)
    if not isinstance(answer, Preparation):
        raise _native.Error(f"it must return a Preparation or a null, but returned {type(answer).__name__}")
    objects = [vars(found) | {"box": _corners(found.box), "label": str(found.label)} for found in answer.objects]
    record: dict[str, Any] = {"objects": objects, "text": dict(answer.text), "facts": answer.facts}
    if answer.mask is not None:
        record["mask"] = _encoded(answer.mask)
    if answer.matrix is not None:
        record["matrix"] = np.asarray_chkfinite(answer.matrix, float).reshape(2, 3)
    return plain(record)
