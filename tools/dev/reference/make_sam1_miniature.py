"""Writes tests/data/sam1_miniature: a small SAM 1 with seeded weights, and what transformers makes of it.

Like the published sizes, it has global blocks, and windows that overhang the grid.
"""

from typing import Any

from safetensors.torch import save_file
from transformers import SamConfig, SamModel

from make_miniature import DATA, seeded_tensors, write_expected
from meta_checkpoint import save_sam1_as_meta
from predictor import Sam1Predictor

FOLDER = DATA / "sam1_miniature"
SIDE, CHANNELS = 512, 32
CONFIG: dict[str, Any] = {
    "vision_config": {
        "hidden_size": 16,
        "mlp_dim": 32,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
        "image_size": SIDE,
        "window_size": 14,
        "global_attn_indexes": [1],
        "output_channels": CHANNELS,
        "num_pos_feats": CHANNELS // 2,
    },
    "prompt_encoder_config": {"hidden_size": CHANNELS, "image_size": SIDE},
    # The epsilon is Meta's. transformers has 1e-6.
    "mask_decoder_config": {
        "hidden_size": CHANNELS,
        "mlp_dim": 64,
        "iou_head_hidden_dim": CHANNELS,
        "layer_norm_eps": 1e-5,
    },
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    model = SamModel(SamConfig(**CONFIG)).eval()
    tensors = seeded_tensors(model, seed=4)  # With it, no mask of the first box is empty or full.
    model.load_state_dict(tensors)
    save_file(tensors, FOLDER / "model.safetensors")
    save_sam1_as_meta(tensors, FOLDER / "meta.pth")
    write_expected(Sam1Predictor(model, DATA / "images" / "scene.png"), FOLDER)


if __name__ == "__main__":
    main()
