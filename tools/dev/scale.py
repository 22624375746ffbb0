"""Holds `run`, `compare`, `report` and `merge` to their limits of time, memory and size. Exits 1 past one."""

import argparse
import contextlib
import json
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIDE = 32
EDITS_PER_REFERENCE = 10
MOST_RATIO = 11
MOST_MIB = 300
MOST_COMPARE_SECONDS = 10
MOST_REPORT_MB = 20
MOST_MERGE_MIB = 500
MOST_SHARD_MIB = 200
PIXELS = {"psnr": {"pipe_name": "pixel-pipe", "scope": "unedit_area"}, "l1": {"pipe_name": "pixel-pipe"}}
# Many times what decoding a pair takes.
SLOW = {"told": {"pipe_name": "scripted-pipe", "runtime_params": {"milliseconds": 1}}}


def write_pairs(folder: Path, count: int) -> None:
    """Every image is another one, so nothing comes from the cache."""
    size = 3 * SIDE * SIDE
    header = b"BM" + struct.pack("<I4xIIiiHH24x", 54 + size, 54, 40, SIDE, SIDE, 1, 24)
    noise = random.Random(1)
    with (folder / "pairs.jsonl").open("w") as pairs:
        for index in range(count):
            ref, edited = f"ref{index // EDITS_PER_REFERENCE}.bmp", f"{index}.bmp"
            for name in (ref, edited) if index % EDITS_PER_REFERENCE == 0 else (edited,):
                (folder / name).write_bytes(header + noise.randbytes(size))
            row = {"ref": ref, "edited": edited, "coords": [[4, 4, 20, 20]], "task": "noise", "instruction": "1"}
            pairs.write(json.dumps({**row, "second_night": count - 1 - index}) + "\n")


def mebibytes(process: int) -> float:
    """Of the supervisor and its worker together. A page that they share counts once."""
    try:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(mebibytes(int(child)) for child in children)


def measure(command: list[str], folder: Path, entries: object, count: int) -> tuple[float, float]:
    """Seconds and peak MiB, with a cache that starts empty."""
    lines = (folder / "pairs.jsonl").read_text().splitlines(keepends=True)
    (folder / "some.jsonl").write_text("".join(lines[:count]))
    (folder / "config.yaml").write_text(json.dumps({"metric_configs": entries}))
    with tempfile.TemporaryDirectory() as out:
        arguments = ["config.yaml", "--pairs", "some.jsonl", "--out", out, "--cache", out, "--quiet"]
        start = time.perf_counter()
        process = subprocess.Popen([*command, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, mebibytes(process.pid))
            # Seldom, since reading a process's memory map stalls it, and for longer the larger it is.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - start
        metrics = json.loads((Path(out) / "summary.json").read_text())["metrics"]
        if any(metric["scored"] != count for metric in metrics.values()):
            sys.exit("not every pair was scored")
    return seconds, peak


def compare_and_report(program: Path, folder: Path) -> bool:
    def seconds_for(arguments: str) -> float:
        start = time.perf_counter()
        status = subprocess.run([program, *arguments.split()], cwd=folder, capture_output=True, check=False).returncode
        if status not in (0, 1, 3):
            sys.exit(f"editgauge {arguments}: exit status {status}")
        return time.perf_counter() - start

    (folder / "config.yaml").write_text(json.dumps({"metric_configs": PIXELS}))
    seconds_for("run config.yaml --pairs pairs.jsonl --no-cache --out first")
    seconds_for("run config.yaml --pairs pairs.jsonl --no-cache --out second --edited new={second_night}.bmp")
    comparing = seconds_for("compare first second")
    reporting = seconds_for("report first second --baseline first --out report.html")
    megabytes = (folder / "report.html").stat().st_size / 1e6
    print(f"Comparing two such runs takes {comparing:.1f} s (limit: {MOST_COMPARE_SECONDS} s)")
    print(f"Their report takes {reporting:.1f} s and {megabytes:.1f} MB (limit: {MOST_REPORT_MB} MB)")
    return comparing < MOST_COMPARE_SECONDS and megabytes < MOST_REPORT_MB


def merge_a_million(program: Path, folder: Path) -> bool:
    """Four shards of ten entries. It is each image ten times over, by ten editors."""

    def cost_of(arguments: str) -> tuple[float, float]:
        start = time.perf_counter()
        process = subprocess.Popen([program, *arguments.split(), "--quiet"], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"editgauge {arguments} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024

    entries = {f"l1_{i}": {"pipe_name": "pixel-pipe", "metric": "l1"} for i in range(10)}
    (folder / "config.yaml").write_text(json.dumps({"metric_configs": entries}))
    editors = " ".join(f"--edited e{i}={{key}}.bmp" for i in range(10))
    run = f"run config.yaml --pairs pairs.jsonl {editors} --no-cache --out million"
    shard = max(cost_of(f"{run} --shard {i}/4")[1] for i in range(4))
    seconds, peak = cost_of("merge million --out million")
    pairs = json.loads((folder / "million/summary.json").read_text())["metrics"]["l1_0"]["scored"]
    print(f"Merging {pairs:,} pairs takes {seconds:.0f} s and {peak:.0f} MiB (limit: {MOST_MERGE_MIB} MiB)")
    print(f"A process that scores one of their shards takes {shard:.0f} MiB (limit: {MOST_SHARD_MIB} MiB)")
    return bool(pairs == 1_000_000 and peak < MOST_MERGE_MIB and shard < MOST_SHARD_MIB)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("plugins", type=Path, help="the folder of the tests' scripted pipe")
    arguments = parser.parse_args()
    command = [str(arguments.program.resolve()), "run", "--plugin-dir", str(arguments.plugins.resolve())]

    with tempfile.TemporaryDirectory() as name:
        write_pairs(Path(name), 100_000)
        figures = []
        for label, entries, count in (("pixel", PIXELS, 10_000), ("pixel", PIXELS, 100_000), ("slow", SLOW, 100_000)):
            figures.append(measure(command, Path(name), entries, count))
            print(f"{label:5} {count:7} pairs {figures[-1][0]:6.1f} s {figures[-1][1]:5.0f} MiB", flush=True)
        holds = compare_and_report(arguments.program.resolve(), Path(name))
        holds &= merge_a_million(arguments.program.resolve(), Path(name))
    ratio = figures[1][0] / figures[0][0]
    print(f"Ten times the pairs take {ratio:.1f} times as long (limits: {MOST_RATIO} times, {MOST_MIB} MiB)")
    return 0 if holds and ratio <= MOST_RATIO and 0 < max(peak for _, peak in figures) < MOST_MIB else 1


if __name__ == "__main__":
    sys.exit(main())
