"""Installs the wheels in fresh virtual environments, and uses them as a user would. Exits 1 if a check fails."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
STEPS = ["extras", "libraries", "git"]
MOST_SECONDS, MOST_MEGABYTES = 180, 100


class Venv:
    """Its commands see only the system's programs, and no cached score."""

    def __init__(self, python: str, folder: Path, wheels: Path) -> None:
        subprocess.run([python, "-m", "venv", folder], check=True)
        self.python, self.folder, self._wheels = python, folder, wheels
        hidden = ("CONDA", "PYTHON", "LD_", "EDITGAUGE")
        self._variables = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
        self._variables["PATH"] = f"{folder}/bin:/usr/local/bin:/usr/bin:/bin"
        self._variables |= {"EDITGAUGE_CACHE": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(self, *words: str | Path, folder: Path | None = None) -> None:
        subprocess.run(words, env=self._variables, cwd=folder or self.folder, check=True)

    def install(self, *requirements: str) -> None:
        self.run("pip", "install", "--quiet", "--no-compile", f"--find-links={self._wheels}", *requirements)

    def test(self, name: str) -> None:
        self.install("pytest")
        self.run("pytest", "-q", "-p", "no:cacheprovider", ROOT / f"tests/wheels/test_{name}.py")


def require(holds: bool, what: str) -> None:
    print(what, "ok" if holds else "FAILED", sep="  ", flush=True)
    if not holds:
        sys.exit(1)


def check_demo(venv: Venv, wheel: Path, release: str) -> None:
    start = time.perf_counter()
    venv.install(str(wheel))
    seconds = time.perf_counter() - start
    venv.test("without_torch")
    venv.install(f"torch=={release}.*", "opencv-python-headless")
    start = time.perf_counter()
    venv.run("editgauge", "run", "demo", "--out=demo")
    seconds += time.perf_counter() - start
    require(seconds < MOST_SECONDS, f"{venv.python}, PyTorch {release}: installing and the demo take {seconds:.0f} s")
    venv.test("models")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", type=lambda name: Path(name).resolve())
    parser.add_argument("--pythons", nargs="+", required=True, help="the first gets the oldest PyTorch, and so on")
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=STEPS, help="those after the demo")
    arguments = parser.parse_args()
    (wheel,) = arguments.wheels.glob("editgauge-*.whl")
    megabytes = wheel.stat().st_size / 1e6
    require(megabytes < MOST_MEGABYTES, f"the wheel has {megabytes:.0f} MB")
    with zipfile.ZipFile(wheel) as files:
        releases = sorted(set(re.findall(r"/torch-([0-9.]+)/", " ".join(files.namelist()))))

    for turn in range(max(len(releases), len(arguments.pythons))):
        python, is_last = (
            arguments.pythons[turn % len(arguments.pythons)],
            turn + 1 >= max(len(releases), len(arguments.pythons)),
        )
        with tempfile.TemporaryDirectory() as name:
            venv = Venv(python, Path(name, "venv"), arguments.wheels)
            release = releases[turn % len(releases)]
            check_demo(venv, wheel, release)
            if "extras" in arguments.steps:
                venv.install(*map(str, arguments.wheels.glob("editgauge_*.whl")), "pyarrow", "onnxruntime")
                venv.test("extras")
            if is_last and "libraries" in arguments.steps:
                venv.install(f"torch=={release}.*", "pyiqa", "torchmetrics", "tensorboard", "wandb")
                venv.test("libraries")
            if is_last and "git" in arguments.steps:
                venv.run("pip", "uninstall", "--quiet", "--yes", "editgauge", "editgauge-arrow", "editgauge-onnx")
                venv.install(f"git+file://{ROOT}")
                venv.test("models")


if __name__ == "__main__":
    main()
