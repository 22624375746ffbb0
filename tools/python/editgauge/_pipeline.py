"""A whole config, for pairs that are in memory."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._config import Config, ConfigLike, Overrides
from ._images import ImageLike
from ._loaded import Models, part
from ._results import Result
from ._values import PathLike, rows_of


class Pipeline:
    """A config with its models loaded. Threads may share it, and it pickles as its arguments.

    `config` is a file, a shipped config's name, or a dict. `overrides` are as `--set` takes them, or a dict of such
    keys. With `flags=False` it does not look for shifts, blank pictures and the like, which saves some milliseconds.
    `cache` is the score cache's folder, True for the one that `run` uses, or False for none.
    """

    def __init__(
        self,
        config: ConfigLike,
        *,
        overrides: Overrides = None,
        plugin_dirs: PathLike | Sequence[PathLike] = (),
        threads: int | None = None,
        flags: bool = True,
        cache: PathLike | bool = True,
    ) -> None:
        self._models = Models(Config.of(config, overrides), False, plugin_dirs, threads, flags, cache)
        self._models.load()

    @property
    def fingerprints(self) -> dict[str, Any]:
        """By entry, all that decides its numbers, as in summary.json."""
        return dict(self._models.load()[1]["fingerprints"])

    def score(self, ref: ImageLike, edited: ImageLike, coords: ArrayLike | None = None, **fields: Any) -> Result:
        """One pair. `fields` are the others of a pairs file, such as `key`, `mask` or `instruction`."""
        return _result_of(self._start({"ref": ref, "edited": edited, "coords": coords, **fields}, 0))

    __call__ = score

    def score_many(self, pairs: Iterable[Any]) -> Iterator[Result]:
        """Rows of a pairs file as dicts, tuples of (ref, edited[, coords]), or a DataFrame.

        Results come in their order. It reads a few pairs ahead, and scores those at once.
        """
        under_way: deque[_native.Job] = deque()
        for number, pair in enumerate(rows_of(pairs)):
            under_way.append(self._start(pair, number))
            if len(under_way) >= self._models.load()[1]["at_once"]:
                yield _result_of(under_way.popleft())
        while under_way:
            yield _result_of(under_way.popleft())

    def _start(self, pair: Any, number: int) -> _native.Job:
        if not isinstance(pair, Mapping):
            if not isinstance(pair, tuple | list) or len(pair) not in (2, 3):
                raise TypeError(f"pair {number} must be a dict, or a tuple of (ref, edited) or (ref, edited, coords)")
            pair = dict(zip(("ref", "edited", "coords"), pair, strict=False))
        return self._models.load()[0].score(*part(pair, number))


def _result_of(job: _native.Job) -> Result:
    return Result.of(json.loads(job.wait()))
