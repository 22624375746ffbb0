import subprocess
import sys

import pytest
from installed import DOG, ROOT, read_lines

import editgauge

EXPECTED = read_lines(ROOT / "tests/data/demo_expected.jsonl")
THEIRS = "import torch, cv2; torch.ones(64, 64) @ torch.ones(64, 64); cv2.blur(torch.ones(9, 9).numpy(), (3, 3))"
OURS = f"""
import editgauge
pipe = editgauge.SAMPipe(model_path="facebook/sam2.1-hiera-tiny")
print(pipe("{DOG["ref"]}", "{DOG["edited"]}", {[box["box"] for box in EXPECTED[0]["boxes"]]}))
"""


def test_the_demo_agrees_with_transformers():
    found = {result.key: result["region_iou"] for result in editgauge.run("demo", out="run")}
    assert found == pytest.approx({row["key"]: row["iou"] for row in EXPECTED}, abs=0.001)


@pytest.mark.parametrize("steps", [(THEIRS, OURS), (OURS, THEIRS)], ids=["before", "after"])
def test_pips_torch_and_opencv_may_come_before_or_after(steps):
    printed = subprocess.check_output([sys.executable, "-c", "\n".join(steps)])
    assert float(printed) == pytest.approx(EXPECTED[0]["iou"], abs=0.001)


def test_every_back_end_loads():
    folder = editgauge._torch.backend_folder()
    libraries = [str(library) for library in folder.glob("*.so")]
    assert len(libraries) >= 6
    subprocess.run(
        [sys.executable, "-c", "import ctypes, sys, torch; [*map(ctypes.CDLL, sys.argv[1:])]", *libraries], check=True
    )
