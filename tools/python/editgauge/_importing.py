"""Imports the module that a config names."""

import importlib
import sys
from importlib import machinery
from pathlib import Path
from types import ModuleType
from typing import Any

from ._native import Error

_folders: set[Path] = set()


class _WithoutBytecode(machinery.SourceFileLoader):
    """Python would take a file that changed within the same second for the old one."""

    def get_code(self, fullname: str) -> Any:
        return self.source_to_code(self.get_data(self.path), self.path)


def _holds(folder: Path, top: str) -> bool:
    return (folder / f"{top}.py").is_file() or any((folder / top).glob("*.py"))


def _home_of(module: Any) -> Path | None:
    """The folder that a top-level module was found in."""
    place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
    return Path(place).parent.resolve() if place else None


def _put_first(folder: Path) -> None:
    """As Python does with a script's folder. Modules of the same names from other configs' folders make way."""
    tops = {
        name
        for name, module in list(sys.modules.items())
        if "." not in name and name != "__main__" and _holds(folder, name) and _home_of(module) in _folders - {folder}
    }
    for name in list(sys.modules):
        if name.partition(".")[0] in tops:
            del sys.modules[name]
    _folders.add(folder)
    sys.path[:] = [str(folder), *(place for place in sys.path if place != str(folder))]
    loaders = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES), (_WithoutBytecode, [".py"])
    sys.path_importer_cache[str(folder)] = machinery.FileFinder(str(folder), *loaders)


def import_from(name: str, folders: list[Path]) -> ModuleType:
    """From the first folder that has it, or else from the installed packages."""
    if name.endswith(".py") or not all(part.replace("-", "_").isidentifier() for part in name.split(".")):
        raise Error("write it as MODULE:NAME, such as my_metrics:Sharpness for my_metrics.py beside the config")
    top = name.partition(".")[0]
    if top != __package__ and (folder := next((one.resolve() for one in folders if _holds(one, top)), None)):
        if top in sys.stdlib_module_names:
            raise Error(f"{folder / top}: Python has a module of this name already; rename yours")
        _put_first(folder)
        if top in sys.modules and _home_of(sys.modules[top]) != folder:
            raise Error(f"{folder / top}: this process has another module of this name already; rename yours")
    try:
        # Its own code may be waiting for this thread, halfway through its import.
        return sys.modules.get(name) or importlib.import_module(name)
    except ModuleNotFoundError as fault:
        if fault.name is not None and f"{name}.".startswith(f"{fault.name}."):
            places = "".join(f"in {folder}, or " for folder in folders)
            raise Error(f"there is no module {fault.name} {places}among the packages of {sys.executable}") from None
        raise Error(f"it imports {fault.name}, which {sys.executable} lacks; install that") from None
