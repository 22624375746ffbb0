"""An image is scored as it is displayed. Pillow says what that is."""

import io
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

import editgauge
from support import DOG, ROOT, program

FILES = ROOT / "tests/data/display"
PHOTO = Image.open(DOG[0]).resize((96, 64))
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
DISPLAY_P3 = (FILES / "p3.icc").read_bytes()


def score(ref, edited, **dataset):
    return editgauge.Pipeline({"dataset": dataset, "metric_configs": {"psnr": {"pipe_name": "pixel-pipe"}}})(
        ref, edited
    )


def saved(image, name, **options):
    image.save(name, **options)
    return name


def made_profile(space, kind, tags):
    table, body = b"", b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name, 132 + 12 * len(tags) + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s", 132 + len(table + body), 0x02100000, kind, *space, b"acsp")
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


LINEAR_GREY = made_profile((b"GRAY", b"XYZ "), b"mntr", {b"kTRC": b"curv" + bytes(8)})
# A press whose 16 solid overprints have these L, a and b.
SOLIDS = [
    (250 - 30 * c - 40 * m - 10 * y - 120 * k, 128 + 50 * m - 30 * c, 128 + 60 * y - 30 * c)
    for c, m, y, k in np.ndindex(2, 2, 2, 2)
]
LOOKUP = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + (np.eye(3) * 65536).astype(">i4").tobytes()
LOOKUP += bytes(range(256)) * 4 + np.array(SOLIDS, np.uint8).tobytes() + bytes(range(256)) * 3
PRESS = made_profile((b"CMYK", b"Lab "), b"prtr", {b"A2B0": LOOKUP})


def converted(image, profile):
    return np.asarray(ImageCms.profileToProfile(image, io.BytesIO(profile), SRGB, outputMode="RGB"))


def on(colour, image):
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, colour), image.convert("RGBA")))[..., :3]


