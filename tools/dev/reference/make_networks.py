"""Writes tests/data/networks: small ONNX files shaped like the real ones, and values by those ones' libraries.

The face detectors take a magenta spot for a face. InsightFace and OpenCV decode their outputs and align the faces.
"""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import insightface.app.common
import insightface.model_zoo
import numpy
import onnx
import torch
import transformers
from PIL import Image
from scipy.spatial.distance import cosine
from skimage.metrics import structural_similarity
from torch.nn.functional import avg_pool2d, interpolate, max_pool2d

from seeding import seed

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/data/networks"
PACK = "insightface/models/buffalo_l"
BOX = (8, 6, 150, 170)
Array = Any
LANDMARKS = torch.tensor([-1.1, -0.9, 1, -1.2, 0.1, 0, -0.8, 1.2, 0.9, 1])


class Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any], *layers: Any) -> None:
        super().__init__()
        self.function, self.layers = function, torch.nn.ModuleList(layers)

    def forward(self, *inputs: Any) -> Any:
        return self.function(*inputs)


def export(model: Any, name: str, shapes: list[tuple[int, ...]], any_size: bool = False, **more: Any) -> str:
    file, names = FOLDER / name, [f"input{i}" for i in range(len(shapes))]
    file.parent.mkdir(parents=True, exist_ok=True)
    axes = {"input0": {2: "height", 3: "width"}} if any_size else None
    torch.onnx.export(
        model, tuple(map(torch.ones, shapes)), file, input_names=names, dynamic_axes=axes, dynamo=False, **more
    )
    return str(file)


def embedder(length: int, scale: float = 1) -> Any:
    pool, linear = torch.nn.AvgPool2d(28), seed(torch.nn.Linear(48, length))
    return Function(lambda pixels: linear(pool(pixels).flatten(1) * scale).sin(), linear)


def spots(pixels: Any, stride: int, anchors: int) -> list[Any]:
    """Rows of a score, two numbers about the box, and landmarks. Only the stride 16 finds anything."""
    cells = avg_pool2d(pixels, stride)
    magenta = (cells[:, :1] + cells[:, 2:]) / 2 - cells[:, 1:2]
    score = magenta * (magenta >= max_pool2d(magenta, 5, 1, 2)).float() * float(stride == 16)
    score, green = (one.reshape(-1, 1).expand(-1, anchors).reshape(-1, 1) for one in (score, cells[:, 1:2]))
    return [score, green + torch.tensor([0.3, 0.1]), green + 2 * LANDMARKS]


def scrfd(pixels: Any) -> Any:
    levels = [spots(pixels / 2 + 0.5, stride, 2) for stride in (8, 16, 32)]
    boxes = [torch.cat([3 + near, 4 - near], 1) for _, near, _ in levels]
    return (*(level[0] for level in levels), *boxes, *(level[2] for level in levels))


def yunet(pixels: Any) -> Any:
    levels = [[one[None] for one in spots(pixels / 255, stride, 1)] for stride in (8, 16, 32)]
    boxes = [torch.cat([near, 2 - near], 2) for _, near, _ in levels]
    return (*(one[0] for one in levels), *(one[0] * 0.9 for one in levels), *boxes, *(one[2] for one in levels))


def pictures() -> list[Image.Image]:
    """Each has a face in the box, and one beside it. The reference has a third."""
    photo = Image.open(ROOT / "configs/demo/ref/dog.jpg").resize((256, 256))
    made: list[Image.Image] = []
    for name, turn, faces in (("ref", 0, [(67, 48), (208, 67), (208, 195)]), ("edited", 7, [(74, 54), (208, 74)])):
        pixels, (ys, xs) = numpy.asarray(photo.rotate(turn)).astype(float), numpy.mgrid[:256, :256]
        for x, y in faces:
            pixels += numpy.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 120)[..., None] * ([255, 0, 255] - pixels)
        Image.fromarray(pixels.astype(numpy.uint8)).save(FOLDER / f"{name}.jpg", quality=80)
        made.append(Image.open(FOLDER / f"{name}.jpg"))
    return made


