"""Random weights that make every layer matter, which the libraries' own initialisation does not."""

import torch


def seed(model: torch.nn.Module) -> torch.nn.Module:
    """Rounded to fp16, so that a file of half the size holds them exactly."""
    generator = torch.Generator().manual_seed(3)
    for name, tensor in sorted(model.named_parameters()):
        noise = torch.randn(tensor.shape, generator=generator)
        if name.endswith("bias"):
            noise *= 0.2
        elif name.startswith("lin"):
            noise = noise.abs()
        elif tensor.dim() == 1 and "class_embedding" not in name:
            noise = 1 + 0.2 * noise
        elif not any(part in name for part in ("token", "position", "class_embedding")) and tensor.dim() > 1:
            noise *= 1.2 * tensor[0].numel() ** -0.5
        tensor.data = noise.half().float()
    return model.eval()
