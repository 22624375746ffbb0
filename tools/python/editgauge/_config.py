"""A config in a form that means the same in another process, or after a change of directory."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._values import PathLike, assignments, to_json

ConfigLike: TypeAlias = PathLike | Mapping[str, Any]
Overrides: TypeAlias = Mapping[str, Any] | Sequence[str] | None


@dataclass(frozen=True)
class Config:
    name: str
    text: str | None
    overrides: list[str]
    folder: str

    @staticmethod
    def of(config: ConfigLike, overrides: Overrides = None) -> "Config":
        if isinstance(config, Mapping):
            return Config("the config", to_json(config), assignments(overrides), str(Path.cwd()))
        name = os.fspath(config)
        may_be_shipped = "/" not in name and not Path(name).is_file()
        return Config(
            name if may_be_shipped else str(Path(name).absolute()), None, assignments(overrides), str(Path.cwd())
        )

    def source(self) -> _native.Source:
        return _native.Source(self.name, self.text, self.overrides, self.folder)

    @contextlib.contextmanager
    def arguments(self) -> Iterator[tuple[list[str], list[int]]]:
        """For the program, with the descriptors that it must inherit."""
        sets = [f"--set={override}" for override in self.overrides]
        if self.text is None:
            yield [self.name, *sets], []
            return
        with tempfile.TemporaryFile() as file:
            file.write(self.text.encode())
            file.flush()
            yield [f"/dev/fd/{file.fileno()}", *sets], [file.fileno()]
