"""What pip calls to build from source. It gives one wheel with every part, for the PyTorch that is installed."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    # pip hides the installed packages from a build, but not their folder.
    torch = Path(sysconfig.get_path("platlib"), "torch")
    command = [str(Path(__file__).with_name("build.sh")), "--whole", f"--beside={torch}", f"--out={wheel_directory}"]
    subprocess.run(command, check=True)
    return max(Path(wheel_directory).glob("editgauge-*.whl"), key=lambda wheel: wheel.stat().st_mtime).name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    raise NotImplementedError("editgauge has no source archive; install it from git, or run `make wheel`")
