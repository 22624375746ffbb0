"""The commands. They run the program itself, so a run has its supervisor."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from ._config import Config, ConfigLike, Overrides
from ._loaded import held_image
from ._program import call
from ._results import Comparison, Run
from ._values import PathLike, as_list, assignments, rows_of, to_json

Editors: TypeAlias = PathLike | Mapping[str, PathLike] | Sequence[PathLike] | None


def options(**values: Any) -> list[str]:
    """True is a flag, None and False are nothing, and a list is the option once for each item."""
    words = []
    for name, value in values.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif value is not None and value is not False:
            for item in value if isinstance(value, list) else [value]:
                words += [option, os.fspath(item) if isinstance(item, os.PathLike) else str(item)]
    return words


def cache_options(cache: PathLike | bool) -> list[str]:
    return options(no_cache=not cache) if isinstance(cache, bool) else options(cache=cache)


def run(
    config: ConfigLike,
    pairs: PathLike | Iterable[Mapping[str, Any]] | None = None,
    *,
    out: PathLike,
    edited: Editors = None,
    boxes: PathLike | None = None,
    overrides: Overrides = None,
    limit: int | None = None,
    shard: str | None = None,
    min_coverage: float | None = None,
    cache: PathLike | bool = True,
    plugin_dirs: PathLike | Sequence[PathLike] = (),
    threads: int | None = None,
    quiet: bool = False,
) -> Run:
    """`editgauge run`. `pairs` may also be rows, or a DataFrame, whose images are paths from the working directory."""
    settled = Config.of(config, overrides)
    with contextlib.ExitStack() as stack:
        if pairs is not None and not isinstance(pairs, str | os.PathLike):
            pairs = _write_rows(pairs, Path(stack.enter_context(tempfile.TemporaryDirectory()), "pairs.jsonl"))
            settled = replace(settled, overrides=["dataset.root=.", "dataset.format=jsonl", *settled.overrides])
        words, inherited = stack.enter_context(settled.arguments())
        words += options(pairs=pairs, out=out, edited=assignments(edited), boxes=boxes, limit=limit, shard=shard)
        words += options(min_coverage=min_coverage, plugin_dir=as_list(plugin_dirs), threads=threads, quiet=quiet)
        status, output = call("run", "--print-folder", *words, *cache_options(cache), inherited=inherited)
    return Run(os.fsdecode(output[:-1]), complete=status == 0)


def _write_rows(pairs: Any, file: Path) -> Path:
    with file.open("w", encoding="utf-8") as lines:
        for row in rows_of(pairs):
            if not isinstance(row, Mapping) or any(held_image(*field) for field in row.items()):
                raise TypeError("run takes dicts whose images are paths; for images in memory, use Pipeline.score_many")
            lines.write(to_json(row) + "\n")
    return file


def merge(*shards: PathLike, out: PathLike, min_coverage: float | None = None, quiet: bool = False) -> Run:
    """`editgauge merge`: of the shards' folders, or of the one that holds them."""
    status, _ = call("merge", *options(out=out, min_coverage=min_coverage, quiet=quiet), "--", *as_list(shards))
    return Run(out, complete=status == 0)


def compare(
    baseline: PathLike,
    new: PathLike,
    *,
    min_effect: float | Mapping[str, float] | None = None,
    allow_change: str | Sequence[str] = (),
    max_lost: float | None = None,
    require_new: bool = False,
    min_new: float | None = None,
    junit: PathLike | None = None,
    markdown: PathLike | None = None,
) -> Comparison:
    """`editgauge compare`, of two runs or their folders. A gate that fails is an answer, and raises nothing."""
    words = options(
        min_effect=assignments(min_effect) if isinstance(min_effect, Mapping) else min_effect,
        allow_change=as_list(allow_change),
        max_lost=max_lost,
        require_new=require_new,
        min_new=min_new,
    )
    before, after = (str(Path(folder).absolute()) for folder in (baseline, new))
    printed = call(
        "compare", "--json", *words, *options(junit=junit, markdown=markdown), "--", *as_list([baseline, new])
    )[1]
    return Comparison(json.loads(printed), [after, "--baseline", before, *words])
