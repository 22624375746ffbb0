"""What the adapters for other libraries' metrics share."""

import numpy as np
import torch

from ._pair import Pair


def device_for(name: str) -> torch.device:
    return torch.device(name if name != "auto" else "cuda" if torch.cuda.is_available() else "cpu")


def tensors_in_scope(pair: Pair, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The edit and the reference, as batches of one from 0 to 1, cropped to the scope's bounding box.

    Outside the scope, the edit shows the reference's pixels.
    """
    rows, columns = (np.flatnonzero(pair.scope_mask.any(axis)) for axis in (1, 0))
    crop = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

    def as_tensor(image: np.ndarray) -> torch.Tensor:
        return torch.tensor(image[crop].transpose(2, 0, 1)[None].copy(), device=device).float() / 255

    return as_tensor(np.where(pair.scope_mask[..., None], pair.edited, pair.ref)), as_tensor(pair.ref)
