"""How Python code declares its metrics and options."""

import inspect
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from ._native import Error

Function = TypeVar("Function", bound=Callable[..., Any])
Range: TypeAlias = tuple[float | None, float | None]

ANY_METRIC = "*"
OTHER_OPTIONS = "**"
TYPES = {bool: "boolean", int: "integer", float: "number", str: "text", Path: "path"}
TYPES |= {list[float]: "numbers", list[str]: "texts"}


@dataclass(frozen=True)
class Option:
    """Says more of a parameter, as in `size: Annotated[int, Option("the window's side", range=(1, 99))] = 3`."""

    help: str = ""
    range: Range = (None, None)
    secret: bool = False  # It reaches no file, message or cache key.


def _marking(kind: str, declared: dict[str, Any]) -> Callable[[Function], Function]:
    for name in ("reads", "gives_text"):
        if isinstance(declared.get(name), str):
            declared[name] = [declared[name]]

    def mark(function: Function) -> Function:
        vars(function)[f"editgauge_{kind}"] = declared
        return function

    return mark


def metric(
    direction: Literal["higher", "lower", "none"] = "higher",
    *,
    range: Range = (None, None),
    version: int = 1,
    needs_boxes: bool = False,
    uses_scope: bool = False,
    reads: Sequence[str] = ("instruction",),
    sees_target: bool = False,
) -> Callable[[Function], Function]:
    """Makes a metric of a function or a method that takes a Pair. Its other parameters are its `runtime_params`."""
    if direction not in ("higher", "lower", "none"):
        raise Error('say which way is better, as in @editgauge.metric(direction="higher"), or "lower" or "none"')
    return _marking("metric", dict(locals()))


def preparer(
    *,
    gives_boxes: bool = False,
    gives_mask: bool = False,
    gives_matrix: bool = False,
    gives_text: Sequence[str] = (),
    reads: Sequence[str] = (),
    reads_edit: bool = False,
    version: int = 1,
) -> Callable[[Function], Function]:
    """Makes a preparer of a function or a method that takes a Pair, and returns a Preparation."""
    return _marking("preparer", dict(locals()))


def marks_of(function: Any, kind: str) -> dict[str, Any] | None:
    marks = getattr(function, f"editgauge_{kind}", None) if inspect.isfunction(function) else None
    return dict(marks) if marks is not None else None


def help_of(owner: Any) -> str:
    return (owner.__doc__ or "").strip().partition("\n")[0]


def _option_of(parameter: inspect.Parameter, hint: Any) -> dict[str, Any] | None:
    """None if its type is none of ours."""
    more, choices = Option(), ()
    is_required = parameter.default is parameter.empty
    while origin := typing.get_origin(hint):
        members = [member for member in typing.get_args(hint) if member is not type(None)]
        if origin is Annotated:
            hint, more = members[0], next((one for one in members if isinstance(one, Option)), more)
        elif origin in (typing.Union, types.UnionType) and len(members) == 1:
            hint = members[0]
        elif origin is Literal and all(isinstance(member, str) for member in members):
            hint, choices = str, typing.get_args(hint)
        else:
            break
    kind = TYPES.get(hint or (Path if isinstance(parameter.default, Path) else type(parameter.default)))
    if kind is None:
        return None
    default = parameter.default if isinstance(parameter.default, int | float | str | Path | list | tuple) else None
    return {
        "name": parameter.name,
        "type": "secret" if more.secret else kind,
        "help": more.help,
        "default": Path(parameter.default).absolute() if kind == "path" and default else default,
        "required": is_required,
        "range": more.range,
        "choices": choices,
    }


def _hint_of(parameter: inspect.Parameter, function: Any) -> Any:
    if not isinstance(parameter.annotation, str):
        return None if parameter.annotation is parameter.empty else parameter.annotation
    holder = types.SimpleNamespace(__annotations__={"hint": parameter.annotation})
    try:
        return typing.get_type_hints(holder, inspect.unwrap(function).__globals__, include_extras=True)["hint"]
    except NameError:  # It is imported only for the type checker.
        return object


def options_of(function: Any, skipped: int) -> list[dict[str, Any]]:
    """One for each parameter after the first few. Those of other types, and `**options`, make up one last option."""
    options, others, takes_any = [], [], False
    for parameter in list(inspect.signature(function).parameters.values())[skipped:]:
        takes_any = parameter.kind is parameter.VAR_KEYWORD
        if takes_any or parameter.kind is parameter.VAR_POSITIONAL:
            continue
        if option := _option_of(parameter, _hint_of(parameter, function)):
            options.append(option)
        elif parameter.default is not parameter.empty:
            others.append(parameter.name)
        else:
            raise Error(
                f"'{parameter.name}' counts as an option, since a metric's images come in one parameter, `pair`. Give "
                "it a default, or annotate it as bool, int, float, str, Path, list[float], list[str] or a Literal"
            )
    if others or takes_any:
        rest = _option_of(inspect.Parameter("rest", inspect.Parameter.KEYWORD_ONLY, default=None), str) or {}
        options.append(
            rest | {"name": OTHER_OPTIONS, "help": "further options", "choices": () if takes_any else others}
        )
    return options
