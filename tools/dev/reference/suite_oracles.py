"""The suites' metrics, from their definitions and the libraries that they use: what editgauge's are checked against."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy
import ot
import torch
from PIL import Image
from scipy.spatial.distance import cdist, cosine
from skimage.exposure import match_histograms
from skimage.metrics import structural_similarity
from torchmetrics.functional import image as torchmetrics
from transformers import CLIPImageProcessorPil, DINOv3ViTImageProcessor

Array = Any
Entry = dict[str, Any]
SCOPES = ["all", "edit_area", "unedit_area"]


@dataclass
class Pair:
    ref: Image.Image
    edited: Image.Image
    boxes: list[list[int]]

    def scope(self, name: str, side: int | None = None) -> Array:
        width, height = (side, side) if side else self.ref.size
        inside = numpy.zeros((height, width), bool)
        for box in self.boxes:
            x1, y1, x2, y2 = (
                int(c * new / old) for c, new, old in zip(box, (width, height) * 2, self.ref.size * 2, strict=True)
            )
            inside[y1:y2, x1:x2] = True
        return {"all": inside | True, "edit_area": inside, "unedit_area": ~inside}[name]

    def patches(self, name: str, side: int, patch: int) -> Array:
        return self.scope(name, side).reshape(side // patch, patch, -1, patch).mean((1, 3)).ravel() > 0.1

    def for_pie_bench(self, name: str) -> list[torch.Tensor]:
        edit = numpy.pad(self.scope("edit_area")[1:-1, 1:-1], 1, constant_values=True)
        kept = {"all": edit | True, "edit_area": edit, "unedit_area": ~edit}[name]
        return [as_tensor(numpy.asarray(image) * kept[..., None]) for image in (self.ref, self.edited)]


def as_tensor(pixels: Array) -> torch.Tensor:
    return torch.tensor(pixels).permute(2, 0, 1)[None] / 255


def case(value: Any, metric: str, scope: str = "all", **params: Any) -> Entry:
    """A config's entry, but for its pipe and model, and with the value that it should give."""
    return {"metric": metric, "scope": scope, "runtime_params": params, "value": float(value)}


