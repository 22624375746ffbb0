"""Writes tests/data/checkpoints: small files that torch.save and safetensors wrote, all with the same known tensors."""

import argparse
import json
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any
from unittest import mock

import numpy
import torch
from safetensors.torch import save_file

FOLDER = Path(__file__).parents[3] / "tests" / "data" / "checkpoints"


class Tripwire:
    """A reader that ran the pickle would make this folder."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Path.mkdir, (Path("the-pickle-was-run"),)


def known_tensors() -> OrderedDict[str, torch.Tensor]:
    grid = torch.arange(24, dtype=torch.float32).reshape(2, 3, 4)
    return OrderedDict(
        grid=grid,
        permuted=grid.permute(2, 0, 1),
        row=grid[1, 2],
        repeated=torch.tensor([7.0]).expand(3),
        parameter=torch.nn.Parameter(torch.tensor([0.5, -2.0])),
        half=torch.tensor([1.0, -2.5], dtype=torch.float16),
        brain=torch.tensor([1.0, -2.5], dtype=torch.bfloat16),
        steps=torch.tensor(1 << 40),
        nothing=torch.zeros(0, 3),
    )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    state = known_tensors()
    packed = {name: tensor.detach().clone(memory_format=torch.contiguous_format) for name, tensor in state.items()}
    save_file(packed, FOLDER / "plain.safetensors", metadata={"format": "pt"})
    torch.save(state, FOLDER / "plain.pt")
    torch.save({f"module.{name}": tensor for name, tensor in state.items()}, FOLDER / "parallel.pt", pickle_protocol=5)
    torch.save(state, FOLDER / "legacy.pt", _use_new_zipfile_serialization=False)

    optimizer = torch.optim.Adam([state["parameter"]])
    state["parameter"].sum().backward()
    training = {
        "arguments": argparse.Namespace(rate=1e-4, tags={"a", "b"}, seed=1 << 70, raw=b"\xff"),
        "history": numpy.arange(3),
        "tripwire": Tripwire(),
        "model": state,
        "optimizer": optimizer.state_dict(),
    }
    with mock.patch("torch.serialization.location_tag", return_value="cuda:3"):
        torch.save(training, FOLDER / "training.pt")

    # The records of an archive over 4 GiB, on a small one.
    with (
        mock.patch("zipfile.ZIP64_LIMIT", 0),
        zipfile.ZipFile(FOLDER / "plain.pt") as source,
        zipfile.ZipFile(FOLDER / "zip64.pt", "w") as archive,
    ):
        for member in source.infolist():
            archive.writestr(zipfile.ZipInfo(member.filename), source.read(member))

    expected = {
        name: {"shape": list(tensor.shape), "bytes": tensor.flatten().view(torch.uint8).tolist()}
        for name, tensor in packed.items()
    }
    (FOLDER / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
