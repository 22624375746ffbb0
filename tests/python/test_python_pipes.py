"""What pipes and preparers in Python get and give, and what their faults cost."""

import json
from pathlib import Path

import pytest

import editgauge
from project import GAIN, RUN, config, module, results, scores
from support import FAKE, attempt, program, read_json, read_lines, write_lines

pytestmark = pytest.mark.usefixtures("project")


def test_a_pipe_may_change_the_directory_and_leaves_no_process_behind():
    module("""
        import os, subprocess
        os.chdir("project")
        @editgauge.metric()
        def it(pair):
            ended = subprocess.Popen(["sleep", "600"]); ended.terminate(); ended.wait()
            return subprocess.Popen(["sleep", "600"]).pid
    """)
    config("mine:it", timeout=20)
    assert [Path(f"/proc/{child:.0f}").exists() for child in scores()] == [False] * 3


def test_parameters_of_other_types_keep_their_defaults_or_take_what_yaml_has():
    module("""
        from dataclasses import dataclass, field
        @dataclass
        class Any:
            tags: list[str] = field(default_factory=list)
            sizes: list[int] = (1, 2)
            @editgauge.metric()
            def it(self, pair, device=None):
                return len(self.tags) + sum(self.sizes) + (device or 0)
    """)
    config("mine:Any")
    assert scores() == [3] * 3
    config("mine:Any", init_config={"sizes": [5]}, runtime_params={"device": 10})
    assert scores() == [15] * 3
    assert "sizes" in attempt(*RUN, "--set=metric_configs.it.init_config.size=1").stderr


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise KeyError('gone')", "KeyError: 'gone' (mine.py:7)"),
        ("sys.exit(4)", "SystemExit"),
        ("ctypes.string_at(0)", "crashed (Segmentation fault)"),
        ("time.sleep(3600)", "timeout"),
        ("ctypes.PyDLL(None).sleep(3600)", "timeout"),
        ("return float('nan')", "NaN"),
        ("return pair.ref", "an array of the shape (30, 40, 3)"),
        ("return '1'", "returned str"),
        ("pair.ref[0] = 0", "read-only"),
        ("return len(pair.task)", "reads=['task']"),
    ],
)
def test_a_fault_costs_one_null(fault, reason):
    module(f"""
        import ctypes, sys, time
        @editgauge.metric()
        def it(pair):
            if pair.instruction == "20":
                {fault}
            return 7
    """)
    config("mine:it", timeout=2 if reason == "timeout" else 600)
    rows = results()
    assert [row["scores"]["it"] for row in rows] == [7, None, 7]
    assert rows[1]["nulls"]["it"]["kind"] == "failed"
    assert reason in rows[1]["nulls"]["it"]["reason"]


def test_a_class_has_options_scopes_and_evidence_and_is_not_made_on_a_cached_night():
    module("""
        from pathlib import Path
        from typing import Annotated, Literal
        class Lit:
            def __init__(self, weights: Path, mode: Literal["sum", "mean"] = "mean"):
                print("made")
                self.factor, self.mode = int(weights.read_text()), mode
            @editgauge.metric(uses_scope=True, reads=["task"])
            def lit(self, pair, bonus: Annotated[int, editgauge.Option(range=(0, 9))] = 0):
                value = getattr(pair.edited[pair.scope_mask][:, 0] > 0, self.mode)()
                return editgauge.Score(self.factor * value + bonus, facts={"task": pair.task}, flags=["seen"])
            @editgauge.metric("lower")
            def other(self, pair):
                return None
    """)
    Path("project/w.txt").write_text("2")
    entry = {"metric": "lit", "scope": "edit_area", "init_config": {"weights": "w.txt", "mode": "sum"}}
    config("mine:Lit", **entry, runtime_params={"bonus": 1})
    first, second = attempt(*RUN), attempt(*RUN)
    assert (first.stderr.count("made"), second.stderr.count("made"), "made" in first.stdout) == (1, 0, False)
    assert scores() == [201, 401, 501]
    assert [read_lines("run/evidence.jsonl")[0][name] for name in ("facts", "flags")] == [{"task": "grow"}, ["seen"]]
    Path("project/w.txt").write_text("1")
    assert scores() == [101, 201, 251]
    assert results("--set=metric_configs.it.runtime_params=", "--set=metric_configs.it.metric=other")[0]["nulls"] == {
        "it": {"kind": "not_applicable", "reason": "it returned None"}
    }
    assert "from 0 to 9" in attempt(*RUN, "--set=metric_configs.it.runtime_params.bonus=10").stderr
    assert "mode" in attempt(*RUN, "--set=metric_configs.it.init_config.mdoe=sum").stderr


