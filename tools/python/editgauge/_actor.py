"""What runs on the cluster: a handle on the program, which keeps the models loaded behind its supervisor."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from ._config import Config
from ._native import Error
from ._program import ERROR, command_line


class Worker:
    """core/apps/cluster/batch_worker.hpp describes the exchange."""

    def __init__(self, config: Config, words: list[str], variables: dict[str, str]) -> None:
        self._config = config
        self._words = words
        self._variables = variables
        self._folder = Path(tempfile.gettempdir(), f"editgauge-{uuid.uuid4().hex}")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - for as long as the actor lives
        self._heard = 0
        self._program: subprocess.Popen[bytes] | None = None

    def score(self, batch: bytes) -> tuple[dict[str, bytes], list[str]]:
        """The files of the batch's run folder, and the warnings since the last."""
        self._folder.mkdir(mode=0o700)
        try:
            program = self._program = self._program or self._start()
            assert program.stdin is not None and program.stdout is not None
            draft = self._folder / "draft"
            draft.write_bytes(batch)
            waiting = draft.rename(self._folder / "batch")
            with contextlib.suppress(BrokenPipeError):
                program.stdin.write(b"\n")
            while waiting.exists():
                if not program.stdout.read(4096):
                    self._give_up(program.wait())
            files = {file.name: file.read_bytes() for file in (self._folder / "run").iterdir() if file.is_file()}
            return files, self._news().splitlines()
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _start(self) -> "subprocess.Popen[bytes]":
        if not Path(self._config.folder).is_dir():
            raise Error(
                f"{self._config.folder}: {os.uname().nodename} lacks this folder; start from one that all share"
            )
        with self._config.arguments() as (words, inherited):
            return subprocess.Popen(
                command_line("_batches", *words, *self._words, "--folder", str(self._folder), "--quiet"),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=inherited,
                cwd=self._config.folder,
                env=os.environ | self._variables,
            )

    def _news(self) -> str:
        text = os.pread(self._log.fileno(), os.fstat(self._log.fileno()).st_size - self._heard, self._heard)
        self._heard += len(text)
        return text.decode(errors="replace")

    def _give_up(self, status: int) -> None:
        if status < 0 or status > 128:
            # It was killed from outside. To Ray that is a lost worker, which it starts again.
            shutil.rmtree(self._folder, ignore_errors=True)
            os._exit(1)
        self._program = None
        news = self._news()
        raise Error(f"on {os.uname().nodename}: {(news.partition(ERROR)[2] or news).strip()}")
