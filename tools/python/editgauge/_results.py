"""Results, each in a form that `pandas.DataFrame` takes as it is."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from . import _notebook
from ._native import Error
from ._values import PathLike

RUN_FORMAT_VERSION = 1


class Result(dict[str, Any]):
    """One pair. As a dict, it is the flat row of results.csv; its attributes are the fields of results.jsonl."""

    key: str
    editor: str | None
    scores: dict[str, float | None]
    nulls: dict[str, dict[str, str]]
    flags: list[str]
    meta: dict[str, Any]
    evidence: dict[str, Any]  # By entry. Empty for a pair that was read from a run folder.
    prepared: dict[str, Any]  # By preparer. Likewise.

    @staticmethod
    def of(line: dict[str, Any]) -> "Result":
        row = Result({name: line[name] for name in ("key", "editor", "ref", "edited")}, **line["scores"])
        for entry in line["scores"]:
            null = line["nulls"].get(entry, {})
            row.update({f"{entry}.null": null.get("kind"), f"{entry}.reason": null.get("reason")})
        shift_x, shift_y = line.get("shift", (None, None))
        others = {"flags": " ".join(line["flags"]), "shift_x": shift_x, "shift_y": shift_y}
        for name, value in (others | {f"meta.{field}": value for field, value in line["meta"].items()}).items():
            row.setdefault(name, value)
        vars(row).update({name: line[name] for name in ("key", "editor", "scores", "nulls", "flags", "meta")})
        row.evidence = {record["entry"]: record for record in line.get("evidence", [])}
        row.prepared = line.get("prepared") or {}
        return row

    def _repr_html_(self) -> str:
        rows = [(entry, value, self.nulls.get(entry, {}).get("reason", "")) for entry, value in self.scores.items()]
        return _notebook.table([self.key, "score", ""], rows)


class Run:
    """A finished run folder. It iterates over its pairs' results, and stands for its folder where a path is wanted."""

    def __init__(self, folder: PathLike, *, complete: bool | None = None) -> None:
        self.folder = Path(folder).absolute()
        #: False where the command would exit with 3. None if the run was only read.
        self.complete = complete
        file = self.folder / "summary.json"
        try:
            self.summary: dict[str, Any] = json.loads(file.read_bytes())
            version = self.summary["format_version"]
        except (OSError, ValueError, KeyError, TypeError) as fault:
            raise Error(f"{file}: {fault}; name a folder that `editgauge run --out` has finished") from fault
        if version > RUN_FORMAT_VERSION:
            raise Error(f"{file}: its format_version is {version}; use a newer editgauge")

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A row for each entry, with its mean, interval and counts."""
        return _rows_of(self.summary["metrics"])

    def __fspath__(self) -> str:
        return str(self.folder)

    def __len__(self) -> int:
        return int(self.summary["pairs"])

    def __iter__(self) -> Iterator[Result]:
        with (self.folder / "results.jsonl").open("rb") as lines:
            yield from (Result.of(json.loads(line)) for line in lines if line.strip())

    def __repr__(self) -> str:
        means = {row["metric"]: row["mean"] for row in self.metrics}
        return f"<editgauge run of {len(self)} pairs in {self.folder}: {means}>"

    def _repr_html_(self) -> str:
        columns = {
            "mean": "mean",
            "95% interval": "ci95",
            "better": "direction",
            "scored": "scored",
            "failed": "failed",
        }
        return _table_of(self.summary["metrics"], columns) + _notebook.pictures(str(self.folder))


class Comparison:
    """It iterates over a row for each metric, and is true if the gate passed."""

    def __init__(self, details: dict[str, Any], report_arguments: Sequence[str] = ()) -> None:
        #: What `editgauge compare --json` prints.
        self.details = details
        self.passed: bool = details["passed"]
        self.undecided: bool = details["undecided"]
        self.failures: list[str] = details["failures"]
        self._report_arguments = report_arguments

    def __bool__(self) -> bool:
        return self.passed

    def __iter__(self) -> Iterator[dict[str, Any]]:
        metrics = self.details["metrics"]
        return iter(_rows_of({name: {**found, "lost": found["lost"]["count"]} for name, found in metrics.items()}))

    def __repr__(self) -> str:
        return f"<editgauge comparison: {'passed' if self.passed else ' '.join(self.failures)}>"

    def _repr_html_(self) -> str:
        columns = {
            "baseline": "baseline",
            "new": "new",
            "change": "difference",
            "95% interval": "ci95",
            "verdict": "verdict",
        }
        lines = ["The gate passed." if self.passed else "The gate did not pass.", *self.failures]
        pictures = _notebook.pictures(*self._report_arguments) if self._report_arguments else ""
        return "".join(map(_notebook.paragraph, lines)) + _table_of(self.details["metrics"], columns) + pictures


def _table_of(metrics: dict[str, Any], columns: dict[str, str]) -> str:
    rows = [[metric, *(figures[name] for name in columns.values())] for metric, figures in metrics.items()]
    return _notebook.table(["metric", *columns], rows)


def _rows_of(metrics: dict[str, Any]) -> list[dict[str, Any]]:
    """With an interval as two columns, and nothing else that is nested."""
    rows = []
    for metric, figures in metrics.items():
        row: dict[str, Any] = {"metric": metric}
        for name, value in figures.items():
            if name.endswith("ci95"):
                row[f"{name}_low"], row[f"{name}_high"] = value or (None, None)
            elif not isinstance(value, dict | list):
                row[name] = value
        rows.append(row)
    return rows
