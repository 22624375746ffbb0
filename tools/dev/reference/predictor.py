"""transformers' SAM 2 and SAM 1 with the pre- and post-processing of Meta's predictors: the oracles for our ports."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torchvision.transforms import functional
from transformers import Sam2Model, SamImageProcessorPil, SamModel


def model_input(image: Image.Image, side: int) -> torch.Tensor:
    pixels = functional.resize(functional.to_tensor(image), [side] * 2)
    return torch.unsqueeze(functional.normalize(pixels, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]), 0)


class Predictor:
    """One image, encoded."""

    def __init__(self, model: Sam2Model, source: Path | Image.Image, size: tuple[int, int] | None = None) -> None:
        image = Image.open(source).convert("RGB") if isinstance(source, Path) else source
        self.model = model
        self.size: tuple[int, int] = size or image.size
        self.side = model.config.prompt_encoder_config.image_size
        pixels = model_input(image.resize(self.size, Image.Resampling.BICUBIC), self.side).to(model.device, model.dtype)
        with torch.inference_mode():
            self.embeddings = model.get_image_embeddings(pixels)

    def predict(
        self,
        box: Sequence[float] | None = None,
        clicks: Sequence[Sequence[float]] = (),
        earlier_logits: torch.Tensor | None = None,
        one_mask: bool = False,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Scores and low-resolution logits. A click is x, y, and 1 or 0 for on or beside the object."""
        # Meta passes a box as two labelled points, ahead of the clicks.
        rows = torch.tensor([*([[*box[:2], 2], [*box[2:], 3]] if box else []), *clicks], dtype=torch.float32)
        scores, logits = self.predict_many(rows[None], earlier_logits, one_mask)
        return scores[0], logits[0]

    def predict_many(
        self, prompts: torch.Tensor, earlier_logits: torch.Tensor | None = None, one_mask: bool = False
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """For [prompts, points, 3], of x, y and the label."""
        arguments: dict[str, Any] = {
            "input_points": (prompts[..., :2] / torch.tensor(self.size) * self.side)[None].to(self.model.device),
            "input_labels": prompts[..., 2].int()[None].to(self.model.device),
        }
        if earlier_logits is not None:
            arguments["input_masks"] = earlier_logits.clamp(-32, 32)[None, None]
        with torch.inference_mode():
            output = self.model(image_embeddings=self.embeddings, multimask_output=not one_mask, **arguments)
        return output.iou_scores[0].float(), output.pred_masks[0].float()

    def features(self) -> torch.Tensor:
        return torch.permute(self.embeddings[-1][0], (1, 2, 0))

    def mask(self, logits: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.interpolate(logits[None, None], self.size[::-1], mode="bilinear")[0, 0] > 0


class Sam1Predictor:
    """Likewise, with transformers' own image processor."""

    def __init__(self, model: SamModel, source: Path) -> None:
        image = Image.open(source).convert("RGB")
        side = model.config.prompt_encoder_config.image_size
        self.model = model
        self.processor = SamImageProcessorPil(size={"longest_edge": side}, pad_size={"height": side, "width": side})
        self.inputs = self.processor(image, return_tensors="pt")
        self.shown = self.inputs["reshaped_input_sizes"][0]
        self.scale = self.shown.flip(0) / torch.tensor(image.size)
        with torch.inference_mode():
            self.embeddings = model.get_image_embeddings(self.inputs["pixel_values"])

    def predict(
        self,
        box: Sequence[float] | None = None,
        clicks: Sequence[Sequence[float]] = (),
        earlier_logits: torch.Tensor | None = None,
        one_mask: bool = False,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        arguments: dict[str, Any] = {}
        if box:
            arguments["input_boxes"] = (torch.tensor(box) * self.scale.repeat(2))[None, None]
        if clicks:
            rows = torch.tensor(clicks)[None, None]
            arguments.update(input_points=rows[..., :2] * self.scale, input_labels=rows[..., 2].int())
        if earlier_logits is not None:
            arguments["input_masks"] = earlier_logits[None, None]
        with torch.inference_mode():
            output = self.model(image_embeddings=self.embeddings, multimask_output=not one_mask, **arguments)
        return output.iou_scores[0, 0], output.pred_masks[0, 0]

    def features(self) -> torch.Tensor:
        """Without the padding."""
        rows, columns = (self.shown / 16).round().int()
        return torch.permute(self.embeddings[0, :, :rows, :columns], (1, 2, 0))

    def mask(self, logits: torch.Tensor) -> torch.Tensor:
        sizes = self.inputs["original_sizes"], self.inputs["reshaped_input_sizes"]
        return torch.squeeze(self.processor.post_process_masks([logits[None, None]], *sizes)[0])
