"""Holds `ground`, `align` and the detector to their targets on the shared data. Exits 1 if one is missed."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

LOCAL_TASKS = ("Object Removal", "Object Replacement", "Color Changes")
TINY = {"model_path": "facebook/sam2.1-hiera-tiny"}
Row = dict[str, Any]


def read_lines(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def run(program: Path, config: Row, rows: list[Row], folder: Path) -> list[Row]:
    """Each pair's line of results.jsonl, with what was prepared."""
    (folder / "config.yaml").write_text(json.dumps(config))
    (folder / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = [str(program), "run", "config.yaml", "--pairs", "pairs.jsonl", "--out", "run", "--quiet"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    results, inputs = (read_lines(folder / f"run/{name}.jsonl") for name in ("results", "inputs"))
    return [result | {"prepared": line["prepared"]} for result, line in zip(results, inputs, strict=True)]


def names(program: Path, data: Path, folder: Path) -> bool:
    truth = ["--truth", str(data / "coco/instances_val2017.json"), "--images", str(data / "coco/val2017")]
    subprocess.run(
        [str(program), "segmenter-eval", "auto", *truth, "--protocol", "text", "--out", str(folder / "grades")],
        check=True,
    )
    text = json.loads((folder / "grades/summary.json").read_text())["text"]
    return bool(text["found"]["mean"] >= 0.7 and text["rejected"]["mean"] >= 0.8)


def changed_pixels(ref: str, edited: str) -> Any:
    """Where some channel differs by over 25 levels after a slight blur, without specks."""
    first, second = (cv2.GaussianBlur(np.asarray(Image.open(file).convert("RGB")), (0, 0), 1) for file in (ref, edited))
    changed = (cv2.absdiff(first, second).max(axis=2) > 25).astype(np.uint8)
    return cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0


def regions(program: Path, data: Path, folder: Path) -> bool:
    """The rules and constants were chosen on the photos with even numbers."""
    rows = [row for row in read_lines(data / "rated/pairs.jsonl") if row["task"] in LOCAL_TASKS]
    rows = [row | {side: str(data / "rated" / row[side]) for side in ("ref", "edited")} for row in rows]
    config = {"prepare": {"ground": {}}, "metric_configs": {"l1": {"pipe_name": "pixel-pipe"}}}
    figures: dict[int, list[tuple[float, float, float]]] = {0: [], 1: []}
    for result in run(program, config, rows, folder):
        changed = changed_pixels(result["ref"], result["edited"])
        region = np.zeros_like(changed)
        for found in result["prepared"]["ground"].get("objects", []):
            x1, y1, x2, y2 = found["box"]
            region[y1:y2, x1:x2] |= found["role"] == "edit"
        covered = (changed & region).sum() / max(changed.sum(), 1)
        figures[int(result["key"].split("_")[0]) % 2].append((covered, region.mean(), changed.mean()))
    for parity, title in enumerate(("tuned on", "held out")):
        covered, area, changed = np.array(figures[parity]).T
        print(
            f"{title}: the region covers most changed pixels in {(covered > 0.5).sum()} of {len(covered)} edits. "
            f"Its median is {np.median(area):.0%} of the picture, and that of the change {np.median(changed):.0%}"
        )
    return bool(np.mean([covered > 0.5 for covered, _, _ in figures[1]]) >= 0.7)


def drifts(width: int, height: int) -> dict[str, tuple[float, float, float, float]]:
    """The part of the picture that the edit shows."""
    side = min(width, height) if width != height else 0.75 * width
    crop_x, crop_y = ((width - side) / 2, (height - side) / 2) if width != height else (0, (height - side) / 2)
    zoom_x, zoom_y = (length * (1 - 1 / 1.1) / 2 for length in (width, height))
    return {
        "shift 8": (-8, 0, width - 8, height),
        "shift 31.6": (25.3, -18.9, width + 25.3, height - 18.9),
        "zoom 10%": (zoom_x, zoom_y, width - zoom_x, height - zoom_y),
        "crop": (crop_x, crop_y, width - crop_x, height - crop_y),
    }


def alignment(program: Path, data: Path, folder: Path) -> bool:
    """Each COCO photo, saved again as JPEG, with its largest object."""
    coco = json.loads((data / "coco/instances_val2017.json").read_text())
    rows = []
    for record in coco["images"]:
        ref = data / "coco/val2017" / record["file_name"]
        width, height = record["width"], record["height"]
        objects = [one for one in coco["annotations"] if one["image_id"] == record["id"] and not one["iscrowd"]]
        x, y, w, h = max(objects, key=lambda one: one["area"])["bbox"]
        for name, (x1, y1, x2, y2) in drifts(width, height).items():
            size = (round(x2 - x1), round(y2 - y1)) if name == "crop" else (width, height)
            edited = folder / f"{record['id']} {name}.jpg"
            Image.open(ref).transform(size, Image.Transform.EXTENT, (x1, y1, x2, y2), Image.Resampling.BICUBIC).save(
                edited, quality=95
            )
            rows.append(
                {
                    "ref": str(ref),
                    "edited": str(edited),
                    "coords": [x, y, x + w, y + h],
                    "task": name,
                    "shown": [x1, y1, x2, y2],
                    "size": [width, height],
                }
            )
    config = {
        "prepare": {"align": {}},
        "metric_configs": {"stable_iou": {"pipe_name": "sam-pipe", "init_config": TINY}},
    }
    figures: dict[str, list[tuple[float, float]]] = {}
    for result in run(program, config, rows, folder):
        meta, matrix = result["meta"], result["prepared"]["align"]["matrix"] or np.eye(2, 3)
        corners = np.c_[np.reshape(meta["shown"], (2, 2)), [1, 1]] @ np.transpose(matrix)
        error = np.linalg.norm(corners - [[0, 0], meta["size"]], axis=1).max()
        figures.setdefault(meta["task"], []).append((error, result["scores"]["stable_iou"] or np.nan))
    holds = True
    for name, pairs in figures.items():
        errors, ious = np.array(pairs).T
        print(
            f"{name}: the worst corner is {errors.max():.2f} px off. stable_iou has the mean {np.nanmean(ious):.3f} "
            f"and the least {np.nanmin(ious):.3f}; {(ious >= 0.97).sum()} of {np.isfinite(ious).sum()} reach 0.97"
        )
        holds &= bool(errors.max() <= 0.5 and np.nanmean(ious) >= 0.97)
    return holds


def main() -> int:
    checks = {check.__name__: check for check in (names, regions, alignment)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--only", choices=checks)
    arguments = parser.parse_args()
    data = Path(os.environ["EDITGAUGE_TEST_DATA"]).resolve() / "data"
    with tempfile.TemporaryDirectory() as folder:
        chosen = [arguments.only] if arguments.only else checks
        missed = [name for name in chosen if not checks[name](arguments.program.resolve(), data, Path(folder))]
    print("Missed:", ", ".join(missed) or "none")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
