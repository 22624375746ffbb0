"""What a call from Python adds to a megapixel pair of NumPy arrays: it times a pipe that does nothing."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import editgauge

MOST_MILLISECONDS = 2
CALLS = 300


def milliseconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", help="the folder of the tests' scripted pipe")
    plugins = parser.parse_args().plugins
    ref, edited = np.random.default_rng(1).integers(0, 256, (2, 1024, 1024, 3), np.uint8)
    config = {"metric_configs": {"told": {"pipe_name": "scripted-pipe"}}}
    times = {}
    for flags in (False, True):
        score = editgauge.Pipeline(config, plugin_dirs=plugins, flags=flags, cache=False).score
        times[flags] = milliseconds(partial(score, ref, edited, [(0, 0, 512, 512)], instruction="1"))
    copy = milliseconds(partial(np.copyto, np.empty_like(ref), ref))
    print(f"A call from Python adds {times[False]:.2f} ms (limit: {MOST_MILLISECONDS}), as long as", end=" ")
    print(f"{times[False] / copy:.0f} copies of one image. The flags take {times[True] - times[False]:.1f} ms more.")
    return 0 if times[False] < MOST_MILLISECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
