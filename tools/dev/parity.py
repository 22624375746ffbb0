"""Runs editgauge on real weights, and compares what it writes with reference values. Exits 1 if they disagree.

It reads the run folder as any user's script would, with its own RLE decoder.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
SKIPPED = 77

# The project's tolerances against the Python pipe.
LEAST_MASK_IOU = 0.999
VALUE_TOLERANCE = 0.001
OTHER_IOU_TOLERANCE = 0.002
DINO_TOLERANCE = 0.002
MOST_GIB = {"tiny": 1.2, "large": 2.5}

# Model-labelled: for each box, whether its object was lost, was kept, or neither plainly.
FATES = {
    "bulldog_remove": "LK",
    "streetcat_remove": "LK",
    "bus_to_car": "LK",
    "donut_to_lens": "L",
    "bus_country_road": "KL",
    "parrot_add_bowl": "-KK",
    "dog_red": "KK",
    "pearl_colorize": "KK",
    "catsign_text": "KK",
}
PRESENCE_OF = {"L": (0, 0.3), "K": (0.65, 1)}

Record = dict[str, Any]

PIXELS: Record = {"pipe_name": "pixel-pipe"}
SSIM: Record = {"pipe_name": "ssim-pipe", "runtime_params": {"win_size": 11}}
DECODING: Record = {"decoding": "stored"}  # As the reference values were made.
DINO: Record = {"pipe_name": "dino-v3-pipe", "init_config": {"model_path": "facebook/dinov2-small", "device": "cpu"}}
# Each one's entry, and its tolerance.
REGION_METRICS = {
    "l1": (PIXELS, 1e-4),
    "mse": (PIXELS, 1e-4),
    "psnr": (PIXELS, 0.01),
    "ssim": (SSIM, 1e-4),
    "L_channel_ssim": (SSIM, 1e-4),
    "dino_structure_similarity": (DINO, DINO_TOLERANCE),
}


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def decode_mask(mask: Record) -> int:
    """COCO's compressed RLE, as an integer with a bit for each pixel."""
    runs: list[int] = []
    number = shift = 0
    for code in (ord(character) - 48 for character in mask["counts"]):
        number |= (code & 31) << shift
        shift += 5
        if not code & 32:
            number -= (code >> 4 & 1) << shift
            runs.append(number + (runs[-2] if len(runs) > 2 else 0))
            number = shift = 0
    if sum(runs) != mask["size"][0] * mask["size"][1]:
        raise ValueError("a mask's runs do not add up to its size")
    return int("".join(str(index % 2) * length for index, length in enumerate(runs)), 2)


def mask_iou(first: Record, second: Record) -> float:
    if first["size"] != second["size"]:
        return 0.0
    one, other = decode_mask(first), decode_mask(second)
    return (one & other).bit_count() / (one | other).bit_count() if one | other else 1.0


@dataclass
class Run:
    results: list[Record]
    evidence: list[Record]
    summary: Record
    peak_gib: float


