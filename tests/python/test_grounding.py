"""align against warps that Pillow makes of a real photo, and the config auto on the demo."""

import json

import numpy as np
import pytest
from PIL import Image

import editgauge
from support import ROOT

DEMO = ROOT / "configs/demo"
CONFIG = {
    "prepare": {"align": {}},
    "metric_configs": {
        "psnr": {"pipe_name": "pixel-pipe"},
        **{name: {"pipe_name": "drift-pipe"} for name in ("drift", "shift", "zoom")},
        "iou": {"pipe_name": "sam-pipe", "init_config": {"backend": "grabcut"}},
    },
}


@pytest.fixture
def aligned(tmp_path):
    def run(ref, edited, instruction="", config=CONFIG, **fields):
        ref.save(tmp_path / "ref.png")
        edited.save(tmp_path / "edited.png")
        row = {"ref": "ref.png", "edited": "edited.png", "instruction": instruction, **fields}
        (tmp_path / "pairs.jsonl").write_text(json.dumps(row))
        editgauge.run(config, pairs=tmp_path / "pairs.jsonl", out=tmp_path / "run", cache=False)
        result, inputs = (json.loads((tmp_path / f"run/{name}.jsonl").read_text()) for name in ("results", "inputs"))
        return result, inputs.get("prepared", {}).get("align")

    return run


def photo(name="ref/catsign.png"):
    return Image.open(DEMO / name).convert("RGB")


def shifted(image, x, y):
    return image.transform(image.size, Image.Transform.AFFINE, (1, 0, -x, 0, 1, -y), Image.Resampling.BICUBIC)


@pytest.mark.parametrize("seed", range(6))
def test_any_part_of_an_edit_is_put_back_within_half_a_pixel(aligned, seed):
    """Pillow enlarges the part to a size of its own, so this is a shift, a zoom and a crop at once."""
    random = np.random.default_rng(seed)
    left, top = random.uniform(0, 70, 2)
    right, bottom = 512 - random.uniform(0, 70, 2)
    size = (round(1.3 * (right - left)), round(1.3 * (bottom - top)))
    edited = photo("edited/catsign_text_qwen2511.png").resize(size, box=(left, top, right, bottom))
    whole = np.array(aligned(photo(), photo("edited/catsign_text_qwen2511.png"))[1]["matrix"])
    matrix = np.array(aligned(photo(), edited)[1]["matrix"])
    corners = np.array([[0, 0, 1], [512, 512, 1]])
    expected = (corners @ whole.T - [left, top]) * 512 / [right - left, bottom - top]
    assert np.abs(corners @ matrix.T - expected).max() < 0.5


def test_a_shift_by_whole_pixels_is_undone_without_loss_and_is_reported(aligned):
    result, found = aligned(photo(), shifted(photo(), 24, -32))
    assert found["matrix"] == [[1, 0, 24], [0, 1, -32]]
    assert result["scores"] == {"psnr": 100, "drift": 40, "shift": 40, "zoom": 1, "iou": None}
    assert "aligned" in result["flags"]


def test_a_users_edited_boxes_move_back_with_the_edit_and_a_box_that_is_cropped_away_is_not_scored(aligned):
    edited = shifted(photo(), 40, 0)
    result, _ = aligned(photo(), edited, coords=[[107, 281, 387, 453]], edited_coords=[[147, 281, 427, 453]])
    assert result["scores"]["iou"] == 1
    result, _ = aligned(photo(), edited, coords=[[460, 100, 512, 200]])
    assert "cropped" in result["nulls"]["iou"]["reason"]


def test_a_pair_that_is_in_place_is_left_as_it_is(aligned):
    pair = photo("ref/dog.jpg"), photo("edited/dog_red.jpg")
    result, found = aligned(*pair)
    assert found["matrix"] == [[1, 0, 0], [0, 1, 0]]
    assert "aligned" not in result["flags"]
    assert result["scores"]["psnr"] == aligned(*pair, config=CONFIG | {"prepare": {}})[0]["scores"]["psnr"]


def test_it_refuses_a_new_view_another_picture_and_one_object_that_moved(aligned):
    def on_plain_ground(x):
        ground = Image.new("RGB", (512, 512), "grey")
        ground.paste(photo().resize((200, 200)), (x, 150))
        return ground

    for pair, instruction, reason in [
        ((photo(), shifted(photo(), 9, 9)), "Zoom in on the cat", "new view"),
        ((photo(), photo("ref/dog.jpg")), "", "too little"),
        ((on_plain_ground(100), on_plain_ground(130)), "", "too little"),
        ((photo().resize((1, 1)), photo("ref/dog.jpg").resize((3, 2))), "", "too little"),
    ]:
        result, found = aligned(*pair, instruction)
        assert found["matrix"] is None
        assert reason in found["reason"]
        assert reason in result["nulls"]["drift"]["reason"]
        assert result["scores"]["psnr"] < 100


def test_an_object_that_was_asked_to_grow_or_move_is_not_put_back(aligned):
    def on_plain_ground(side, x):
        ground = Image.new("RGB", (512, 512), "grey")
        ground.paste(photo().resize((side, side)), (x, 256 - side // 2))
        return ground

    for edited, instruction in [
        (on_plain_ground(440, 36), "Make the cat bigger"),
        (on_plain_ground(352, 110), "Nudge the cat right"),
    ]:
        assert aligned(on_plain_ground(352, 80), edited, instruction)[1]["matrix"] is None


def test_the_box_of_a_recoloured_object_does_not_change_the_transform(aligned):
    pair = photo("ref/dog.jpg"), shifted(photo("edited/dog_red.jpg"), 12, 8), "Make the dog red"
    found = aligned(*pair)[1]
    assert np.abs(np.array(found["matrix"]) @ [256, 256, 1] - [268, 264]).max() < 0.5
    assert aligned(*pair, coords=[[20, 100, 512, 512]], roles=["edit"])[1] == found


def test_auto_finds_the_cat_and_the_dog_from_the_instruction(aligned, tmp_path):
    edited = photo("edited/catsign_to_dog_qwen2509.png")
    result, _ = aligned(photo(), edited, "Swap the cat for a golden retriever.", config="auto")
    objects = json.loads((tmp_path / "run/inputs.jsonl").read_text())["prepared"]["ground"]["objects"]
    assert [(one["label"], one["image"]) for one in objects[:2]] == [("cat", "ref"), ("golden retriever", "edited")]
    # The demo's own box for the cat.
    assert np.abs(np.array(objects[0]["box"]) - [38, 0, 468, 512]).max() < 60
    assert result["scores"]["edit_change"] > 0.05
    assert list(result["scores"])[:3] == ["follows", "keeps", "overall"]
    assert result["scores"]["follows"] > 0.7


def test_the_real_models_give_little_to_the_edit_of_another_instruction(aligned):
    config = {"metric_configs": {"follows": {"pipe_name": "follows-pipe"}}}
    result, _ = aligned(photo("ref/dog.jpg"), photo("edited/dog_red.jpg"), "Give the dog a top hat", config=config)
    assert result["scores"]["follows"] < 0.4
