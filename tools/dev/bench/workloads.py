"""The pairs that are timed, and weights for a host that has none."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops
from safetensors.torch import save_file
from transformers import Sam2Config, Sam2Model

from make_miniature import seeded_tensors
from setting import PHOTO, ROOT

Pair = dict[str, Any]

# Width, heads, blocks, global blocks and windows, as in the Hub's configs.
SIZES = {
    "tiny": (96, 1, [1, 2, 7, 2], [5, 7, 9], [8, 4, 14, 7]),
    "large": (144, 2, [2, 6, 36, 4], [23, 33, 43], [8, 4, 16, 8]),
}


def real_pairs(data: Path) -> list[Pair]:
    folder = data.resolve() / "data" / "edits"
    rows = map(json.loads, (folder / "pairs.jsonl").read_text().splitlines())
    return [{**row, "ref": str(folder / row["ref"]), "edited": str(folder / row["edited"])} for row in rows]


def made_pairs(count: int, folder: Path) -> list[Pair]:
    """The demo's dog as 1024x1024 PNGs with three boxes. Each is moved by another offset, so that no two are alike."""
    sources = {"ref": PHOTO, "edited": ROOT / "configs" / "demo" / "edited" / "dog_red.jpg"}
    images = {role: Image.open(path).resize((1024, 1024), Image.Resampling.BICUBIC) for role, path in sources.items()}
    boxes = [[94, 286, 1024, 1024], [344, 806, 510, 938], [160, 290, 760, 960]]

    def make(index: int) -> Pair:
        pair: Pair = {"key": str(index), "coords": boxes}
        for role, image in images.items():
            pair[role] = str(folder / f"{role}{index}.png")
            ImageChops.offset(image, index % 32, index // 32).save(pair[role], compress_level=3)
        return pair

    with ThreadPoolExecutor() as pool:
        return list(pool.map(make, range(count)))


def write_pairs(pairs: list[Pair], file: Path) -> Path:
    file.write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    return file


def seeded_model(size: str, folder: Path) -> Path:
    """The real shapes with random weights, which take as long as trained ones."""
    width, heads, blocks, global_blocks, windows = SIZES[size]
    widths = [width << stage for stage in range(4)]
    trunk = {
        "model_type": "sam2_hiera_det_model",
        "hidden_size": width,
        "embed_dim_per_stage": widths,
        "num_attention_heads_per_stage": [heads << stage for stage in range(4)],
        "blocks_per_stage": blocks,
        "global_attention_blocks": global_blocks,
        "window_size_per_stage": windows,
        "image_size": [1024, 1024],
    }
    config = {"vision_config": {"backbone_config": trunk, "backbone_channel_list": widths[::-1]}}
    folder /= f"seeded-{size}"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({"model_type": "sam2", **config}))
    save_file(seeded_tensors(Sam2Model(Sam2Config(**config))), folder / "model.safetensors")
    return folder
