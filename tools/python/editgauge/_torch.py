"""A process can hold only one LibTorch, so editgauge's must be that of the process's PyTorch."""

import importlib.util
import os
import re
import sys
from pathlib import Path

from . import _native


def _release_of(folder: Path) -> str:
    if (torch := sys.modules.get("torch")) is not None:
        return str(getattr(torch, "__version__", "unknown"))
    file = folder / "version.py"
    found = re.search(r"__version__[^=\n]*= *['\"]([^'\"]+)", file.read_text() if file.exists() else "")
    return found[1] if found else "unknown"


def _mismatch(folder: Path) -> str | None:
    release = _release_of(folder)
    if re.split(r"[^0-9.]|\.dev|\.post", release)[0] != _native.LIBTORCH_RELEASE:
        return f"PyTorch {release}"
    if _native.LIBTORCH_HAS_CUDA and not (folder / "lib/libtorch_cuda.so").exists():
        return f"PyTorch {release} without CUDA"
    return None


def settle() -> None:
    """Call before a plugin loads. A PyTorch that is installed counts, since it may yet be imported."""
    torch = sys.modules.get("torch")
    spec = None if torch else importlib.util.find_spec("torch")
    origin = getattr(torch, "__file__", None) or (spec and spec.origin)
    if not origin or not _native.LIBTORCH_RELEASE:
        _native.refuse_libtorch("")
        return
    folder = Path(origin).parent
    if found := _mismatch(folder):
        _native.refuse_libtorch(
            f"editgauge was built for PyTorch {_native.LIBTORCH_RELEASE}, but this process has {found}, in {folder}, "
            "and the two cannot share it. Rebuild editgauge beside that PyTorch with `pip install --force-reinstall "
            "--no-deps --no-cache-dir SOURCE`, where SOURCE is its checkout or git+URL; or use editgauge.run, which "
            "scores in a process of its own"
        )
        return
    _native.refuse_libtorch("")
    # The same release in another place: the first to load serves both, and PyTorch needs its own.
    if (folder / "lib/libtorch_cpu.so").resolve() != Path(_native.LIBTORCH_FOLDER, "libtorch_cpu.so").resolve():
        importlib.import_module("torch")


def own_gpu() -> int:
    """The one that `device: cuda` means in this process."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda is not None and cuda.is_initialized():
        return int(cuda.current_device())
    rank = os.environ.get("LOCAL_RANK", "")
    return int(rank) if rank.isdecimal() else 0
