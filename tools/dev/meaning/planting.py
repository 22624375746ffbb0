"""Known changes to the demo's pictures."""

import io
from dataclasses import dataclass
from typing import Any

import numpy
from PIL import Image
from scipy import ndimage

Box = list[float]
Pixels = Any  # a NumPy array of [rows, columns, 3], or a mask of [rows, columns]


@dataclass
class Planted:
    image: Image.Image
    box: Box | None = None  # where the object is now, if it has moved


def jpeg(image: Image.Image, quality: int) -> Planted:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Planted(Image.open(file).convert("RGB"))


def shifted(image: Image.Image, pixels: int) -> Planted:
    """The whole picture, to the right. What comes in at the left is mirrored."""
    wider = numpy.pad(numpy.asarray(image), ((0, 0), (pixels, 0), (0, 0)), "reflect")
    return Planted(Image.fromarray(wider[:, : image.width]))


def recoloured(image: Image.Image, mask: Pixels) -> Planted:
    """Blue, with its light and shade."""
    pixels = numpy.asarray(image)
    blue = numpy.asarray(image.convert("L"))[..., None] * [0.35, 0.6, 0.85] + [0, 10, 38]
    return Planted(Image.fromarray(numpy.where(mask[..., None], blue, pixels).astype(numpy.uint8)))


def removed(image: Image.Image, mask: Pixels, blurs: tuple[int, ...] = (2,)) -> Planted:
    """The hole takes the nearest colours at its rim. Wide blurs leave a smudge in the object's shape."""
    hole = ndimage.binary_dilation(ndimage.binary_fill_holes(mask), iterations=6)
    pixels = numpy.asarray(image).astype(float)
    filled = pixels[tuple(ndimage.distance_transform_edt(hole, return_distances=False, return_indices=True))]
    for width in blurs:
        filled = numpy.where(hole[..., None], ndimage.gaussian_filter(filled, (width, width, 0)), pixels)
    return Planted(Image.fromarray(filled.astype(numpy.uint8)))


def scaled(image: Image.Image, mask: Pixels, box: Box, factor: float) -> Planted:
    """The object alone, about its box's centre."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    backwards = (1 / factor, 0, x - x / factor, 0, 1 / factor, y - y / factor)
    whole = Image.fromarray(ndimage.binary_fill_holes(mask)).convert("L")
    colours, cover = (
        one.transform(image.size, Image.Transform.AFFINE, backwards, Image.Resampling.BICUBIC) for one in (image, whole)
    )
    corners = [centre + (corner - centre) * factor for corner, centre in zip(box, (x, y, x, y), strict=True)]
    return Planted(Image.composite(colours, removed(image, mask).image, cover), corners)
