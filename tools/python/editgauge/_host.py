"""What the library asks of Python. The other side is native/host.cpp. Every command imports this, so it is light."""

import sys
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native, _torch
from ._torch import backend_folder, prepare_libtorch

if TYPE_CHECKING:
    from ._plugin import Plugin

__all__ = ["STARTED", "backend_folder", "describe", "entry_points", "find", "may_cache", "prepare_libtorch"]

STARTED = time.time()

#: Only the program's own process does. In a user's, code and its values can differ from what the files say.
trusts_files = False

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


def may_cache() -> bool:
    global trusts_files
    from ._sources import uncovered_file

    if trusts_files and (file := uncovered_file()):
        trusts_files = False
        cure = "import it by an import statement, with sys.path set before the pipe is made"
        print(f"warning: {file}: the cache cannot follow it, so keeps no score from Python; {cure}", file=sys.stderr)
    return trusts_files


def describe(fault: BaseException) -> str:
    """With the last line that ran in the plugin's own file."""
    text = str(fault)
    if not isinstance(fault, _native.Error):
        text = f"{type(fault).__name__}: {text}".removesuffix(": ")
        frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(fault.__traceback__)]
        files = [file for file, _ in frames if file.parent != Path(__file__).parent and "importlib" not in str(file)]
        text += f" ({files[0].name}:{dict(frames)[files[0]]})" if files else ""
    return text.encode(errors="replace").decode()
