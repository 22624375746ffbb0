"""From files to results: editgauge's whole process, against the Python scripts without their start-up."""

import dataclasses
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from setting import Setting, print_table
from workloads import Pair, write_pairs

# Of a pair's score. Below fp32, a near-tie among the candidates may fall either way, so the median pair counts.
TOLERANCE = {"fp32": 0.002, "fp16": 0.01, "bf16": 0.05, "fastest": 0.05}
AT_ITS_FASTEST = "editgauge, fastest"


@dataclass
class Outcome:
    scores: list[float]
    seconds: float
    start_up: float
    peak_mib: int
    profile: str = ""


def run_editgauge(
    program: Path, setting: Setting, pairs: Path, cache: Path | None = None, like: Outcome | None = None
) -> Outcome:
    """With `like`, it runs without a profile, and takes what that would have shown from there."""
    out = pairs.parent / "run"
    command = [str(program), "run", "sam-iou-tiny", f"--pairs={pairs}", f"--out={out}", "--quiet"]
    command += ["--set=dataset.decoding=stored"]  # As the Python pipe reads them.
    command += [] if like else ["--profile"]
    command += [f"--threads={setting.threads}", f"--cache={cache}" if cache else "--no-cache"]
    command += [f"--set=metric_configs.region_iou.init_config={json.dumps(setting.init_config())}"]
    start = time.perf_counter()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds = time.perf_counter() - start
    rows = map(json.loads, (out / "results.jsonl").read_text().splitlines())
    scores = [row["scores"]["region_iou"] for row in rows]
    if like:
        return dataclasses.replace(like, scores=scores, seconds=seconds)
    return Outcome(
        scores=scores,
        seconds=seconds,
        start_up=float(re.findall(r"^encode +(\S+)", printed, re.MULTILINE)[0]),
        peak_mib=int(re.findall(r"(\d+) MiB", printed)[0]),
        profile=printed[printed.index("\nstage") :],
    )


def run_python(procedure: str, setting: Setting, pairs: Path) -> Outcome:
    script = Path(__file__).with_name("python_scripts.py")
    command = [sys.executable, str(script), procedure, json.dumps(dataclasses.asdict(setting)), str(pairs)]
    start = time.time()
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return Outcome(found["scores"], found["seconds"], found["loaded_at"] - start, found["peak_mib"])


def require_agreement(name: str, found: Outcome, expected: Outcome, precision: str) -> None:
    differences = [abs(a - b) for a, b in zip(found.scores, expected.scores, strict=False)]
    difference = max(differences) if precision == "fp32" else statistics.median(differences)
    if not difference <= TOLERANCE[precision]:
        sys.exit(f"{name}: its scores are {difference:.4f} from the Python pipe's")


def time_runs(
    program: Path, setting: Setting, pairs: list[Pair], python_pairs: int, thrice: bool, folder: Path
) -> None:
    """The scripts get only the first `python_pairs`. editgauge's turn is between theirs, or also before and after."""
    file = write_pairs(pairs, folder / "pairs.jsonl")
    fewer = write_pairs(pairs[:python_pairs], folder / "fewer.jsonl")
    # A first night that leaves the references' masks in the cache, and none of tonight's edits.
    first_night = write_pairs([{**pair, "edited": pair["ref"]} for pair in pairs], folder / "first.jsonl")
    primed = run_editgauge(program, setting, first_night, folder / "first-cache")
    # A profile makes each stage wait for a GPU, so there the first night's stands for those of the timed runs.
    like = None if setting.device == "cpu" else primed

    def second_night() -> Outcome:
        shutil.rmtree(folder / "cache", ignore_errors=True)
        return run_editgauge(program, setting, file, shutil.copytree(folder / "first-cache", folder / "cache"), like)

    turns: dict[str, list[Outcome]] = {"editgauge": [], "editgauge, second night": []}
    fastest = dataclasses.replace(setting, precision="fastest")
    for name, procedure in (("the Python pipe", "pipe"), ("a careful script", "careful"), ("", "")):
        if thrice or procedure == "careful":
            turns["editgauge"].append(run_editgauge(program, setting, file, like=like))
            turns["editgauge, second night"].append(second_night())
            if setting.device == "cpu":
                turns.setdefault(AT_ITS_FASTEST, []).append(run_editgauge(program, fastest, file))
        if procedure:
            turns[name] = [run_python(procedure, setting, fewer)]

    outcomes = {name: sorted(some, key=lambda one: one.seconds)[len(some) // 2] for name, some in turns.items()}
    pipe = outcomes["the Python pipe"]
    rows = []
    for name, outcome in outcomes.items():
        rate = len(outcome.scores) / outcome.seconds
        lead = rate * pipe.seconds / len(pipe.scores)
        start_up = statistics.median(one.start_up for one in turns[name])
        peak = max(one.peak_mib for one in turns[name])
        rows.append([name, f"{rate:.3g}", f"{lead:.2f}", f"{start_up:.2f}", f"{peak}", f"{peak / pipe.peak_mib:.2f}"])
    print_table(
        f"{len(primed.scores)} pairs from files to results, with {Path(setting.model).name}",
        ["", "pairs/s", "times the pipe's", "start-up, s", "peak MiB", "of the pipe's"],
        rows,
    )
    if len(pairs) >= 4 * python_pairs:
        quarter = run_editgauge(
            program, setting, write_pairs(pairs[: len(pairs) // 4], folder / "quarter.jsonl"), like=like
        )
        rate = (len(pairs) - len(quarter.scores)) / (outcomes["editgauge"].seconds - quarter.seconds)
        print(f"\nWithout its start-up and its first quarter of the pairs, editgauge does {rate:.3g} pairs/s.")
    print(outcomes["editgauge"].profile, flush=True)
    for name, outcome in outcomes.items():
        require_agreement(name, outcome, pipe, (fastest if name == AT_ITS_FASTEST else setting).precision)
