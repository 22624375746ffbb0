"""Python's values as the JSON that the library reads."""

import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


def plain(value: Any) -> Any:
    """Arrays, tensors and the containers of config libraries become lists and dicts, and NaN becomes None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, type | FunctionType):  # A pipe, as a config names it.
        return f"{value.__module__}:{value.__qualname__}"
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain(item) for item in value]
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def to_json(value: Any) -> str:
    return json.dumps(plain(value), ensure_ascii=False)


def as_list(value: PathLike | Sequence[PathLike] | None) -> list[str]:
    """A bare string is one item, and not its letters."""
    return [os.fspath(item) for item in ([value] if isinstance(value, str | os.PathLike) else value or [])]


def assignments(values: Mapping[str, Any] | PathLike | Sequence[PathLike] | None) -> list[str]:
    """As NAME=VALUE, where a string stands as it is."""
    if not isinstance(values, Mapping):
        return as_list(values)
    return [f"{name}={value if isinstance(value, str) else to_json(value)}" for name, value in plain(values).items()]


def rows_of(pairs: Any) -> Iterable[Any]:
    """A DataFrame would iterate over its columns' names."""
    if isinstance(pairs, str | os.PathLike | Mapping):
        raise TypeError(f"pairs must be an iterable of pairs, not a {type(pairs).__name__}")
    rows: Iterable[Any] = pairs.to_dict("records") if hasattr(pairs, "iterrows") else pairs
    return rows
