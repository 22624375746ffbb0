"""What keys the cached scores of Python code: its source, the user's files that it imports, and installed packages."""

import ast
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from importlib import machinery, metadata, util
from pathlib import Path
from types import ModuleType

from ._host import STARTED

OURS = Path(__file__).parent
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))

#: Of the user's files, those that some key covers.
_covered: set[Path] = set()
_inspected: set[str] = set()


def _sha256(content: object) -> str:
    return hashlib.sha256(content if isinstance(content, bytes) else repr(content).encode()).hexdigest()


def _is_installed(file: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(file.parts))


@functools.cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _installed_files(top: str) -> Iterator[str]:
    """By the hashes that their installer recorded, since a version can be installed again with other code."""
    for name in sorted(_distributions()[top]):
        package = metadata.distribution(name)
        yield package.version
        lines = sorted((package.read_text("RECORD") or "").splitlines())
        yield from (line for line in lines if line.startswith((f"{top}/", f"{top}.")) and ".pyc," not in line)


def _spec_of(name: str) -> machinery.ModuleSpec | None:
    """Without importing it, or its package."""
    package, _, last = name.rpartition(".")
    if not package:
        return getattr(sys.modules[name], "__spec__", None) if name in sys.modules else util.find_spec(name)
    parent = _spec_of(package)
    places = list(parent.submodule_search_locations or ()) if parent else []
    return machinery.PathFinder.find_spec(last, places) if places else None


def _imports_of(tree: ast.AST, package: str) -> Iterator[str]:
    """Also those inside functions. A name after `from` may or may not be a module's."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= package.count(".") + bool(package):
            base = util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


class Sources:
    def __init__(self, module: ModuleType) -> None:
        self._own = module.__name__.partition(".")[0]
        self._code: dict[str, str] = {}
        self._files = {f"editgauge/{file.name}": _sha256(file.read_bytes()) for file in OURS.glob("*.py")}
        waiting, seen = [module.__name__], {""}
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                waiting += [name.rpartition(".")[0], *self._add(name, name == module.__name__)]

        #: For the cache.
        self.digest = _sha256(sorted(self._files.items()))
        #: For `compare`: only the user's code, without its comments and layout. Empty if there is none.
        self.version = _sha256(sorted(self._code.items())) if self._code else ""

    def _add(self, name: str, is_the_plugin: bool) -> list[str]:
        """Gives the names that it imports."""
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in self._files or (top == __package__ and not is_the_plugin):
            return []
        spec = _spec_of(name)
        if spec is None or not spec.has_location or not (file := Path(spec.origin or "")).is_file():
            return []
        if top != self._own and _is_installed(file) and top in _distributions():
            self._files[top] = _sha256(list(_installed_files(top)))
            return []
        _covered.add(file)
        content = file.read_bytes()
        self._files[f"file {name}"] = _sha256(content)
        if file.suffix != ".py":
            return []
        tree = ast.parse(content)
        if top != __package__:
            self._code[name] = ast.unparse(tree)
        return list(_imports_of(tree, name if spec.submodule_search_locations else name.rpartition(".")[0]))


def uncovered_file() -> Path | None:
    """One of the user's that was imported by other means since the last call, as after a change of `sys.path`."""
    for name in sys.modules.copy().keys() - _inspected:
        _inspected.add(name)
        file = Path(str(getattr(sys.modules.get(name), "__dict__", {}).get("__file__")))
        if name == "__main__" or file in _covered or not file.is_absolute() or not file.is_file():
            continue
        is_a_librarys = _is_installed(file) or file.is_relative_to(STANDARD_LIBRARY) or file.parent == OURS
        is_generated = ".cache" in file.parts or file.stat().st_mtime > STARTED
        if not is_a_librarys and not is_generated and not name.endswith(("sitecustomize", "usercustomize")):
            return file
    return None
