"""A function or a class as a pipe or a preparer. The other side is native/components.cpp."""

import functools
import inspect
import json
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _host, _native
from ._declaration import ANY_METRIC, help_of, marks_of, options_of
from ._importing import import_from
from ._pair import Pair, SamMixin, as_mask
from ._score import preparation_record, score_record
from ._sources import Sources
from ._values import to_json


def _arguments(declared: list[dict[str, Any]], values: dict[str, Any]) -> dict[str, Any]:
    """Without those that are unset, so that Python's own defaults hold."""
    types = {option["name"]: option["type"] for option in declared}
    return {
        name: Path(value) if types.get(name) == "path" else value
        for name, value in values.items()
        if value is not None or name not in types
    }


def _attribute(module: Any, name: str) -> Any:
    try:
        return getattr(module, name)
    except AttributeError:
        if "<locals>" in name or module.__name__ == "__main__":
            cure = "define it at the top level of a module. For `run`, that must be a file that Python can import"
            raise _native.Error(f"it cannot be found by its name; {cure}") from None
        owners = [
            known for known, value in vars(module).items() if _marked(value, "metric") or _marked(value, "preparer")
        ]
        offered = f"It has {', '.join(owners)}" if owners else "Nothing in it has @editgauge.metric"
        raise _native.Error(f"{getattr(module, '__file__', module.__name__)} has no '{name}'. {offered}") from None


def _marked(target: Any, kind: str) -> dict[str, Any]:
    """By name, the function itself or the class's methods."""
    if not inspect.isclass(target):
        return {target.__name__: target} if marks_of(target, kind) is not None else {}
    members = {name: member for base in reversed(target.__mro__) for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if marks_of(member, kind) is not None}


class Plugin:
    def __init__(self, name: str, folders: list[Path]) -> None:
        module_name, _, attribute = name.partition(":")
        module = import_from(module_name, folders)
        target = self._target = _attribute(module, attribute)
        sources = Sources(module)
        self.digest, self.version = sources.digest if _host.trusts_files else uuid.uuid4().hex, sources.version

        metrics, preparers = _marked(target, "metric"), _marked(target, "preparer")
        if bool(metrics) + len(preparers) != 1:
            where = "its plain methods" if inspect.isclass(target) else "it"
            raise _native.Error(f"put either @editgauge.metric(...) or one @editgauge.preparer(...) on {where}")
        self._is_a_class, self._is_a_preparer = inspect.isclass(target), bool(preparers)
        self._has_sam = self._is_a_class and issubclass(target, SamMixin)
        self._options = options_of(target.__init__, 1) if self._is_a_class and _has_constructor(target) else []
        self._functions = {name: self._declared(name, function) for name, function in (metrics | preparers).items()}

        declaration = {"help": help_of(target), "has_sam": self._has_sam}
        declaration["thread_safe"] = bool(getattr(target, "thread_safe", False))
        if preparers:
            (own,) = self._functions.values()
            if self._is_a_class and own["options"]:
                raise _native.Error("a preparer's method takes only the pair; move its options to __init__")
            declaration |= {"preparer": own, "options": self._options + own["options"]}
        else:
            in_order = sorted(self._functions.values(), key=lambda one: one["name"] == ANY_METRIC)
            declaration |= {"metrics": in_order, "options": self._options}
        self.declaration = to_json(declaration)

    def _declared(self, name: str, function: Any) -> dict[str, Any]:
        marks = marks_of(function, "metric") or marks_of(function, "preparer") or {}
        return {"name": name, "help": help_of(function), "options": options_of(function, 1 + self._is_a_class)} | marks

    def make(self, options: str, sam: _native.Sam) -> Callable[[str, dict[str, Any]], str]:
        values = json.loads(options)
        if not self._is_a_class:
            return functools.partial(self._answer, lambda _: self._target, values)
        made = self._target.__new__(self._target)
        if self._has_sam:
            made._sam = sam
            values = {name: value for name, value in values.items() if name not in _native.MODEL_OPTIONS}
        made.__init__(**_arguments(self._options, values))
        return functools.partial(self._answer, lambda name: getattr(made, name), {})

    def _answer(self, function_for: Callable[[str], Any], values: Any, text: str, arrays: dict[str, Any]) -> str:
        fields = json.loads(text)
        name = next(iter(self._functions)) if self._is_a_preparer else fields["metric"]
        name = name if name in self._functions else ANY_METRIC
        declared = self._functions[name]
        options = _arguments(declared["options"], fields.pop("options", values))
        fields["text"] = dict.fromkeys(declared["reads"], "") | (fields["text"] or {})
        masks = {name: as_mask(array) for name, array in arrays.items() if name.endswith("mask") and array is not None}
        answer = function_for(name)(Pair(**fields, **arrays | masks), **options)
        return json.dumps((preparation_record if self._is_a_preparer else score_record)(answer))


def _has_constructor(target: Any) -> bool:
    """One of the user's own. That of `object` or of torch.nn.Module takes anything, in name only."""
    return inspect.isfunction(target.__init__) and not target.__init__.__module__.startswith("torch.")
