"""How many actors a cluster has room for, and how much work to give one at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ._native import Error

CORES_FOR_AN_IMAGE = 8
BATCHES_FOR_A_WORKER = 16
LARGEST_BATCH = 1024


@dataclass(frozen=True)
class Crew:
    workers: int
    threads: int
    gpus: float


def size_crew(
    nodes: Sequence[Mapping[str, float]], workers: int | None, threads: int | None, gpus: float | None
) -> Crew:
    """From each node's resources. By default a worker has a GPU if there are any, and its share of the cores."""
    if gpus is None:
        gpus = 1 if any(node.get("GPU", 0) >= 1 for node in nodes) else 0
    # Each usable node's cores, and the workers that its GPUs allow.
    rooms = [(int(node.get("CPU", 0)), int(node.get("GPU", 0) / gpus) if gpus else None) for node in nodes]
    rooms = [(cores, places) for cores, places in rooms if cores > 0 and places != 0]
    if threads is None:
        wanted = math.ceil((workers or 0) / max(len(rooms), 1))
        shares = [cores // (places or wanted or math.ceil(cores / CORES_FOR_AN_IMAGE)) for cores, places in rooms]
        threads = max(min(shares, default=1), 1)
    room = sum(min(cores // threads, places or cores) for cores, places in rooms)
    if workers is None and room == 0:
        raise Error(
            f"no node of the cluster has {threads} cores and {gpus:g} GPUs for a worker; lower --threads or --gpus, "
            "or give --workers to wait for nodes that will come"
        )
    return Crew(workers or room, threads, gpus)


def count_batches(pairs: int, workers: int, batch: int | None) -> int:
    """Many for each worker, so that none waits long for the last."""
    return math.ceil(pairs / (batch or min(math.ceil(pairs / workers / BATCHES_FOR_A_WORKER), LARGEST_BATCH)))
