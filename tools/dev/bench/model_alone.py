"""The encoder and the decoder by themselves, loaded and warm."""

import contextlib
import functools
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from PIL import Image

from mask_error import MaskError, errors_of_editgauge, errors_of_peers
from predictor import Predictor, model_input
from runtimes import runtimes
from setting import PHOTO, PYTORCH, TYPES, Setting, Timer, groups_of, print_table, repeated, take_turns
from workloads import Pair

GRID = 8
FASTER_MODES = ["bf16", "int16", "int8"]


def needed_gflop(trunk: Any) -> float:
    """The trunk's products and attention for an image, without what PyTorch spends on its windows' padding."""
    side, width, index = trunk.image_size[0] // 4, trunk.embed_dim_per_stage[0], 0
    multiplications = side**2 * 147 * width
    for stage, blocks in enumerate(trunk.blocks_per_stage):
        for block in range(blocks):
            pools = stage > 0 and block == 0
            window = side if index in trunk.global_attention_blocks else trunk.window_size_per_stage[stage - pools]
            width_in, width = width, trunk.embed_dim_per_stage[stage]
            multiplications += side**2 * width_in * width * (3 + pools)
            side >>= pools
            multiplications += side**2 * width * (9 * width + 2 * window**2)
            index += 1
    return float(2e-9 * multiplications)


def square_products(setting: Setting) -> tuple[float, list[Callable[[], object]]]:
    """Their GFLOP, and the same large product by each library at hand."""
    side, times = (2048, 4) if setting.device == "cpu" else (8192, 50)
    matrix = torch.randn(side, side, device=setting.device).to(TYPES[setting.precision])
    ways: list[Callable[[], object]] = [lambda: matrix @ matrix]
    if (setting.device, setting.precision) == ("cpu", "fp32"):
        array, packed = matrix.numpy(), torch.ops.mkldnn._reorder_linear_weight(matrix, side)
        ways.append(lambda: array @ array)
        ways.append(lambda: torch.ops.mkldnn._linear_pointwise(matrix, packed, None, "none", [], ""))
    return 2e-9 * side**3 * times, [repeated(way, times, setting) for way in ways]


def time_model(build: Path, setting: Setting, pairs: list[Pair], rounds: int, with_decoder: bool) -> None:
    """In fp32 on a CPU, every faster mode of each side takes part too, and each one's masks are judged."""
    program = build / "tools/dev/bench/model_timer"
    model, timer = setting.load(), Timer(program, "segmenter", setting.init_config(), PHOTO, setting.threads)
    trunk = model.config.vision_config.backbone_config
    images, batch = (groups_of(setting.threads), 1) if setting.device == "cpu" else (128, 8)
    pixels = model_input(Image.open(PHOTO), trunk.image_size[0]).to(model.device, model.dtype).repeat(batch, 1, 1, 1)

    contenders: dict[str, Callable[[], object]] = {
        "editgauge": lambda: timer.do(f"encode {images}"),
        PYTORCH: repeated(lambda: model.get_image_embeddings(pixels), images // batch, setting),
    }
    warm_ups = 1 if setting.device == "cpu" else 3
    errors: dict[str, MaskError] = {}
    with timer.process, tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as others:
        if (setting.device, setting.precision) == ("cpu", "fp32"):
            found = errors_of_editgauge(build / "bin/editgauge", setting, FASTER_MODES, pairs, Path(folder))
            for precision, error in zip(FASTER_MODES, found, strict=True):
                options = replace(setting, precision=precision).init_config()
                faster = Timer(program, "segmenter", options, PHOTO, setting.threads)
                others.enter_context(faster.process)
                contenders[f"editgauge, {precision}"] = functools.partial(faster.do, f"encode {images}")
                errors[f"editgauge, {precision}"] = error
            peers = runtimes(model, pixels, setting.threads, Path(folder))
            errors |= errors_of_peers(model, peers, pairs)
            contenders |= {
                name: repeated(functools.partial(one, pixels), images, setting) for name, one in peers.items()
            }
        gflop, products = square_products(setting)
        times = take_turns(contenders | {f"product {i}": way for i, way in enumerate(products)}, rounds, warm_ups)
        rate = gflop / min(seconds for name, seconds in times.items() if name not in contenders)
        floor = needed_gflop(trunk) / rate * images
        print_table(
            f"{Path(setting.model).name}'s encoder: {needed_gflop(trunk):.0f} GFLOP, best product {rate:.0f} GFLOP/s",
            ["", "ms an image", "editgauge's lead", "of the best product", "masks' IoU", "other candidate"],
            [
                [name, f"{1e3 * t / images:.1f}", f"{t / times['editgauge']:.2f}", f"{floor / t:.0%}"]
                + (errors[name].cells() if name in errors else ["", ""])
                for name, t in times.items()
                if name in contenders
            ],
        )
        if with_decoder:
            time_decoder(timer, Predictor(model, PHOTO), rounds, warm_ups)


def time_decoder(timer: Timer, predictor: Predictor, rounds: int, warm_ups: int) -> None:
    centres = (torch.arange(GRID) + 0.5) / GRID
    clicks = torch.cartesian_prod(centres * predictor.size[0], centres * predictor.size[1], torch.ones(1))[:, None]

    def in_batches(size: int) -> Callable[[], object]:
        return lambda: [predictor.predict_many(part)[1].cpu() for part in clicks.split(size)]

    contenders = {"editgauge": lambda: timer.do(f"points {GRID}")}
    peers = {f"{PYTORCH}, {size} at a time": in_batches(size) for size in (64, 4)}
    times = take_turns({**contenders, **peers}, rounds, warm_ups)
    print_table(
        f"The decoder: {GRID**2} clicks on one image, to three masks' logits each",
        ["", "ms", "editgauge's lead"],
        [[name, f"{1e3 * t:.0f}", f"{t / times['editgauge']:.2f}"] for name, t in times.items()],
    )
