from pathlib import Path

import pytest
from PIL import Image

from mock_judge import MockJudge
from support import picture, write_lines


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EDITGAUGE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def server():
    with MockJudge() as judge:
        yield judge
        judge.shutdown()


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="the environment for CUDA has no PyTorch")


@pytest.fixture
def project():
    """A white corner of 10x10 grows to 10, 20 or 30 pixels in width."""
    Path("project").mkdir()
    Image.fromarray(picture(10, 10)).save("ref.png")
    rows = []
    for width in (10, 20, 30):
        Image.fromarray(picture(width, 10)).save(f"{width}.png")
        rows.append({"key": width, "ref": "ref.png", "edited": f"{width}.png", "instruction": str(width)})
    write_lines("pairs.jsonl", [row | {"coords": [[0, 0, 25, 20]], "task": "grow"} for row in rows])
