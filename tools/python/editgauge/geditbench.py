"""The names that a pipe for GEditBench v2's registry imports. With these, it runs as `pipe_name: "MODULE:CLASS"`."""

import inspect
import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._declaration import ANY_METRIC, metric
from ._pair import Box, Pair, SamMixin
from ._pipe import SCOPES

__all__ = ["PIPE_REGISTRY", "BasePipe", "MaskProcessor", "SAMSegmentationMixin", "get_logger"]

Class = TypeVar("Class", bound=type)

MASK_MODES = {scope: mode for mode, scope in SCOPES.items()}
LEADING_AXES = {"2d_numpy": (), "3d_numpy": (3,), "4d_tensor": (1, 3)}
WHITE = (255, 255, 255)


def get_logger() -> logging.Logger:
    return logging.getLogger("editgauge")


@metric("none", uses_scope=True, reads=())
def _score(self: Any, pair: Pair, **runtime_params: Any) -> Any:
    """whichever metric the class computes under this name"""
    from PIL import Image

    return self(
        ref_image=Image.fromarray(pair.ref),
        edited_image=Image.fromarray(pair.edited),
        coords=[tuple(int(corner) for corner in box) for box in pair.boxes] or None,
        mask_mode=MASK_MODES[pair.scope],
        metric=pair.metric,
        **runtime_params,
    )


class BasePipe:
    """Its subclasses declare no metrics, so an entry's name is passed on, and its `direction` is the config's."""

    def __init__(self, **_: Any) -> None:
        super().__init__()

    def __init_subclass__(cls) -> None:
        setattr(cls, ANY_METRIC, _score)


class _Registry:
    def register(self, name: str | None = None) -> Callable[[Class], Class]:
        """The pipe is then also `MODULE:NAME`."""

        def add(pipe: Class) -> Class:
            setattr(pipe, ANY_METRIC, _score)
            vars(inspect.getmodule(pipe)).setdefault(name or pipe.__name__, pipe)
            return pipe

        return add


PIPE_REGISTRY = _Registry()


class MaskProcessor:
    def make_mask(
        self, image_h: int, image_w: int, coords: Sequence[Box], *, return_format: str, mode: str | None = None
    ) -> Any:
        """Ones inside the boxes, or with the mode `outer`, outside them."""
        if mode is None:
            return None
        if return_format not in LEADING_AXES:
            raise ValueError(f"return_format is {return_format!r}; give one of {', '.join(LEADING_AXES)}")
        inside = np.zeros((*LEADING_AXES[return_format], image_h, image_w), np.bool_)
        for left, top, right, bottom in np.asarray(coords, int).reshape(-1, 4).clip(0):
            inside[..., top:bottom, left:right] = True
        mask = ~inside if mode == "outer" else inside
        if return_format != "4d_tensor":
            return mask.astype(np.uint8)
        import torch

        return torch.from_numpy(mask)

    def make_resized_mask(
        self,
        image_h: int,
        image_w: int,
        coords: Sequence[Box],
        *,
        return_format: str,
        mode: str | None = "outer",
        target_h: int,
        target_w: int,
    ) -> Any:
        scaled = np.reshape(coords, (-1, 4)) * ((target_w, target_h) * 2) / ((image_w, image_h) * 2)
        return self.make_mask(target_h, target_w, scaled.tolist(), return_format=return_format, mode=mode)

    def create_patch_mask_from_mask_2d(self, mask_2d: NDArray[Any], patch_size: int, threshold: float = 0.5) -> Any:
        shares = mask_2d.reshape(len(mask_2d) // patch_size, patch_size, -1, patch_size).mean(axis=(1, 3))
        return (shares > threshold).astype(np.uint8)


class SAMSegmentationMixin(SamMixin):
    def get_best_mask_in_bbox(self, image_np: NDArray[Any], bbox: ArrayLike) -> NDArray[np.float32] | None:
        (mask,) = self.best_masks(image_np, bbox)
        return None if mask is None else mask.astype(np.float32)

    def crop_and_isolate_subject(
        self, image_np: NDArray[Any], bbox: ArrayLike, mask: NDArray[Any], bg_color: Sequence[int] = WHITE
    ) -> NDArray[Any]:
        left, top, right, bottom = np.asarray(bbox, int).clip(0)
        return np.where(mask[..., None], image_np, np.asarray(bg_color, np.uint8))[top:bottom, left:right]

    def extract_object_by_coord(
        self, image_np: NDArray[Any], coord: ArrayLike, bg_color: Sequence[int] = WHITE
    ) -> NDArray[Any] | None:
        mask = self.get_best_mask_in_bbox(image_np, coord)
        return None if mask is None else self.crop_and_isolate_subject(image_np, coord, mask, bg_color)
