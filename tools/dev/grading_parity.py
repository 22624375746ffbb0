"""Compares segmenter-eval with Meta's predictor, for SAM 2.1 tiny on COCO's images. Exits 1 if they differ."""

import argparse
import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from parity import DECODING, Record, Verdicts, peak_gib_of, read_lines, sam_entries, test_data

TINY = "facebook/sam2.1-hiera-tiny"
TOLERANCE = 0.005


@dataclass
class Grades:
    summary: Record
    objects: list[Record]
    masks: list[Record]
    peak_gib: float


def grade(program: Path, truth: Path, images: Path, options: str) -> Grades:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "config.yaml").write_text(
            json.dumps({"dataset": DECODING, "metric_configs": sam_entries(TINY, ["iou"])})
        )
        command = [
            str(program.resolve()),
            "segmenter-eval",
            "config.yaml",
            "--truth",
            str(truth),
            "--images",
            str(images),
        ]
        peak_gib = peak_gib_of([*command, "--out", ".", *options.split()], work)
        summary = json.loads((work / "summary.json").read_text())
        masks = read_lines(work / "masks.jsonl") if "--save-masks" in options else []
        return Grades(summary, read_lines(work / "objects.jsonl"), masks, peak_gib)


def coco_files() -> tuple[Path, Path]:
    folder = test_data() / "data" / "coco"
    return folder / "instances_val2017.json", folder / "val2017"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--limit", type=int, default=12, help="only so many images")
    arguments = parser.parse_args()

    expected = read_lines(test_data() / "expected" / "coco_tiny.jsonl")
    images = sorted({record["image_id"] for record in expected})[: arguments.limit]
    expected = sorted((record for record in expected if record["image_id"] in images), key=lambda record: record["id"])
    grades = grade(arguments.program, *coco_files(), f"--protocol point box --limit {arguments.limit}")
    objects = list(zip(sorted(grades.objects, key=lambda record: record["id"]), expected, strict=True))

    verdicts = Verdicts()
    same = sum(
        (ours["truth_area"], ours["click"]) == (theirs["truth_area"], theirs["centre"]) for ours, theirs in objects
    )
    verdicts.row(same == len(objects), f"{same} of {len(objects)} objects have the same area and click")
    for name in ("box", "box_refined", "point", "point_oracle"):
        worst = max(abs(ours[name] - theirs[name]) for ours, theirs in objects)
        mean, wanted = grades.summary["miou"][name]["mean"], statistics.mean(record[name] for record in expected)
        text = f"{name:12} {mean:.5f}, expected {wanted:.5f}; the worst object is off by {worst:.5f}"
        verdicts.row(max(worst, abs(mean - wanted)) <= TOLERANCE, text)
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
