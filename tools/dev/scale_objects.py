"""Holds `objects find` on stored candidates to its limits of time and memory. Exits 1 past one.

The picture is all objects, so nearly every candidate passes the gates and has to be merged.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from parity import Verdicts, peak_gib_of

MOST_SECONDS = 10
MOST_GIB = 1
MOST_GROWTH = 1.3  # of the time for a candidate, when there are four times as many
OBJECT_SIDE = 20
SEARCH = {
    "backend": "blobs",
    "passes": [{"tile": 200, "overlap": 60, "grid": 6}],
    "budget": {"requests": 1000, "points": 10**6, "candidates": 10**6},
}


def measure(program: Path, plugins: Path, tiles_across: int) -> tuple[int, float, float]:
    """Candidates, seconds and GiB, from the stored answers to the written results."""
    side = 60 + 140 * tiles_across
    cells = np.random.default_rng(1).integers(1, 255, (side // OBJECT_SIDE,) * 2 + (3,), np.uint8)
    pixels = cells.repeat(OBJECT_SIDE, 0).repeat(OBJECT_SIDE, 1)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        Image.fromarray(pixels).save(work / "image.png")
        entry = {"pipe_name": "objects-pipe", "init_config": SEARCH}
        (work / "config.yaml").write_text(json.dumps({"metric_configs": {"count_change": entry}}))
        command = [
            str(program),
            "objects",
            "find",
            "config.yaml",
            "image.png",
            "--out",
            "out",
            "--quiet",
            "--plugin-dir",
            str(plugins),
        ]
        peak_gib_of(command, work)
        start = time.perf_counter()
        gib = peak_gib_of([*command, "--threads", "1"], work)
        seconds = time.perf_counter() - start
        summary = json.loads((work / "out" / "summary.json").read_text())
    if summary["work"]["requests_asked"] or summary["proposals"] != len(cells) ** 2:
        sys.exit("the second search did not find every object in the stored answers")
    return summary["candidates"], seconds, gib


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("plugins", type=Path, help="the folder of the tests' segmenter `blobs`")
    arguments = parser.parse_args()
    usual, many = (measure(arguments.program.resolve(), arguments.plugins.resolve(), tiles) for tiles in (7, 14))

    for candidates, seconds, gib in (usual, many):
        print(f"{candidates:7} candidates {seconds:5.1f} s {gib * 1024:5.0f} MiB")
    verdicts = Verdicts()
    verdicts.row(
        usual[1] < MOST_SECONDS and usual[2] < MOST_GIB, f"{usual[0]} take under {MOST_SECONDS} s and {MOST_GIB} GiB"
    )
    growth = (many[1] / many[0]) / (usual[1] / usual[0])
    verdicts.row(
        growth <= MOST_GROWTH, f"among {many[0]}, a candidate takes {growth:.2f} times as long as among {usual[0]}"
    )
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
