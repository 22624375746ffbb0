"""A mask gives its evident region, or a refusal that names the option that settles it."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import editgauge
from support import DEMO, DOG

SIZE = (320, 240)
PHOTOS = [Image.open(file).convert("RGB").resize(SIZE) for file in (DOG[0], DEMO / "ref/catsign.png")]


def drawn():
    image = Image.new("L", SIZE)
    ImageDraw.Draw(image).ellipse((70, 50, 210, 190), 255)
    ImageDraw.Draw(image).rectangle((250, 30, 289, 79), 255)
    return image


WHITE = drawn()
REGION = np.asarray(WHITE) > 0
LEFT = np.arange(SIZE[0]) < 230


def painted(inside, outside):
    return np.where(REGION[..., None], inside, outside).astype(np.uint8).squeeze()


def once_a_jpeg(image, quality=60):
    file = io.BytesIO()
    Image.fromarray(np.asarray(image)).save(file, "jpeg", quality=quality)
    return np.asarray(Image.open(file))


def blurred(radius):
    return np.asarray(WHITE.filter(ImageFilter.GaussianBlur(radius)))


def with_alpha(photo, alpha):
    return np.dstack([photo, alpha]).astype(np.uint8)


EVIDENT = {
    "black is 1": lambda _: painted(255, 1),
    "television's range": lambda _: painted(235, 16),
    "labels 1 and 2": lambda _: painted(2, 1),
    "speckled black": lambda _: painted(255, np.random.default_rng(0).integers(0, 3, (*REGION.shape, 1))),
    "once a JPEG": lambda _: once_a_jpeg(WHITE),
    "once a poor JPEG": lambda _: once_a_jpeg(WHITE, 20),
    "once a JPEG, and enlarged": lambda _: once_a_jpeg(WHITE).repeat(4, 0).repeat(4, 1),
    "red, once a JPEG": lambda _: once_a_jpeg(painted((255, 0, 0), 0), 85),
    "antialiased": lambda _: blurred(0.7),
    "feathered": lambda _: blurred(4),
    "feathered, once a JPEG": lambda _: once_a_jpeg(blurred(4), 80),
    "feathered, in 16 bits": lambda _: blurred(4).astype(np.uint16) * 257,
    "small labels": lambda _: (REGION * np.where(LEFT, 1, 7)).astype(np.uint8),
    "large labels": lambda _: (REGION * np.where(LEFT, 40, 255)).astype(np.uint8),
    "coloured labels": lambda _: painted(np.where(LEFT[:, None], (128, 0, 0), (0, 255, 64)), 0),
    "white strokes": lambda _: painted((255,) * 4, 0),
    "faint red strokes": lambda _: painted((255, 0, 0, 100), 0),
    "soft strokes": lambda _: with_alpha(np.full((*REGION.shape, 3), 255), blurred(3)),
    "a hole in the photo": lambda photo: with_alpha(photo, ~REGION * 255),
    "a hole in black": lambda _: painted(0, (0, 0, 0, 255)),
    "blacked out": lambda photo: painted(0, photo),
    "blacked out, and opaque": lambda photo: with_alpha(painted(0, photo), np.full(REGION.shape, 255)),
    "blacked out, in grey": lambda photo: np.asarray(Image.fromarray(painted(0, photo)).convert("L")),
    "blacked out, once a JPEG": lambda photo: once_a_jpeg(painted(0, photo), 85),
    "blacked out, at another size": lambda photo: np.asarray(Image.fromarray(painted(0, photo)).resize((640, 480))),
}
UNCLEAR = {
    "a cut-out": (lambda photo: with_alpha(photo, REGION * 255), "opaque"),
    "black strokes": (lambda _: painted((0, 0, 0, 255), 0), "opaque"),
    "white around a hole": (lambda _: painted(0, (255,) * 4), "transparent"),
    "a cut-out on black": (lambda photo: painted(np.maximum(photo, 1), 0), "nonzero"),
    "a hole in white": (lambda _: painted((255, 255, 255, 0), 255), "transparent"),
    "red on white": (lambda _: painted((255, 0, 0), 255), "black"),
    "another photo, blacked out": (lambda photo: painted(0, np.maximum(photo, 9)[::-1]), "black"),
}


def overlap(mask, photo, **dataset):
    """The IoU with REGION, or why there is none. The edit differs from its target exactly on REGION."""
    entry = {"pipe_name": "pixel-pipe", "scope": "edit_area", "against": "target"}
    pipeline = editgauge.Pipeline({"dataset": dataset, "metric_configs": {"l1": entry}}, flags=False)
    result = pipeline(photo, WHITE, target=np.zeros(REGION.shape, np.uint8), mask=mask)
    if result["l1"] is None:
        return result.nulls["l1"]["reason"]
    area = result.evidence["l1"]["facts"]["pixels"]
    return result["l1"] * area / (area + REGION.sum() - result["l1"] * area)


def forms(pixels):
    Image.fromarray(pixels).save("mask.png")
    return "mask.png", Image.open("mask.png"), pixels


@pytest.mark.parametrize("photo", PHOTOS)
@pytest.mark.parametrize("kind", EVIDENT)
def test_the_evident_region_is_taken(kind, photo):
    for mask in forms(EVIDENT[kind](np.asarray(photo))):
        assert overlap(mask, photo) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("kind", UNCLEAR)
def test_an_unclear_mask_is_refused_with_the_option_that_settles_it(kind):
    make, region = UNCLEAR[kind]
    for mask in forms(make(np.asarray(PHOTOS[0]))):
        assert region in overlap(mask, PHOTOS[0]).partition("set dataset.mask_region to")[2]
        assert overlap(mask, PHOTOS[0], mask_region=region) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("rows", range(20, 240, 20))
def test_one_tools_masks_never_change_sides_as_the_region_grows(rows):
    sky = np.arange(SIZE[1])[:, None].repeat(SIZE[0], 1) < rows
    entry = {"pipe_name": "pixel-pipe", "scope": "edit_area"}
    pipeline = editgauge.Pipeline({"metric_configs": {"l1": entry}})
    for inside, outside in [
        ((255, 255, 255, 255), (0, 0, 0, 0)),
        ((255, 0, 0, 255), (255, 0, 0, 0)),
        (0, (0, 0, 0, 255)),
    ]:
        result = pipeline(PHOTOS[0], PHOTOS[1], mask=np.where(sky[..., None], inside, outside).astype(np.uint8))
        if result["l1"] is None:
            assert "mask_region" in result.nulls["l1"]["reason"]
        else:
            assert result.evidence["l1"]["facts"]["pixels"] == sky.sum()


def test_a_speck_of_black_on_white_and_a_turned_mask_are_refused():
    speck = np.full(REGION.shape, 255, np.uint8)
    speck[100:113, 100:113] = 0
    assert "mask_region" in overlap(speck, PHOTOS[0])
    assert "turn the mask" in overlap(REGION.T, PHOTOS[0])


def test_a_models_mask_may_be_soft_or_of_any_type():
    for mask in (REGION, REGION * 1000, REGION * 255.0, blurred(3) / 255, np.where(REGION, 0.97, 0.02)):
        assert overlap(mask, PHOTOS[0]) == pytest.approx(1, abs=0.02)


def test_what_is_black_in_the_photo_too_is_not_taken_for_the_region():
    photo = np.array(PHOTOS[0])
    photo[200:, :60] = photo[100:120, 120:140] = 0
    assert overlap(painted(0, photo), photo) == pytest.approx(1, abs=0.005)
    photo[150:, :120] = 0
    assert "black too" in overlap(painted(0, photo), photo)


def test_magicbrushs_masks_are_holes_or_black_even_where_they_take_the_border():
    folder = Path("images/1")
    folder.mkdir(parents=True)
    Path("out/1").mkdir(parents=True)
    photo = np.maximum(PHOTOS[0], 40)
    for file in (folder / "in.png", folder / "true.png", "out/1/1_1.png", "out/1/1_inde_2.png"):
        Image.fromarray(photo).save(file)
    Image.fromarray(with_alpha(photo, REGION * 255)).save(folder / "hole.png")
    Image.fromarray(painted(photo, 0)).save(folder / "black.png")
    turns = [{"input": "in.png", "output": "true.png", "mask": f"{m}.png", "instruction": m} for m in ("hole", "black")]
    Path("edit_sessions.json").write_text(json.dumps({"1": turns}))
    config = {"metric_configs": {"l1": {"pipe_name": "pixel-pipe", "scope": "unedit_area"}}}
    editgauge.run(config, "edit_sessions.json", edited="out", out="run")
    lines = Path("run/evidence.jsonl").read_text().splitlines()
    assert [json.loads(line)["facts"]["pixels"] for line in lines] == [REGION.sum()] * 2
