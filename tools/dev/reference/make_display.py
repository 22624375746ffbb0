"""Writes tests/data/display: files that the tests' own Pillow cannot make."""

from pathlib import Path

import numpy
import pillow_heif
import torch
from diffusers import AutoencoderKL
from PIL import Image

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/data/display"
DISPLAY_P3 = {"color_primaries": 12, "transfer_characteristics": 13}


def write_heic() -> None:
    """Each is ramp.png, or is shown as that."""
    pillow_heif.register_heif_opener()
    y, x = numpy.mgrid[:64, :96]
    ramp = Image.fromarray(numpy.dstack([30 + 2 * x, 40 + 2 * y, 220 - x - y]).astype(numpy.uint8))
    ramp.save(FOLDER / "ramp.png")
    best = {"quality": 95, "chroma": 444}
    ramp.save(FOLDER / "ramp.heic", **best)
    ramp.save(FOLDER / "p3_codes.heic", **best, **DISPLAY_P3)
    ramp.save(FOLDER / "hdr.heic", **best, color_primaries=9, transfer_characteristics=16)
    deep = (numpy.asarray(ramp).astype(numpy.uint16) * 257).tobytes()
    pillow_heif.from_bytes("RGB;16", ramp.size, deep).save(FOLDER / "ten_bits.heic", **best)
    exif = Image.Exif()
    exif[0x0112] = 6
    ramp.transpose(Image.Transpose.ROTATE_90).save(FOLDER / "turned.heic", **best, exif=exif.tobytes())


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
    write_heic()
    write_autoencoded()
