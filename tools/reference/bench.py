"""Seconds per image for editgauge and for PyTorch on the same model, taking turns in one run on the CPU.

Both go from two files to the IoUs of their boxes. editgauge's time is that of its whole process, so it also pays for
starting, hashing the weights and loading them; PyTorch's model is loaded and warm.
"""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import Sam2Model

from predictor import Predictor

DEMO = Path(__file__).parents[2] / "configs" / "demo"
IMAGES = [DEMO / "ref" / "dog.jpg", DEMO / "edited" / "dog_red.jpg"]
BOXES = [[47, 143, 512, 512], [172, 403, 255, 469]]


def score_with_pytorch(model: Sam2Model) -> list[float]:
    predictors = [Predictor(model, path) for path in IMAGES]
    values = []
    for box in BOXES:
        masks = []
        for predictor in predictors:
            scores, logits = predictor.predict(box)
            masks.append(predictor.mask(logits[scores.argmax()]))
        values.append(float((masks[0] & masks[1]).sum() / (masks[0] | masks[1]).sum()))
    return values


def seconds_per_image(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) / len(IMAGES)


def measure(program: Path, size: str, rounds: int, threads: int) -> None:
    hub_id = f"facebook/sam2.1-hiera-{size}"
    model = Sam2Model.from_pretrained(hub_id).eval()
    command = [str(program), "score", *map(str, IMAGES), "--quiet", f"--threads={threads}"]
    command += [f"--box={','.join(map(str, box))}" for box in BOXES]
    command += [f"--set=metric_configs.region_iou.init_config={{model_path: {hub_id}, device: cpu}}"]
    contenders: list[Callable[[], object]] = [
        lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL),
        lambda: score_with_pytorch(model),
    ]
    # The first round warms both up.
    times = [[seconds_per_image(work) for work in contenders] for _ in range(rounds + 1)][1:]
    ours, theirs = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{size:10} {ours:9.2f} {theirs:8.2f} {theirs / ours:8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--sizes", nargs="+", default=["tiny"])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    threads = len(os.sched_getaffinity(0))
    torch.set_num_threads(threads)
    print(f"Seconds per image: medians of {arguments.rounds}, fp32, {threads} threads, PyTorch {torch.__version__}")
    print("size       editgauge  PyTorch  speed-up")
    for size in arguments.sizes:
        measure(arguments.program, size, arguments.rounds, threads)


if __name__ == "__main__":
    main()
