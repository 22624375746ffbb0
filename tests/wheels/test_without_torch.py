import subprocess
from pathlib import Path

import numpy as np
import pytest
from installed import DEMO, DOG, scores_of

import editgauge


def test_what_needs_no_model_works():
    assert editgauge.load_pipe("pixel-pipe")(np.zeros((4, 4)), np.full((4, 4), 0.2), metric="l1") == pytest.approx(0.2)
    assert 0 < scores_of({"ssim": {"pipe_name": "ssim-pipe"}})["ssim"] < 1
    for command in ("report run --out run.html", "new-plugin mine --python", "pipes"):
        subprocess.run(["editgauge", *command.split()], check=True)
    assert None not in next(iter(editgauge.run("mine/config.yaml", DEMO / "pairs.jsonl", out="own"))).scores.values()


def test_no_library_comes_from_where_it_was_built():
    editgauge.load_pipe("pixel-pipe")
    files = {Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines() if ".so" in line}
    assert not [file for file in files if (file.parent.parent / "conda-meta").exists()]
    assert sum(file.name.startswith("libstdc++") for file in files) == 1


def test_what_is_missing_says_which_extra_has_it():
    with pytest.raises(editgauge.Error, match=r"editgauge\[torch\]"):
        editgauge.run("demo", out="run")
    Path("pairs.parquet").write_bytes(b"PAR1")
    with pytest.raises(editgauge.Error, match=r"editgauge\[arrow\]"):
        editgauge.run("demo", "pairs.parquet", out="run")
    Path("net.onnx").write_bytes(b"0" * 100)
    with pytest.raises(editgauge.Error, match=r"editgauge\[onnx\]"):
        scores_of({"cosine": {"pipe_name": "onnx-pipe", "init_config": {"model_path": "net.onnx"}}}, DOG)
