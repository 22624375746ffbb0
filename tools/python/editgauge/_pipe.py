"""One pipe, called as the Python pipes in common use are."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import Config
from ._declaration import ANY_METRIC
from ._images import ImageLike, decode_mask
from ._loaded import Models, part
from ._native import Error
from ._values import PathLike, to_json

MaskMode: TypeAlias = Literal["inner", "outer"] | None

SCOPES = {None: "all", "inner": "edit_area", "outer": "unedit_area"}


def _as_text(entry: dict[str, Any]) -> str:
    """A config of one entry. Arguments are values, so nothing in them is a reference."""
    return to_json({"metric_configs": {"call": entry}}).replace("${", "$${")


class Pipe:
    """A registered pipe with its models loaded. Threads may share it, and it pickles as its arguments."""

    def __init__(
        self,
        key: str,
        /,
        *,
        plugin_dirs: PathLike | Sequence[PathLike] = (),
        threads: int | None = None,
        **init_config: Any,
    ) -> None:
        self.key = key
        self._entry = json.loads(to_json({"pipe_name": key, "init_config": init_config}))
        config = replace(Config.of({}), name=key, text=_as_text(self._entry))
        self._models = Models(config, True, plugin_dirs, threads)
        self.metrics: list[str] = self._models.load()[1]

    def __repr__(self) -> str:
        return f"<editgauge {self.key} with {self._entry['init_config']}>"

    def __call__(
        self,
        ref_image: ImageLike,
        edited_image: ImageLike,
        coords: ArrayLike | None = None,
        mask_mode: MaskMode = None,
        metric: str | None = None,
        **runtime_params: Any,
    ) -> float | None:
        """The score, or None if the pair has none. The metric is by default the pipe's first."""
        value: float | None = self._evidence(ref_image, edited_image, coords, mask_mode, metric, runtime_params)[
            "value"
        ]
        return value

    def _evidence(
        self,
        ref: ImageLike,
        edited: ImageLike,
        coords: Any,
        mask_mode: MaskMode,
        metric: str | None,
        options: dict[str, Any],
    ) -> Any:
        if metric is not None and not {metric, ANY_METRIC} & set(self.metrics):
            raise ValueError(f"Unsupported metric: {metric}") from Error(f"{self.key} has {', '.join(self.metrics)}")
        if mask_mode not in SCOPES:
            raise ValueError(f"mask_mode is {mask_mode!r}; give 'inner', 'outer' or None")
        entry = {
            **self._entry,
            "metric": metric or self.metrics[0],
            "scope": SCOPES[mask_mode],
            "runtime_params": options,
        }
        source = replace(self._models.config, text=_as_text(entry)).source()
        job = self._models.load()[0].score(*part({"ref": ref, "edited": edited, "coords": coords}), source)
        (evidence,) = json.loads(job.wait())["evidence"]
        if null := evidence.get("null"):
            level = logging.WARNING if null["kind"] == "failed" else logging.DEBUG
            logging.getLogger("editgauge").log(level, "%s is None: %s", entry["metric"], null["reason"])
        return evidence


class SAMPipe(Pipe):
    """`sam-pipe`, with the methods of the class that it stands in for."""

    def __init__(self, **init_config: Any) -> None:
        super().__init__("sam-pipe", **init_config)

    def calc_iou(self, ref_image: ImageLike, edited_image: ImageLike, coords: ArrayLike | None = None) -> float | None:
        value: float | None = self._evidence(ref_image, edited_image, coords, None, "iou", {})["value"]
        return value

    def get_best_mask_in_bbox(self, image: ImageLike, bbox: ArrayLike) -> NDArray[np.float32] | None:
        """Zeros and ones at the image's size, as Meta's predictor gives them. None if the box gives no mask."""
        boxes = self._evidence(image, image, [bbox], None, "iou", {})["boxes"]
        return decode_mask(boxes[0]["ref"]["mask"]).astype(np.float32) if boxes and "ref" in boxes[0] else None

    def _compute_iou_in_single_bbox(self, mask1: ArrayLike, mask2: ArrayLike) -> float:
        either = np.count_nonzero(np.logical_or(mask1, mask2))
        return float(np.count_nonzero(np.logical_and(mask1, mask2)) / either) if either else 1.0


def load_pipe(key: str, /, **init_config: Any) -> Pipe:
    """Any pipe that `editgauge pipes` lists. Besides its own options, it takes `plugin_dirs` and `threads`."""
    return SAMPipe(**init_config) if key == "sam-pipe" else Pipe(key, **init_config)
