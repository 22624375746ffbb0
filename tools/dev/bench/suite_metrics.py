"""SSIM and DINOv2 by themselves, on images in memory."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import numpy
import torch
from PIL import Image
from transformers import AutoModel

from predictor import model_input
from setting import PHOTO, TYPES, Setting, Timer, print_table, repeated, take_turns

DINO = "facebook/dinov2-small"


def print_times(title: str, times: dict[str, float], count: int) -> None:
    rows = [[name, f"{1e3 * t / count:.1f}", f"{t / times['editgauge']:.2f}"] for name, t in times.items()]
    print_table(title, ["", "ms", "editgauge's lead"], rows)


def time_ssim(program: Path, setting: Setting, rounds: int, folder: Path) -> None:
    """On one thread each, since a run gives each pair one."""
    from skimage.metrics import structural_similarity
    from torchmetrics.functional.image import structural_similarity_index_measure

    pairs, image = 4, Image.open(PHOTO).resize((1024, 1024), Image.Resampling.BICUBIC)
    image.save(folder / "megapixel.png")
    arrays = [numpy.asarray(one, numpy.float32) for one in (image, image.transpose(Image.Transpose.FLIP_TOP_BOTTOM))]
    tensors = [torch.from_numpy(array).permute(2, 0, 1)[None] for array in arrays]
    torch.set_num_threads(1)
    options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255, "channel_axis": 2}
    entry = {"pipe_name": "ssim-pipe", "metric": "ssim", "runtime_params": {"win_size": 11}}
    timer = Timer(program, "entry", entry, folder / "megapixel.png", 1)
    contenders: dict[str, Callable[[], object]] = {
        "editgauge": lambda: timer.do(f"score {pairs}"),
        "scikit-image": repeated(lambda: structural_similarity(*arrays, **options), pairs, setting),
        "torchmetrics": repeated(
            lambda: structural_similarity_index_measure(*tensors, data_range=255.0), pairs, setting
        ),
    }
    with timer.process:
        print_times("SSIM of 1024x1024 RGB with a window of 11, on one thread", take_turns(contenders, rounds), pairs)


def time_dino(program: Path, setting: Setting, rounds: int) -> None:
    torch.set_num_threads(setting.threads)
    images, model = 16, AutoModel.from_pretrained(DINO, dtype=TYPES[setting.precision]).to(setting.device).eval()
    pixels = model_input(Image.open(PHOTO), 224).to(model.device, model.dtype)
    timer = Timer(program, "embedder", dataclasses.replace(setting, model=DINO).init_config(), PHOTO, setting.threads)
    contenders: dict[str, Callable[[], object]] = {
        "editgauge": lambda: timer.do(f"encode {images}"),
        "transformers": repeated(lambda: model(pixels), images, setting),
        "transformers, 8 at a time": repeated(lambda: model(pixels.expand(8, -1, -1, -1)), images // 8, setting),
    }
    with timer.process:
        print_times("DINOv2 small on a 224x224 image", take_turns(contenders, rounds), images)
