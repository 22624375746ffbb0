"""What the config `auto` costs for a new pair, in passes of tiny's encoder in fp32."""

import json
import subprocess
import time
from pathlib import Path

from PIL import Image, ImageChops

from setting import PHOTO, ROOT, Setting, Timer, groups_of, print_table
from workloads import Pair, write_pairs

TINY = "facebook/sam2.1-hiera-tiny"


def new_pairs(count: int, data: Path | None, folder: Path) -> list[Pair]:
    """Of 512x512, each with a reference of its own. Without the rated edits, the demo's are moved by a few pixels."""
    file = data / "data/rated/pairs.jsonl" if data else ROOT / "configs/demo/no_boxes.jsonl"
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    pairs = []
    for index in range(count):
        row = rows[index * 7 % len(rows)]
        pairs.append({"key": str(index), "instruction": row["instruction"]})
        for side in ("ref", "edited"):
            image = Image.open(file.parent / row[side]).convert("RGB").resize((512, 512))
            ImageChops.offset(image, 0 if data else index, 0).save(folder / f"new-{side}{index}.png")
            pairs[-1][side] = str(folder / f"new-{side}{index}.png")
    return pairs


def time_auto(build: Path, threads: int, count: int, data: Path | None, folder: Path) -> None:
    """A run of the first two pairs is taken off, since it has the loading of the models."""
    pairs = new_pairs(count + 2, data, folder)
    tiny = Setting(TINY, "cpu", "fp32", threads)
    timer = Timer(build / "tools/dev/bench/model_timer", "segmenter", tiny.init_config(), PHOTO, threads)
    images, passes, seconds = 3 * groups_of(threads), [], []
    command = [str(build / "bin/editgauge"), "run", "auto", f"--out={folder / 'auto'}", f"--threads={threads}"]
    with timer.process:
        timer.do("encode 1")
        for some in (pairs[:2], pairs):
            file = write_pairs(some, folder / "new.jsonl")
            start = time.perf_counter()
            words = [f"--pairs={file}", f"--cache={folder / f'cache{len(some)}'}", "--quiet", "--profile"]
            printed = subprocess.run([*command, *words], check=True, stdout=subprocess.PIPE, text=True).stdout
            between = time.perf_counter()
            timer.do(f"encode {images}")
            seconds.append(between - start)
            passes.append((time.perf_counter() - between) / images)
    each, one_pass = (seconds[1] - seconds[0]) / count, sum(passes) / len(passes)
    print_table(
        f"auto on {count} new pairs of 512x512",
        ["s a pair", "s a pass of tiny's encoder", "passes a pair"],
        [[f"{each:.2f}", f"{one_pass:.2f}", f"{each / one_pass:.2f}"]],
    )
    print(printed[printed.index("\nstage") :], flush=True)
