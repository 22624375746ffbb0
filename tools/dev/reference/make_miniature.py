"""Writes tests/data/miniature: a small SAM 2 with seeded weights, and what transformers makes of it.

It has every kind of block that the published sizes have: windows that fit, padded ones, pooling in both, and global.
"""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from transformers import Sam2Config, Sam2Model

from meta_checkpoint import save_as_meta
from predictor import Predictor, Sam1Predictor

DATA = Path(__file__).parents[3] / "tests" / "data"
FOLDER = DATA / "miniature"
SIDE, CHANNELS = 512, 32
TRUNK = {
    "hidden_size": 8,
    "embed_dim_per_stage": [8, 16, 32, 64],
    "num_attention_heads_per_stage": [1, 2, 4, 8],
    "blocks_per_stage": [1, 2, 3, 2],
    "global_attention_blocks": [5],
    "window_size_per_stage": [8, 4, 14, 7],
    "image_size": [SIDE, SIDE],
}
CONFIG: dict[str, Any] = {
    "vision_config": {
        "backbone_config": {"model_type": "sam2_hiera_det_model", **TRUNK},
        "backbone_channel_list": [64, 32, 16, 8],
        "backbone_feature_sizes": [[SIDE // stride] * 2 for stride in (4, 8, 16)],
        "fpn_hidden_size": CHANNELS,
    },
    "prompt_encoder_config": {"hidden_size": CHANNELS, "image_size": SIDE},
    "mask_decoder_config": {"hidden_size": CHANNELS, "mlp_dim": 64, "iou_head_hidden_dim": CHANNELS},
}
META_CONFIG = f"""model:
  image_encoder:
    trunk:
      embed_dim: {TRUNK["hidden_size"]}
      stages: {TRUNK["blocks_per_stage"]}
      global_att_blocks: {TRUNK["global_attention_blocks"]}
  image_size: {SIDE}
"""
BOX = [20, 15.5, 120, 100]
PROMPTS: list[dict[str, Any]] = [
    {"box": BOX},
    {"box": [-10, 60, 170, 130]},
    {"clicks": [[60, 50, 1]]},
    {"clicks": [[60, 50, 1], [130.5, 20, 0]]},
    {"box": BOX, "clicks": [[60, 50, 0]]},
    {"box": BOX, "refines": True},
    {"box": BOX, "refines": True, "one_mask": True},
    *({"clicks": [[x, 90, 1]], "one_mask": True} for x in (10, 80, 150)),
]


def seeded_tensors(model: torch.nn.Module, seed: int = 2) -> dict[str, torch.Tensor]:
    """Large enough that every layer matters, which the library's own initialisation is not. Stored as fp16."""
    generator = torch.Generator().manual_seed(seed)
    tensors = {}
    for name, tensor in sorted(model.state_dict().items()):
        noise = torch.randn(tensor.shape, generator=generator)
        if name.endswith(".bias"):
            noise *= 0.2
        elif tensor.dim() == 1:
            noise = 1 + 0.2 * noise
        elif not any(part in name for part in ("token.", "tokens.", "embed.weight", "embedding", "pos_embed")):
            noise *= 1.2 * tensor[0].numel() ** -0.5
        tensors[name] = noise.half()
    shared = tensors["prompt_encoder.shared_embedding.positional_embedding"]
    tensors["shared_image_embedding.positional_embedding"] = shared.clone()
    return tensors


def sample(values: torch.Tensor) -> list[float]:
    """Every 997th, a prime, so that the samples are spread over rows, columns and channels."""
    return [round(value, 5) for value in values.flatten()[::997].tolist()]


def answer(predictor: Predictor | Sam1Predictor, prompt: dict[str, Any]) -> dict[str, Any]:
    # Scaled so that SAM 2 clamps some logits.
    earlier = 40 * predictor.predict(BOX)[1][0] if prompt.get("refines") else None
    scores, logits = predictor.predict(prompt.get("box"), prompt.get("clicks", ()), earlier, "one_mask" in prompt)
    candidates = [
        {"score": round(score.item(), 6), "logits": sample(one), "area": int(predictor.mask(one).sum())}
        for score, one in zip(scores, logits, strict=True)
    ]
    return {**prompt, "candidates": candidates}


def write_expected(predictor: Predictor | Sam1Predictor, folder: Path) -> None:
    expected = {"features": sample(predictor.features()), "prompts": [answer(predictor, prompt) for prompt in PROMPTS]}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "config.json").write_text(json.dumps({"model_type": "sam2", **CONFIG}) + "\n")
    (FOLDER / "meta_config.yaml").write_text(META_CONFIG)
    model = Sam2Model(Sam2Config(**CONFIG)).eval()
    tensors = seeded_tensors(model)
    model.load_state_dict(tensors)
    save_file(tensors, FOLDER / "model.safetensors")
    save_as_meta(tensors, FOLDER / "meta.pt")
    write_expected(Predictor(model, DATA / "images" / "scene.png"), FOLDER)


if __name__ == "__main__":
    main()
