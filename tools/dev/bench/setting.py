"""What the contenders have in common, and how they take turns."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import Sam2Model, logging

ROOT = Path(__file__).resolve().parents[3]
PHOTO = ROOT / "configs" / "demo" / "ref" / "dog.jpg"
PYTORCH = f"PyTorch {torch.__version__.split('+')[0]}"
HAS_BF16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()  # Elsewhere it is emulated, and many times slower.
TYPES = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}


@dataclass(frozen=True)
class Setting:
    model: str  # a Hub id or a folder
    device: str
    precision: str
    threads: int

    def init_config(self) -> dict[str, str]:
        return {"model_path": self.model, "device": self.device, "precision": self.precision}

    def load(self) -> Sam2Model:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        torch.set_num_threads(self.threads)
        return Sam2Model.from_pretrained(self.model, dtype=TYPES[self.precision]).to(self.device).eval()

    def wait(self) -> None:
        if self.device != "cpu":
            torch.cuda.synchronize()


def groups_of(threads: int) -> int:
    """How many images editgauge takes at once on a CPU."""
    return -(-threads // 8)


def repeated(work: Callable[[], object], times: int, setting: Setting) -> Callable[[], object]:
    def run() -> None:
        with torch.inference_mode():
            for _ in range(times):
                work()
        setting.wait()

    return run


class Timer:
    """editgauge's side, in the process of model_timer.cpp."""

    def __init__(self, program: Path, kind: str, options: object, image: Path, threads: int) -> None:
        command = [str(program), kind, json.dumps(options), str(image), str(threads)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)

    def do(self, work: str) -> None:
        print(work, file=self.process.stdin)
        if not self.process.stdout or not self.process.stdout.readline():
            sys.exit("model_timer failed")


def take_turns(contenders: Mapping[str, Callable[[], object]], rounds: int, warm_ups: int = 1) -> dict[str, float]:
    """Each one's median seconds."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(warm_ups + rounds):
        for name, work in contenders.items():
            time.sleep(0.25)  # The last one's threads spin for a while before they sleep.
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds[warm_ups:]) for name, seconds in times.items()}


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}\n")
    for row in (header, ["-" * (width - 1) + ("-" if i == 0 else ":") for i, width in enumerate(widths)], *rows):
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        print("|", " | ".join(cells), "|", flush=True)
