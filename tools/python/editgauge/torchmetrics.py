"""Any class of torchmetrics.image as a pipe: `pipe_name: "editgauge.torchmetrics:PeakSignalNoiseRatio"`."""

import inspect
from typing import Any, Literal

import torch
import torchmetrics.image

from ._adapter import device_for, tensors_in_scope
from ._declaration import metric
from ._native import Error
from ._pair import Pair

DIRECTIONS: dict[bool | None, Literal["higher", "lower", "none"]] = {True: "higher", False: "lower", None: "none"}
#: The parameters of `update` in those that score one image or a pair. Others take a set, or further inputs.
INPUTS = (["img"], ["preds", "target"], ["img1", "img2"])


def _inputs_of(kind: Any) -> list[str]:
    return list(inspect.signature(kind.update).parameters)[1:]


def _span(options: dict[str, Any]) -> Any:
    """The values of black and white, as the options tell them to the metric."""
    if options.get("normalize") is False:
        return -1, 1
    span = options.get("data_range", 1)
    return span if isinstance(span, tuple) else (0, span)


def __getattr__(name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    usable = [known for known in torchmetrics.image.__all__ if _inputs_of(getattr(torchmetrics.image, known)) in INPUTS]
    if name not in usable:
        raise Error(f"torchmetrics.image has no such metric of one pair. Here it has {', '.join(usable)}")
    kind = getattr(torchmetrics.image, name)
    parameters = inspect.signature(kind).parameters
    defaults = {option: value for option, value in (("data_range", 1.0), ("normalize", True)) if option in parameters}
    if isinstance(getattr(parameters.get("normalize"), "default", False), str):
        del defaults["normalize"]  # There it names a function, and says nothing of the pixels.

    def create(self: Any, device: str = "auto", **options: Any) -> None:
        options = defaults | {
            option: tuple(value) if isinstance(value, list) else value for option, value in options.items()
        }
        self.device, self.span = device_for(device), _span(options)
        self.metric = kind(**options, sync_on_compute=False).to(self.device)

    @metric(DIRECTIONS[kind.higher_is_better], uses_scope=True, reads=())
    @torch.no_grad()
    def score(self: Any, pair: Pair) -> Any:
        black, white = self.span
        images = [black + (white - black) * image for image in tensors_in_scope(pair, self.device)]
        self.metric.reset()
        self.metric.update(*images[: len(_inputs_of(kind))])
        return self.metric.compute()

    return type(name, (), {"__doc__": f"torchmetrics' {name}", "__init__": create, name: score})
