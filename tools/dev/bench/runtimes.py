"""transformers' SAM 2 encoder, exported to ONNX and run by ONNX Runtime and by OpenVINO, in fp32 on the CPU."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from transformers import Sam2Model

TOLERANCE = 1e-3  # of the largest value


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


def runtimes(model: Sam2Model, pixels: torch.Tensor, threads: int, folder: Path) -> dict[str, Callable[[], object]]:
    """Each is first checked against PyTorch, so that it is known to do the same work."""
    import onnxruntime

    # OpenVINO goes without its usage reports if their package cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    file = folder / "encoder.onnx"
    export(model, pixels, file)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    # Left to itself, it would take bf16 where the processor has it.
    hints = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(str(file), "CPU", hints).create_infer_request()

    inputs = {"pixels": pixels.numpy()}
    contenders: dict[str, Callable[[], Any]] = {
        f"ONNX Runtime {onnxruntime.__version__}": lambda: session.run(None, inputs),
        f"OpenVINO {openvino.__version__.split('-')[0]}": lambda: request.infer(inputs, share_outputs=True).to_tuple(),
    }
    with torch.inference_mode():
        expected = model.get_image_embeddings(pixels)
    for name, encode in contenders.items():
        for found, wanted in zip(encode(), expected, strict=True):
            if not (torch.from_numpy(found) - wanted).abs().max() <= TOLERANCE * wanted.abs().max():
                sys.exit(f"{name} does not give PyTorch's embedding")
    return dict(contenders)