def cutout(mode="RGBA"):
    image = PHOTO.convert(mode)
    image.putalpha(Image.linear_gradient("L").resize(PHOTO.size).point(lambda level: 2 * level - 128))
    return image


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.tiff", "grey.png", "palette.gif", "keyed.png"])
def test_transparent_pixels_are_laid_on_the_background(name):
    if name == "keyed.png":
        PHOTO.convert("L").point(lambda level: level // 32 * 32).save(name, transparency=96)
    else:
        cutout("LA" if name == "grey.png" else "RGBA").save(name, lossless=True, quality=100, subsampling="4:4:4")
    for given in (name, Image.open(name), np.asarray(Image.open(name).convert("RGBA"))):
        result = score(given, on("white", Image.open(name)))
        assert result["psnr"] > 50
        assert "transparent" in result.flags
        assert score(given, on((0, 90, 200), Image.open(name)), background=[0, 90, 200])["psnr"] > 50


def test_a_grey_tiff_does_not_lose_its_alpha_and_integers_keep_their_scale():
    assert "PNG" in score(saved(cutout("LA"), "a.tiff"), PHOTO).nulls["psnr"]["reason"]
    assert "identical" in score(PHOTO.convert("L"), PHOTO.convert("L").convert("I")).flags


def test_hidden_pixels_do_not_count_and_hiding_them_is_an_edit():
    cleaned = np.array(cutout())
    cleaned[cleaned[..., 3] == 0] = 0
    assert "identical" in score(cutout(), cleaned).flags
    assert score(PHOTO, cutout()).flags == ["transparent"]


@pytest.mark.parametrize(
    ("mode", "name"),
    [("RGB", f"a.{suffix}") for suffix in ("png", "jpg", "webp", "tiff")]
    + [("L", "a.png"), ("L", "a.jpg"), ("CMYK", "a.jpg"), ("CMYK", "a.tiff")],
)
def test_a_colour_profile_is_converted_to_srgb(mode, name):
    profile = {"RGB": DISPLAY_P3, "L": LINEAR_GREY, "CMYK": PRESS}[mode]
    saved(PHOTO.convert(mode), name, icc_profile=profile, quality=100, subsampling="4:4:4")
    shown = converted(Image.open(name), profile)
    assert score(np.asarray(Image.open(name).convert("RGB")), shown)["psnr"] < 42
    for given in (name, Image.open(name)):
        result = score(given, shown)
        assert result["psnr"] > 48
        assert "colour_converted" in result.flags


def test_a_profile_in_several_parts_of_a_jpeg_is_read_whole():
    profile = made_profile((b"CMYK", b"Lab "), b"prtr", {b"targ": bytes(70_000), b"A2B0": LOOKUP})
    saved(PHOTO.convert("CMYK"), "a.jpg", icc_profile=profile)
    assert score("a.jpg", converted(Image.open("a.jpg"), profile))["psnr"] > 48


@pytest.mark.parametrize("profile", [SRGB.tobytes(), b"damaged", PRESS, LINEAR_GREY])
def test_a_profile_that_is_srgb_or_does_not_fit_changes_nothing(profile):
    assert score(saved(PHOTO, "a.png", icc_profile=profile), PHOTO).flags == ["identical", "unchanged"]


def test_heic_is_read_with_its_rotation_its_depth_and_its_colours():
    ramp = Image.open(FILES / "ramp.png")
    for name in ("ramp", "turned", "ten_bits"):
        assert score(FILES / f"{name}.heic", ramp)["psnr"] > 44, name
    assert score(FILES / "p3_codes.heic", converted(ramp, DISPLAY_P3))["psnr"] > 42
    assert "high dynamic range" in score(FILES / "hdr.heic", ramp).nulls["psnr"]["reason"]
    whole = (FILES / "ramp.heic").read_bytes()
    for size in (40, len(whole) // 2, len(whole) - 30):
        Path("cut.heic").write_bytes(whole[:size])
        assert "truncated" in score("cut.heic", ramp).nulls["psnr"]["reason"]


def test_avif_is_read_with_its_rotation_its_profile_and_its_transparency():
    ramp = Image.open(FILES / "ramp.png")
    assert score(FILES / "turned.avif", ramp)["psnr"] > 44
    assert score(FILES / "p3_profile.avif", converted(ramp, DISPLAY_P3))["psnr"] > 42
    ramp.putalpha(128)
    assert score(FILES / "half_clear.avif", on("white", ramp))["psnr"] > 44


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tiff"])
@pytest.mark.parametrize("orientation", [2, 3, 6, 7])
def test_a_pil_image_is_turned_once_as_its_file_is(suffix, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    name = saved(PHOTO, f"a.{suffix}", exif=exif, quality=100, subsampling="4:4:4")
    turned = ImageOps.exif_transpose(Image.open(name))
    for given in (name, Image.open(name), Image.open(name).convert("RGB"), turned):
        result = score(given, np.asarray(turned))
        assert result["psnr"] > 48
        assert "resized" not in result.flags


def test_a_suites_own_decoding_has_a_name():
    exif = Image.Exif()
    exif[0x0112] = 6
    saved(cutout(), "a.png", exif=exif, icc_profile=DISPLAY_P3)
    for given in ("a.png", Image.open("a.png")):
        assert "identical" in score(given, np.asarray(PHOTO), decoding="stored").flags
        assert "identical" in score(given, np.rot90(PHOTO, -1), decoding="upright").flags
    Path("c.yaml").write_text("{dataset: {decoding: stored}, metric_configs: {psnr: {pipe_name: pixel-pipe}}}")
    assert json.loads(program("score", "a.png", saved(PHOTO, "b.png"), "--config", "c.yaml", "--json"))["scores"] == {
        "psnr": 100
    }


def test_the_cache_and_compare_tell_two_backgrounds_apart():
    rows = [{"ref": saved(cutout(), "a.png"), "edited": saved(PHOTO, "b.png")}]
    config = {"metric_configs": {"psnr": {"pipe_name": "pixel-pipe"}}}
    white = editgauge.run(config, rows, out="white")
    black = editgauge.run(config, rows, out="black", overrides={"dataset.background": [0, 0, 0]})
    assert next(iter(black))["psnr"] == score(on("black", cutout()), PHOTO)["psnr"] != next(iter(white))["psnr"]
    with pytest.raises(editgauge.Error, match="--allow-change background"):
        editgauge.compare(white, black)
