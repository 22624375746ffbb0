"""Saves the Hub's tensors of SAM 2 and SAM 1 under the names, and in the container, that Meta publishes."""

from collections import OrderedDict
from pathlib import Path

import torch

PARTS = {
    "vision_encoder": "image_encoder",
    "backbone": "trunk",
    "projection": "proj",
    "prompt_encoder": "sam_prompt_encoder",
    "mask_decoder": "sam_mask_decoder",
    "no_memory_embedding": "no_mem_embed",
    "shared_embedding": "pe_layer",
    "positional_embedding": "positional_encoding_gaussian_matrix",
    "o_proj": "out_proj",
    "upscale_conv1": "output_upscaling.0",
    "upscale_layer_norm": "output_upscaling.1",
    "upscale_conv2": "output_upscaling.3",
    # For video only.
    "memory_temporal_positional_encoding": "maskmem_tpos_enc",
    "no_memory_positional_encoding": "no_mem_pos_enc",
    "no_object_pointer": "no_obj_ptr",
    "object_pointer_proj": "obj_ptr_proj",
    "occlusion_spatial_embedding_parameter": "no_obj_embed_spatial",
    "temporal_positional_encoding_projection_layer": "obj_ptr_tpos_proj",
}
SAM1_NECK = ["conv1", "layer_norm1", "conv2", "layer_norm2"]
MASK_DOWNSCALING = ["conv1", "layer_norm1", "activation", "conv2", "layer_norm2", "activation", "conv3"]


def meta_name(name: str) -> str:
    parts = name.split(".")
    if "mask_embed" in parts:
        parts[1:3] = ["mask_downscaling", str(MASK_DOWNSCALING.index(parts[2]))]
    elif "neck" in parts:
        parts.insert(-1, "conv")
    elif parts[-3:-1] == ["layers", "0"]:
        parts[-2] = "1"
    elif "proj_in" in parts:
        parts[-2] = "layers.0"
    elif "proj_out" in parts:
        parts[-2] = "layers.1" if "mlp" in parts else "layers.2"
    return ".".join(PARTS.get(part, part.replace("layer_norm", "norm")) for part in parts)


def save_as_meta(tensors: dict[str, torch.Tensor], path: Path) -> None:
    state = OrderedDict()
    for name, tensor in tensors.items():
        if name == "prompt_encoder.point_embed.weight":
            for index, row in enumerate(tensor.split(1)):
                state[f"sam_prompt_encoder.point_embeddings.{index}.weight"] = row
        elif not name.startswith("shared_image_embedding."):
            state[meta_name(name)] = tensor
    torch.save({"model": state}, path)


def sam1_meta_name(name: str) -> str:
    parts = name.split(".")
    if "neck" in parts:
        return f"image_encoder.neck.{SAM1_NECK.index(parts[2])}.{parts[3]}"
    if parts[:2] == ["vision_encoder", "layers"]:
        parts[1] = "blocks"
    return meta_name(".".join(parts)).removeprefix("sam_").replace(".point_embed.", ".point_embeddings.")


def save_sam1_as_meta(tensors: dict[str, torch.Tensor], path: Path) -> None:
    """The Hub may have the positional embedding under either of two names, or both."""
    shared = "shared_image_embedding", "prompt_encoder.shared_embedding"
    torch.save(OrderedDict((sam1_meta_name(name.replace(*shared)), tensor) for name, tensor in tensors.items()), path)
