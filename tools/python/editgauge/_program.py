"""Starts the program in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from ._native import Error

ERROR = "error: "
START = "import sys; sys.path[:] = sys.argv.pop(1).split(':'); from editgauge.__main__ import main; main()"


def command_line(*words: str) -> list[str]:
    """It finds the same modules as this process does."""
    return [sys.executable, "-P", "-c", START, os.pathsep.join(map(str, sys.path)), *words]


def call(*words: str, inherited: Sequence[int] = (), quiet: bool = False) -> tuple[int, bytes]:
    """Its exit status and output. What else it says goes to sys.stderr, which a notebook shows, but for an error."""
    error = ""
    with tempfile.TemporaryFile() as output:
        streams: dict[str, Any] = {"stdout": output, "stderr": subprocess.PIPE, "errors": "replace"}
        with subprocess.Popen(command_line(*words), pass_fds=inherited, **streams) as process:
            try:
                for line in process.stderr or ():
                    if error or line.startswith(ERROR):
                        error += line
                    elif not quiet:
                        sys.stderr.write(line)
                status = process.wait()
            finally:
                process.terminate()
                process.wait()
        if status not in (0, 1, 3):
            raise Error(error.removeprefix(ERROR).strip() or f"editgauge {words[0]} ended with status {status}")
        output.seek(0)
        return status, output.read()
