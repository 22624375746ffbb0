"""keeps-pipe, on changes that Pillow makes to a real photo."""

import io

import pytest
from PIL import Image, ImageFilter, ImageOps

import editgauge
from support import DEMO

CONFIG = {"prepare": {"align": {}}, "metric_configs": {"keeps": {"pipe_name": "keeps-pipe"}}}
CAT = Image.open(DEMO / "ref/catsign.png").convert("RGB")
OTHER = Image.open(DEMO / "ref/dog.jpg").convert("RGB")
SIGN, FACE, EYE = (107, 281, 387, 453), (170, 90, 340, 230), (195, 120, 227, 152)
ON_SIGN = {"instruction": "Make the sign green", "coords": [SIGN]}


def result(edited, **fields):
    return editgauge.Pipeline(CONFIG).score(CAT, edited, **fields)


def keeps(edited, **fields):
    return result(edited, **fields)["keeps"]


def changed(image, box, change):
    image = image.copy()
    image.paste(change(image.crop(box)), box)
    return image


def painted(image, box):
    return changed(image, box, lambda part: Image.new("RGB", part.size, "green"))


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


EDIT = painted(CAT, SIGN)


@pytest.mark.parametrize("fields", [ON_SIGN, {"instruction": "Make the sign green"}, {}])
def test_the_edit_itself_a_shift_and_encoding_it_again_cost_nearly_nothing(fields):
    assert keeps(EDIT, **fields) == 1
    assert keeps(as_jpeg(EDIT, 50), **fields) > 0.97
    assert keeps(painted(EDIT, (470, 502, 512, 512)), **fields) > 0.97  # as a watermark
    assert keeps(EDIT.resize((768, 768)), **fields) > 0.97
    assert keeps(EDIT.transform(EDIT.size, Image.Transform.AFFINE, (1, 0, 9, 0, 1, -6)), **fields) > 0.97


def test_damage_to_a_small_part_costs_a_lot_and_more_in_a_kept_object():
    assert keeps(painted(EDIT, EYE), **ON_SIGN) < 0.55
    assert keeps(changed(EDIT, FACE, ImageOps.mirror), **ON_SIGN) < 0.55
    assert keeps(changed(EDIT, FACE, lambda part: part.filter(ImageFilter.GaussianBlur(5))), **ON_SIGN) < 0.6
    assert keeps(painted(CAT, (107, 245, 387, 453)), **ON_SIGN) > 0.75  # The edit spills over its box.
    assert keeps(painted(EDIT, EYE), **ON_SIGN | {"coords": [SIGN, EYE], "roles": ["edit", "keep"]}) < 0.3


def test_a_mask_says_what_may_change_and_one_that_cannot_be_read_fails():
    mask = Image.new("L", CAT.size)
    for box in (SIGN, EYE):
        mask.paste(255, box)
    assert keeps(painted(EDIT, EYE), mask=mask) == 1
    assert result(EDIT, mask="absent.png").nulls["keeps"]["kind"] == "failed"


def test_a_global_edit_may_change_every_colour_but_not_the_layout():
    style = {"instruction": "Make it a watercolor painting"}
    assert keeps(ImageOps.colorize(CAT.convert("L"), "navy", "orange"), **style) > 0.9
    assert keeps(ImageOps.invert(CAT), **style) > 0.9
    assert keeps(ImageOps.flip(CAT), **style) < 0.2
    assert "taken_as_global" in result(ImageOps.invert(CAT), instruction="Kehre die Farben um").flags
    assert "new view" in result(EDIT, instruction="Zoom in on the cat").nulls["keeps"]["reason"]


def test_with_a_new_background_only_the_subject_counts():
    fields = {"instruction": "Change the background to a beach", "coords": [SIGN], "roles": ["keep"]}
    assert keeps(changed(OTHER, SIGN, lambda _: CAT.crop(SIGN)), **fields) > 0.97
    assert keeps(EDIT, **fields) < 0.2


@pytest.mark.parametrize("fields", [ON_SIGN, {"instruction": "Add a hat"}, {}, {"coords": [(0, 0, 512, 512)]}])
def test_another_picture_keeps_nothing(fields):
    assert keeps(OTHER, **fields) < 0.15


def test_a_crop_loses_what_it_leaves_out():
    assert keeps(CAT.crop((96, 96, 416, 416)), **ON_SIGN) == pytest.approx((320 / 512) ** 2 / 0.8, abs=0.02)
