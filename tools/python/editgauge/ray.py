"""Scores a set of pairs on a Ray cluster, into an ordinary run folder. The manual is docs/guide/clusters.md."""

import argparse
import contextlib
import json
import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._actor import Worker
from ._commands import Editors, cache_options, options
from ._config import Config, ConfigLike, Overrides
from ._native import Error
from ._results import Run
from ._sizing import Crew, count_batches, size_crew
from ._values import PathLike, as_list, assignments

try:
    import ray
    from ray.util import ActorPool

    from ._local_ray import local_ray, would_start
except ImportError as missing:
    MESSAGE = "editgauge.ray needs Ray: pip install 'editgauge[ray]', or conda-forge's ray-core"
    if __name__ == "__main__":
        print(f"error: {MESSAGE}", file=sys.stderr)
        sys.exit(2)
    raise ImportError(MESSAGE) from missing

RETRIES = 15  # They must outlast the half minute that Ray may take to notice that a node is gone.
SECONDS_BETWEEN_LINES = 30

log = logging.getLogger("editgauge")


def run(
    config: ConfigLike,
    pairs: PathLike | None = None,
    *,
    out: PathLike,
    address: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    gpus: float | None = None,
    batch: int | None = None,
    edited: Editors = None,
    boxes: PathLike | None = None,
    overrides: Overrides = None,
    limit: int | None = None,
    min_coverage: float = 0,
    cache: PathLike | bool = True,
    plugin_dirs: PathLike | Sequence[PathLike] = (),
) -> Run:
    """As `editgauge.run`, on the Ray that this process is connected to, or else the one at `address`."""
    for name, count in {"workers": workers, "threads": threads, "batch": batch, "limit": limit}.items():
        if count is not None and count < 1:
            raise Error(f"{name} is {count}; give 1 or more")
    if not 0 <= min_coverage <= 1 or not (gpus or 0) >= 0:
        raise Error("min_coverage must be from 0 to 1, and gpus from 0 up")
    start = time.monotonic()
    settled = Config.of(config, overrides)
    batches = _native.Batches()
    arguments = (
        os.fspath(pairs or ""),
        assignments(edited),
        os.fspath(boxes or ""),
        limit or sys.maxsize,
        os.fspath(out),
        [os.fspath(folder) for folder in as_list(plugin_dirs)],
    )
    opened = json.loads(batches.open(settled.source(), *arguments).wait())
    names = [*opened["variables"], *(name for name in os.environ if name.startswith("EDITGAUGE_"))]
    variables = {name: os.environ.get(name, "") for name in names}

    with _cluster(address) as restored:
        crew = size_crew([node["Resources"] for node in ray.nodes() if node["Alive"]], workers, threads, gpus)
        count = int(batches.cut(count_batches(opened["pairs"], crew.workers, batch)).wait())
        log.info(
            "Workers: %d, each with %d cores and %g GPUs. Batches: %d", crew.workers, crew.threads, crew.gpus, count
        )
        words = options(threads=crew.threads, plugin_dir=as_list(plugin_dirs)) + cache_options(cache)
        _gather(_score(batches, count, crew, (settled, words, variables | restored)), batches, opened["pairs"])
    outcome = json.loads(batches.publish(time.monotonic() - start, min_coverage).wait())
    log.info("%s", outcome["table"].rstrip(), extra={"is_data": True})
    return Run(out, complete=outcome["complete"])


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[dict[str, str]]:
    """Connects unless this process is connected. Gives the variables that the workers need beyond the config's."""
    if ray.is_initialized():
        yield {}
    elif would_start(address):
        with local_ray() as restored:
            yield restored
    else:
        try:
            connection = ray.init(address=address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as fault:
            raise Error(f"--address {address}: {fault}; give the address that `ray start --head` printed") from fault
        with connection:
            yield {}


def _score(batches: _native.Batches, count: int, crew: Crew, arguments: tuple[Any, ...]) -> Iterator[Any]:
    """Each batch's answer, as it comes."""
    remote: Any = ray.remote(num_cpus=crew.threads, num_gpus=crew.gpus, max_restarts=-1, max_task_retries=RETRIES)(
        Worker
    )
    actors = [remote.remote(*arguments) for _ in range(min(crew.workers, count))]
    pool = ActorPool(actors)
    try:
        for answer in pool.map_unordered(lambda actor, i: actor.score.remote(batches.packed(i)), list(range(count))):
            # An actor whose node is gone may be waiting for room, with a batch that nobody else will take.
            while (idle := pool.pop_idle()) is not None:
                ray.kill(idle)
            yield answer
    except ray.exceptions.RayTaskError as fault:
        raise Error(str(fault.cause)) from fault
    except ray.exceptions.RayError as fault:
        raise Error(f"Ray gave a batch up: {fault}. The workers' caches have what was done; run it again") from fault
    finally:
        for actor in actors:
            ray.kill(actor)


def _gather(answers: Iterator[Any], batches: _native.Batches, pairs: int) -> None:
    said: set[str] = set()
    next_line = 0.0
    for files, warnings in answers:
        for warning in warnings:
            if warning not in said:
                said.add(warning)
                log.warning("%s", warning.removeprefix("warning: "))
        with tempfile.TemporaryDirectory(prefix="editgauge-batch-") as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            done = batches.add(Path(folder)).wait()
        if time.monotonic() >= next_line:
            next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            log.info("Scoring: %s/%d pairs", done, pairs)


class _Terminal(logging.Handler):
    """As the program's: data goes to standard output, and all else to standard error."""

    def __init__(self, quiet: bool) -> None:
        super().__init__()
        self._quiet = quiet

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "is_data"):
            print(record.getMessage())
        elif record.levelno > logging.INFO:
            print(f"{record.levelname.lower()}: {record.getMessage()}", file=sys.stderr)
        elif not self._quiet:
            print(record.getMessage(), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m editgauge.ray",
        description="Score a set of pairs on a Ray cluster. Options without a text are those of `editgauge run`.",
        epilog="Example: python -m editgauge.ray sam-iou --pairs pairs.jsonl --out runs/tonight --address auto",
    )
    add = parser.add_argument
    add("config", metavar="CONFIG")
    add("--pairs", metavar="PATH")
    add("--out", metavar="DIR", required=True)
    add("--address", help="the cluster's (default: RAY_ADDRESS, one that runs here, or else a new local one)")
    add("--workers", metavar="N", type=int, help="actors (default: as many as there is room for)")
    add("--threads", metavar="N", type=int, help="cores for each (default: a GPU's share of them, or about eight)")
    add("--gpus", metavar="X", type=float, help="GPUs for each (default: 1 if the cluster has any)")
    add("--batch", metavar="N", type=int, help="pairs that an actor takes at a time, roughly")
    add("--edited", metavar="[NAME=]WHERE", action="append")
    add("--boxes", metavar="FILE")
    add("--set", metavar="a.b.c=VALUE", action="append", dest="overrides")
    add("--limit", metavar="N", type=int)
    add("--min-coverage", metavar="SHARE", type=float, default=0)
    add("--cache", metavar="DIR", default=True)
    add("--no-cache", action="store_false", dest="cache")
    add("--plugin-dir", metavar="DIR", action="append", dest="plugin_dirs")
    add("--quiet", action="store_true")
    return parser


def main() -> int:
    arguments = vars(_parser().parse_args())
    log.addHandler(_Terminal(arguments.pop("quiet")))
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        return 0 if run(**arguments).complete else 3
    except Error as fault:
        log.error("%s", fault)
        return 2
    except KeyboardInterrupt:
        log.warning("interrupted; what was done is in the workers' caches")
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
