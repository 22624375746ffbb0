"""Pipes and preparers in Python, through the program."""

import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import editgauge
from support import FAKE, ROOT, attempt, picture, program, python, read_json, read_lines, write_lines

RUN = "run", "project/config.yaml", "--pairs=pairs.jsonl", "--out=run"
GAIN = """
    @editgauge.metric(direction="higher")
    def gain(pair):
        return float(pair.edited.mean() - pair.ref.mean())
"""


@pytest.fixture(autouse=True)
def pairs():
    """A white corner of 10x10 grows to 10, 20 or 30 pixels in width."""
    Path("project").mkdir()
    Image.fromarray(picture(10, 10)).save("ref.png")
    rows = []
    for width in (10, 20, 30):
        Image.fromarray(picture(width, 10)).save(f"{width}.png")
        rows.append({"key": width, "ref": "ref.png", "edited": f"{width}.png", "instruction": str(width)})
    write_lines("pairs.jsonl", [row | {"coords": [[0, 0, 25, 20]], "task": "grow"} for row in rows])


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


def test_the_guides_metric_is_short_and_its_second_night_is_cached():
    page = (ROOT / "docs/guide/python-metrics.md").read_text()
    code, text = (page.split(f"```{language}\n")[1].split("```")[0] for language in ("python", "yaml"))
    assert len(code.splitlines()) < 20
    Path("project/my_metrics.py").write_text(code)
    Path("project/config.yaml").write_text(text)
    for from_cache in (0, 3):
        assert [row["scores"]["gain"] for row in results()] == pytest.approx([0, 255 / 12, 255 / 6])
        assert cached() == from_cache


def test_a_change_of_its_source_or_of_a_helper_scores_again():
    module("FACTOR = 1", "helper")
    module("@editgauge.metric()\ndef it(pair):\n    from helper import FACTOR\n    return FACTOR * 2")
    config("mine:it")
    assert scores() == [2, 2, 2]
    module("FACTOR = 3", "helper")
    assert scores() == [6, 6, 6]
    Path("project/mine.py").write_text(Path("project/mine.py").read_text().replace("* 2", "* 5"))
    assert scores() == [15, 15, 15]
    module("", "unrelated")
    assert (scores(), cached()) == ([15, 15, 15], 3)


def test_a_value_that_was_changed_in_memory_stays_out_of_the_cache_and_is_not_hidden_by_it():
    module("K = 1\n@editgauge.metric(reads=())\ndef it(pair):\n    return K")
    config("mine:it")
    code = """
sys.path.insert(0, "project")
import editgauge, mine
mine.K = 5
print(editgauge.Pipeline("project/config.yaml").score("ref.png", "10.png", [[0, 0, 25, 20]])["it"])
"""
    assert (python(code).stdout, scores(), python(code).stdout) == ("5.0\n", [1, 1, 1], "5.0\n")


def test_code_that_the_cache_cannot_follow_is_not_cached():
    Path("vendored").mkdir()
    module("""
        import sys
        @editgauge.metric()
        def it(pair):
            sys.path.insert(0, "vendored")
            from net import K
            return K
    """)
    config("mine:it")
    for value in (2, 30):
        module(f"K = {value}", "net", "vendored")
        assert scores() == [value] * 3
    assert "net.py: the cache cannot follow it" in attempt(*RUN).stderr


def test_a_package_that_is_installed_again_at_its_version_scores_again(monkeypatch):
    Path("site-packages/pack-1.dist-info").mkdir(parents=True)
    Path("site-packages/pack-1.dist-info/METADATA").write_text("Name: pack\nVersion: 1\n")
    monkeypatch.setenv("PYTHONPATH", str(Path("site-packages").absolute()))
    module("import pack\n@editgauge.metric()\ndef it(pair):\n    return pack.K")
    config("mine:it")
    for value, from_cache in ((2, 0), (30, 0), (30, 3)):
        module(f"K = {value}", "pack", "site-packages")
        Path("site-packages/pack-1.dist-info/RECORD").write_text(f"pack.py,sha256={value},9\n")
        assert (scores(), cached()) == ([value] * 3, from_cache)


def test_compare_refuses_other_code_but_not_another_comment():
    config("mine:gain")
    for name, code in (("old", GAIN), ("comment", GAIN + "    # More."), ("new", GAIN.replace("float", "int"))):
        module(code)
        program(*RUN[:3], "--out", name)
    assert attempt("compare", "old", "comment").returncode != 2
    assert "--allow-change python.source" in attempt("compare", "old", "new").stderr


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


def test_two_configs_in_one_process_each_get_the_module_beside_them():
    config("twin:it")
    shutil.copytree("project", "other")
    for value, folder in enumerate(("project", "other", "project")):
        if value < 2:
            module(f"@editgauge.metric()\ndef it(pair):\n    return {value}", "twin", folder)
        assert editgauge.Pipeline(f"{folder}/config.yaml").score("ref.png", "10.png")["it"] == value % 2


