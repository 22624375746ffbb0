"""Writes images/, masks/, values.json and formats.json: what Pillow, pycocotools and SciPy give for small inputs."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy
from PIL import Image, ImageDraw, ImageOps
from pycocotools import mask as coco
from scipy import linalg, ndimage, spatial, stats

DATA = Path(__file__).parents[3] / "tests" / "data"
IMAGES = DATA / "images"
UNEVEN_FALLS = [-0.4, -0.01, -0.02, -0.01, -0.03, 0.005, -0.02, -0.01, -0.04, -0.02]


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
    for suffix, orientations in {"webp": [6], "png": range(2, 9), "tiff": [3, 6, 7]}.items():
        for orientation in orientations:
            exif[0x0112] = orientation
            small.save(IMAGES / f"rotated_{orientation}.{suffix}", exif=exif)
    Image.open(IMAGES / "alpha.png").save(IMAGES / "alpha.tiff")
    small.convert("CMYK").save(IMAGES / "inks.jpg")
    small.quantize(16).save(IMAGES / "palette.tiff")
    small.quantize(16).save(IMAGES / "palette.bmp")
    values = {path.name: digest(ImageOps.exif_transpose(Image.open(path))) for path in sorted(IMAGES.iterdir())}

    # Pillow clips 16 bits instead of scaling them, so this one is made from the picture that it should give.
    Image.fromarray(numpy.asarray(small.convert("L")).astype(numpy.uint16) * 257).save(IMAGES / "deep.png")
    return {**values, "deep.png": values["grey.png"]}


def write_masks(folder: Path) -> None:
    """One region, 16x12 at (8, 4) in 40x30, in each way that people save a mask."""
    folder.mkdir(exist_ok=True)
    ones = numpy.zeros((30, 40), numpy.uint8)
    ones[4:16, 8:24] = 1
    full = Image.fromarray(ones * 255)
    photo = draw_scene().resize(full.size)
    masks = {
        "ones.png": Image.fromarray(ones),
        "deep_ones.png": Image.fromarray(ones.astype(numpy.uint16)),
        "full.png": full,
        "full.jpg": full,
        "bits.png": full.convert("1"),
        "bits.tiff": full.convert("1"),
        "blue.png": Image.fromarray(numpy.dstack([ones * 0, ones * 0, ones])),
        "opaque.png": full.convert("RGBA"),
        "hole.png": Image.merge("RGBA", (*photo.split(), ImageOps.invert(full))),
        "half_size.png": full.resize((20, 15), Image.Resampling.NEAREST),
    }
    palettes = {
        "labels": (ones, [0, 0, 0, 128, 0, 0]),
        "for_show": (ones, [68, 1, 84, 253, 231, 37]),
        "all_black": (ones, [0] * 6),
        "white_first": (1 - ones, [255, 255, 255, 0, 0, 0]),
    }
    for name, (indices, colours) in palettes.items():
        masks[f"palette_{name}.png"] = image = Image.fromarray(indices)
        image.putpalette(colours)
    for name, mask in masks.items():
        mask.save(folder / name)


def formats(folder: Path) -> dict[str, Any]:
    """Only digests, as the files themselves stay outside the project."""
    values = {}
    for path in sorted(folder.glob("*/*")):
        image = ImageOps.exif_transpose(Image.open(path))
        if image.mode.startswith("I;16"):
            image = Image.fromarray((numpy.asarray(image) >> 8).astype(numpy.uint8))
        record = values[str(path.relative_to(folder))] = digest(image)
        if image.mode == "CMYK" and path.parent.name == "tiff":
            # libtiff converts inks by rounding down, and Pillow by rounding to the nearest.
            record["every_97th_byte"] = list(image.convert("RGB").tobytes()[::97])
    return values


def resizes(scene: Image.Image) -> list[dict[str, Any]]:
    sizes = [(161, 119), (80, 60), (47, 33), (400, 333), (160, 77), (99, 120), (1, 1), (300, 7)]
    cases = [(scene, size) for size in sizes]
    # The scene's bytes as a strip over a hundred times as tall as it is wide.
    cases.append((Image.frombytes("RGB", (8, 2400), scene.tobytes()), (5, 700)))
    return [
        {"from": source.size, "filter": kind.name.lower(), **digest(source.resize(size, kind))}
        for kind in (Image.Resampling.BICUBIC, Image.Resampling.BILINEAR)
        for source, size in cases
    ]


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


def paired() -> dict[str, Any]:
    """Two nights of twelve pairs: by SciPy as independent pairs, and in unlike clusters by the textbook's matrices."""
    random = numpy.random.default_rng(4)
    before = random.beta(5, 2, 12).round(4)
    after = (before + random.normal(-0.03, 0.03, 12)).round(4)
    test = stats.ttest_rel(after, before)

    # Bell and McCaffrey (2002), for a regression on a constant alone.
    clusters = numpy.repeat(range(4), [6, 3, 2, 1])
    residual_maker = numpy.eye(12) - 1 / 12
    columns = []
    for cluster in range(4):
        rows = residual_maker[clusters == cluster]
        adjustment = linalg.fractional_matrix_power(rows[:, clusters == cluster], -0.5).real
        columns.append((adjustment @ rows).sum(0) / 12)
    spread = numpy.array(columns)
    eigenvalues = numpy.linalg.eigvalsh(spread @ spread.T)
    degrees = eigenvalues.sum() ** 2 / (eigenvalues**2).sum()
    error = numpy.linalg.norm(spread @ (after - before))
    rates = numpy.linspace(0, 1000, 100_001)
    return {
        "before": before.tolist(),
        "after": after.tolist(),
        "ci95": test.confidence_interval(),
        "p_value": test.pvalue,
        "detectable": (stats.t.ppf(0.975, 11) + stats.t.ppf(0.8, 11)) * stats.sem(after - before),
        "uneven_falls": UNEVEN_FALLS,
        "sign_flip": stats.permutation_test([UNEVEN_FALLS], numpy.mean, permutation_type="samples").pvalue,
        "sign_flip_bound": 2
        * min(numpy.exp(rates * sum(UNEVEN_FALLS)) * numpy.cosh(numpy.outer(rates, UNEVEN_FALLS)).prod(1)),
        "clusters": clusters.tolist(),
        "clustered_ci95": stats.t.interval(0.95, degrees, (after - before).mean(), error),
    }


