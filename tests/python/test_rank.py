"""`editgauge rank` and preference pairs, against the values of tools/dev/reference/make_rankings.py."""

import json
from pathlib import Path

import pytest
from PIL import Image

from mock_judge import completion, images, levels, plain
from support import ROOT, attempt, program, read_json, read_lines, write_lines

EXPECTED = read_json(ROOT / "tests/data/rankings.json")
FIELDS = ("dimension", "key", "a", "b", "winner")


def elo(*arguments):
    program("rank", *arguments, "--out", "ranking")
    return {name: rating["elo"] for name, rating in read_json("ranking/ranking.json")["editors"].items()}


def write_votes(tournament):
    write_lines("votes.jsonl", [dict(zip(FIELDS, vote.split(), strict=True)) for vote in tournament["votes"]])
    return "votes.jsonl"


@pytest.mark.parametrize("weights", ["balanced", "by-votes"])
@pytest.mark.parametrize("tournament", EXPECTED["tournaments"])
def test_elo_equals_scipys_fit(tournament, weights):
    assert elo("--votes", write_votes(tournament), "--weights", weights) == pytest.approx(tournament[weights], abs=0.01)


def test_intervals_equal_numpys_bootstrap_within_its_noise():
    tournament = EXPECTED["tournaments"][0]
    elo("--votes", write_votes(tournament), "--rounds", 4000)
    for name, rating in read_json("ranking/ranking.json")["editors"].items():
        low, high = tournament["ci95"][name]
        assert rating["ci95"] == pytest.approx([low, high], abs=0.06 * (high - low))


def test_votes_are_read_from_a_spreadsheet_and_from_geditbenchs_files():
    tournament = EXPECTED["tournaments"][1]
    votes = [vote.split() for vote in tournament["votes"]]
    rows = [
        f"{dimension};{key};{a};{b}; { {'a': a, 'b': 'B', 'tie': 'Tie'}[winner] }"
        for dimension, key, a, b, winner in votes
    ]
    Path("votes.csv").write_text("\r\n".join(["Dimension;Key;A;B;Winner", *rows, "d0;0;Zed;m9;"]), "utf-16")
    assert elo("--votes", "votes.csv") == pytest.approx(tournament["balanced"], abs=0.01)

    words = {"a": "Image A", "b": "Image B", "tie": "Tie", "": "Failed"}
    for name in ("d0", "d1", "d2"):
        own = [vote for vote in [*votes, [name, 0, "Zed", "m9", ""]] if vote[0] == name]
        write_lines(
            name, [{"key": f"{key}_pair_{a}_vs_{b}", "results": {"winner": words[won]}} for _, key, a, b, won in own]
        )
    assert elo("--votes", "d0", "d1", "d2") == pytest.approx(tournament["balanced"], abs=0.01)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,x,y,z", "votes.csv:2: the winner is 'z'"),
        ("1,x,x,a", "same editor"),
        ("1,x,,a", "has no 'b'"),
        ("1,B,A,A", "a side or an editor"),
        ("1,x,X,a", "count as two editors"),
        ("", "no vote"),
        ("1,x,y,a\n1,v,w,a", "never met"),
    ],
)
def test_faulty_votes_are_named(rows, message):
    Path("votes.csv").write_text("key,a,b,winner\n" + rows)
    assert message in attempt("rank", "--votes", "votes.csv", "--out", "ranking").stderr


def test_an_editors_name_stays_text():
    write_lines("votes.jsonl", [{"key": 1, "a": "=1+1", "b": "</script>", "winner": "a"}])
    elo("--votes", "votes.jsonl")
    assert "'=1+1" in Path("ranking/ranking.csv").read_text()
    assert Path("ranking/ranking.html").read_text().count("</script>") == 2


def write_edits(editors):
    """Each editor's edits are a little brighter than the last one's."""
    rows = [
        {"key": key, "editor": name, "ref": plain(255), "edited": plain(10 * place + key), "instruction": "Brighter"}
        for place, name in enumerate(editors)
        for key in range(3)
    ]
    write_lines("pairs.jsonl", rows)
    return "--pairs", "pairs.jsonl"


