"""Images of every kind that Python programs have, as 8-bit arrays. It imports neither torch nor PIL."""

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    import PIL.Image
    import torch

ImageLike: TypeAlias = "str | os.PathLike[str] | NDArray[Any] | PIL.Image.Image | torch.Tensor"

CHANNELS = (1, 3, 4)
OVERSHOOT = 0.01  # What half precision and resampling may add to 0 and 1.


class NotFiniteError(ValueError):
    """A fault of one picture, as from a model that has diverged, rather than of the program."""


def _is_pil(image: Any) -> bool:
    return hasattr(image, "getbands")


def _channels_last(image: Any, name: str) -> NDArray[Any]:
    is_tensor = hasattr(image, "detach")
    if is_tensor:
        image = image.detach().cpu()
        image = (image.float() if image.is_floating_point() else image).numpy()
    elif not hasattr(image, "__array__"):
        raise TypeError(
            f"{name} must be a PIL image, a NumPy array, a torch tensor or a path, not {type(image).__name__}"
        )
    array = np.asarray(image)
    shape = array.shape
    if array.ndim == 4 and len(array) == 1:
        array = array[0]
    if array.ndim == 2:
        array = array[..., None]
    elif array.ndim == 3 and array.shape[0] in CHANNELS and (is_tensor or array.shape[2] not in CHANNELS):
        array = array.transpose(1, 2, 0)
    if array.ndim != 3 or array.shape[2] not in CHANNELS or array.size == 0:
        raise ValueError(
            f"{name} has the shape {shape}; give one image, as HxW, HxWxC or CxHxW with 1, 3 or 4 channels"
        )
    return array


def _as_bytes(array: NDArray[Any], name: str) -> NDArray[Any]:
    kind = array.dtype.kind
    if array.dtype == np.uint8:
        return array
    if kind == "u" and array.dtype.itemsize == 2:
        return ((array.astype(np.uint32) + 128) // 257).astype(np.uint8)
    if kind not in "biuf":
        raise TypeError(f"{name} holds {array.dtype}; give integers or floats")
    lowest, highest = float(array.min()), float(array.max())
    if not np.isfinite([lowest, highest]).all():
        raise NotFiniteError(f"{name} has pixels that are NaN or infinite")
    white = 255 if kind in "iu" else 1
    if lowest < -OVERSHOOT or highest > white + OVERSHOOT:
        raise ValueError(
            f"{name} has {array.dtype} values from {lowest:g} to {highest:g}; bring them into 0 to {white}"
        )
    scaled: NDArray[Any] = np.rint(array.astype(np.float32).clip(0, white) * (255 / white))
    return scaled.astype(np.uint8)


def _raster_of_pil(image: Any, name: str) -> _native.Raster:
    """With all that its file would say about showing it."""
    image.load()  # A PNG's EXIF may follow its pixels.
    mode, info = image.mode, image.info
    notes: dict[str, Any] = {
        "exif": info.get("exif") or b"",
        "profile": info.get("icc_profile") or b"",
        "lossy": image.format in ("JPEG", "MPO"),
        "indices": np.asarray(image)[..., None] if mode == "P" else None,
    }
    if mode == "I" and image.format is None and image.getextrema()[1] <= 255:  # As `convert("I")` leaves 8 bits.
        image = image.convert("L")
    elif mode == "I":  # As older releases of Pillow open 16 bits.
        image = np.asarray(image).clip(0, 65535).astype(np.uint16)
    elif mode != "F" and not mode.startswith("I;16"):
        if "transparency" in info or mode in ("LA", "La", "PA", "RGBa"):
            image = (image.convert("LA") if mode == "La" else image).convert("RGBA")
        elif mode not in ("L", "RGB", "RGBA", "CMYK"):
            image = image.convert("RGB")
    array = np.asarray(image)
    return _native.Raster(_samples(array.reshape(*array.shape[:2], -1), name), has_inks=mode == "CMYK", **notes)


def _samples(array: NDArray[Any], name: str) -> NDArray[Any]:
    """In 8 bits. A mask's labels need 16, and its other values may have any scale."""
    kind = array.dtype.kind
    if name == "mask" and array.dtype != np.uint8 and array.shape[2] != 4:
        if kind in "iu":
            bits: type[np.unsignedinteger[Any]] = np.uint8 if array.max() <= 255 else np.uint16
            return np.ascontiguousarray(array.astype(np.int64).clip(0, 65535), bits)
        if kind == "f" and np.isfinite(array).all():
            array = array.clip(0) / max(float(array.max()), 1)
    return np.ascontiguousarray(_as_bytes(array, name))


def to_raster(image: Any, name: str) -> _native.Raster:
    """`name` is the pair's field: ref, edited, target or mask."""
    if _is_pil(image):
        return _raster_of_pil(image, name)
    return _native.Raster(_samples(_channels_last(image, name), name))


def to_rgb(image: Any) -> NDArray[np.uint8]:
    """As its pixels are stored."""
    array = _as_bytes(_channels_last(image.convert("RGB") if _is_pil(image) else image, "the image"), "the image")
    return np.ascontiguousarray(np.broadcast_to(array[..., :3], (*array.shape[:2], 3)))


def decode_mask(mask: Mapping[str, Any]) -> NDArray[np.bool_]:
    """The pixels of a mask in the evidence, which is COCO's RLE."""
    pixels = np.frombuffer(_native.decode_mask(json.dumps(dict(mask))), np.uint8)
    return pixels.reshape(mask["size"]).astype(np.bool_)