def ssim_cases(pair: Pair) -> list[Entry]:
    def mean_ssim(first: Array, second: Array, scope: str, sigma: float, size: int) -> float:
        # scikit-image's window reaches 3.5 deviations, so the deviation sets its size.
        options = {"gaussian_weights": True, "sigma": sigma, "use_sample_covariance": False, "data_range": 255}
        _, values = structural_similarity(first, second, channel_axis=2, full=True, **options)
        inner = (slice(size // 2, -(size // 2)),) * 2
        return float(values[inner][pair.scope(scope)[inner]].mean())

    rgb = [numpy.asarray(image) for image in (pair.ref, pair.edited)]
    light = [cv2.cvtColor(pixels, cv2.COLOR_RGB2LAB)[..., 0] for pixels in rgb]
    light = [light[0][..., None], match_histograms(light[1], light[0]).astype(numpy.uint8)[..., None]]
    cases = []
    for scope in SCOPES:
        for sigma, size in ((1.5, 11), (0.8, 7)):
            for metric, (first, second) in (("ssim", rgb), ("L_channel_ssim", light)):
                cases.append(
                    case(mean_ssim(first, second, scope, sigma, size), metric, scope, win_size=size, win_sigma=sigma)
                )
        mean, values = torchmetrics.structural_similarity_index_measure(
            *pair.for_pie_bench(scope), data_range=1.0, return_full_image=True
        )
        cases.append(case(mean, "ssim", scope, convention="pie-bench"))
        cases.append(case(values[..., 5:-5, 5:-5].mean(), "ssim", scope, convention="pie-bench-2023"))
    return cases


def pixel_cases(pair: Pair) -> list[Entry]:
    cases = []
    for scope in SCOPES:
        first, second = pair.for_pie_bench(scope)
        cases.append(
            case(torchmetrics.peak_signal_noise_ratio(first, second, 1.0), "psnr", scope, convention="pie-bench")
        )
        cases.append(case(((first - second) ** 2).mean(), "mse", scope, convention="pie-bench"))
    return cases


def lpips_cases(pair: Pair, model: Any) -> list[Entry]:
    cases = []
    for scope in SCOPES:
        inside = pair.scope(scope)
        patched = numpy.where(inside[..., None], numpy.asarray(pair.edited), numpy.asarray(pair.ref))
        ours = model(as_tensor(numpy.asarray(pair.ref)), as_tensor(patched), normalize=True) / inside.mean()
        theirs = model(*pair.for_pie_bench(scope), normalize=True)
        cases += [case(ours, "lpips", scope), case(theirs, "lpips", scope, convention="pie-bench")]
    return cases


def subject_similarity(pair: Pair, side: int, tokens: Callable[[Image.Image], Array], background: list[int]) -> float:
    """With the masks of editgauge's fake segmenter: the pixels whose red is 128 or more."""

    def class_token(image: Image.Image, box: Any) -> Array:
        crop = numpy.asarray(image.crop(box))
        square = Image.new("RGB", (max(crop.shape[:2]),) * 2, tuple(background))
        corner = ((square.width - crop.shape[1]) // 2, (square.height - crop.shape[0]) // 2)
        square.paste(image.crop(box), corner, Image.fromarray(crop[..., 0] >= 128))
        method = cv2.INTER_AREA if square.width > side else cv2.INTER_CUBIC
        return tokens(Image.fromarray(cv2.resize(numpy.asarray(square), (side, side), interpolation=method)))[0]

    return float(
        numpy.mean([1 - cosine(class_token(pair.ref, box), class_token(pair.edited, box)) for box in pair.boxes])
    )


def dino_cases(pair: Pair, model: Any) -> list[Entry]:
    def tokens(image: Image.Image) -> Array:
        return model(**DINOv3ViTImageProcessor()(image, return_tensors="pt")).last_hidden_state[0].double().numpy()

    both = [tokens(pair.ref), tokens(pair.edited)]
    cases = [case(1 - cosine(both[0][0], both[1][0]), "dino_cls_sim")]
    for scope in SCOPES:
        kept = pair.patches(scope, 224, model.config.patch_size)
        first, second = (cdist(*[one[-kept.size :][kept]] * 2, "cosine") for one in both)
        cases.append(case(1 / (1 + 100 * ((first - second) ** 2).mean()), "dinov3_structure_similarity", scope))
    return [*cases, case(subject_similarity(pair, 224, tokens, [255, 255, 255]), "sam_dino_cls_sim")]


def clip_cases(pair: Pair, model: Any) -> list[Entry]:
    side, patch = model.config.vision_config.image_size, model.config.vision_config.patch_size
    processor = CLIPImageProcessorPil(size={"shortest_edge": side}, crop_size={"height": side, "width": side})

    def outputs(image: Image.Image) -> Any:
        return model.vision_model(**processor(image, return_tensors="pt"))

    def tokens(image: Image.Image) -> Array:
        return outputs(image).last_hidden_state[0].double().numpy()

    projected = [model.visual_projection(outputs(image).pooler_output)[0].double() for image in (pair.ref, pair.edited)]
    cases = [case(1 - cosine(*projected), "clip_cls_sim", projected=True)]
    for convention in ("geditbench", "aligned"):
        images = [
            one.resize((side, side), Image.Resampling.BICUBIC) if convention == "aligned" else one
            for one in (pair.ref, pair.edited)
        ]
        first, second = map(tokens, images)
        cases.append(case(1 - cosine(first[0], second[0]), "clip_cls_sim", convention=convention))
        for scope in SCOPES:
            costs = cdist(first[1:], second[1:][pair.patches(scope, side, patch)], "sqeuclidean")
            cases.append(case(ot.emd2([], [], costs), "emd", scope, convention=convention))
    return [
        *cases,
        case(subject_similarity(pair, side, tokens, [0, 90, 200]), "sam_clip_cls_sim", bg_color=[0, 90, 200]),
    ]
