"""Builds editgauge's wheels. build.sh runs it, in an environment with the compiler and the libraries."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from libraries import ENVIRONMENT, Bundle, needs_of
from packing import ROOT, pack

RELEASES = ["2.15", "2.16"]
OLDEST_RELEASE = (2, 10)
TORCH_PARTS = re.compile(
    r"torch/(include/(ATen|c10|torch)/|share/cmake/Torch/|lib/lib(torch|torch_cpu|c10)\.so|version)"
)
#: By extra, the plugin that it adds.
EXTRAS = {"arrow": "arrow_reader", "onnx": "onnx_backend"}
WORK = ROOT / "build/wheel-work"


def release_of(torch: Path) -> tuple[int, ...]:
    file = torch / "version.py"
    found = re.search(r"__version__[^=\n]*= *['\"](\d+)\.(\d+)", file.read_text() if file.exists() else "")
    return tuple(map(int, found.groups())) if found else ()


def download_torch(release: str, cache: Path) -> Path:
    """Only what a build needs of its wheel."""
    folder = cache / f"torch-{release}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as name:
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
            subprocess.run([*pip, f"--dest={name}", f"torch=={release}.*"], check=True)
            with zipfile.ZipFile(next(Path(name).glob("*.whl"))) as wheel:
                wheel.extractall(name, [part for part in wheel.namelist() if TORCH_PARTS.match(part)])
            Path(name, "torch").rename(folder)
    return folder


def installed(python: Path, torch: Path) -> Path:
    """Builds for these two. The build folder stays, so another Python or PyTorch compiles only its own part."""
    settings = {
        "CMAKE_PREFIX_PATH": ENVIRONMENT,
        "CMAKE_CXX_COMPILER": ENVIRONMENT / "bin/g++",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "EDITGAUGE_BUILD_TESTS": "OFF",
        "EDITGAUGE_BUILD_PYTHON": "ON",
        "Python_EXECUTABLE": python,
        "nanobind_DIR": next(ENVIRONMENT.glob("lib/python3*/site-packages/nanobind/cmake")),
        "Torch_DIR": (torch / "share/cmake/Torch").resolve(),
        # A wheel serves PyTorch's builds with and without CUDA, so it links no CUDA of its own.
        "CUDA_RUNTIME_INCLUDE_DIR": "none",
    }
    build, prefix = WORK / ENVIRONMENT.name, WORK / "installed"
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(min(len(os.sched_getaffinity(0)), 16)))
    subprocess.run(
        ["cmake", "-GNinja", "--log-level=ERROR", "-S", ROOT, "-B", build, "-U*Python_*", "-UNB_*", *definitions],
        check=True,
    )
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
    shutil.rmtree(prefix, ignore_errors=True)
    subprocess.run(["cmake", "--install", build, "--prefix", prefix, "--strip"], check=True, stdout=subprocess.DEVNULL)
    return prefix


def move_backends(prefix: Path, folder: Path) -> None:
    """All that links LibTorch."""
    (folder / "lib").mkdir(parents=True)
    (prefix / "lib/libeditgauge_aten.so").rename(folder / "lib/libeditgauge_aten.so")
    for plugin in list(prefix.glob("lib/editgauge/plugins/*.so")):
        if "libtorch.so" in needs_of(plugin):
            for file in (plugin, plugin.with_suffix(".backends.yaml")):
                file.rename(folder / file.name)


def assemble(torches: dict[str, Path], oldest_python: Path) -> Path:
    """The package is an installation with its Python files on top. It has a module for 3.11, and one for all later."""
    package = WORK / "editgauge"
    shutil.rmtree(package, ignore_errors=True)
    for release, torch in torches.items():
        prefix = installed(Path(sys.executable), torch)
        move_backends(prefix, package / f"lib/editgauge/torch-{release}")
    shutil.copytree(next(prefix.glob("lib/python3*/site-packages/editgauge")), package, dirs_exist_ok=True)
    for part in ("lib", "share/editgauge"):
        shutil.copytree(
            prefix / part, package / part, ignore=shutil.ignore_patterns("python3*", "cmake"), dirs_exist_ok=True
        )
    shutil.copy(next(installed(oldest_python, torch).glob("lib/python3*/site-packages/editgauge/*.so")), package)
    return package


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--oldest-python", type=Path, required=True)
    parser.add_argument("--torch", nargs="+", default=RELEASES, help="the releases to build back ends for")
    parser.add_argument("--beside", type=Path, help="an installed PyTorch to build for instead, if it is there")
    parser.add_argument("--whole", action="store_true", help="one wheel, with the extras inside")
    arguments = parser.parse_args()

    if arguments.beside and (release := release_of(arguments.beside)) >= OLDEST_RELEASE:
        torches = {f"{release[0]}.{release[1]}": arguments.beside}
    else:
        torches = {release: download_torch(release, arguments.cache) for release in arguments.torch}
    package = assemble(torches, arguments.oldest_python)
    bundle = Bundle(package)
    parts = {extra: bundle.only_for(package / f"lib/editgauge/plugins/{name}.so") for extra, name in EXTRAS.items()}
    pack(package, {extra: set() for extra in parts} if arguments.whole else parts, list(torches), arguments.out)


if __name__ == "__main__":
    main()
