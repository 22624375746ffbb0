"""Prints the recall and precision of `objects find` on 125 nuclei that people outlined, as the manual's table.

pycocotools reads the proposals and gives the IoUs. Exits 1 unless the shipped config beats Meta's mask generator.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools import mask as masks
from pycocotools.coco import COCO
from scipy.optimize import linear_sum_assignment

from parity import Record, Verdicts, test_data

LEAST_IOU = 0.5
META = (0.76, 0.90)
WHOLE = "{grid: 16}"
TILES = "{tile: 168, overlap: 56, grid: 14}"
SEARCHES = {
    "the whole image": [f"passes=[{WHOLE}]"],
    "tiles": [f"passes=[{TILES}]"],
    "tiles, refined": [f"passes=[{TILES}]", "refine.enabled=true"],
    "the whole image and tiles": [],
}
GATES = {
    "areas to 1,500": ["gates.max_area=1500"],
    "and a score of 0.7": ["gates.max_area=1500", "gates.point_score=0.7"],
    "areas to 800": [],
}


def recall_and_precision(folder: Path, truth: list[Record]) -> tuple[float, float]:
    with contextlib.redirect_stdout(None):
        coco = COCO(folder / "proposals.json")
    found = [coco.annToRLE(annotation) for annotation in coco.anns.values()]
    if list(masks.area(found)) != [annotation["area"] for annotation in coco.anns.values()]:
        sys.exit("a proposal's area is not its mask's")
    hits = masks.iou(found, truth, [0] * len(truth)) >= LEAST_IOU
    matched = int(hits[linear_sum_assignment(hits, maximize=True)].sum())
    return matched / len(truth), matched / len(found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--out", type=Path, help="keep the folder, whose stored answers make another run quick")
    arguments = parser.parse_args()
    data = test_data() / "data" / "dense"
    labels = np.asarray(Image.open(data / "nuclei_labels.tif"))
    truth = [masks.encode(np.asfortranarray(labels == label, np.uint8)) for label in np.unique(labels)[1:]]

    with tempfile.TemporaryDirectory() as name:
        out = arguments.out or Path(name)

        def figures_for(settings: list[str]) -> tuple[float, float]:
            command = [
                arguments.program,
                "objects",
                "find",
                "nuclei",
                data / "nuclei_8bit.png",
                "--out",
                out,
                "--quiet",
            ]
            subprocess.run(
                [*command, *(f"--set=search.{one}" for one in settings)], check=True, stdout=subprocess.DEVNULL
            )
            return recall_and_precision(out, truth)

        print(f"| search | {' | '.join(GATES)} |\n|---|{'---|' * len(GATES)}")
        for search, settings in SEARCHES.items():
            cells = ["{:.3f}, {:.3f}".format(*figures_for(settings + gates)) for gates in GATES.values()]
            print(f"| {search} | {' | '.join(cells)} |", flush=True)
        recall, precision = figures_for([])

    verdicts = Verdicts()
    verdicts.row(recall > META[0] and precision > META[1], f"\nThe shipped config against Meta's {META}")
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
