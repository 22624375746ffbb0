import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from editgauge import _native

ROOT = Path(__file__).resolve().parents[2]
DEMO = ROOT / "configs/demo"
MINIATURE = ROOT / "tests/data/miniature"
BUILD = _native.installation_folder()
PROGRAM = BUILD / "bin/editgauge"
FAKE = BUILD / "lib/editgauge/testing"
SCRIPTED = BUILD / "tests/fixtures/scripted_pipe"
DOG = DEMO / "ref/dog.jpg", DEMO / "edited/dog_red.jpg"
BOXES = [(47, 143, 512, 512), (10, 20, 200, 180)]


def picture(width, height):
    """40x30, black, with a white rectangle in its corner, which is what the fake segmenter finds."""
    pixels = np.zeros((30, 40, 3), np.uint8)
    pixels[:height, :width] = 255
    return pixels


def told(**runtime_params):
    return {"metric_configs": {"told": {"pipe_name": "scripted-pipe", "runtime_params": runtime_params}}}


def attempt(*words):
    return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True)


def program(*words):
    outcome = attempt(*words)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout


def python(code, **more):
    """A fresh interpreter that knows this module's names."""
    start = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
    return subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True, timeout=120, **more)


def write_lines(file, rows):
    Path(file).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_lines(file):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def read_json(file):
    return json.loads(Path(file).read_text())


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found
