"""Pairs from Parquet and Arrow files that pyarrow writes, and results as Parquet."""

import gzip
import io
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from support import attempt, program, read_lines, write_lines

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
COLUMNS = ["--set", "dataset.columns={ref: before, edited: after, key: name}"]


@pytest.fixture(autouse=True)
def config():
    write_lines("l1.yaml", [{"metric_configs": {"l1": {"pipe_name": "pixel-pipe"}}}])


def png(level):
    Image.new("L", (8, 8), level).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def table(levels=range(7)):
    """A pair's l1 is its level over 255. The third has its edit in a file of its own."""
    Path("beside.png").write_bytes(png(2))
    after = [{"path": "beside.png"} if level == 2 else {"bytes": png(level), "path": "x.png"} for level in levels]
    return pa.table(
        {
            "name": [f"k{level}" for level in levels],
            "before": pa.array([png(0) for _ in levels], pa.large_binary()),
            "after": pa.array(after, IMAGE),
            "coords": [[[0.5, 0, 4, 4]] for _ in levels],
            "task": pa.array(["even" if level % 2 == 0 else "odd" for level in levels]).dictionary_encode(),
            "extra": [{"seed": 2**60 + level, "scale": float("nan"), "ok": True} for level in levels],
        }
    )


def run(pairs, *more):
    return attempt("run", "l1.yaml", "--pairs", pairs, "--out", "run", *more)


def levels(pairs, *more):
    outcome = run(pairs, *COLUMNS, *more)
    assert outcome.returncode == 0, outcome.stderr
    return {row["key"]: round(255 * row["scores"]["l1"]) for row in read_lines("run/results.jsonl")}


def write_arrow(file, opener=pa.ipc.new_stream, **options):
    with opener(file, table().schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table(), 3)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.parquet", lambda file: pq.write_table(table(), file)),
        ("t.parquet", lambda file: pq.write_table(table(), file, 2, compression="zstd", write_statistics=False)),
        ("t.parquet", lambda file: pq.write_table(table(), file, 3, use_dictionary=False, data_page_version="2.0")),
        ("t.arrow", write_arrow),
        ("t.arrow", lambda file: write_arrow(file, pa.ipc.new_file)),
    ],
)
def test_images_and_fields_come_from_their_columns(name, write):
    write(name)
    assert levels(name) == {f"k{level}": level for level in range(7)}
    meta = read_lines("run/results.jsonl")[1]["meta"]
    assert meta == {"task": "odd", "extra": {"seed": 2**60 + 1, "scale": None, "ok": True}}
    assert "lacks an image" not in attempt("report", "run", "--out", "report.html").stderr
    assert levels(name, "--set", "dataset.where.task=odd") == {"k1": 1, "k3": 3, "k5": 5}


def test_a_folder_is_read_in_order_and_a_split_must_be_chosen():
    Path("set/data").mkdir(parents=True)
    for name, own in (("test-00001-of-00002", [5]), ("test-00000-of-00002", [3, 4]), ("train-00000-of-00001", [1])):
        pq.write_table(table(own), f"set/data/{name}.parquet")
    assert "several splits" in run("set", *COLUMNS).stderr
    assert "Did you mean 'test'" in run("set", *COLUMNS, "--set", "dataset.split=tset").stderr
    assert list(levels("set", "--set", "dataset.split=test")) == ["k3", "k4", "k5"]


def test_classes_have_their_names_and_partitions_their_columns():
    labels = {
        "huggingface": json.dumps({"info": {"features": {"kind": {"names": ["add", "style"], "_type": "ClassLabel"}}}})
    }
    rows = table([3, 4]).append_column("kind", [[0, 1]]).replace_schema_metadata(labels)
    for place, editor in enumerate("xy"):
        Path(f"parts/editor={editor}").mkdir(parents=True)
        pq.write_table(rows.slice(place, 1), f"parts/editor={editor}/0.parquet")
    assert levels("parts", "--set", "dataset.where.kind=style") == {"k4": 4}
    assert read_lines("run/results.jsonl")[0]["editor"] == "y"
    assert "such as add, style" in run("parts", *COLUMNS, "--set", "dataset.where.kind=colour").stderr


def test_a_missing_column_and_a_damaged_file_are_named():
    pq.write_table(table(), "t.parquet")
    assert "no column 'ref'" in run("t.parquet").stderr
    assert "no column 'befor', which dataset.columns names. Did you mean 'before'" in (
        run("t.parquet", "--set", "dataset.columns.ref=befor").stderr
    )
    write_arrow("t.arrow")
    for name in ("t.parquet", "t.arrow"):
        whole = Path(name).read_bytes()
        for content in (b"", whole[:-8], whole[: len(whole) // 2], b"version https://git-lfs.github.com/spec/v1"):
            Path(name).write_bytes(content)
            outcome = run(name, *COLUMNS)
            assert outcome.returncode == 2
            assert name in outcome.stderr and "download it again" in outcome.stderr
    write_arrow("t.arrow", compression="zstd")
    assert "images are compressed" in run("t.arrow", *COLUMNS).stderr


def test_text_may_be_compressed_and_have_other_columns():
    for level in (0, 9):
        Path(f"{level}.png").write_bytes(png(level))
    Path("p.jsonl.gz").write_bytes(gzip.compress(b'{"name": "a", "before": "0.png", "after": "9.png"}\n'))
    Path("p.csv.gz").write_bytes(gzip.compress(b"name,before,after\na,0.png,9.png\n"))
    assert levels("p.jsonl.gz") == levels("p.csv.gz") == {"a": 9}
    Path("p.csv.gz").write_bytes(Path("p.csv.gz").read_bytes()[:-6])
    assert "damaged or cut short" in run("p.csv.gz", *COLUMNS).stderr


def test_results_as_parquet_have_types_and_nulls():
    Path("0.png").write_bytes(png(0))
    rows = [{"key": "=1+1", "edited": "0.png", "seed": 2**60 + 1, "ok": True}, {"key": "猫", "edited": "absent.png"}]
    write_lines("pairs.jsonl", [row | {"ref": "0.png"} for row in rows])
    run("pairs.jsonl")
    program("export", "run", "--format", "parquet", "--out", "results.parquet")
    found = pq.read_table("results.parquet").to_pydict()
    assert [found[name] for name in ("key", "l1", "l1.null", "meta.seed", "meta.ok")] == [
        ["=1+1", "猫"],
        [0, None],
        [None, "failed"],
        [2**60 + 1, None],
        [True, None],
    ]
    assert pd.read_parquet("results.parquet")["l1"].dtype == "float64"


def test_extract_keeps_to_its_folder_and_overwrites_nothing():
    pq.write_table(table([1, 3]).set_column(0, "name", [["a/b", "../out"]]), "t.parquet")
    command = ["extract", "l1.yaml", "--pairs", "t.parquet", "--out", "jobs", *COLUMNS]
    outcome = attempt(*command)
    assert outcome.returncode == 3 and "'../out' is no name for a file" in outcome.stderr
    (row,) = read_lines("jobs/pairs.jsonl")
    assert (row["ref"], row["save_as"], row["task"]) == ("sources/a/b.png", "a/b.png", "odd")
    assert Path("jobs", row["ref"]).read_bytes() == png(0)
    assert "it is there already" in attempt(*command).stderr
