"""A user's project with a pipe in Python, and three pairs to score with it."""

import textwrap
from pathlib import Path

from support import attempt, read_json, read_lines, write_lines

RUN = "run", "project/config.yaml", "--pairs=pairs.jsonl", "--out=run"
GAIN = """
    @editgauge.metric(direction="higher")
    def gain(pair):
        return float(pair.edited.mean() - pair.ref.mean())
"""


def module(code, name="mine", folder="project"):
    Path(folder, f"{name}.py").write_text("import editgauge\n" + textwrap.dedent(code))


def config(name, prepare=None, **entry):
    write_lines("project/config.yaml", [{"prepare": prepare, "metric_configs": {"it": {"pipe_name": name, **entry}}}])


def results(*more):
    outcome = attempt(*RUN, *more)
    assert outcome.returncode in (0, 3), outcome.stderr
    return read_lines("run/results.jsonl")


def scores(*more):
    return [row["scores"]["it"] for row in results(*more)]


def cached():
    return read_json("run/summary.json")["work"]["pairs_cached"]