def bgr(image: Image.Image) -> Array:
    return numpy.ascontiguousarray(numpy.asarray(image)[..., ::-1])


def by_insightface() -> Callable[[Image.Image], list[tuple[Array, Array]]]:
    detector = insightface.model_zoo.SCRFD(export(Function(scrfd), f"{PACK}/det_10g.onnx", [(1, 3, 64, 64)], True))
    recogniser = insightface.model_zoo.ArcFaceONNX(export(embedder(16), f"{PACK}/w600k_r50.onnx", [(1, 3, 112, 112)]))
    return lambda image: [
        (box[:4], recogniser.get(bgr(image), insightface.app.common.Face(kps=marks)))
        for box, marks in zip(*detector.detect(bgr(image), input_size=(640, 640)), strict=True)
    ]


def by_opencv(image: Image.Image) -> Array:
    """The surest face's vector. OpenCV leaves the resizing to its caller."""
    names = [f"{kind}_{stride}" for kind in ("cls", "obj", "bbox", "kps") for stride in (8, 16, 32)]
    file = export(Function(yunet), "yunet.onnx", [(1, 3, 640, 640)], output_names=names)
    pixels, zoom = numpy.zeros((640, 640, 3), numpy.uint8), 640 / image.height
    pixels[:, : int(image.width * zoom)] = cv2.resize(bgr(image), (int(image.width * zoom), 640))
    face = cv2.FaceDetectorYN.create(file, "", (640, 640), 0.6).detect(pixels)[1][0] / zoom
    recogniser = cv2.FaceRecognizerSF.create(export(embedder(128, 1 / 128), "sface.onnx", [(1, 3, 112, 112)]), "")
    return recogniser.feature(recogniser.alignCrop(bgr(image), face))[0]


def mask_by(model: Any, image: Image.Image, size: tuple[int, int]) -> Array:
    """For a model with its channels last."""
    pixels = torch.tensor(cv2.resize(numpy.asarray(image), size))[None] / 255
    maps = cv2.resize(model(pixels)[0].numpy(), image.size)
    return maps > 0.5 if maps.ndim == 2 else maps.argmax(2) > 0


def people(ref: Image.Image, edited: Image.Image) -> dict[str, float]:
    faces, crops = by_insightface(), [ref.crop(BOX), edited.crop(BOX)]
    hair = Function(
        lambda pixels: torch.cat([pixels[..., :1] * 0 + 0.35, pixels[..., 1:2] - pixels[..., 3:].sum(3, True)], 3)
    )
    body = Function(lambda pixels: pixels[..., 1:2] + 0.35)
    export(hair, "hair.onnx", [(1, 64, 64, 4)])
    export(body, "body.onnx", [(1, 36, 64, 3)])
    dino = transformers.AutoModel.from_pretrained(ROOT / "tests/data/suites/dinov3", dtype=torch.float32)
    details, looks = [], []
    for crop in crops:
        grey, is_hair = cv2.cvtColor(numpy.asarray(crop), cv2.COLOR_RGB2GRAY), mask_by(hair, crop, (64, 64))
        details.append(numpy.hypot(*(cv2.Sobel(grey, cv2.CV_32F, *way) for way in ((1, 0), (0, 1))))[is_hair].mean())
        x1, y1, x2, y2 = faces(crop)[0][0].astype(int)
        x, y, kept = int(0.3 * (x2 - x1)), int(0.3 * (y2 - y1)), mask_by(body, crop, (64, 36)) & ~is_hair
        kept[max(y1 - y, 0) : y2 + y, max(x1 - x, 0) : x2 + x] = False
        share = cv2.resize(kept.astype(numpy.uint8), (224, 224), interpolation=cv2.INTER_NEAREST).reshape(
            14, 16, 14, 16
        )
        tokens = dino(**transformers.DINOv3ViTImageProcessor()(crop, return_tensors="pt")).last_hidden_state[0, -196:]
        looks.append(tokens[share.mean((1, 3)).ravel() > 0.1].mean(0))

    # The reference's face at the lower right is lost, and counts as 0.
    beside = [next(vector for box, vector in faces(one) if box[0] > 150 and box[1] < 99) for one in (ref, edited)]
    own = [faces(crop)[0][1] for crop in crops]
    return {
        "face_ID_sim": 1 - cosine(*own),
        "bg_faceID_sim": (1 - cosine(*beside)) / 2,
        "max_match_face_ID_sim": max(1 - cosine(own[0], vector) for _, vector in faces(edited)),
        "hair_high_frequency_diff": abs(details[0] - details[1]) / sum(details),
        "body_appearance_dino_cosine_sim": 1 - cosine(*looks),
        "open_face_ID_sim": 1 - cosine(*map(by_opencv, crops)),
    }


