"""Entries that a formula makes of other entries."""

import json

import pytest
from PIL import Image

import editgauge
from support import attempt, program, read_json, read_lines, write_lines

PIPES = {"l1": {"pipe_name": "pixel-pipe"}, "inside": {"pipe_name": "pixel-pipe", "metric": "l1", "scope": "edit_area"}}


def formula(text, **more):
    return {"formula": text, "direction": "higher", **more}


def run(entries, out="run", *more):
    for level in (0, 51):
        Image.new("L", (8, 8), level).save(f"{level}.png")
    rows = [("boxed", "51.png", [[0, 0, 4, 4]]), ("plain", "51.png", []), ("same", "0.png", []), ("lost", "no.png", [])]
    write_lines("pairs.jsonl", [{"key": key, "ref": "0.png", "edited": to, "coords": boxes} for key, to, boxes in rows])
    write_lines("config.yaml", [{"metric_configs": entries}])
    return attempt("run", "config.yaml", "--pairs", "pairs.jsonl", "--out", out, *more)


def test_a_formula_keeps_its_place_and_takes_on_the_null_of_a_term():
    entries = {"last": formula("2 * total"), **PIPES, "total": formula("inside + l1"), "inverse": formula("1 / l1")}
    assert run(entries).returncode == 0
    boxed, plain, same, lost = read_lines("run/results.jsonl")
    assert list(boxed["scores"]) == list(entries)
    assert list(boxed["scores"].values()) == pytest.approx([0.8, 0.2, 0.2, 0.4, 5])
    reason = plain["nulls"]["inside"]["reason"]
    assert plain["nulls"]["last"] == {"kind": "not_applicable", "reason": f"total: inside: {reason}"}
    assert "no finite value" in same["nulls"]["inverse"]["reason"]
    assert lost["nulls"]["last"]["kind"] == "failed"

    scores = editgauge.Pipeline("config.yaml").score("0.png", "51.png", [[0, 0, 4, 4]])
    assert scores["last"] == pytest.approx(0.8)


def test_a_value_outside_the_range_is_a_failure():
    run({**PIPES, "mine": formula("10 * l1", range=[0, 1])})
    boxed, _, same, _ = read_lines("run/results.jsonl")
    assert "outside its range" in boxed["nulls"]["mine"]["reason"]
    assert same["scores"]["mine"] == 0


def test_a_new_formula_needs_no_new_scores_and_compare_notices_it():
    run({**PIPES, "mine": formula("1 - l1")}, "first")
    run({**PIPES, "mine": formula("1-l1")}, "spaced")
    run({**PIPES, "mine": formula("1 - 2 * l1")}, "second")
    assert read_json("second/summary.json")["work"]["pairs_cached"] == 3
    assert read_lines("second/results.jsonl")[0]["scores"]["mine"] == pytest.approx(0.6)
    assert attempt("compare", "first", "spaced").returncode != 2
    assert "formula: for mine it was 1-l1 and is 1-2*l1" in attempt("compare", "first", "second").stderr


def test_shards_with_a_formula_merge_to_the_whole_run():
    entries = {"mine": formula("1 - l1", range=[0, 1]), **PIPES}
    run(entries)
    for shard in (0, 1):
        run(entries, "parts", "--shard", f"{shard}/2")
    program("merge", "parts", "--out", "merged")
    assert read_json("merged/summary.json")["metrics"] == read_json("run/summary.json")["metrics"]
    assert json.loads(program("score", "0.png", "51.png", "--box=0,0,4,4", "--config=config.yaml", "--json"))["scores"][
        "mine"
    ] == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"mine": formula("l1 + insid")}, "uses 'insid', which is no entry"),
        ({"my-l1": PIPES["inside"], "mine": formula("my-l1")}, "such as `my-l1` in backticks"),
        ({"a": formula("b"), "b": formula("a + l1")}, "uses itself"),
        ({"mine": formula("1 + 1")}, "names no entry"),
        ({"mine": formula("l1 +")}, "config.yaml:1"),
        ({"mine": formula("l1", pipe_name="pixel-pipe")}, "takes no pipe_name"),
        ({"mine": formula("l1", range=[1, 0])}, "such as [0, 1]"),
        ({"mine": {"formula": "l1"}}, "no gate watches 'mine'"),
    ],
)
def test_a_fault_in_a_formula_is_named(entries, message):
    assert message in run(PIPES | entries).stderr
