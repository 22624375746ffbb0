"""Each suite from its download to its table, against the values of tools/dev/reference/make_tables.py."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from mock_judge import completion, levels
from support import ROOT, attempt, program, read_json, read_lines
from test_judged_suites import VIE_PROMPTS

DATA = ROOT / "tests/data/tables"
EXPECTED = read_json(DATA / "expected.json")
MINIATURES = [
    f"--set=clip.model_path={DATA / 'clip'}",
    f"--set=metric_configs.structure_distance.init_config.model_path={DATA / 'dino'}",
    f"--set=metric_configs.lpips_unedit_part.init_config.model_path={DATA.parent / 'suites/lpips/renamed.pth'}",
]


def scores(suite, pairs, edits, *more):
    program("run", suite, "--pairs", DATA / pairs, "--edited", DATA / edits, "--out", "mine", *more)
    return {row["key"]: row["scores"] for row in read_lines("mine/results.jsonl")}


def check(found, expected):
    assert list(found) == list(expected)
    for key, own in found.items():
        assert own == pytest.approx({name: expected[key][name] for name in own}, rel=1e-4, abs=1e-5)


def exported(form):
    return pd.read_csv(io.StringIO(program("export", "mine", "--format", form, "--out", "-")))


@pytest.mark.parametrize("layout", ["pie", "pie-hub"])
def test_pie_bench_has_all_its_columns(layout):
    found = scores("pie-bench", layout, "pie-edits", *MINIATURES)
    check(found, EXPECTED["pie-bench"])
    names = [name for name in EXPECTED["pie-bench"]["000000000000"] if name != "antialiased"]
    assert list(exported("pie-bench")) == ["file_id", *(f"mine|{name}" for name in names)]
    assert list(read_json("mine/summary.json")["metrics"][names[0]]["by_task"]) == [
        "0_random_140",
        "1_change_object_80",
    ]


def test_the_structure_distance_can_follow_a_newer_torchvision():
    option = "--set=metric_configs.structure_distance.runtime_params.antialias=true"
    for key, own in scores("pie-bench", "pie", "pie-edits", *MINIATURES, option).items():
        assert own["structure_distance"] == pytest.approx(EXPECTED["pie-bench"][key]["antialiased"], rel=1e-4)


def test_magicbrush_on_the_real_clip_and_dino():
    options = ["--set=dataset.split=dev", f"--set=dataset.captions={DATA / 'local_captions.json'}"]
    options.append("--set=metric_configs.dinov2=")
    check(scores("magicbrush", "magicbrush", "magicbrush-edits", *options), EXPECTED["magicbrush"])

    program(
        "extract",
        "magicbrush",
        "--pairs",
        DATA / "magicbrush",
        "--out",
        "jobs",
        *options,
        "--set=dataset.turns=iterative",
    )
    found = [(row["save_as"], row["instruction"], row["target_caption"]) for row in read_lines("jobs/pairs.jsonl")]
    assert found == [
        ("7/7_iter_2.png", "Do step 1; Do step 2", "A cat"),
        ("12/12_1.png", "Do step 1", "A tilted cat with a sign"),
    ]


def test_emu_edit_on_the_real_clip_and_dino():
    check(scores("emu-edit", "emu", "emu-edits"), EXPECTED["emu-edit"])
    table, expected = exported("emu-edit").set_index("task"), pd.DataFrame(EXPECTED["emu-edit"]).T.dropna().mean()
    assert table.loc["overall", expected.index].to_dict() == pytest.approx(expected.to_dict(), abs=1e-4)
    assert table["nulls"].to_dict() == {"add": 0, "color": 1, "overall": 1}


def test_gedit_bench_goes_through_extract_and_an_editor_to_its_table(server):
    shutil.copytree(DATA / "gedit", "download")
    shutil.copy(next(Path("download").glob("*.arrow")), "download/cache-0a1b.arrow")
    program("extract", "gedit-bench", "--pairs", "download", "--out", "jobs")
    for row in read_lines("jobs/pairs.jsonl"):
        Path("mine-edits", row["save_as"]).parent.mkdir(parents=True, exist_ok=True)
        lighter = Image.open(Path("jobs", row["ref"])).point(
            lambda level, row=row: level + 20 * row["instruction"].isascii()
        )
        lighter.save(Path("mine-edits", row["save_as"]))
    assert Path("mine-edits/fullset/subject-add/cn/k2.png").exists()

    Path("vie_prompts.py").write_text(VIE_PROMPTS)
    server.reply = lambda body: completion({"score": [levels(body)[-1] // 20] * 2, "reasoning": ""})
    judge = [f"--set=judge.base_url={server.url}", "--set=judge.prompts=vie_prompts.py"]
    program("run", "gedit-bench", "--pairs", "download", "--edited", "mine-edits", "--out", "mine", *judge)
    table = exported("gedit-bench").query("task == 'average'").set_index(["language", "subset"])["O"]
    # The sources score 1, 3 and 5, and the English edits one more.
    assert table.to_dict() == {
        ("cn", "full"): 3.5,
        ("cn", "intersection"): 4,
        ("en", "full"): 4.5,
        ("en", "intersection"): 5,
    }


def test_another_suites_table_is_refused():
    outcome = attempt("run", "magicbrush", "--pairs", DATA / "emu", "--edited", DATA / "emu-edits", "--out", "run")
    assert "MagicBrush has the columns img_id, turn_index" in outcome.stderr