def test_a_judge_ranks_in_both_orders_and_a_new_editor_asks_only_its_own_matches(server):
    server.reply = lambda body: completion({"winner": "Image A" if levels(body)[1] > levels(body)[2] else "b"})
    found = elo(server.config(rubric="following"), *write_edits(["m9", "m10", "M2"]))
    assert list(found) == ["M2", "m10", "m9"]
    assert len(server.requests) == 3 * 6
    assert elo("--votes", Path("ranking/votes.jsonl").rename("votes.jsonl")) == found
    assert next(iter(elo("judge.yaml", *write_edits(["m9", "m10", "M2", "new"])))) == "new"
    assert len(server.requests) == 3 * 12


def test_both_orders_cancel_a_bias_that_one_order_shows(server):
    server.reply = lambda body: completion("?" if levels(body)[1:] == [0, 10] else {"winner": "A"})
    arguments = server.config(), *write_edits(["m10", "m9", "M2"])
    assert elo(*arguments) == pytest.approx({"m10": 1000, "m9": 1000, "M2": 1000})
    assert len(read_lines("ranking/votes.jsonl")) == 16
    assert "goes by position" in attempt("rank", *arguments, "--out", "ranking").stderr
    assert list(elo(*arguments, "--one-order")) == ["M2", "m9", "m10"]


def test_a_dimension_without_verdicts_is_left_out_and_a_users_votes_are_not_overwritten(server):
    server.reply = lambda body: completion({"winner": "tie"} if len(levels(body)) == 3 else "?")
    command = "rank", server.config({"following": {}, "quality": {}}), *write_edits(["x", "y"]), "--out", "ranking"
    assert attempt(*command).returncode == 3
    assert read_json("ranking/ranking.json")["votes"] == 6
    Path("ranking/votes.jsonl").write_text("mine")
    assert "would overwrite" in attempt(*command).stderr
    assert Path("ranking/votes.jsonl").read_text() == "mine"


def test_a_metric_ranks_by_its_direction():
    Path("l1.yaml").write_text("metric_configs: {l1: {pipe_name: pixel-pipe}}")
    pairs = write_edits(["dark", "dim", "bright"])
    program("run", "l1.yaml", *pairs, "--out", "run")
    assert list(elo("run", "--metric", "l1")) == ["bright", "dim", "dark"]
    elo("run", "--metric", "l1", "--tie-margin", 0.05)
    assert read_json("ranking/ranking.json")["winners"]["tie"] == 6
    assert "--metric" in attempt("rank", "l1.yaml", *pairs, "--out", "ranking").stderr


def test_preference_pairs_follow_geditbenchs_rules(server):
    expected = EXPECTED["preferences"]
    rows = []
    for key, edits in enumerate(expected["scores"]):
        for editor, scores in enumerate(edits):
            Image.new("RGB", (4, 4), tuple(scores)).save(name := f"{key}-{editor}.png")
            rows.append({"key": key, "editor": editor, "ref": plain(0), "edited": name, "task": "color_alter"})
    write_lines("pairs.jsonl", rows)
    names = ("first", "second", "third")
    Path("colours.yaml").write_text(
        json.dumps(
            {
                "user_prompt": [{"text": "a"}, {"image": {"source": "edited_image"}}],
                "metrics": {name: {} for name in names},
            }
        )
    )
    server.reply = lambda body: completion(dict(zip(names, images(body)[0].getpixel((0, 0)), strict=True)))
    program(
        "run",
        server.config({name: {} for name in names}, rubric="colours.yaml"),
        "--pairs",
        "pairs.jsonl",
        "--out",
        "run",
    )
    Path("rules.json").write_text(json.dumps({"color_alter": expected["rules"]}))

    for more, tiers in [([], {"AC", "BC", "AB"}), (["--head-tail"], {"AC"})]:
        found = json.loads(
            program("export", "run", "--format", "preferences", "--rules", "rules.json", "--out", "-", *more)
        )
        steps = [1 if "Image A" in pair["gpt_response"] else -1 for pair in found]
        assert set(steps) == {1, -1}
        chosen = [
            [Path(file).stem for file in pair["edited_image_paths"][::step]]
            for pair, step in zip(found, steps, strict=True)
        ]
        wanted = [
            [f"{key}-{a}", f"{key}-{b}"]
            for key, pairs in enumerate(expected["pairs"])
            for a, b, tier in pairs
            if tier in tiers
        ]
        assert sorted(chosen) == sorted(wanted)
