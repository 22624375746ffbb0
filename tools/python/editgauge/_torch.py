"""A process can hold only one LibTorch, so editgauge's must be that of the process's PyTorch."""

import importlib.util
import os
import re
import sys
from pathlib import Path

from . import _native

#: By release, such as "2.16". Only a wheel has them, and it has no LibTorch of its own.
WHEEL_BACKENDS = {
    folder.name.removeprefix("torch-"): folder
    for folder in sorted(_native.installation_folder().glob("lib/editgauge/torch-*"))
}

#: False in the program's own process, until that runs a user's code.
may_be_imported = True


def _installed() -> tuple[str, Path] | None:
    """PyTorch's release and folder, without importing it."""
    torch = sys.modules.get("torch")
    spec = None if torch else importlib.util.find_spec("torch")
    if not (origin := getattr(torch, "__file__", None) or (spec and spec.origin)):
        return None
    file = Path(origin).parent / "version.py"
    found = re.search(r"__version__[^=\n]*= *['\"]([^'\"]+)", file.read_text() if file.exists() else "")
    return found[1] if found else "unknown", file.parent


def _wheel_backends_for(release: str) -> Path | None:
    return WHEEL_BACKENDS.get(".".join(release.split(".")[:2]))


def backend_folder() -> Path | None:
    """Without a PyTorch that fits, any of them will do: it says which models there are, and is never opened."""
    if not WHEEL_BACKENDS:
        return None
    torch = _installed()
    return (torch and _wheel_backends_for(torch[0])) or next(iter(WHEEL_BACKENDS.values()))


def _prepare_for_wheel(torch: tuple[str, Path] | None) -> None:
    releases = " or ".join(WHEEL_BACKENDS)
    if torch is None:
        raise _native.Error(f"this model needs PyTorch {releases}; add it with `pip install 'editgauge[torch]'`")
    if not _wheel_backends_for(torch[0]):
        raise _native.Error(
            f"this wheel's models run on PyTorch {releases}, but {torch[1]} has {torch[0]}. Install one of those, or "
            "build editgauge for yours with `pip install --force-reinstall --no-deps --no-cache-dir SOURCE`, where "
            "SOURCE is its checkout or git+URL"
        )
    importlib.import_module("torch")


def _prepare_for_own_libtorch(release: str, folder: Path) -> None:
    lacks_cuda = _native.LIBTORCH_HAS_CUDA and not (folder / "lib/libtorch_cuda.so").exists()
    if lacks_cuda or re.split(r"[^0-9.]|\.dev|\.post", release)[0] != _native.LIBTORCH_RELEASE:
        raise _native.Error(
            f"editgauge was built for PyTorch {_native.LIBTORCH_RELEASE}, but this process has PyTorch {release}"
            f"{' without CUDA' if lacks_cuda else ''}, in {folder}, and the two cannot share it. Build editgauge "
            "beside that PyTorch with `pip install SOURCE`, where SOURCE is its checkout or git+URL; or use "
            "editgauge.run, which scores in a process of its own"
        )
    # The same release in another place: the first to load serves both, and PyTorch needs its own.
    if (folder / "lib/libtorch_cpu.so").resolve() != Path(_native.LIBTORCH_FOLDER, "libtorch_cpu.so").resolve():
        importlib.import_module("torch")


def prepare_libtorch() -> None:
    """Called before a back end loads. A PyTorch that is only installed counts, since it may yet be imported."""
    torch = _installed()
    if WHEEL_BACKENDS:
        _prepare_for_wheel(torch)
    elif torch and may_be_imported and _native.LIBTORCH_RELEASE:
        _prepare_for_own_libtorch(*torch)


def own_gpu() -> int:
    """The one that `device: cuda` means in this process."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda is not None and cuda.is_initialized():
        return int(cuda.current_device())
    rank = os.environ.get("LOCAL_RANK", "")
    return int(rank) if rank.isdecimal() else 0
