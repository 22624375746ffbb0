"""Counts the coins of scikit-image's photograph with SAM 2.1 tiny, before and after edits. Exits 1 at a wrong count."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from parity import Record, Verdicts, decode_mask, read_lines, test_data

# Model-labelled, from the bare picture.
CENTRES = [
    *[(44, 54), (100, 56), (155, 51), (215, 51), (276, 52), (334, 43)],
    *[(45, 124), (102, 125), (154, 127), (205, 124), (270, 119), (336, 124)],
    *[(43, 197), (101, 195), (154, 197), (212, 193), (274, 193), (347, 186)],
    *[(46, 259), (114, 265), (172, 261), (244, 263), (301, 262), (358, 268)],
]
LEAST_AREA = 1000  # The smallest coin is 36 pixels across.
RADIUS = 24  # Enough to cover any of the coins that are painted out.


def holds(mask: Record, point: tuple[int, int]) -> bool:
    height, width = mask["size"]
    return bool(decode_mask(mask) >> (width * height - 1 - (point[0] * height + point[1])) & 1)


def painted(image: Image.Image, coin: int, shape: str = "ellipse", level: int | None = None) -> Image.Image:
    """Flat, and by default in the grey that surrounds the coin."""
    x, y = CENTRES[coin]
    rows, columns = np.indices((image.height, image.width))
    ring = abs(np.hypot(columns - x, rows - y) - RADIUS - 2) < 2
    fill = int(np.median(np.asarray(image)[ring])) if level is None else level
    result = image.copy()
    getattr(ImageDraw.Draw(result), shape)((x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS), fill)
    return result


def edits(image: Image.Image) -> Iterator[tuple[str, Image.Image, int]]:
    """Each one's file, picture and true change of count. The first two are the quick check's."""
    yield "painted_out.png", painted(image, 11), -1
    yield "quality_90.jpg", image, 0
    yield "painted_square.png", painted(image, 6, "rectangle"), -1
    yield "painted_black.png", painted(image, 19, level=0), -1
    three = painted(painted(painted(image, 1), 12), 14)
    area = Image.fromarray(np.asarray(three) != np.asarray(image))
    yield "three_smudged.png", Image.composite(three.filter(ImageFilter.GaussianBlur(8)), image, area), -3
    one_more = image.copy()
    one_more.paste(
        image.crop((80, 36, 122, 77)),
        (52, 70),
        painted(Image.new("L", image.size), 1, level=255).crop((80, 36, 122, 77)),
    )
    yield "one_more.png", one_more, 1
    yield "darkened.png", Image.eval(image, lambda level: level * 2 // 5), 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--quick", action="store_true", help="the whole image in place of tiles, and two edits")
    arguments = parser.parse_args()
    coins = test_data() / "data" / "dense" / "coins.png"
    settings = ["--set", "search.object_size=50", "--set", "search.device=cpu", "--quiet"]
    if arguments.quick:
        settings += ["--set", "search.passes=[{grid: 25}]"]

    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)

        def editgauge(*words: str) -> None:
            subprocess.run(
                [arguments.program.resolve(), *words, *settings], cwd=work, check=True, stdout=subprocess.DEVNULL
            )

        editgauge("objects", "find", "objects", str(coins), "--out", "found")
        proposals = json.loads((work / "found" / "proposals.json").read_text())["annotations"]
        held = [
            [centre for centre in CENTRES if holds(one["segmentation"], centre)]
            for one in proposals
            if one["area"] >= LEAST_AREA
        ]
        found = sum(held.count([centre]) == 1 for centre in CENTRES)
        others = len(proposals) - found
        verdicts.row(
            found == len(CENTRES) and others <= 1,
            f"{found} of {len(CENTRES)} coins are one proposal, with {others} others",
        )

        chosen = list(edits(Image.open(coins)))[: 2 if arguments.quick else None]
        for file, picture, _ in chosen:
            picture.save(work / file, quality=90)
        (work / "pairs.json").write_text(json.dumps([{"ref": str(coins), "edited": file} for file, _, _ in chosen]))
        editgauge("run", "objects", "--pairs", "pairs.json", "--out", "run", "--no-cache")
        for (file, _, wanted), result in zip(chosen, read_lines(work / "run" / "results.jsonl"), strict=True):
            change = result["scores"]["count_change"]
            verdicts.row(change == wanted, f"{file:20} count_change is {change}, expected {wanted}")
    return verdicts.exit_status()


if __name__ == "__main__":
    sys.exit(main())
