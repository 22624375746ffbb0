import json
import pickle

import numpy as np
import pytest
from PIL import Image

import editgauge
from editgauge import SAMPipe
from support import BOXES, DOG, FAKE, MINIATURE, ROOT, SCRIPTED, picture, program

BOX = [(0, 0, 20, 20)]


@pytest.fixture(scope="module")
def fake():
    return SAMPipe(backend="fake", plugin_dirs=FAKE)


@pytest.fixture(scope="module")
def pixel():
    return editgauge.load_pipe("pixel-pipe")


def test_sam_pipe_gives_the_command_lines_score_and_masks(torch):
    boxes = [f"--box={','.join(map(str, box))}" for box in BOXES]
    model = f"--set=metric_configs.region_iou.init_config.model_path={MINIATURE}"
    expected = json.loads(program("score", *DOG, *boxes, model, "--json"))["evidence"][0]
    pipe = SAMPipe(
        model_cfg=MINIATURE / "meta_config.yaml", model_path=MINIATURE / "meta.pt", device=torch.device("cpu")
    )
    images = [Image.open(file) for file in DOG]
    assert pipe(*images, coords=BOXES, mask_mode=None, metric="iou") == expected["value"]
    assert pipe.calc_iou(*DOG, coords=np.array(BOXES)) == expected["value"]

    masks = [pipe.get_best_mask_in_bbox(np.array(image), np.array(BOXES[0])) for image in images]
    assert masks[0].shape == (512, 512)
    assert masks[0].sum() == pytest.approx(expected["boxes"][0]["ref"]["area"], rel=1e-3)
    assert pipe._compute_iou_in_single_bbox(*masks) == pytest.approx(expected["boxes"][0]["value"], abs=1e-3)


def test_what_cannot_be_scored_is_none(fake, caplog):
    ref, edited = picture(10, 10), picture(10, 5)
    assert fake(ref, edited, [*BOX, (9, 9, 3, 3)]) == 0.5
    assert fake(ref, edited) is None
    assert fake.calc_iou(ref, edited, []) is None
    assert not caplog.records
    assert fake(ref, edited, [(9, 9, 3, 3)]) is None
    assert fake.get_best_mask_in_bbox(ref, (50, 50, 60, 60)) is None
    assert fake(ref, "gone.png", BOX) is None
    assert "gone.png" in caplog.text
    assert fake(ref, np.full((30, 40, 3), np.nan), BOX) is None
    assert "NaN" in caplog.text


def test_masks_are_the_objects_pixels(fake):
    assert np.array_equal(fake.get_best_mask_in_bbox(picture(10, 5), BOX[0]), picture(10, 5)[..., 0] / 255)
    assert fake._compute_iou_in_single_bbox(np.zeros((2, 2)), np.zeros((2, 2))) == 1.0
    assert fake._compute_iou_in_single_bbox(np.array([1, 1, 0]), np.array([0, 1, 1])) == 1 / 3


def test_keyword_arguments_are_runtime_parameters(fake):
    boxes = [*BOX, (0, 0, 20, 5)]
    assert fake(picture(10, 10), picture(10, 5), boxes) == 0.75
    assert fake(picture(10, 10), picture(10, 5), boxes, aggregate="min") == 0.5
    with pytest.raises(editgauge.Error, match="Did you mean 'aggregate'"):
        fake(picture(10, 10), picture(10, 5), boxes, agregate="min")


def test_mistakes_are_value_errors(fake):
    with pytest.raises(ValueError, match=r"^Unsupported metric: X$"):
        fake(picture(1, 1), picture(1, 1), metric="X")
    with pytest.raises(ValueError, match="'inner', 'outer'"):
        fake(picture(1, 1), picture(1, 1), mask_mode="inside")
    with pytest.raises(ValueError, match="Did you mean 'sam-pipe'"):
        editgauge.load_pipe("sam_pipe")
    with pytest.raises(ValueError, match=r"\$\{gone\}\.pt"):
        SAMPipe(model_path="./${gone}.pt")


def test_mask_mode_is_the_scope(pixel):
    arguments = picture(10, 10), picture(10, 5), [(0, 0, 20, 8)]
    assert pixel(*arguments, "inner", "l1") == pytest.approx(30 / 160)
    assert pixel(*arguments, "outer", "l1") == pytest.approx(20 / 1040)
    assert pixel(*arguments, None, "l1") == pytest.approx(50 / 1200)


def test_an_outside_plugin_loads_by_key(caplog):
    pipe = editgauge.load_pipe("scripted-pipe", plugin_dirs=[SCRIPTED])
    assert pipe.metrics == ["told"]
    assert pipe(picture(1, 1), picture(1, 1)) is None
    assert "scripted-pipe threw" in caplog.text
    with pytest.raises(editgauge.Error, match="as ordered"):
        editgauge.load_pipe("scripted-pipe", plugin_dirs=SCRIPTED, constructor="throw")


def test_every_form_of_an_image_is_the_same_picture(pixel, torch):
    rgb = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8)
    planes = torch.from_numpy(rgb).permute(2, 0, 1)
    forms = [
        Image.fromarray(rgb).convert("RGBA"),
        np.dstack([rgb, np.full_like(rgb[..., 0], 255)]),
        rgb[..., ::-1].copy()[..., ::-1],
        rgb.transpose(2, 0, 1),
        rgb / 255,
        rgb.astype(np.int64),
        rgb.astype(np.uint16) * 257,
        planes,
        torch.from_numpy(rgb),
        (planes / 255).half()[None].requires_grad_(),
    ]
    assert [pixel(rgb, form, metric="l1") for form in forms] == [0] * len(forms)
    assert pixel(rgb, (planes / 255).bfloat16(), metric="l1") < 1 / 255
    assert pixel(rgb[..., 0], rgb[..., [0, 0, 0]], metric="l1") == 0


@pytest.mark.parametrize("name", ["alpha.png", "deep.png", "grey.png", "palette.bmp", "small.gif", "scene.png"])
def test_a_pil_image_is_what_its_file_is(pixel, name):
    file = ROOT / "tests/data/images" / name
    assert pixel(file, Image.open(file), metric="l1") == 0


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (np.full((8, 8, 3), -1.0), "from -1 to -1; bring them into 0 to 1"),
        (np.full((8, 8, 3), 200.0), "0 to 1"),
        (np.zeros((2, 3, 8, 8)), r"\(2, 3, 8, 8\); give one image"),
        (np.zeros((0, 8, 3)), "give one image"),
        (b"bytes", "not bytes"),
    ],
)
def test_what_is_no_image_is_refused_with_a_cure(pixel, image, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pixel(picture(1, 1), image)


def test_a_pipe_pickles_as_its_arguments(tmp_path, monkeypatch):
    (tmp_path / "weights").symlink_to(MINIATURE)
    pipe = SAMPipe(model_path="./weights")
    pickled = pickle.dumps(pipe)
    assert len(pickled) < 2000
    monkeypatch.chdir("/")
    assert pickle.loads(pickled)(*DOG, BOXES) == pipe(*DOG, BOXES)
