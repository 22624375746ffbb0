"""The command line, for `python -m editgauge` and for the script that pip installs."""

import os
import sys

from ._commands import PROGRAM


def main() -> None:
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])


if __name__ == "__main__":
    main()
