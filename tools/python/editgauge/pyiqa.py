"""Any metric of pyiqa as a pipe: `pipe_name: "editgauge.pyiqa:niqe"`."""

import difflib
from typing import Any

import pyiqa
import torch
from pyiqa.default_model_configs import DEFAULT_CONFIGS

from ._adapter import device_for, tensors_in_scope
from ._declaration import metric
from ._native import Error
from ._pair import Pair

OF_SETS = ("fid", "sfid", "inception_score")


def __getattr__(name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    if name not in DEFAULT_CONFIGS:
        near = ", ".join(difflib.get_close_matches(name.lower(), DEFAULT_CONFIGS, cutoff=0))
        raise Error(f"pyiqa has no such metric. The nearest are {near}; `pyiqa -ls` lists all")
    if name.startswith(OF_SETS):
        raise Error("it measures a whole set of images, and a pipe scores one pair")
    facts = DEFAULT_CONFIGS[name]

    def create(self: Any, device: str = "auto", **options: Any) -> None:
        self.device = device_for(device)
        self.metric = pyiqa.create_metric(name, device=self.device, **options)

    @metric("lower" if facts.get("lower_better") else "higher", uses_scope=True, reads=())
    @torch.no_grad()
    def score(self: Any, pair: Pair) -> Any:
        edited, ref = tensors_in_scope(pair, self.device)
        return self.metric(edited, ref) if facts["metric_mode"] == "FR" else self.metric(edited)

    return type(name, (), {"__doc__": f"pyiqa's {name}", "__init__": create, name: score})
