"""transformers' SAM 2 encoder, in each peer on the CPU, at that peer's defaults and at its best."""

import contextlib
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from PIL import Image
from transformers import Sam2Model

from mask_error import Encoder
from predictor import model_input
from setting import HAS_BF16, PYTORCH, ROOT


def export(model: Sam2Model, pixels: torch.Tensor, file: Path) -> None:
    class Encoder(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
            return tuple(self.model.get_image_embeddings(pixels))

    # The position embedding goes in as a constant. OpenVINO would take minutes to fold its bicubic resize.
    trunk = model.vision_encoder.backbone
    positions = trunk._get_pos_embed([side // 4 for side in pixels.shape[2:]]).detach()
    with (
        mock.patch.object(trunk, "_get_pos_embed", lambda _: positions),
        warnings.catch_warnings(action="ignore"),
        torch.no_grad(),
    ):
        torch.onnx.export(Encoder().eval(), (pixels,), file, input_names=["pixels"], verbose=False)


def _in_onnx_runtime(file: Path, threads: int) -> dict[str, Encoder]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    return {f"ONNX Runtime {onnxruntime.__version__}": lambda pixels: session.run(None, {"pixels": pixels.numpy()})}


def _in_openvino(file: Path, threads: int, side: int) -> dict[str, Encoder]:
    """Its default is bf16 where the processor has that. NNCF calibrates int8 on the demo's pictures, mirrored."""
    # Both go without their usage reports if this package cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import nncf
    import openvino

    def compiled(network: Any, **hints: str) -> Encoder:
        settings = {"INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY", **hints}
        request = core.compile_model(network, "CPU", settings).create_infer_request()
        return lambda pixels: request.infer({"pixels": pixels.numpy()}, share_outputs=True).to_tuple()

    core, name = openvino.Core(), f"OpenVINO {openvino.__version__.split('-')[0]}"
    photos = sorted((ROOT / "configs/demo").glob("*/*"))
    samples = nncf.Dataset([model_input(Image.open(file).convert("RGB"), side).flip(3).numpy() for file in photos])
    with contextlib.redirect_stdout(sys.stderr):
        quantised = nncf.quantize(core.read_model(file), samples, model_type=nncf.ModelType.TRANSFORMER)
    encoders = {f"{name}, int8": compiled(quantised), f"{name}, fp32": compiled(file, INFERENCE_PRECISION_HINT="f32")}
    return encoders | ({f"{name}, its default": compiled(file)} if HAS_BF16 else {})


def _in_pytorch(model: Sam2Model) -> dict[str, Encoder]:
    def in_bf16(pixels: torch.Tensor) -> Any:
        with torch.autocast("cpu", torch.bfloat16):
            return model.get_image_embeddings(pixels)

    if HAS_BF16:
        return {f"{PYTORCH}, bf16": in_bf16, f"{PYTORCH}, bf16, compiled": torch.compile(in_bf16)}
    return {f"{PYTORCH}, compiled": torch.compile(model.get_image_embeddings)}


def runtimes(model: Sam2Model, pixels: torch.Tensor, threads: int, folder: Path) -> dict[str, Encoder]:
    file = folder / "encoder.onnx"
    export(model, pixels, file)
    return _in_pytorch(model) | _in_onnx_runtime(file, threads) | _in_openvino(file, threads, pixels.shape[2])
