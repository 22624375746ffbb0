"""Scores inside a training loop, and on its dashboards."""

import logging
import math
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ._config import ConfigLike
from ._pipeline import Pipeline
from ._results import Comparison, Result, Run


def _is_a_batch(images: Any) -> bool:
    return isinstance(images, list | tuple) or getattr(images, "ndim", 0) == 4


def _pairs_of(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each field has a value for each pair. A single text, or None, is for all of them."""
    count = len(fields["edited"])
    for name, values in fields.items():
        if values is None or isinstance(values, str):
            fields[name] = [values] * count
        elif name == "ref" and not _is_a_batch(values):
            raise ValueError("edited is a batch, but ref is one image; give one for each edit")
        elif len(values) != count:
            raise ValueError(f"{name} has {len(values)} values for {count} edits; give one for each")
    return (dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True))


class Meter:
    """Gathers means over batches, as a torchmetrics metric does. Its arguments are those of Pipeline."""

    def __init__(self, config: ConfigLike, **settings: Any) -> None:
        self.pipeline = Pipeline(config, **{"cache": False, "flags": False, **settings})
        self.reset()

    def reset(self) -> None:
        self._values: dict[str, list[float]] = {entry: [] for entry in self.pipeline.fingerprints}
        self._failures: Counter[tuple[str, str]] = Counter()

    def update(self, ref: Any, edited: Any, coords: Any = None, **fields: Any) -> list[Result]:
        """One pair, or a batch as lists or as arrays with four axes. `fields` are those of a pairs file."""
        fields = {"ref": ref, "edited": edited, "coords": coords, **fields}
        results = list(self.pipeline.score_many(_pairs_of(fields) if _is_a_batch(edited) else [fields]))
        for result in results:
            for entry, value in result.scores.items():
                if value is not None:
                    self._values[entry].append(value)
                elif result.nulls[entry]["kind"] == "failed":
                    self._failures[entry, result.nulls[entry]["reason"]] += 1
        return results

    def compute(self) -> dict[str, float]:
        """Each entry's mean without its nulls, or NaN. Under torch.distributed, it is over all ranks."""
        ranks = [self._values]
        distributed = sys.modules.get("torch.distributed")
        if distributed and distributed.is_available() and distributed.is_initialized():
            ranks *= distributed.get_world_size()
            distributed.all_gather_object(ranks, self._values)
        for (entry, reason), count in self._failures.most_common(3):
            logging.getLogger("editgauge").warning("%s leaves out %d pairs that failed: %s", entry, count, reason)
        everywhere = {entry: [value for rank in ranks for value in rank[entry]] for entry in self._values}
        return {entry: math.fsum(values) / len(values) if values else math.nan for entry, values in everywhere.items()}


def _scalars_of(results: Any) -> Mapping[str, Any]:
    if isinstance(results, Run):
        return {row["metric"]: row["mean"] for row in results.metrics}
    if isinstance(results, Comparison):
        return {"passed": results.passed} | {f"{row['metric']}_change": row["difference"] for row in results}
    return results.scores if isinstance(results, Result) else dict(results)


def log(
    results: Run | Comparison | Mapping[str, float], to: Any, step: int | None = None, prefix: str = "editgauge/"
) -> None:
    """Sends means to TensorBoard's SummaryWriter, or to a run of Weights & Biases. Nulls are left out."""
    found = _scalars_of(results).items()
    scalars = {prefix + name: float(value) for name, value in found if value is not None and math.isfinite(value)}
    if hasattr(to, "add_scalar"):
        for name, value in scalars.items():
            to.add_scalar(name, value, step)
    else:
        to.log(scalars, step=step)
