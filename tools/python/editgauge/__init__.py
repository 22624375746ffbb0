"""Scores image edits. The manual is docs/guide/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

try:
    from . import _native
except ImportError as fault:
    raise ImportError(
        f"editgauge cannot load its libraries: {fault}. Install it with pip, whose wheel holds them all"
    ) from fault

from . import _host as _host
from ._native import Error

if TYPE_CHECKING:
    from ._commands import compare, merge, run
    from ._declaration import Option, metric, preparer
    from ._images import decode_mask
    from ._pair import Pair, SamMixin
    from ._pipe import Pipe, SAMPipe, load_pipe
    from ._pipeline import Pipeline
    from ._results import Comparison, Result, Run
    from ._score import BoxEvidence, Found, Preparation, Score
    from ._training import Meter, log

__version__ = _native.VERSION
__all__ = [
    "BoxEvidence",
    "Comparison",
    "Error",
    "Found",
    "Meter",
    "Option",
    "Pair",
    "Pipe",
    "Pipeline",
    "Preparation",
    "Result",
    "Run",
    "SAMPipe",
    "SamMixin",
    "Score",
    "compare",
    "decode_mask",
    "load_pipe",
    "log",
    "merge",
    "metric",
    "preparer",
    "run",
]

_MODULES = ("_commands", "_declaration", "_images", "_pair", "_pipe", "_pipeline", "_results", "_score", "_training")


def __getattr__(name: str) -> Any:
    """Imports on first use. NumPy starts threads, which the program must not have when it forks its worker."""
    for module in _MODULES if name in __all__ else ():
        if found := vars(importlib.import_module(f".{module}", __name__)).get(name):
            return globals().setdefault(name, found)
    raise AttributeError(f"module 'editgauge' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
