"""Scores image edits. The manual is docs/guide/python.md."""

try:
    from . import _native
except ImportError as fault:
    raise ImportError(
        f"editgauge cannot load its libraries: {fault}. It needs those of the environment that it was built in. "
        "Import it before the package that brought an older one, or build it again here with "
        "`pip install --force-reinstall --no-deps --no-cache-dir SOURCE`"
    ) from fault

from ._commands import compare, merge, run
from ._images import decode_mask
from ._native import Error
from ._pipe import Pipe, SAMPipe, load_pipe
from ._pipeline import Pipeline
from ._results import Comparison, Result, Run

__version__ = _native.VERSION
__all__ = [
    "Comparison",
    "Error",
    "Pipe",
    "Pipeline",
    "Result",
    "Run",
    "SAMPipe",
    "compare",
    "decode_mask",
    "load_pipe",
    "merge",
    "run",
]
