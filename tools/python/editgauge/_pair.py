"""What a pipe in Python is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._images import to_rgb

Pixels: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Box: TypeAlias = Sequence[float]


def as_mask(pixels: Pixels) -> Mask:
    """From the library's form, which has one channel."""
    return pixels[..., 0].astype(np.bool_)


@dataclass(frozen=True, eq=False)
class Pair:
    """Images are read-only arrays of height by width by RGB. Boxes are x1, y1, x2, y2 in pixels."""

    ref: Pixels
    edited: Pixels  # Of the reference's size. A preparer has None, unless it declares `reads_edit`.
    boxes: Sequence[Box] = ()
    edited_boxes: Sequence[Box] = ()
    roles: Sequence[str] = ()
    edit_mask: Mask | None = None
    scope: str = "all"
    scope_mask: Mask = field(default_factory=lambda: np.ones((0, 0), np.bool_))
    text: Mapping[str, Any] = field(default_factory=dict)  # The fields in `reads`, and in the entry's `meta`.
    prepared: Mapping[str, Any] = field(default_factory=dict)
    own_edit: Pixels | None = None
    target: Pixels | None = None
    metric: str = ""

    def __post_init__(self) -> None:
        if self.scope_mask.size == 0:
            vars(self)["scope_mask"] = np.ones(self.ref.shape[:2], np.bool_)

    def _read(self, name: str) -> str:
        if name not in self.text:
            raise _native.Error(f"it did not declare that it reads the {name}; add reads=[{name!r}] to its decorator")
        return str(self.text[name])

    @property
    def instruction(self) -> str:
        return self._read("instruction")

    @property
    def task(self) -> str:
        return self._read("task")

    @property
    def source_caption(self) -> str:
        return self._read("source_caption")

    @property
    def target_caption(self) -> str:
        return self._read("target_caption")


class SamMixin:
    """Gives a class the run's segmenter, and the options that name it, such as `model_path`."""

    _sam: _native.Sam

    def best_masks(self, image: Any, boxes: ArrayLike, *, remember: bool = False) -> list[Mask | None]:
        """One for each box, or None where it gives no mask. `remember` keeps a reference's for later runs."""
        corners = np.asarray(boxes, float).reshape(-1, 4).tolist()
        masks = self._sam.best_masks(to_rgb(image), corners, remember)
        return [None if mask is None else as_mask(mask) for mask in masks]