def depth_ssim(ref: Image.Image, edited: Image.Image) -> float:
    """On the top of the pictures, so that they are not square."""
    layer = seed(torch.nn.Conv2d(3, 1, 14, 7))
    model = Function(lambda pixels: layer(pixels)[:, 0], layer)
    export(model, "depth.onnx", [(1, 3, 518, 518)], True)
    options = {
        "size": {"height": 518, "width": 518},
        "keep_aspect_ratio": True,
        "ensure_multiple_of": 14,
        "resample": 3,
    }
    colours = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
    processor, maps = transformers.DPTImageProcessorPil(**options, **colours), []
    for image in (ref, edited):
        pixels = processor(image.crop((0, 0, 256, 190)), return_tensors="pt").pixel_values
        depth = interpolate(model(pixels)[None], (190, 256), mode="bicubic")[0, 0].numpy()
        maps.append(((depth - depth.min()) / (depth.max() - depth.min()) * 255).astype(numpy.uint8))
    values = structural_similarity(
        *maps, gaussian_weights=True, use_sample_covariance=False, data_range=255, full=True
    )[1]
    return float(values[BOX[1] : BOX[3], BOX[0] : BOX[2]].mean())


def any_network(ref: Image.Image, edited: Image.Image) -> dict[str, float]:
    model = embedder(5)
    export(model, "embedder.onnx", [(1, 3, 112, 112)])
    onnx.save(
        onnx.load(FOLDER / "embedder.onnx"),
        FOLDER / "apart.onnx",
        save_as_external_data=True,
        location="apart.onnx.data",
        size_threshold=512,
    )
    both = Function(lambda first, second: ((first - 2 * second).mean(), first.sum()))
    export(both, "both.onnx", [(1, 256, 256, 3)] * 2, output_names=["mean", "sum"])

    def vector(image: Image.Image) -> Array:
        pixels = numpy.asarray(image.resize((128, 128), Image.Resampling.BILINEAR))[8:120, 8:120, ::-1] / 255
        return model(torch.tensor((pixels - [0.1, 0.2, 0.3]) / [0.5, 0.6, 0.7]).permute(2, 0, 1)[None].float())[
            0
        ].numpy()

    before, after = vector(ref), vector(edited)
    return {
        "cosine": 1 - cosine(before, after),
        "distance": float(numpy.linalg.norm(before - after)),
        "score": after[2],
        "score_change": after[2] - before[2],
        "of_both": (numpy.asarray(ref).mean() - 2 * numpy.asarray(edited).mean()) / 255,
    }


def main() -> None:
    torch.set_grad_enabled(False)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    pair = pictures()
    values = people(*pair) | any_network(*pair) | {"depth_ssim": depth_ssim(*pair)}
    (FOLDER / "expected.json").write_text(
        json.dumps({"box": BOX} | {name: float(one) for name, one in values.items()}) + "\n"
    )


if __name__ == "__main__":
    main()
