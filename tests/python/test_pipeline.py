import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import editgauge
from editgauge import Pipeline
from support import DEMO, FAKE, MINIATURE, ROOT, SCRIPTED, picture, told

ENTRIES = {
    "iou": {"pipe_name": "sam-pipe", "init_config": {"backend": "fake"}},
    "l1": {"pipe_name": "pixel-pipe", "scope": "edit_area"},
}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline({"metric_configs": ENTRIES}, plugin_dirs=FAKE)


def test_it_gives_the_rows_of_a_run(monkeypatch):
    overrides = {"metric_configs.region_iou.init_config.model_path": MINIATURE, "metric_configs.presence": None}
    run = editgauge.run("demo", out="run", overrides=overrides)
    monkeypatch.chdir(DEMO)
    pipeline = Pipeline("demo", overrides=overrides)
    assert pipeline.fingerprints == run.summary["fingerprint"]
    assert list(pipeline.score_many(pd.read_json("pairs.jsonl", lines=True))) == list(run)

    rows = [json.loads(line) for line in Path("pairs.jsonl").read_text().splitlines()]
    held = [{**row, "ref": Image.open(row["ref"]), "edited": Image.open(row["edited"])} for row in rows]
    assert [(found.scores, found.flags) for found in pipeline.score_many(held)] == [(r.scores, r.flags) for r in run]


def test_a_result_has_scores_nulls_flags_and_evidence(pipeline):
    result = pipeline.score(picture(10, 10), picture(10, 5), (0, 0, 20, 20), key="k", step=np.int64(900))
    assert (result.key, result.scores, result.meta) == ("k", {"iou": 0.5, "l1": 0.125}, {"step": 900})
    assert editgauge.decode_mask(result.evidence["iou"]["boxes"][0]["edited"]["mask"]).sum() == 50
    assert pickle.loads(pickle.dumps(result)).scores == result.scores

    bare = pipeline(picture(1, 1), picture(1, 1))
    assert bare["iou"] is None
    assert bare.nulls["iou"]["kind"] == bare["iou.null"] == "not_applicable"
    assert "identical" in bare.flags
    assert Pipeline({"metric_configs": {"l1": ENTRIES["l1"]}}, flags=False)(picture(1, 1), picture(1, 1)).flags == []


def test_results_go_into_pandas_and_a_bad_pair_is_a_null(pipeline):
    pairs = [
        (picture(10, 10), picture(10, 5), [(0, 0, 20, 20)]),
        {"ref_image": picture(10, 10), "edited_image": "gone.png", "boxes": [(0, 0, 20, 20)], "task": "color"},
        (picture(10, 10), picture(10, 5), [(0, 0, 20)]),
        {"ref": picture(10, 10)},
    ]
    table = pd.DataFrame(pipeline.score_many(pairs))
    assert list(table.columns[:6]) == ["key", "editor", "ref", "edited", "iou", "l1"]
    assert list(table["key"][:3]) == ["0", "gone", "2"]
    assert table["iou"].mean() == 0.5
    assert list(table["iou.null"][1:]) == ["failed"] * 3
    for reason, cause in zip(table["iou.reason"][1:], ["gone.png", "four numbers", "no 'edited'"], strict=True):
        assert cause in reason
    assert table["meta.task"][1] == "color"


@pytest.mark.parametrize("name", ["bits.png", "blue.png", "deep_ones.png", "half_size.png", "hole.png", "opaque.png"])
def test_a_mask_in_memory_is_what_its_file_is(pipeline, name):
    file = ROOT / "tests/data/masks" / name
    ref, edited = np.random.default_rng(1).integers(0, 256, (2, 48, 64, 3), np.uint8)
    expected = pipeline.score(ref, edited, mask=file).scores
    assert None not in expected.values()
    assert pipeline.score(ref, edited, mask=Image.open(file)).scores == expected


def test_the_configs_convention_reads_the_boxes():
    config = {"dataset": {"box_format": "xywh"}, "metric_configs": {"l1": ENTRIES["l1"]}}
    assert Pipeline(config)(picture(10, 10), picture(10, 5), [(5, 5, 10, 10)])["l1"] == 0.25


def test_an_endless_iterable_is_read_as_results_are_taken(pipeline):
    pairs = ((picture(10, 10), picture(10, 1 + i % 10), [(0, 0, 20, 20)]) for i in itertools.count())
    assert [result["iou"] for result in itertools.islice(pipeline.score_many(pairs), 3)] == [0.1, 0.2, 0.3]


def test_threads_share_a_pipeline(pipeline):
    heights = list(range(1, 11)) * 10
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(
            lambda height: pipeline(picture(10, 10), picture(10, height), [(0, 0, 20, 20)])["iou"], heights
        )
    assert list(found) == [height / 10 for height in heights]


def test_a_fault_of_the_config_names_its_line():
    Path("config.yaml").write_text("metric_configs:\n  l1:\n    pipe_name: pixel-pipe\n    scop: all\n")
    with pytest.raises(editgauge.Error, match=r"config\.yaml:4.*Did you mean 'scope'"):
        Pipeline("config.yaml")


def test_it_pickles_by_its_config(monkeypatch):
    Path("config.yaml").write_text(json.dumps({"metric_configs": ENTRIES}))
    pickled = pickle.dumps(Pipeline("config.yaml", overrides=["metric_configs.l1="], plugin_dirs=FAKE))
    monkeypatch.chdir("/")
    assert pickle.loads(pickled)(picture(10, 10), picture(10, 5), [(0, 0, 20, 20)]).scores == {"iou": 0.5}


def test_it_shares_the_cache_with_runs_and_keys_pixels_by_their_content():
    config = told(log=str(Path("calls").absolute()))
    pixels = np.zeros((8, 8, 3), np.uint8)
    Image.fromarray(pixels).save("a.png")
    Path("pairs.jsonl").write_text(json.dumps({"ref": "a.png", "edited": "a.png", "instruction": "1"}))
    editgauge.run(config, "pairs.jsonl", out="run", plugin_dirs=SCRIPTED)

    def calls_after(image, **options):
        assert Pipeline(config, plugin_dirs=SCRIPTED, **options)(image, image, instruction="1")["told"] == 1
        return len(Path("calls").read_text().splitlines())

    assert [calls_after(image) for image in ("a.png", pixels, pixels.copy(), pixels + 1)] == [1, 2, 2, 3]
    assert calls_after(pixels, cache=False) == 4
