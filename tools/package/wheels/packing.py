"""Writes the wheels: editgauge, and one for each extra that has files of its own."""

import re
import tomllib
from pathlib import Path

from wheel.wheelfile import WheelFile

from libraries import PLATFORM

ROOT = Path(__file__).resolve().parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(editgauge VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0]


def _torch_requirement(releases: list[str]) -> str:
    minors = sorted(int(release.removeprefix("2.")) for release in releases)
    gaps = "".join(f",!=2.{minor}.*" for minor in range(minors[0], minors[-1]) if minor not in minors)
    return f"torch>=2.{minors[0]},<2.{minors[-1] + 1}{gaps}"


def _write(name: str, tag: str, files: dict[str, Path], lines: list[str], texts: dict[str, str], out: Path) -> None:
    stem = f"{name.replace('-', '_')}-{VERSION}"
    header = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {VERSION}", f"License: {PROJECT['license']}"]
    texts = texts | {
        "METADATA": "\n".join([*header, f"Requires-Python: {PROJECT['requires-python']}", *lines]) + "\n",
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: editgauge\nRoot-Is-Purelib: false\nTag: {tag}-{PLATFORM}\n",
        "LICENSE": (ROOT / "LICENSE").read_text(),
    }
    path = out / f"{stem}-{tag}-{PLATFORM}.whl"
    with WheelFile(path, "w") as wheel:
        for place, file in sorted(files.items()):
            wheel.write(str(file), place)
        for place, text in texts.items():
            wheel.writestr(f"{stem}.dist-info/{place}", text)
    print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")


def pack(package: Path, parts: dict[str, set[Path]], releases: list[str], out: Path) -> None:
    """`parts` has, by extra, the files that go into a wheel of their own."""

    def placed(files: set[Path]) -> dict[str, Path]:
        return {str(file.relative_to(package.parent)): file for file in files}

    out.mkdir(parents=True, exist_ok=True)
    extras = {"torch": [_torch_requirement(releases)], "ray": ["ray>=2.40"]}
    for extra, files in parts.items():
        extras[extra] = [f"editgauge-{extra}=={VERSION}"] if files else []
        if files:
            lines = [f"Summary: The part of editgauge[{extra}]", f"Requires-Dist: editgauge=={VERSION}"]
            _write(f"editgauge-{extra}", "py3-none", placed(files), lines, {}, out)

    lines = [f"Summary: {PROJECT['description']}", *(f"Requires-Dist: {need}" for need in PROJECT["dependencies"])]
    for extra, needs in extras.items():
        lines += [f"Provides-Extra: {extra}", *(f"Requires-Dist: {need}; extra == '{extra}'" for need in needs)]
    lines += ["Description-Content-Type: text/markdown", "", (ROOT / PROJECT["readme"]).read_text()]
    scripts = "[console_scripts]\n" + "".join(f"{name} = {target}\n" for name, target in PROJECT["scripts"].items())
    files = {file for file in package.rglob("*") if file.is_file()}.difference(*parts.values())
    _write("editgauge", "cp311-abi3", placed(files), lines, {"entry_points.txt": scripts}, out)
