"""Runs clang-tidy on every file of a build, apart from those that have passed before exactly as they are now."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fingerprint(unit: dict[str, str]) -> str:
    """Of the checks, the command, the source and the project's headers in it. The command names the environment."""
    words = shlex.split(unit["command"])
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-MM"], cwd=unit["directory"], capture_output=True, text=True, check=False).stdout
    inputs = shlex.split(rule.replace("\\\n", " "))[1:]
    digest = hashlib.sha256(unit["command"].replace(str(ROOT), "").encode())
    for name in [str(ROOT / ".clang-tidy"), unit["file"], *inputs]:
        digest.update(Path(unit["directory"], name).read_bytes())
    return digest.hexdigest()


def check(units: list[dict[str, str]], build: Path, cache: Path) -> bool:
    """One file, in every way that it is compiled."""
    marks = [cache / fingerprint(unit) for unit in units]
    if all(mark.exists() for mark in marks):
        return True
    # The environment's GCC adds this folder by itself, so it is not in the command.
    include = Path(os.environ["CONDA_PREFIX"]) / "include"
    extras = [f"--extra-arg=-isystem{include}", "--extra-arg=-Wno-unknown-warning-option"]
    command = ["clang-tidy", "--quiet", "-p", str(build), *extras, units[0]["file"]]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    if outcome.returncode != 0:
        print(outcome.stdout or outcome.stderr, flush=True)
        return False
    for mark in marks:
        mark.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    arguments.cache.mkdir(parents=True, exist_ok=True)
    by_file: dict[str, list[dict[str, str]]] = {}
    for unit in json.loads((arguments.build / "compile_commands.json").read_text()):
        by_file.setdefault(unit["file"], []).append(unit)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda units: check(units, arguments.build, arguments.cache), by_file.values()))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
