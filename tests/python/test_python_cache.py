"""What the cache and the gate make of the code of a pipe in Python."""

from pathlib import Path

import pytest

from project import GAIN, RUN, cached, config, module, results, scores
from support import ROOT, attempt, program, python

pytestmark = pytest.mark.usefixtures("project")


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
