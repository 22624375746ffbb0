"""Writes tests/data/images and values.json: what Pillow, pycocotools and SciPy give for small inputs."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy
from PIL import Image, ImageDraw, ImageOps
from pycocotools import mask as coco
from scipy import stats

DATA = Path(__file__).parents[2] / "tests" / "data"
IMAGES = DATA / "images"


def digest(image: Image.Image) -> dict[str, Any]:
    return {"size": image.size, "sha256": hashlib.sha256(image.convert("RGB").tobytes()).hexdigest()}


def draw_scene() -> Image.Image:
    """Hard edges and saturated colours, where a cubic overshoots, over noise."""
    scene = Image.fromarray(numpy.random.default_rng(1).integers(60, 200, (120, 160, 3), dtype=numpy.uint8))
    pen = ImageDraw.Draw(scene)
    pen.ellipse((25, 20, 115, 95), fill=(255, 40, 0))
    pen.rectangle((100, 70, 150, 110), fill=(0, 0, 0), outline=(255, 255, 255), width=2)
    return scene


def decodings(scene: Image.Image) -> dict[str, Any]:
    small = scene.resize((40, 30))
    for suffix in ("jpg", "webp", "tiff", "bmp", "gif"):
        small.save(IMAGES / f"small.{suffix}")
    small.save(IMAGES / "progressive.jpg", progressive=True)
    small.convert("L").save(IMAGES / "grey.png")
    Image.merge("RGBA", (*small.split(), small.convert("L"))).save(IMAGES / "alpha.png")
    exif = Image.Exif()
    exif[0x0112] = 6
    small.save(IMAGES / "rotated.jpg", exif=exif)
    values = {path.name: digest(ImageOps.exif_transpose(Image.open(path))) for path in sorted(IMAGES.iterdir())}

    # Pillow clips 16 bits instead of scaling them, so this one is made from the picture that it should give.
    Image.fromarray(numpy.asarray(small.convert("L")).astype(numpy.uint16) * 257).save(IMAGES / "deep.png")
    return {**values, "deep.png": values["grey.png"]}


def resizes(scene: Image.Image) -> list[dict[str, Any]]:
    sizes = [(161, 119), (80, 60), (47, 33), (400, 333), (160, 77), (99, 120), (1, 1), (300, 7)]
    cases = [(scene, size) for size in sizes]
    # The scene's bytes as a strip over a hundred times as tall as it is wide.
    cases.append((Image.frombytes("RGB", (8, 2400), scene.tobytes()), (5, 700)))
    return [{"from": source.size, **digest(source.resize(size, Image.BICUBIC))} for source, size in cases]


def run_lengths() -> list[dict[str, Any]]:
    cases = []
    for boxes in ([], [[0, 0, 300, 200]], [[0, 0, 1, 1]], [[10, 5, 14, 190], [12, 20, 40, 22], [299, 199, 300, 200]]):
        pixels = numpy.zeros((200, 300), numpy.uint8, order="F")
        for x1, y1, x2, y2 in boxes:
            pixels[y1:y2, x1:x2] = 1
        cases.append({"boxes": boxes, "area": int(pixels.sum()), "counts": coco.encode(pixels)["counts"].decode()})
    return cases


def intervals() -> list[dict[str, Any]]:
    """With clusters of one size, the cluster-robust interval is the t interval of the clusters' means."""
    values = numpy.random.default_rng(3).beta(5, 2, 12).round(4)
    return [
        {
            "values": values.tolist(),
            "cluster_size": size,
            "mean": values.mean(),
            "median": numpy.median(values),
            "ci95": stats.ttest_1samp(values.reshape(-1, size).mean(1), 0).confidence_interval(),
        }
        for size in (1, 3)
    ]


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    scene = draw_scene()
    scene.save(IMAGES / "scene.png")
    values = {
        "decodings": decodings(scene),
        "resizes": resizes(scene),
        "run_lengths": run_lengths(),
        "intervals": intervals(),
    }
    (DATA / "values.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    main()
