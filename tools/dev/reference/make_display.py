"""Writes tests/data/display: files that the tests' own Pillow cannot make."""

import struct
from pathlib import Path
from typing import Any

import numpy
import pillow_avif  # noqa: F401 (it teaches conda-forge's Pillow to write AVIF)
import pillow_heif
import torch
from diffusers import AutoencoderKL
from PIL import Image, ImageCms

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/data/display"
DISPLAY_P3: dict[str, Any] = {"color_primaries": 12, "transfer_characteristics": 13}


def display_p3() -> bytes:
    """sRGB's curve with P3's primaries, adapted to D50."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {b"rXYZ": (515, 241, -1), b"gXYZ": (292, 692, 42), b"bXYZ": (157, 67, 784)}
    for entry in range(132, 132 + 12 * data[131], 12):
        if numbers := primaries.get(bytes(data[entry : entry + 4])):
            start = int.from_bytes(data[entry + 4 : entry + 8])
            data[start + 8 : start + 20] = struct.pack(">3i", *(number * 65536 // 1000 for number in numbers))
    return bytes(data)


def write_heic() -> None:
    """Each is ramp.png, or is shown as that."""
    pillow_heif.register_heif_opener()
    y, x = numpy.mgrid[:64, :96]
    ramp = Image.fromarray(numpy.dstack([30 + 2 * x, 40 + 2 * y, 220 - x - y]).astype(numpy.uint8))
    ramp.save(FOLDER / "ramp.png")
    best: dict[str, Any] = {"quality": 95, "chroma": 444}
    ramp.save(FOLDER / "ramp.heic", **best)
    ramp.save(FOLDER / "p3_codes.heic", **best, **DISPLAY_P3)
    ramp.save(FOLDER / "hdr.heic", **best, color_primaries=9, transfer_characteristics=16)
    deep = (numpy.asarray(ramp).astype(numpy.uint16) * 257).tobytes()
    pillow_heif.from_bytes("RGB;16", ramp.size, deep).save(FOLDER / "ten_bits.heic", **best)
    exif = Image.Exif()
    exif[0x0112] = 6
    ramp.transpose(Image.Transpose.ROTATE_90).save(FOLDER / "turned.heic", **best, exif=exif.tobytes())


def write_avif() -> None:
    """Each is shown as ramp.png, once its orientation, its profile or its transparency is undone."""
    ramp = Image.open(FOLDER / "ramp.png")
    best: dict[str, Any] = {"quality": 100, "subsampling": "4:4:4"}
    exif = Image.Exif()
    exif[0x0112] = 6
    ramp.transpose(Image.Transpose.ROTATE_90).save(FOLDER / "turned.avif", **best, exif=exif.tobytes())
    ramp.save(FOLDER / "p3_profile.avif", **best, icc_profile=(FOLDER / "p3.icc").read_bytes())
    ramp.putalpha(128)
    ramp.save(FOLDER / "half_clear.avif", **best)


@torch.no_grad()
def write_autoencoded() -> None:
    """The middle of a demo picture, as Stable Diffusion's autoencoder returns it."""
    model = AutoencoderKL.from_pretrained("stabilityai/sd-vae-ft-mse")
    picture = Image.open(ROOT / "configs/demo/ref/dog.jpg").crop((128, 128, 320, 320))
    pixels = torch.from_numpy(numpy.array(picture)).permute(2, 0, 1)[None] / 127.5 - 1
    copy = model.decode(model.encode(pixels).latent_dist.mode()).sample[0].permute(1, 2, 0)
    Image.fromarray(((copy + 1) * 127.5).clamp(0, 255).round().byte().numpy()).save(FOLDER / "autoencoded.png")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "p3.icc").write_bytes(display_p3())
    write_heic()
    write_avif()
    write_autoencoded()
