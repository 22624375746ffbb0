"""The edits that people rated, split by photo, and decoys that should lose to them."""

import argparse
import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

Row = dict[str, Any]
SLOW_ENTRIES = ("kept_presence", "kept_iou")


def read_lines(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def photo_of(row: Row) -> int:
    return int(row["key"].split("_")[0])


@dataclass
class Bench:
    program: Path
    folder: Path
    data: Path

    @classmethod
    def from_arguments(cls, description: str | None) -> "Bench":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("program", type=Path)
        parser.add_argument("folder", type=Path, help="for the runs")
        arguments = parser.parse_args()
        arguments.folder.mkdir(parents=True, exist_ok=True)
        data = Path(os.environ["EDITGAUGE_TEST_DATA"]).resolve() / "data"
        return cls(arguments.program.resolve(), arguments.folder.resolve(), data)

    def pairs(self, name: str) -> list[Row]:
        """Without their boxes."""
        return [
            {field: row[field] for field in ("key", "instruction", "task")}
            | {field: str(self.data / name / row[field]) for field in ("ref", "edited")}
            for row in read_lines(self.data / name / "pairs.jsonl")
        ]

    def rated(self, to_fit: bool) -> list[Row]:
        """Photos with an even number are for fitting, and the others for reporting."""
        return [row for row in self.pairs("rated") if (photo_of(row) % 2 == 0) == to_fit]

    def mean_ratings(self, rows: list[Row], scale: str) -> Any:
        with (self.data / "rated/ratings.csv").open() as file:
            ratings = list(csv.DictReader(file))
        return np.array([np.mean([float(one[scale]) for one in ratings if one["key"] == row["key"]]) for row in rows])

    def decoy(self, kind: str, rows: list[Row]) -> list[Row]:
        made = []
        for place, row in enumerate(rows):
            other = rows[(place + len(rows) // 2) % len(rows)]
            blurred = self.folder / f"blurred-{row['key']}.jpg"
            if kind == "blurred":
                Image.open(row["ref"]).convert("RGB").filter(ImageFilter.GaussianBlur(1.5)).save(blurred, quality=75)
            changes = {
                "copy": {"edited": row["ref"]},
                "blurred": {"edited": str(blurred)},
                "other instruction": {"instruction": other["instruction"]},
                "other picture": {"edited": other["edited"]},
            }
            made.append(row | changes[kind])
        return made

    def run(self, name: str, rows: list[Row], without: tuple[str, ...] = SLOW_ENTRIES) -> list[Row]:
        """Scores them with `auto`. Each result also has its entries' evidence."""
        pairs, out = self.folder / f"{name}.jsonl", self.folder / name
        pairs.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [str(self.program), "run", "auto", f"--pairs={pairs}", f"--out={out}"]
        command += [f"--set=metric_configs.{entry}=" for entry in without]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode not in (0, 3):
            raise SystemExit(f"the run {name} failed")
        evidence, results = iter(read_lines(out / "evidence.jsonl")), read_lines(out / "results.jsonl")
        return [row | {"evidence": {entry: next(evidence) for entry in row["scores"]}} for row in results]

    def run_with_decoys(self, name: str, rows: list[Row], kinds: list[str]) -> dict[str, list[Row]]:
        """In one run, in which they share the work on their pictures. The real edits are under "real"."""
        sets = {"real": rows} | {kind: self.decoy(kind, rows) for kind in kinds}
        results = self.run(name, [row | {"key": f"{row['key']} {kind}"} for kind in sets for row in sets[kind]])
        return {kind: results[i * len(rows) : (i + 1) * len(rows)] for i, kind in enumerate(sets)}