def shapes() -> list[dict[str, Any]]:
    """Blobs that touch the image's edge, and what they come to by other means than editgauge's."""

    def blob(seed: int, size: tuple[int, int]) -> Any:
        return ndimage.gaussian_filter(numpy.random.default_rng(seed).normal(size=size), min(size) / 8) > 0

    def band(mask: Any) -> Any:
        """Cheng et al.: within 2% of the diagonal of the outside, in steps of a chess king."""
        width = max(1, round(0.02 * numpy.hypot(*mask.shape)))
        return mask & (ndimage.distance_transform_cdt(numpy.pad(mask, 1), "chessboard")[1:-1, 1:-1] <= width)

    def aligned_iou(ref: Any, edited: Any) -> float:
        """Each axis's matrix holds how far every pixel of one mask overlaps every pixel of the other."""
        scale, overlaps = (ref.sum() / edited.sum()) ** 0.5, []
        for length, to, start in zip(ref.shape, *map(ndimage.center_of_mass, (ref, edited)), strict=True):
            edges = numpy.arange(length + 1)
            moved = (edges - start - 0.5) * scale + to + 0.5
            overlaps.append(
                (numpy.minimum.outer(edges[1:], moved[1:]) - numpy.maximum.outer(edges[:-1], moved[:-1])).clip(0)
            )
        both = (ref * (overlaps[0] @ edited @ overlaps[1].T)).sum()
        return float(both / (2 * ref.sum() - both))

    cases = []
    for seed, size in enumerate([(12, 16), (75, 100), (120, 161), (300, 200)]):
        ref = blob(seed, size)
        edited = numpy.roll(ref, 2, 1) & (blob(seed + 9, size) | blob(seed + 19, size))
        centroids = [numpy.array(ndimage.center_of_mass(mask)) for mask in (ref, edited)]
        cases.append(
            {
                "size": size,
                "masks": [
                    coco.encode(numpy.asfortranarray(mask, numpy.uint8))["counts"].decode() for mask in (ref, edited)
                ],
                "dice": 1 - spatial.distance.dice(ref.ravel(), edited.ravel()),
                "boundary_iou": (band(ref) & band(edited)).sum() / (band(ref) | band(edited)).sum(),
                "area_ratio": edited.sum() / ref.sum(),
                "centroid_shift": spatial.distance.euclidean(*centroids) / numpy.hypot(*size),
                "shape_iou": aligned_iou(ref, edited),
            }
        )
    return cases


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    scene = draw_scene()
    scene.save(IMAGES / "scene.png")
    values = {
        "decodings": decodings(scene),
        "resizes": resizes(scene),
        "run_lengths": run_lengths(),
        "intervals": intervals(),
        "paired": paired(),
        "shapes": shapes(),
    }
    (DATA / "values.json").write_text(json.dumps(values) + "\n")
    write_masks(DATA / "masks")
    if shared := os.environ.get("EDITGAUGE_TEST_DATA"):
        (DATA / "formats.json").write_text(json.dumps(formats(Path(shared) / "data" / "formats")) + "\n")


if __name__ == "__main__":
    main()
