"""What keys the cached scores of Python code: its source, the user's files that it imports, and packages' versions."""

import ast
import functools
import hashlib
import sys
import uuid
from collections.abc import Iterator, Mapping
from importlib import machinery, metadata, util
from pathlib import Path
from types import ModuleType

from ._host import STARTED

#: For each file, the time up to which its changes are in the code that runs.
_current_until: dict[Path, float] = {}


def loaded_files() -> set[str]:
    return {vars(module).get("__file__") or "" for module in list(sys.modules.values()) if type(module) is ModuleType}


@functools.cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _spec_of(name: str) -> machinery.ModuleSpec | None:
    """Without importing it, or its package."""
    package, _, last = name.rpartition(".")
    if not package:
        return getattr(sys.modules[name], "__spec__", None) if name in sys.modules else util.find_spec(name)
    parent = _spec_of(package)
    places = list(parent.submodule_search_locations or ()) if parent else []
    return machinery.PathFinder.find_spec(last, places) if places else None


def _imports_of(file: Path, package: str) -> Iterator[str]:
    """Also those inside functions. A name after `from` may or may not be a module's."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= package.count(".") + bool(package):
            base = util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _file_digest(file: Path, loaded: set[str]) -> str:
    """A file that changed after its import no longer says what runs, so it matches no other run."""
    changed = file.stat().st_mtime
    if changed > _current_until.setdefault(file, STARTED if str(file) in loaded else changed):
        return uuid.uuid4().hex
    return hashlib.sha256(file.read_bytes()).hexdigest()


def digest_of(module: ModuleType, loaded: set[str]) -> str:
    """`loaded` are the files from before its import. Code without a file, as in a notebook, matches no other run."""
    file = Path(getattr(module, "__file__", None) or "")
    if not file.is_file():
        return uuid.uuid4().hex
    own = module.__name__.partition(".")[0]
    parts = {f"editgauge/{ours.name}": _file_digest(ours, set()) for ours in Path(__file__).parent.glob("*.py")}
    waiting = [module.__package__ or ""]

    def add(name: str, file: Path, package: str) -> None:
        parts[name] = _file_digest(file, loaded)
        waiting.extend(_imports_of(file, package) if file.suffix == ".py" else ())

    add(module.__name__, file, module.__package__ or "")
    seen = {module.__name__}
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if not name or name in seen or top == __package__ or top in sys.stdlib_module_names:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        spec = _spec_of(name)
        if spec is None or not spec.has_location:
            continue
        origin = Path(spec.origin or "")
        if top != own and {"site-packages", "dist-packages"} & set(origin.parts) and top in _distributions():
            parts[top] = " ".join(metadata.version(package) for package in _distributions()[top])
        elif origin.is_file():
            add(name, origin, name if spec.submodule_search_locations is not None else name.rpartition(".")[0])
    return hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()
