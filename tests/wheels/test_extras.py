"""Beside pip's own pyarrow and ONNX Runtime."""

import json

import onnxruntime  # noqa: F401
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from installed import DOG, ROOT, scores_of

import editgauge


def test_parquet_gives_what_its_images_give_as_files():
    entries = {"l1": {"pipe_name": "pixel-pipe"}}
    pq.write_table(pa.table({name: [{"bytes": DOG[name].read_bytes()}] for name in ("ref", "edited")}), "dog.parquet")
    (result,) = editgauge.run({"metric_configs": entries}, "dog.parquet", out="table", cache=False)
    assert result.scores == scores_of(entries)


def test_an_onnx_file_gives_the_references_value():
    data = ROOT / "tests/data/networks"
    pipe = editgauge.load_pipe("onnx-pipe", model_path=data / "both.onnx", output="mean")
    expected = json.loads((data / "expected.json").read_text())["of_both"]
    assert pipe(data / "ref.jpg", data / "edited.jpg", metric="score") == pytest.approx(expected, abs=1e-4)
