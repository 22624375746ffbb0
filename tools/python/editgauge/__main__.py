"""The program, for `python -m editgauge` and for the script that pip installs."""

import os
import signal
import sys

from . import _host, _native, _torch


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr  # What a pipe prints must stay out of the results.
    _torch.may_be_imported, _host.trusts_files = False, True
    sys.exit(_native.run_program([os.fsencode(word) for word in sys.argv[1:]]))


if __name__ == "__main__":
    main()
