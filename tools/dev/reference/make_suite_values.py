"""Writes tests/data/suites: small DINOs, a CLIP and LPIPS's nets with seeded weights, and the oracles' values."""

import json
import shutil
from pathlib import Path
from typing import Any

import lpips
import numpy
import ot
import torch
import transformers
from PIL import Image

import suite_oracles as oracles
from seeding import seed

DATA = Path(__file__).parents[3] / "tests" / "data"
FOLDER = DATA / "suites"
BOXES = [[20, 15, 120, 100], [95, 60, 160, 117]]
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def dinos() -> dict[str, Any]:
    second, third = {**SMALL, "patch_size": 14, "image_size": 280}, {**SMALL, "intermediate_size": 40}
    configs = {
        "dinov2": transformers.Dinov2Config(**second),
        "dinov2_registers": transformers.Dinov2WithRegistersConfig(
            **second, num_register_tokens=4, use_swiglu_ffn=True
        ),
        "dinov3": transformers.DINOv3ViTConfig(**third, num_register_tokens=4),
        "dinov3_gated": transformers.DINOv3ViTConfig(**third, use_gated_mlp=True, hidden_act="silu", rope_theta=50.0),
    }
    return {name: seed(transformers.AutoModel.from_config(config)) for name, config in configs.items()}


def clip() -> Any:
    common = {**SMALL, "intermediate_size": 40}
    text = {**common, "vocab_size": 4, "max_position_embeddings": 4, "bos_token_id": 0, "eos_token_id": 2}
    vision = {**common, "image_size": 64, "patch_size": 8}
    return seed(
        transformers.CLIPModel(transformers.CLIPConfig(text_config=text, vision_config=vision, projection_dim=12))
    )


def narrowed_lpips(net: str) -> Any:
    """With a sixteenth of each layer's channels, or for SqueezeNet a quarter."""
    model, divisor = (
        lpips.LPIPS(net=net, pretrained=False, pnet_rand=True, verbose=False),
        4 if net == "squeeze" else 16,
    )
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d):
            outputs, inputs = (count if count <= 3 else count // divisor for count in layer.weight.shape[:2])
            layer.weight.data = layer.weight.data[:outputs, :inputs].clone()
            if layer.bias is not None:
                layer.bias.data = layer.bias.data[:outputs].clone()
    return seed(model)


def torchvision_state(model: Any) -> dict[str, torch.Tensor]:
    return {"features." + name.split(".", 1)[1]: tensor for name, tensor in model.net.state_dict().items()}


def transports() -> list[dict[str, Any]]:
    """Whole costs, so that many plans tie."""
    random = numpy.random.default_rng(4)
    costs = [
        random.integers(0, most, shape)
        for shape, most in (((1, 1), 9), ((5, 1), 9), ((6, 6), 3), ((16, 7), 4), ((9, 31), 99))
    ]
    return [{"costs": one.tolist(), "value": ot.emd2([], [], one.astype(float))} for one in costs]


def main() -> None:
    torch.set_grad_enabled(False)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    ref = Image.open(DATA / "images" / "scene.png")
    edited = Image.blend(ref.rotate(6), Image.new("RGB", ref.size, (200, 220, 60)), 0.2)
    edited.save(FOLDER / "edited.png")
    pair = oracles.Pair(ref, edited, BOXES)

    groups = [
        {"pipe": "ssim-pipe", "init_config": {}, "cases": oracles.ssim_cases(pair)},
        {"pipe": "pixel-pipe", "init_config": {}, "cases": oracles.pixel_cases(pair)},
    ]
    for name, model in dinos().items():
        groups.append(
            {"pipe": "dino-v3-pipe", "init_config": {"model_path": name}, "cases": oracles.dino_cases(pair, model)}
        )
        model.half().save_pretrained(FOLDER / name)

    model = clip()
    groups.append(
        {"pipe": "clip-pipe", "init_config": {"model_path": "clip"}, "cases": oracles.clip_cases(pair, model)}
    )
    model.config.save_pretrained(FOLDER / "clip")
    torch.save(model.half().state_dict(), FOLDER / "clip" / "pytorch_model.bin")  # As OpenAI's is on the Hub.

    (FOLDER / "lpips").mkdir()
    for net, file in (("alex", "alexnet-owt-7be5be79.pth"), ("vgg", "whole_vgg.pth"), ("squeeze", "renamed.pth")):
        model = narrowed_lpips(net)
        options = {"net": net, "model_path": "lpips" if net == "alex" else f"lpips/{file}"}
        groups.append({"pipe": "lpips-pipe", "init_config": options, "cases": oracles.lpips_cases(pair, model)})
        state = model.half().state_dict()
        torch.save(state if net == "vgg" else torchvision_state(model), FOLDER / "lpips" / file)
        if net != "vgg":
            linear = {name: tensor for name, tensor in state.items() if name[3].isdigit()}
            torch.save(linear, FOLDER / "lpips" / f"{net}.pth", _use_new_zipfile_serialization=False)
    (FOLDER / "expected.json").write_text(
        json.dumps({"boxes": BOXES, "groups": groups, "transports": transports()}) + "\n"
    )


if __name__ == "__main__":
    main()
