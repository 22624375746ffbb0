"""`editgauge agree`, against the values of tools/dev/reference/make_agreement.py."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import ROOT, attempt, program, read_json, write_lines

EXPECTED = read_json(ROOT / "tests/data/agreement.json")
EDITORS = "xyz"
RATINGS = [
    (key, editor, rater, rating)
    for key, row in enumerate(EXPECTED["ratings"])
    for editor, given in zip(EDITORS, row, strict=True)
    for rater, rating in enumerate(given)
]
# The sum with 2^52 rounds to a whole number, so that equal errors give equal leads.
CONFIG = {
    "metric_configs": {
        "l1": {"pipe_name": "pixel-pipe"},
        "error": {"formula": "255 * l1 + 2^52 - 2^52", "direction": "lower"},
        "merit": {"formula": "-error", "direction": "higher"},
    }
}


def score(out="run", editors=EDITORS, named=True):
    rows = []
    for key, errors in enumerate(EXPECTED["errors"]):
        for editor in editors:
            ref, edited = key, key + errors[EDITORS.index(editor)]
            for level in (ref, edited):
                Image.new("L", (8, 8), level).save(f"{level}.png")
            row = {"key": str(key), "ref": f"{ref}.png", "edited": f"{edited}.png", "task": ["add", "remove"][key % 2]}
            rows.append(row | ({"editor": editor} if named else {}))
    write_lines("pairs.jsonl", rows)
    write_lines("config.yaml", [CONFIG])
    program("run", "config.yaml", "--pairs", "pairs.jsonl", "--out", out)


def table(header, rows, separator=",", encoding="utf-8"):
    Path("people.csv").write_text("\n".join(separator.join(map(str, row)) for row in [header.split(), *rows]), encoding)
    return "people.csv"


def agree(file, *runs):
    return json.loads(program("agree", *(runs or ["run"]), "--ratings", file, "--json"))


def check(found, expected):
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, abs=1e-9), name


def test_ratings_give_scipys_figures_whichever_way_is_better():
    score()
    found = agree(table("key editor rater quality", RATINGS))
    for entry in ("error", "merit"):
        check(found["metrics"][entry]["quality"], EXPECTED["of_ratings"])
    check(found["raters"]["quality"], EXPECTED["among_raters"])
    for task, figures in EXPECTED["by_task"].items():
        own = found["metrics"]["error"]["quality"]["by_task"][task]
        assert [own["spearman"], own["kendall"], own["accuracy"]] == pytest.approx(figures)


def test_votes_give_scipys_figures_whichever_edit_is_named_first():
    score()
    rows = []
    for key, a, b, given in EXPECTED["votes"]:
        for turn, vote in enumerate(given):
            rows.append((key, *((b, a) if (turn + key) % 2 == 0 else (a, b)), ["tie", a, b][vote]))
    found = agree(table("key a b winner", rows))
    check(found["metrics"]["error"]["winner"], EXPECTED["of_votes"])
    check(found["raters"]["winner"], EXPECTED["among_voters"])


def test_means_spreadsheets_lists_and_a_run_for_each_editor_give_the_same():
    for editor in EDITORS:
        score(editor, editor, named=False)
    edits = [
        (key, editor, given)
        for key, row in enumerate(EXPECTED["ratings"])
        for editor, given in zip(EDITORS, row, strict=True)
    ]
    means = [(key, editor, "fine", str(np.mean(given)).replace(".", ",")) for key, editor, given in edits]
    found = agree(table("Key Editor comment quality", [*means, (0, "x", "", "n/a")], ";", "utf-16"), *EDITORS)
    assert list(found["raters"]) == ["quality"]
    assert found["raters"]["quality"]["spearman"] is None
    check(found["metrics"]["error"]["quality"], EXPECTED["of_ratings"])

    write_lines("lists.jsonl", [{"key": key, "editor": editor, "quality": given} for key, editor, given in edits])
    check(agree("lists.jsonl", *EDITORS)["raters"]["quality"], EXPECTED["among_raters"])


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("key editor q", [(0, "x", 1), (1, "x", 2), (2, "x", "good")], "people.csv:4: 'good' in the column q"),
        ("key q", [(0, 1)], "add a column editor with one of x, y, z"),
        ("key editor q", [("0.png", "x", 1)], "It has '0.png' by 'x', and the run has '0' by 'x'"),
        ("key editor q", [(0, "x", 1), (99, "x", 1)], "left out 1 edit that the run lacks"),
        ("key editor q", [("", "x", 1)], "people.csv:2: it has no key"),
        ("key editor note", [(0, "x", "fine")], "no column holds ratings"),
        ("key editor rater q", [(0, "x", 7, 1), (0, "x", 7, 3)], "again 1 time"),
    ],
)
def test_a_fault_in_the_ratings_is_named(header, rows, message):
    score()
    assert message in attempt("agree", "run", "--ratings", table(header, rows)).stderr
