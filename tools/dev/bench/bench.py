"""Times editgauge against its peers. They take turns in one run, with equal threads."""

import argparse
import os
import re
import tempfile
from pathlib import Path

import torch

from auto_cost import time_auto
from cores import time_cores
from model_alone import time_model
from setting import TYPES, Setting
from suite_metrics import time_dino, time_ssim
from whole_runs import time_runs
from workloads import made_pairs, real_pairs, seeded_model

PARTS = ["model", "pairs", "auto", "suites", "pie-bench", "cores"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--full", action="store_true", help="large too, more rounds, and all the pairs")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", help="the first scores all the pairs, and the others two")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--precision", choices=TYPES, help="by default fp32 on a CPU, and fp16 on a GPU")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seeded", action="store_true", help="random weights, for a host without the Hub")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    on_cpu = arguments.device == "cpu"
    sizes = arguments.sizes or (["large"] if not on_cpu else ["tiny", "large"] if arguments.full else ["tiny"])
    precision = arguments.precision or ("fp32" if on_cpu else "fp16")
    rounds = 5 if arguments.full else 3
    processor = re.findall(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[0]
    hardware = f"{arguments.threads} threads of {processor} ({torch.backends.cpu.get_cpu_capability()})"
    print(hardware if on_cpu else f"{torch.cuda.get_device_name()} and {hardware}", f"in {precision}.", end=" ")
    print(f"The model's times are medians of {rounds} turns.", flush=True)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = [seeded_model(size, folder) if arguments.seeded else f"facebook/sam2.1-hiera-{size}" for size in sizes]
        settings = [Setting(str(model), arguments.device, precision, arguments.threads) for model in models]
        count = (18 if arguments.full else 2) if on_cpu else (1000 if arguments.full else 400)
        data = Path(os.environ["EDITGAUGE_TEST_DATA"]) if on_cpu and os.environ.get("EDITGAUGE_TEST_DATA") else None
        pairs = real_pairs(data)[:count] if data else made_pairs(count, folder)
        if "model" in arguments.parts:
            time_model(arguments.build, settings[0], pairs, rounds, with_decoder=True)
            for setting in settings[1:]:
                time_model(arguments.build, setting, pairs[:2], rounds, with_decoder=False)
        if "pairs" in arguments.parts:
            time_runs(arguments.build / "bin/editgauge", settings[0], pairs, 18, arguments.full, folder)
        if "auto" in arguments.parts and on_cpu:
            time_auto(arguments.build, arguments.threads, 30 if arguments.full else 10, data, folder)
        if "suites" in arguments.parts:
            time_ssim(arguments.build / "tools/dev/bench/model_timer", settings[0], rounds, folder)
            time_dino(arguments.build / "tools/dev/bench/model_timer", settings[0], rounds)
        if "pie-bench" in arguments.parts:
            from pie_table import time_pie_bench  # It needs lpips, which a GPU's host may lack.

            time_pie_bench(arguments.build / "bin/editgauge", settings[0], 20 if arguments.full else 6, folder)
        if "cores" in arguments.parts and on_cpu:
            time_cores(arguments.build / "tools/dev/bench/model_timer", settings[0], rounds)


if __name__ == "__main__":
    main()