def peak_gib_of(command: list[str], folder: Path) -> float:
    """Runs it there, and exits if it fails."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"editgauge exited with {process.returncode}")
    return usage.ru_maxrss / 2**20


def run_editgauge(program: Path, entries: Record, pairs: list[Record], folder: Path) -> Run:
    """The paths in `pairs` are relative to `folder`."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "config.yaml").write_text(json.dumps({"dataset": DECODING, "metric_configs": entries}))
        rows = [{**pair, **{side: str(folder.resolve() / pair[side]) for side in ("ref", "edited")}} for pair in pairs]
        (work / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [str(program.resolve()), "run", "config.yaml", "--pairs", "pairs.jsonl", "--out", "run", "--no-cache"]
        peak_gib = peak_gib_of(command, work)
        run = work / "run"
        summary = json.loads((run / "summary.json").read_text())
        return Run(read_lines(run / "results.jsonl"), read_lines(run / "evidence.jsonl"), summary, peak_gib)


def sam_entries(model_path: str, metrics: Iterable[str]) -> Record:
    return {
        name: {"pipe_name": "sam-pipe", "init_config": {"model_path": model_path, "device": "cpu"}} for name in metrics
    }


@dataclass
class Verdicts:
    passed: list[bool] = field(default_factory=list)

    def row(self, passed: bool, text: str) -> None:
        self.passed.append(passed)
        print(f"{text}  {'ok' if passed else 'FAILED'}", flush=True)

    def exit_status(self) -> int:
        print(f"\n{sum(self.passed)} passed, {self.passed.count(False)} failed")
        return 0 if all(self.passed) else 1


def test_data() -> Path:
    """Exits as a skipped test if there is none."""
    if name := os.environ.get("EDITGAUGE_TEST_DATA"):
        return Path(name).resolve()
    print("Skipped: set EDITGAUGE_TEST_DATA to the folder that holds data/ and expected/")
    sys.exit(SKIPPED)


def compare_pair(found: Record, expected: Record, verdicts: Verdicts) -> None:
    if expected["iou"] is None or found["value"] is None:
        verdicts.row(found["value"] == expected["iou"], f"{expected['key']:26} {found['value']} {expected['iou']}")
        return
    boxes = list(zip(found["boxes"], expected["boxes"], strict=True))
    masks = [(ours[side], theirs[side]) for ours, theirs in boxes for side in ("ref", "edited")]
    same = sum(ours["chosen"] == theirs["chosen"] for ours, theirs in masks)
    worst_mask = min(mask_iou(ours["mask"], theirs["mask"]) for ours, theirs in masks)
    worst_box = max(abs(ours["value"] - theirs["iou"]) for ours, theirs in boxes)
    error = max(worst_box, abs(found["value"] - expected["iou"]))
    verdicts.row(
        same == len(masks) and worst_mask >= LEAST_MASK_IOU and error <= VALUE_TOLERANCE,
        f"{expected['key']:26} {found['value']:.6f}  {expected['iou']:.6f}  {worst_box:9.6f}  {worst_mask:10.6f}"
        f"  {same:9}/{len(masks)}",
    )


def compare_other_metrics(run: Run, expected: list[Record], verdicts: Verdicts) -> None:
    boxes = {(line["key"], line["entry"]): line["boxes"] for line in run.evidence}
    errors: dict[str, list[float]] = {"stable_iou": [], "refined_iou": []}
    presences: dict[str, list[float]] = {"L": [], "K": [], "-": []}
    for record in expected:
        key = record["key"]
        for index, box in enumerate(record["boxes"]):
            chosen = box["ref"]["chosen"]
            for name, value in (
                ("stable_iou", box["candidate_ious"][chosen][chosen]),
                ("refined_iou", box["refined_iou"]),
            ):
                errors[name].append(abs(boxes[key, name][index]["value"] - value))
            fate = next((fates[index] for start, fates in FATES.items() if key.startswith(start)), "-")
            presences[fate].append(boxes[key, "presence"][index]["value"])
    for name, found in errors.items():
        verdicts.row(
            max(found) <= OTHER_IOU_TOLERANCE, f"{name}: {len(found)} boxes, the worst off by {max(found):.5f}"
        )
    for fate, word in (("L", "lost"), ("K", "kept")):
        if values := presences[fate]:
            least, most = PRESENCE_OF[fate]
            text = f"presence: {len(values)} {word} objects, from {min(values):.3f} to {max(values):.3f}"
            verdicts.row(least <= min(values) and max(values) <= most, f"{text} (limits {least} and {most})")


def compare_sam(program: Path, size: str, folder: Path, expected: list[Record], verdicts: Verdicts) -> None:
    by_key = {pair["key"]: pair for pair in read_lines(folder / "pairs.jsonl")}
    pairs = [by_key[record["key"]] for record in expected]
    has_more = "refined_iou" in expected[0]["boxes"][0]
    metrics = ["iou", "stable_iou", "refined_iou", "presence"] if has_more else ["iou"]
    run = run_editgauge(program, sam_entries(f"facebook/sam2.1-hiera-{size}", metrics), pairs, folder)

    print(f"\n{'SAM 2.1 ' + size:26} {'iou':8}  expected  worst box  worst mask  same choice")
    for found, record in zip(run.evidence[:: len(metrics)], expected, strict=True):
        compare_pair(found, record, verdicts)
    if has_more:
        compare_other_metrics(run, expected, verdicts)
    images = len({pair[side] for pair in pairs if pair.get("coords") for side in ("ref", "edited")})
    work = run.summary["work"]
    verdicts.row(work["images_encoded"] == images, f"{work['images_encoded']} encoder passes for {images} images")
    cost = f"{work['seconds']:.0f} s, peak memory {run.peak_gib:.2f} GiB"
    if size in MOST_GIB:
        verdicts.row(run.peak_gib < MOST_GIB[size], f"{cost} (limit {MOST_GIB[size]})")
    else:
        print(cost)


def compare_regions(program: Path, data: Path, keys: list[str] | None, verdicts: Verdicts) -> None:
    """On all the pairs, apart from the metric that needs SAM."""
    folder = data / "data" / "edits"
    pairs, expected = read_lines(folder / "pairs.jsonl"), read_lines(data / "expected" / "region_metrics.jsonl")
    scopes = {"whole": "all", "edit_area": "edit_area", "unedit_area": "unedit_area"}
    entries = {
        f"{metric} {name}": {**entry, "metric": metric, "scope": scope}
        for metric, (entry, _) in REGION_METRICS.items()
        for name, scope in scopes.items()
    }
    results = run_editgauge(program, entries, pairs, folder).results

    def judge(title: str, values: list[tuple[float | None, float | None]], tolerance: float) -> None:
        errors = [abs(a - b) if a is not None and b is not None else 0 if a == b else math.inf for a, b in values]
        verdicts.row(max(errors) <= tolerance, f"{title:38} {len(errors):2} pairs, the worst off by {max(errors):.1e}")

    by_key = {record["key"]: record for record in expected}
    for name in entries:
        metric, scope = name.split()
        values = [(row["scores"][name], (by_key[row["key"]][scope] or {}).get(metric)) for row in results]
        judge(name, values, REGION_METRICS[metric][1])

    sam = {"model_path": "facebook/sam2.1-hiera-tiny", "device": "cpu"}
    entry = {**DINO, "init_config": {**DINO["init_config"], "sam": sam}}
    results = run_editgauge(program, {"sam_dino_cls_sim": entry}, select(pairs, keys and keys[:1]), folder).results
    values = [(row["scores"]["sam_dino_cls_sim"], by_key[row["key"]]["sam_dino_cls_sim"]) for row in results]
    judge("sam_dino_cls_sim", values, DINO_TOLERANCE)


def select(records: list[Record], keys: Iterable[str] | None) -> list[Record]:
    by_key = {record["key"]: record for record in records}
    return [by_key[key] for key in keys or by_key]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--demo", action="store_true", help="check the demo, which needs no test data")
    parser.add_argument("--sizes", nargs="*", default=["tiny", "small", "base-plus", "large"])
    parser.add_argument("--keys", nargs="+", help="only these pairs")
    arguments = parser.parse_args()

    verdicts = Verdicts()
    if arguments.demo:
        expected = read_lines(ROOT / "tests" / "data" / "demo_expected.jsonl")
        compare_sam(arguments.program, "tiny", ROOT / "configs" / "demo", expected, verdicts)
    else:
        data = test_data()
        compare_regions(arguments.program, data, arguments.keys, verdicts)
        for size in arguments.sizes:
            expected = select(read_lines(data / "expected" / f"sam_iou_{size}.jsonl"), arguments.keys)
            compare_sam(arguments.program, size, data / "data" / "edits", expected, verdicts)
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