def test_a_function_of_a_notebook_is_never_taken_for_its_earlier_self():
    outcome = python("""
import editgauge
for value in (1, 2):
    @editgauge.metric()
    def it(pair):
        return value
    print(editgauge.Pipeline({"metric_configs": {"it": {"pipe_name": it}}}).score("ref.png", "10.png")["it"])
""")
    assert outcome.stdout.split() == ["1.0", "2.0"], outcome.stderr


def test_an_entry_point_is_found_and_listed():
    Path("thing-1.dist-info").mkdir()
    Path("thing-1.dist-info/METADATA").write_text("Name: thing\nVersion: 1\n")
    Path("thing-1.dist-info/entry_points.txt").write_text("[editgauge.plugins]\ngain-pipe = mine:gain\n")
    module(GAIN, folder=".")
    config("gain-pipe")
    command = [sys.executable, "-m", "editgauge"]
    assert "gain-pipe    mine:gain" in subprocess.check_output([*command, "pipes"], text=True)
    subprocess.run([*command, *RUN], check=True)
    assert read_lines("run/results.jsonl")[2]["scores"]["it"] == 42.5


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("mien:gain", GAIN, "there is no module mien in"),
        ("mine.py:gain", GAIN, "MODULE:NAME"),
        ("mine:gian", GAIN, "has no 'gian'. It has gain"),
        ("mine:gain", "def gain(pair): pass", "@editgauge.metric"),
        ("mine:gain", "@editgauge.metric\ndef gain(pair): pass", "say which way is better"),
        ("mine:gain", "@editgauge.metric()\ndef gain(pair, size): pass", "'size' counts as an option"),
        ("mine:gain", "import not_there", "it imports not_there"),
        ("mine:gain", "def gain(:", "SyntaxError"),
        ("mine:gain", "class gain:\n def __init__(s): 1/0\n @editgauge.metric()\n def it(s, p): 1", "(mine.py:3)"),
    ],
)
def test_a_pipe_that_cannot_be_made_stops_the_run(name, code, words):
    module(code)
    config(name)
    outcome = attempt(*RUN)
    assert (outcome.returncode, words in outcome.stderr, "config.yaml:1" in outcome.stderr) == (2, True, True), outcome


def test_verify_finds_a_pipe_that_is_not_deterministic():
    module("import random\n@editgauge.metric()\ndef it(pair):\n    return random.SystemRandom().random()", folder=".")
    outcome = attempt("pipes", "mine:it", "--verify", "--json")
    assert {check["rule"] for check in json.loads(outcome.stdout)["checks"] if check["breach"]} == {
        "determinism",
        "thread safety",
    }


@pytest.mark.parametrize("kind", [[], ["--preparer"]])
def test_new_plugins_commands_work(kind, monkeypatch):
    commands = attempt("new-plugin", "my-idea", "--python", *kind).stderr.splitlines()[2:]
    monkeypatch.chdir("my-idea")
    assert len(commands) == 2
    for command in commands:
        program(*command.split()[1:])
    assert all(None not in row["scores"].values() for row in read_lines("run/results.jsonl")[-1:])


def test_a_pipe_for_geditbenchs_registry_runs():
    module("""
        import numpy as np
        from editgauge.geditbench import PIPE_REGISTRY, BasePipe, MaskProcessor, SAMSegmentationMixin
        @PIPE_REGISTRY.register("area-pipe")
        class AreaPipe(SAMSegmentationMixin, MaskProcessor, BasePipe):
            def __init__(self, **kwargs):
                super().__init__(**kwargs)
                self.scale = kwargs.get("scale", 1)
            def __call__(self, ref_image, edited_image, coords=None, mask_mode=None, metric="area", **kwargs):
                width, height = ref_image.size
                if metric == "it":
                    return self.make_mask(height, width, coords, return_format="3d_numpy", mode=mask_mode).sum()
                found = self.get_best_mask_in_bbox(np.array(edited_image), np.array(coords[0]))
                return self.scale * found.sum() + kwargs["offset"]
    """)
    config("mine:area-pipe", scope="unedit_area", init_config={"backend": "fake", "scale": 0.5})
    assert scores("--plugin-dir", FAKE) == [3 * (1200 - 500)] * 3
    more = "--set=metric_configs.it.metric=area", "--set=metric_configs.it.runtime_params.offset=1"
    assert scores("--plugin-dir", FAKE, *more) == [51, 101, 126]


@pytest.mark.usefixtures("torch")
def test_an_adapter_shows_a_metric_only_the_scope():
    from editgauge._adapter import tensors_in_scope

    scope = np.zeros((30, 40), bool)
    scope[2:4, 5:15] = scope[5, 5] = True
    edited, ref = tensors_in_scope(editgauge.Pair(picture(0, 0), picture(40, 30), scope_mask=scope), "cpu")
    assert (edited.shape, edited.sum(), ref.sum()) == ((1, 3, 4, 10), 3 * 21, 0)
