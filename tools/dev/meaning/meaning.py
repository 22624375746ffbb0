"""Measures what docs/guide/choosing-metrics.md shows, and writes that page's tables and pictures again."""

import argparse
import os
import re
import statistics
import tempfile
from pathlib import Path
from typing import Any

from matplotlib import pyplot
from PIL import Image
from pycocotools import mask as rle
from pycocotools.coco import COCO

import planting
from parity import FATES, ROOT, Record, mask_iou, read_lines, run_editgauge, sam_entries

MODEL = "facebook/sam2.1-hiera-tiny"
PAGE = ROOT / "docs/guide/choosing-metrics.md"
METRICS = [
    "iou",
    "stable_iou",
    "refined_iou",
    "dice",
    "boundary_iou",
    "area_ratio",
    "centroid_shift",
    "shape_iou",
    "presence",
]
SHIFTS = [1, 2, 4, 8, 16]
# Model-labelled: a sign, a paw and a nose; a cat's sign; a dog and its tongue.
OBJECTS: dict[str, list[planting.Box]] = {
    "edited/catsign_to_dog_qwen2509.png": [[107, 281, 387, 453], [72, 360, 138, 427], [222, 144, 276, 188]],
    "ref/catsign.png": [[107, 281, 387, 453]],
    "ref/dog.jpg": [[47, 143, 512, 512], [172, 403, 255, 469]],
}
# Okabe and Ito's colours.
CURVES = {"presence": "#009e73", "shape_iou": "#cc79a7", "stable_iou": "#0072b2", "boundary_iou": "#d55e00"}

Values = dict[tuple[str, str], list[Record]]  # each box's evidence, by change and metric


