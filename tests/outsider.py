"""Does what an outsider does: installs, moves the installation, and builds, tests and uses a new plugin against it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

cmake, compiler, build = sys.argv[1:]
root = Path(__file__).resolve().parents[1]
# Nothing of the pinned environment is activated.
environment = {"PATH": "/usr/bin:/bin", "HF_HUB_OFFLINE": "1", "HOME": os.devnull}


def run(*command):
    outcome = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True, check=False)
    assert outcome.returncode == 0, (command, outcome.stdout, outcome.stderr)
    return outcome


with tempfile.TemporaryDirectory() as name:
    work = Path(name)
    run(cmake, "--install", build, "--prefix", work / "first")
    prefix = (work / "first").rename(work / "moved here")
    editgauge = prefix / "bin" / "editgauge"
    for file in [editgauge, *prefix.glob("lib/**/*.so")]:
        assert build not in run("ldd", file).stdout, file
    for file in prefix.glob("lib/cmake/editgauge/*"):
        assert str(root) not in file.read_text(), file

    run(editgauge, "new-plugin", "stay", "my plugin")
    ninja = shutil.which("ninja", path=f"{Path(cmake).parent}:{os.environ['PATH']}")
    generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}"] if ninja else []
    run(
        cmake,
        *generator,
        "-S",
        "my plugin",
        "-B",
        "built",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DCMAKE_CXX_COMPILER={compiler}",
    )
    run(cmake, "--build", "built")
    run(Path(cmake).with_name("ctest"), "--test-dir", "built", "--no-tests=error")
    run(editgauge, "pipes", "stay-pipe", "--verify", "--plugin-dir", "built")

    # Its own config, with sam-pipe beside it, on the miniature SAM 2 and the first of the shipped demo's pairs.
    model = json.dumps({"model_path": str(root / "tests/data/miniature")})
    outcome = run(
        *(editgauge, "run", "my plugin/config.yaml", "--plugin-dir", "built", "--out", "run", "--no-cache"),
        *("--pairs", prefix / "share/editgauge/configs/demo/pairs.jsonl", "--limit", "1"),
        *("--set", f"metric_configs.kept.init_config={model}"),
        *("--set", f"metric_configs.iou={{pipe_name: sam-pipe, init_config: {model}}}"),
    )
    summary = json.loads((work / "run/summary.json").read_text())
    assert [summary["metrics"][entry]["scored"] for entry in ("kept", "iou")] == [1, 1]
    assert summary["work"]["images_encoded"] == 2
    assert outcome.stderr.count("Loading ") == 1, outcome.stderr

    without_sam = ["--set=metric_configs.region_iou=", "--set=metric_configs.presence="]
    outcome = run(editgauge, "run", "demo", "--out", "run", "--no-cache", *without_sam)
    assert "background_psnr" in outcome.stdout
    assert str(prefix) in (work / "run/inputs.jsonl").read_text()
