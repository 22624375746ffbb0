"""Three suites' columns as their scripts compute them: pair by pair, on torchmetrics, transformers and lpips."""

from collections.abc import Callable
from typing import Any

import numpy
import torch
from PIL import Image
from torch.nn.functional import cosine_similarity, interpolate, normalize
from torchmetrics.functional import image as torchmetrics
from torchvision import transforms

Array = Any
Scores = dict[str, float | None]
IMAGENET = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


class Clip:
    """Gives unit vectors."""

    def __init__(self, images: Callable[[Image.Image], Any], texts: Callable[[str], Any]) -> None:
        self.image: Callable[[Image.Image], Any] = lambda image: normalize(images(image))
        self.text: Callable[[str], Any] = lambda text: normalize(texts(text))

    @classmethod
    def of_transformers(cls, model: Any, tokenizer: Any) -> "Clip":
        from transformers import CLIPImageProcessorPil

        side, length = model.config.vision_config.image_size, model.config.text_config.max_position_embeddings
        processor = CLIPImageProcessorPil(size={"shortest_edge": side}, crop_size={"height": side, "width": side})
        return cls(
            lambda image: model.get_image_features(**processor(image, return_tensors="pt")).pooler_output,
            lambda text: (
                model.get_text_features(
                    **tokenizer(text, truncation=True, max_length=length, return_tensors="pt")
                ).pooler_output
            ),
        )

    @classmethod
    def of_open_clip(cls, hub_id: str) -> "Clip":
        import open_clip

        model, prepare = open_clip.create_model_from_pretrained(f"hf-hub:{hub_id}")
        return cls(
            lambda image: model.eval().encode_image(prepare(image)[None]),
            lambda text: model.eval().encode_text(open_clip.tokenize([text])),
        )


def cosine(first: Any, second: Any) -> float:
    return float(cosine_similarity(first, second))


def as_tensor(image: Any) -> Any:
    return torch.tensor(numpy.asarray(image)).permute(2, 0, 1)[None].float()


def dino_i(class_token: Callable[[Any], Any], first: Image.Image, second: Image.Image) -> float:
    resize = transforms.Resize(256, transforms.InterpolationMode.BICUBIC)
    prepare = transforms.Compose([resize, transforms.CenterCrop(224), transforms.ToTensor(), IMAGENET])
    return cosine(*(class_token(prepare(image)[None]) for image in (first, second)))


def structure_distance(dino: Any, first: Image.Image, second: Image.Image, antialias: bool = False) -> float:
    """With transformers' ViTModel."""
    layer = [module for name, module in dino.named_modules() if name.endswith((".key", ".k_proj"))][-1]
    keys: list[Any] = []
    with layer.register_forward_hook(lambda _module, _inputs, output: keys.append(normalize(output[0]))):
        for image in (first, second):
            dino(IMAGENET(interpolate(as_tensor(image), 224, mode="bilinear", antialias=antialias)))
    return float(((keys[0] @ keys[0].T - keys[1] @ keys[1].T) ** 2).mean())


def pie_bench(item: dict[str, Any], ref: Image.Image, edited: Image.Image, dino: Any, clip: Clip, lpips: Any) -> Scores:
    flat = numpy.zeros(512 * 512, numpy.uint8)
    for start, length in zip(item["mask"][::2], item["mask"][1::2], strict=True):
        flat[start : start + length] = 1
    mask = numpy.pad(flat.reshape(512, 512)[1:-1, 1:-1], 1, constant_values=1)[..., None]
    kept = [as_tensor(numpy.asarray(image) * (1 - mask)) / 255 for image in (ref, edited)]

    def clip_score(image: Image.Image, field: str) -> float:
        return max(100 * cosine(clip.image(image), clip.text(item[field].replace("[", "").replace("]", ""))), 0)

    return {
        "structure_distance": structure_distance(dino, ref, edited),
        "psnr_unedit_part": float(torchmetrics.peak_signal_noise_ratio(*kept, 1.0)),
        "lpips_unedit_part": float(lpips(*kept, normalize=True)),
        "mse_unedit_part": float(((kept[0] - kept[1]) ** 2).mean()),
        "ssim_unedit_part": float(torchmetrics.structural_similarity_index_measure(*kept, data_range=1.0)),
        "clip_similarity_source_image": clip_score(ref, "original_prompt"),
        "clip_similarity_target_image": clip_score(edited, "editing_prompt"),
        "clip_similarity_target_image_edit_part": clip_score(
            Image.fromarray(numpy.asarray(edited) * mask), "editing_prompt"
        ),
    }


def magicbrush(
    target: Image.Image, edited: Image.Image, caption: str, dino: Callable[[Any], Any], clip: Clip
) -> Scores:
    difference = (as_tensor(edited.resize(target.size)) - as_tensor(target)) / 255
    return {
        "l1": float(difference.abs().mean()),
        "l2": float((difference**2).mean()),
        "clip_i": cosine(clip.image(edited), clip.image(target)),
        "dino": dino_i(dino, edited, target),
        "clip_t": cosine(clip.image(edited), clip.text(caption)),
    }


def emu_edit(row: dict[str, Any], edited: Image.Image, dino: Callable[[Any], Any], clip: Clip) -> Scores:
    before, after = clip.image(row["image"]), clip.image(edited)
    was, wanted = clip.text(row["input_caption"]), clip.text(row["output_caption"])
    return {
        "clip_dir": None if row["input_caption"] == row["output_caption"] else cosine(after - before, wanted - was),
        "clip_im": cosine(before, after),
        "clip_out": cosine(after, wanted),
        "l1": float((as_tensor(edited.resize(row["image"].size)) - as_tensor(row["image"])).abs().mean() / 255),
        "dino": dino_i(dino, row["image"], edited),
    }