def test_other_options_arrive_typed_and_count_by_content_and_secrets_are_not_stored(monkeypatch):
    module("""
        class Any:
            def __init__(self, **options):
                self.options = options
            @editgauge.metric()
            def it(self, pair):
                return editgauge.Score(len(open(self.options["file"]).read()), facts={"typed": self.options["typed"]})
    """)
    monkeypatch.setenv("PASS", "from-the-environment")
    typed = {"list": [1, 2.5, True, "007", None]}
    options = {"file": "w.txt", "typed": typed, "api_key": "written-in-the-config", "deep": {"pass": "${env:PASS}"}}
    config("mine:Any", init_config=options)
    for text in ("a", "ab"):
        Path("w.txt").write_text(text)
        assert scores() == [len(text)] * 3
    assert json.dumps(read_lines("run/evidence.jsonl")[0]["facts"]) == json.dumps({"typed": typed})
    assert "-the-" not in Path("run/summary.json").read_text()


def test_pipes_share_the_pixels_and_take_one_call_at_a_time_outside_the_timeout():
    module("""
        import time
        busy = []
        @editgauge.metric()
        def slow(pair):
            busy.append(1); time.sleep(0.9); together = len(busy); busy.pop()
            return together
        @editgauge.metric()
        def address(pair):
            return pair.edited.ctypes.data
    """)
    entries = {"it": {"pipe_name": "mine:slow", "timeout": 2.5}} | {n: {"pipe_name": "mine:address"} for n in "ab"}
    write_lines("project/config.yaml", [{"metric_configs": entries}])
    assert "worker" not in attempt(*RUN, "--threads=3").stderr
    for row in read_lines("run/results.jsonl"):
        assert (row["scores"]["it"], row["scores"]["a"]) == (1, row["scores"]["b"])


def test_the_sam_mixin_shares_the_runs_model_and_the_report_imports_nothing():
    module("""
        open("imports", "a").write(".")
        class Overlap(editgauge.SamMixin):
            @editgauge.metric(needs_boxes=True)
            def overlap(self, pair):
                before, after = (self.best_masks(image, pair.boxes) for image in (pair.ref, pair.edited))
                return editgauge.Score.mean_of(
                    editgauge.BoxEvidence(box, (a & b).sum() / (a | b).sum(), ref=a, edited=b)
                    for box, a, b in zip(pair.boxes, before, after))
    """)
    names = {"it": "mine:Overlap", "iou": "sam-pipe"}
    entries = {entry: {"pipe_name": name, "init_config": {"backend": "fake"}} for entry, name in names.items()}
    write_lines("project/config.yaml", [{"metric_configs": entries}])
    assert scores("--plugin-dir", FAKE) == [1, 0.5, 0.4]
    assert read_json("run/summary.json")["work"]["images_encoded"] == 3
    ours, theirs = (line["boxes"][0]["edited"] for line in read_lines("run/evidence.jsonl")[2:4])
    assert (ours["mask"], ours["area"]) == (theirs["mask"], 200)
    editgauge.compare("run", "run")._repr_html_()
    assert Path("imports").read_text() == "."


def test_a_preparer_gives_a_mask_and_text():
    module("""
        class Changed:
            def __init__(self, word="x"):
                self.word = word
            @editgauge.preparer(gives_mask=True, gives_text="target_caption", reads_edit=True)
            def find(self, pair):
                if not (mask := (pair.ref != pair.edited).any(axis=2)).any():
                    return editgauge.Score.not_applicable("no change")
                return editgauge.Preparation(mask=mask, text={"target_caption": self.word}, facts={"n": mask.sum()})
        @editgauge.metric(uses_scope=True, reads="target_caption")
        def it(pair):
            return pair.scope_mask.sum() + len(pair.target_caption)
    """)
    config("mine:it", {"mine:Changed": {"word": "abc"}}, scope="edit_area")
    assert scores() == [None, 103, 203]
    assert read_lines("run/inputs.jsonl")[2]["prepared"]["mine:Changed"]["n"] == 200
    config("mine:Changed")
    assert "is a preparer" in attempt(*RUN).stderr


def test_shards_merge_and_every_way_to_start_agrees():
    module(GAIN)
    config("mine:gain")
    expected = scores("--no-cache")
    for shard in ("0/2", "1/2"):
        attempt(*RUN[:3], "--out=shards", f"--shard={shard}")
    assert [row["it"] for row in editgauge.merge("shards", out="merged")] == expected
    assert [row["it"] for row in editgauge.run(RUN[1], "pairs.jsonl", out="python", cache=False)] == expected
    assert editgauge.Pipeline(RUN[1]).score("ref.png", "20.png")["it"] == expected[1]
    assert json.loads(program("score", "ref.png", "30.png", "--config", RUN[1], "--json"))["scores"] == {"it": 42.5}
    program("check", *RUN[1:3])
