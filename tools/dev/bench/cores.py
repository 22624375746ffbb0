"""How the encoder's speed grows with the cores. Each group of eight takes an image of its own."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path

from setting import PHOTO, Setting, Timer, groups_of, print_table, take_turns

# Of twice the speed, for twice the groups. They share nothing but the memory.
LEAST_GAIN = 0.75


def time_cores(program: Path, setting: Setting, rounds: int) -> None:
    """Exits if more groups fall short of that."""
    counts = [1 << power for power in range(setting.threads.bit_length())]
    contenders: dict[str, Callable[[], object]] = {}
    with contextlib.ExitStack() as timers:
        for threads in counts:
            timer = Timer(program, "segmenter", setting.init_config(), PHOTO, threads)
            timers.enter_context(timer.process)
            contenders[str(threads)] = functools.partial(timer.do, f"encode {groups_of(threads)}")
        times = take_turns(contenders, rounds)
    rates = {threads: groups_of(threads) / times[str(threads)] for threads in counts}
    gains = {threads: rates[threads] / rates[threads // 2] / 2 for threads in counts[1:]}
    print_table(
        f"{Path(setting.model).name}'s encoder on more cores",
        ["threads", "images at once", "images/s", "of twice the speed of half as many"],
        [[str(n), str(groups_of(n)), f"{rates[n]:.2f}", f"{gains[n]:.0%}" if n > 1 else ""] for n in counts],
    )
    if short := [threads for threads, gain in gains.items() if groups_of(threads) > 1 and gain < LEAST_GAIN]:
        sys.exit(f"{short[0]} threads gain too little. If they are not as many cores, give --threads the cores' number")
