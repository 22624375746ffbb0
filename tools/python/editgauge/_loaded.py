"""What pipes and pipelines share: models that load in each process that uses them, and pairs on their way there."""

import json
import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native, _torch
from ._config import Config
from ._images import NotFiniteError, to_raster
from ._values import PathLike, as_list, plain, to_json

IMAGE_FIELDS = ("ref", "edited", "target", "mask")


class Models:
    """Pickles as its config. A copy, whether unpickled or forked, loads its models when it is first used."""

    def __init__(
        self,
        config: Config,
        is_a_pipe: bool,
        plugin_dirs: PathLike | Sequence[PathLike],
        threads: int | None,
        flags: bool = False,
        cache: PathLike | bool = False,
    ):
        if threads is not None and not 1 <= threads <= 1024:
            raise ValueError(f"threads is {threads}; give 1 to 1024, or None for every core")
        self.config = config
        self._is_a_pipe = is_a_pipe
        self._plugin_dirs = [str(Path(folder).absolute()) for folder in as_list(plugin_dirs)]
        self._threads = threads
        self._flags = flags
        self._cache = cache if isinstance(cache, bool) else str(Path(cache).absolute())
        self._locks: dict[int, threading.Lock] = {}
        self._loaded: dict[int, tuple[_native.Scorer, Any]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Models, (self.config, self._is_a_pipe, self._plugin_dirs, self._threads, self._flags, self._cache)

    def load(self) -> tuple[_native.Scorer, Any]:
        """The scorer, and what the library said of it."""
        process = os.getpid()
        with self._locks.setdefault(process, threading.Lock()):
            if process not in self._loaded:
                scorer = _native.Scorer()
                folder = "" if isinstance(self._cache, bool) else self._cache
                settings = _native.Settings(
                    self._plugin_dirs, self._threads or 0, _torch.own_gpu(), bool(self._cache), folder
                )
                source = self.config.source()
                job = (
                    scorer.load_pipe(source, settings)
                    if self._is_a_pipe
                    else scorer.load(source, settings, self._flags)
                )
                self._loaded[process] = scorer, json.loads(job.wait())
            return self._loaded[process]


def held_image(name: Any, value: Any) -> str | None:
    """Which of a pair's images this field is, if it is one that is in memory. pandas has NaN for what is missing."""
    if value is None or isinstance(value, str | os.PathLike | float) or type(value).__name__ == "NAType":
        return None
    own = _native.own_field(str(name))
    return own if own in IMAGE_FIELDS else None


def part(pair: Mapping[str, Any], number: int = 0) -> tuple[_native.Row, _native.Images]:
    """Into the row that a pairs file would have, and the images that are in memory."""
    fields, images, fault = {}, {}, ""
    for name, value in pair.items():
        if (own := held_image(name, value)) is None:
            fields[name] = value
            continue
        try:
            images[own] = to_raster(value, own)
        except NotFiniteError as error:
            fault = str(error)
    keys = [plain(value) for name, value in fields.items() if _native.own_field(str(name)) == "key"]
    if ("edited" in images or fault) and all(key is None for key in keys):
        fields["key"] = number
    return _native.Row(number + 1, to_json(fields), fault), _native.Images(**images)
