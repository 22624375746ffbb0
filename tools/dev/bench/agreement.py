"""A device against the CPU, half precision against fp32, and each fast path against the plain one, on whole runs."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from parity import Record, Verdicts, mask_iou, read_lines
from workloads import made_pairs, seeded_model, write_pairs

# Of the masks' mean IoU. Seeded weights draw masks that are nearly all edge, so rounding moves many more pixels.
LEAST_IN_FP32 = 0.999
LEAST_IN_FP16 = {"real": 0.999, "seeded": 0.98}


def masks_of(program: Path, pairs: Path, init_config: dict[str, str], plain: str) -> list[Record]:
    """Exits on a warning too, as that is how a fast path says that it has failed its own check."""
    out = pairs.parent / "run"
    command = [str(program), "run", "sam-iou-tiny", f"--pairs={pairs}", f"--out={out}", "--no-cache", "--quiet"]
    command += ["--set=dataset.decoding=stored"]  # As the Python pipe reads them.
    command += ["--min-coverage=1", f"--set=metric_configs.region_iou.init_config={json.dumps(init_config)}"]
    ran = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "EDITGAUGE_PLAIN": plain})
    has_warned = any("warning" in line and "has no instructions" not in line for line in ran.stderr.splitlines())
    if ran.returncode != 0 or has_warned:
        raise RuntimeError(f"exit status {ran.returncode}: {ran.stderr}")
    boxes = [box for row in read_lines(out / "evidence.jsonl") for box in row["boxes"]]
    return [box[side] for box in boxes for side in ("ref", "edited")]


def judge(name: str, found: list[Record], expected: list[Record], least: float, verdicts: Verdicts) -> None:
    both = list(zip(found, expected, strict=False))
    overlaps = [mask_iou(one["mask"], other["mask"]) for one, other in both]
    shares = [one["area"] / one["mask"]["size"][0] / one["mask"]["size"][1] for _, one in both]
    can_differ = any(0.01 < share < 0.99 for share in shares)  # Empty or full masks would agree whatever happened.
    verdicts.row(
        statistics.mean(overlaps) >= least and can_differ,
        f"{name:52} mean IoU {statistics.mean(overlaps):.5f} (at least {least}), worst {min(overlaps):.5f}, "
        f"{sum(one['chosen'] == other['chosen'] for one, other in both)} of {len(both)} chosen alike",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--size", default="large")
    parser.add_argument("--seeded", action="store_true")
    arguments = parser.parse_args()
    device, on_cpu = arguments.device, arguments.device == "cpu"
    half = "fp32" if on_cpu else "fp16"
    least_in_half = LEAST_IN_FP32 if on_cpu else LEAST_IN_FP16["seeded" if arguments.seeded else "real"]

    # A run is a device, a precision, and what it leaves to the plain path. Each is judged against an earlier one.
    reference, exact, plain = ("cpu", "fp32", ""), (device, "fp32", "all"), (device, half, "all")
    paths = ["kernels"] if on_cpu else ["kernels", "attention", "gelu", "graphs"]
    comparisons = {
        f"{device} in plain fp32, against the CPU's kernels": (exact, reference, LEAST_IN_FP32),
        f"{device} in {half} as users get it, against plain fp32": ((device, half, ""), exact, least_in_half),
    }
    for path in paths:
        others = ",".join(other for other in paths if other != path)
        comparisons[f"{half} with {path} alone, against plain {half}"] = ((device, half, others), plain, least_in_half)

    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = seeded_model(arguments.size, folder) if arguments.seeded else f"facebook/sam2.1-hiera-{arguments.size}"
        pairs = made_pairs(1 if on_cpu else 48, folder)  # On a GPU, enough for batches to form and to recur.
        runs: dict[tuple[str, str, str], list[Record]] = {}
        for title, (found, expected, least) in comparisons.items():
            try:
                for run in {found, expected} - runs.keys():
                    file = write_pairs(pairs[:2] if run[0] == "cpu" else pairs, folder / "pairs.jsonl")
                    init_config = {"model_path": str(model), "device": run[0], "precision": run[1]}
                    runs[run] = masks_of(arguments.build / "bin/editgauge", file, init_config, run[2])
                judge(title, runs[found], runs[expected], least, verdicts)
            except RuntimeError as fault:
                verdicts.row(False, f"{title}: {fault}")
    return 0 if all(verdicts.passed) else 1


if __name__ == "__main__":
    sys.exit(main())
