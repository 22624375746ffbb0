"""What the library asks of Python. The other side is native/host.cpp. Every command imports this, so it is light."""

import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native, _torch
from ._torch import backend_folder, prepare_libtorch

if TYPE_CHECKING:
    from ._plugin import Plugin

__all__ = ["STARTED", "backend_folder", "describe", "entry_points", "find", "prepare_libtorch"]

STARTED = time.time()

if _torch.WHEEL_BACKENDS:
    import certifi

    _native.use_certificates(certifi.where())  # Those that a wheel's libcurl knows of were where it was built.


def entry_points() -> dict[str, str]:
    from importlib import metadata

    return {point.name: point.value for point in metadata.entry_points(group="editgauge.plugins")}


def find(key: str, folders: list[Path]) -> "Plugin | None":
    name, folders = (key, folders) if ":" in key else (entry_points().get(key, ""), [])
    if not name:
        return None
    from ._plugin import Plugin

    _torch.may_be_imported = True
    return Plugin(name, folders)


def describe(fault: BaseException) -> str:
    """With the last line that ran in the plugin's own file."""
    text = str(fault)
    if not isinstance(fault, _native.Error):
        text = f"{type(fault).__name__}: {text}".removesuffix(": ")
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(fault.__traceback__)]
        files = [file for file, _ in frames if file.parent != Path(__file__).parent and "importlib" not in str(file)]
        text += f" ({files[0].name}:{dict(frames)[files[0]]})" if files else ""
    return text.encode(errors="replace").decode()
