import re
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
from PIL import Image

import editgauge
from support import MINIATURE, ROOT, SCRIPTED, picture, program, python, told, write_lines

L1 = {"metric_configs": {"l1": {"pipe_name": "pixel-pipe"}}}


@pytest.fixture
def rows():
    for folder, lost in {"ref": 0, "good": 1, "poor": 8}.items():
        Path(folder).mkdir()
        for i in range(12):
            Image.fromarray(picture(10 + i, 20 - lost)).save(f"{folder}/{i}.png")
    return [{"key": i, "ref": Path(f"ref/{i}.png"), "coords": [[0, 0, 30, 25]]} for i in range(12)]


def test_a_run_goes_into_pandas_as_its_csv_does(rows):
    run = editgauge.run(L1, pd.DataFrame(rows), out="night", edited={"mine": "good"})
    table, csv = pd.DataFrame(run), pd.read_csv("night/results.csv")
    assert run.complete
    assert list(table.columns) == list(csv.columns)
    assert list(table["l1"]) == pytest.approx([(10 + i) / 1200 for i in range(12)])
    assert pd.DataFrame(run.metrics).loc[0, "mean"] == pytest.approx(15.5 / 1200)
    assert list(editgauge.Run("night")) == list(run)


def test_compare_gives_the_gates_answer(rows):
    good, poor = (editgauge.run(L1, rows, out=f"runs/{name}", edited=name, quiet=True) for name in ("good", "poor"))
    comparison = editgauge.compare(good, poor, junit="gate.xml")
    assert not comparison
    assert pd.DataFrame(comparison).set_index("metric").loc["l1", "difference"] == pytest.approx(7 * 15.5 / 1200)
    assert "<failure" in Path("gate.xml").read_text()
    assert editgauge.compare(good, poor, min_effect={"l1": 0.5}).passed
    with pytest.raises(editgauge.Error, match="no such folder"):
        editgauge.compare(good, "gone")


def test_shards_merge(rows):
    shards = [editgauge.run(L1, rows, out="parts", edited="good", shard=f"{i}/2", cache=False) for i in range(2)]
    assert [len(shard) for shard in shards] == [6, 6]
    assert list(editgauge.merge(*shards, out="whole")) == list(editgauge.run(L1, rows, out="plain", edited="good"))


def test_a_run_survives_a_crash_and_says_when_it_is_incomplete(rows, capsys):
    pairs = [{**row, "instruction": "crash" if row["key"] == 1 else "1"} for row in rows[:3]]
    run = editgauge.run(told(), pairs, out="night", edited="good", plugin_dirs=SCRIPTED, min_coverage=0.9)
    assert [result["told"] for result in run] == [1, None, 1]
    assert run.complete is False
    assert "crashed" in capsys.readouterr().err


def test_faults_are_raised():
    with pytest.raises(editgauge.Error, match=r"^gone\.jsonl"):
        editgauge.run(L1, "gone.jsonl", out="night")
    with pytest.raises(TypeError, match="score_many"):
        editgauge.run(L1, [{"ref": picture(1, 1), "edited": "a.png"}], out="night")
    with pytest.raises(editgauge.Error, match=r"summary\.json"):
        editgauge.Run("gone")


def test_the_module_is_the_program_too():
    outcome = python("import runpy; sys.argv = ['', '--version']; runpy.run_module('editgauge', run_name='__main__')")
    assert outcome.stdout == program("--version") == f"editgauge {editgauge.__version__}\n"


def test_the_manuals_examples_run(rows):
    write_lines("pairs.jsonl", [{**row, "ref": str(row["ref"])} for row in rows])
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide/python.md").read_text(), re.DOTALL))
    model = {"metric_configs": {"region_iou": {"pipe_name": "sam-pipe", "init_config": {"model_path": str(MINIATURE)}}}}
    code = re.sub('"(sam-iou-tiny|auto)"', repr(model), code).replace("facebook/sam2.1-hiera-tiny", str(MINIATURE))
    Path("out").mkdir()
    Path("good").rename("out/step_800")
    Path("poor").rename("out/step_900")
    names = {"ref_image": picture(10, 10), "edited_image": picture(10, 5)}
    names |= {"validation": [{"source": [picture(9, 9)], "instruction": ["Add a dog"]}], "step": 1, "writer": Mock()}
    names["model"] = lambda batch: [picture(9, 5)]
    exec(code.replace("47, 143, 512, 512", "0, 0, 20, 20").replace("min_coverage=0.99", "limit=2"), names)
    assert names["table"]["region_iou"].notna().all()
