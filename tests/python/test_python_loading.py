"""How pipes in Python are found, started, verified and adapted."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import editgauge
from project import GAIN, RUN, config, module, scores
from support import FAKE, attempt, picture, program, read_lines

pytestmark = pytest.mark.usefixtures("project")


def test_two_configs_in_one_process_each_get_the_module_beside_them():
    config("twin:it")
    shutil.copytree("project", "other")
    for value, folder in enumerate(("project", "other", "project")):
        if value < 2:
            module(f"@editgauge.metric()\ndef it(pair):\n    return {value}", "twin", folder)
        assert editgauge.Pipeline(f"{folder}/config.yaml").score("ref.png", "10.png")["it"] == value % 2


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