def replace_table(name: str, header: list[str], rows: list[list[str]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    page, count = re.subn(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda found: found[1] + table, PAGE.read_text())
    if count != 1:
        raise SystemExit(f"{PAGE} has no place for the table {name}")
    PAGE.write_text(page)


def plant(program: Path, folder: Path) -> list[Record]:
    """Pairs whose keys start with their change."""
    originals = [{"key": name, "ref": name, "edited": name, "coords": boxes} for name, boxes in OBJECTS.items()]
    demo, pairs = ROOT / "configs" / "demo", list[Record]()
    for line in run_editgauge(program, sam_entries(MODEL, ["iou"]), originals, demo).evidence:
        image, boxes = Image.open(demo / line["key"]).convert("RGB"), OBJECTS[line["key"]]
        changes = [("JPEG quality 90", boxes, planting.jpeg(image, 90))]
        changes += [(f"shift by {pixels}", boxes, planting.shifted(image, pixels)) for pixels in SHIFTS]
        for box, found in zip(boxes, line["boxes"], strict=True):
            mask = rle.decode(found["ref"]["mask"]) > 0
            changes.append(("scale by 0.8", [box], planting.scaled(image, mask, box, 0.8)))
            changes.append(("recolouring", [box], planting.recoloured(image, mask)))
            changes.append(("removal", [box], planting.removed(image, mask)))
            changes.append(("smudge", [box], planting.removed(image, mask, (16, 16, 8, 8, 4, 2))))
        for change, asked, planted in changes:
            planted.image.save(file := folder / f"{len(pairs)}.png")
            pair = {
                "key": f"{change}/{len(pairs)}",
                "ref": str(demo / line["key"]),
                "edited": str(file),
                "coords": asked,
            }
            pairs.append(pair | ({"edited_coords": [planted.box]} if planted.box else {}))
    return pairs


def mean_of(boxes: list[Record]) -> float:
    return float(statistics.mean(box["value"] for box in boxes if box["value"] is not None))


def draw_examples(pairs: list[Record], values: Values) -> None:
    """Of the second object of the first picture."""
    changes = ["JPEG quality 90", "shift by 8", "scale by 0.8", "recolouring", "removal", "smudge"]
    figure, axes = pyplot.subplots(1, len(changes), figsize=(12, 3.1), layout="constrained")
    for axis, change in zip(axes, changes, strict=True):
        box = values[change, "stable_iou"][1]
        pair = next(one for one in pairs if one["key"].startswith(f"{change}/") and box["box"] in one["coords"])
        axis.imshow(Image.open(pair["edited"]))
        for side, colour in (("ref", "#56b4e9"), ("edited", "#e69f00")):
            axis.contour(rle.decode(box[side]["mask"]), [0.5], colors=colour, linewidths=1.5)
        numbers = "\n".join(f"{name} {values[change, name][1]['value']:.2f}" for name in reversed(CURVES))
        axis.set(title=change, xlabel=numbers, xlim=(45, 175), ylim=(460, 330), xticks=[], yticks=[])
    figure.savefig(PAGE.with_name("meaning-changes.webp"), dpi=110)


def draw_shifts(values: Values) -> None:
    figure, axis = pyplot.subplots(figsize=(7, 3.4), layout="constrained")
    for name, colour in CURVES.items():
        means = [mean_of(values[f"shift by {pixels}", name]) for pixels in SHIFTS]
        axis.plot(SHIFTS, means, "o-", color=colour, label=name)
    axis.set_xscale("log", base=2)
    axis.set_xticks(SHIFTS, map(str, SHIFTS))
    axis.set(xlabel="shift of the whole picture, in pixels of 512", ylabel="mean over the objects", ylim=(0, 1.04))
    axis.spines[["top", "right"]].set_visible(False)
    axis.legend(frameon=False, loc="lower left")
    figure.savefig(PAGE.with_name("meaning-shifts.webp"), dpi=110)


def measure_planted(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        pairs = plant(program, Path(name))
        values: Values = {}
        for line in run_editgauge(program, sam_entries(MODEL, METRICS), pairs, Path(name)).evidence:
            values.setdefault((line["key"].split("/")[0], line["entry"]), []).extend(line["boxes"])
        draw_examples(pairs, values)
    draw_shifts(values)
    changes = dict.fromkeys(change for change, _ in values)
    rows = [[change, *(f"{mean_of(values[change, name]):.3f}" for name in METRICS)] for change in changes]
    replace_table("planted", ["change", *(f"`{name}`" for name in METRICS)], rows)


def measure_real_edits(program: Path, folder: Path) -> None:
    metrics = ["iou", "stable_iou", "presence"]
    values: dict[tuple[str, str], list[float]] = {}
    for line in run_editgauge(
        program, sam_entries(MODEL, metrics), read_lines(folder / "pairs.jsonl"), folder
    ).evidence:
        fates = next((fates for start, fates in FATES.items() if line["key"].startswith(start)), "")
        for fate, box in zip(fates, line["boxes"], strict=False):
            values.setdefault((fate, line["entry"]), []).append(box["value"])
    rows = [
        [
            f"{len(values[fate, 'iou'])} {word}",
            *(f"{min(values[fate, m]):.2f} to {max(values[fate, m]):.2f}" for m in metrics),
        ]
        for fate, word in (("K", "kept"), ("L", "removed or replaced"))
    ]
    replace_table("real", ["objects", *(f"`{name}`" for name in metrics)], rows)


def measure_zoom(program: Path, folder: Path) -> None:
    coco: Any = COCO(folder / "instances_val2017.json")
    truths = [coco.loadAnns(coco.getAnnIds(image, iscrowd=False)) for image in coco.imgs]
    pairs = []
    for image, objects in zip(coco.imgs.values(), truths, strict=True):
        boxes = [[x, y, x + width, y + height] for x, y, width, height in (one["bbox"] for one in objects)]
        pairs.append({"ref": image["file_name"], "edited": image["file_name"], "coords": boxes})

    overlaps: dict[bool, list[list[float]]] = {True: [[], []], False: [[], []]}
    encodes = []
    for zoom in (False, True):
        entries = {"iou": sam_entries(MODEL, ["iou"])["iou"] | {"runtime_params": {"zoom": zoom}}}
        run = run_editgauge(program, entries, pairs, folder / "val2017")
        encodes.append(str(run.summary["work"]["images_encoded"]))
        for line, objects in zip(run.evidence, truths, strict=True):
            for box, truth in zip(line["boxes"], objects, strict=True):
                drawn = coco.annToRLE(truth)
                overlap = mask_iou(box["ref"]["mask"], {"size": drawn["size"], "counts": drawn["counts"].decode()})
                overlaps[bool(rle.area(drawn) < 24 * 24)][zoom].append(overlap)
    rows = []
    for is_small, words in ((True, "under 24x24 pixels"), (False, "larger")):
        gains = [after - before for before, after in zip(*overlaps[is_small], strict=True)]
        moved = f"{sum(gain > 0.02 for gain in gains)} / {sum(gain < -0.02 for gain in gains)}"
        rows.append([f"{len(gains)} {words}", *(f"{statistics.mean(one):.3f}" for one in overlaps[is_small]), moved])
    header = ["objects", "without `zoom`", "with `zoom`", "better / worse by 0.02"]
    replace_table("zoom", header, [*rows, [f"encodes for the {len(pairs)} images", *encodes, ""]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program
    measure_planted(program)
    if data := os.environ.get("EDITGAUGE_TEST_DATA"):
        measure_real_edits(program, Path(data) / "data" / "edits")
        measure_zoom(program, Path(data) / "data" / "coco")
    else:
        print("Without EDITGAUGE_TEST_DATA, the tables of real edits and of zoom stay as they are.")


if __name__ == "__main__":
    main()
