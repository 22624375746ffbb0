"""The adapters and the dashboards, against the libraries themselves."""

import os

import numpy as np
import pytest
import torch
from installed import DOG, scores_of
from PIL import Image

import editgauge


@pytest.fixture
def pair():
    """As PNG, so that both sides see the same pixels."""
    for name in ("ref", "edited"):
        Image.open(DOG[name]).save(f"{name}.png")
    return {"ref": "ref.png", "edited": "edited.png", "coords": [[100, 120, 400, 380]]}


def tensors():
    return [
        torch.tensor(np.asarray(Image.open(f"{name}.png"))).permute(2, 0, 1)[None] / 255 for name in ("edited", "ref")
    ]


def test_pyiqa_gives_its_own_numbers(pair):
    import pyiqa

    names = ["psnr", "ssim", "gmsd", "fsim", "piqe"]
    entries = {name: {"pipe_name": f"editgauge.pyiqa:{name}"} for name in names}
    expected = {name: pyiqa.create_metric(name)("edited.png", "ref.png").item() for name in names}
    entries["luma"] = entries["psnr"] | {"init_config": {"test_y_channel": True}, "scope": "edit_area"}
    expected["luma"] = pyiqa.create_metric("psnr", test_y_channel=True)(
        *(one[..., 120:380, 100:400] for one in tensors())
    ).item()
    assert scores_of(entries, pair) == pytest.approx(expected, rel=1e-5)
    assert [row["direction"] for row in editgauge.Run("run").metrics[:3]] == ["higher", "higher", "lower"]
    with pytest.raises(editgauge.Error, match="whole set"):
        scores_of({"fid": {"pipe_name": "editgauge.pyiqa:fid"}})


def test_torchmetrics_gives_its_own_numbers(pair):
    from torchmetrics.functional import image

    def entry(name, scope="all", **options):
        return {"pipe_name": f"editgauge.torchmetrics:{name}", "scope": scope, "init_config": options}

    edited, ref = tensors()
    outside = edited.clone()
    outside[..., 120:380, 100:400] = ref[..., 120:380, 100:400]
    entries = {
        "ssim": entry("StructuralSimilarityIndexMeasure", sigma=[1.0, 1.0]),
        "ms_ssim": entry("MultiScaleStructuralSimilarityIndexMeasure"),
        "psnr": entry("PeakSignalNoiseRatio", "unedit_area", data_range=255),
        "variation": entry("TotalVariation"),
    }
    expected = {
        "ssim": image.structural_similarity_index_measure(edited, ref, sigma=1.0, data_range=1.0),
        "ms_ssim": image.multiscale_structural_similarity_index_measure(edited, ref, data_range=1.0),
        "psnr": image.peak_signal_noise_ratio(outside, ref, 1.0),
        "variation": image.total_variation(edited),
    }
    assert scores_of(entries, pair) == pytest.approx({name: one.item() for name, one in expected.items()}, rel=1e-5)
    with pytest.raises(editgauge.Error, match="PeakSignalNoiseRatio"):
        scores_of({"fid": entry("FrechetInceptionDistance")})


def test_tensorboard_reads_what_is_logged():
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter("board") as writer:
        editgauge.log({"l1": 0.25}, writer, 7)
    assert [(event.step, event.value) for event in EventAccumulator("board").Reload().Scalars("editgauge/l1")] == [
        (7, 0.25)
    ]


def test_weights_and_biases_takes_what_is_logged():
    os.environ |= {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false"}
    import wandb

    with wandb.init() as run:
        editgauge.log({"l1": 0.25}, run, 7)
        run.log({}, commit=True)
        assert run.summary["editgauge/l1"] == 0.25
