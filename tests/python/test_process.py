"""How the module behaves as a guest in a process."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import editgauge
from support import BOXES, DOG, MINIATURE, SCRIPTED, picture, python, told, wait_for

SCORE = "print(editgauge.SAMPipe(model_path=MINIATURE, threads=1)(*DOG, BOXES))"
OURS = "import editgauge; from support import *"
THEIRS = "import torch, cv2; torch.ones(64, 64).matmul(torch.ones(64, 64)); cv2.blur(torch.ones(9, 9).numpy(), (3, 3))"


@pytest.fixture(scope="module")
def expected():
    return editgauge.SAMPipe(model_path=MINIATURE, threads=1)(*DOG, BOXES)


@pytest.mark.parametrize("steps", [(THEIRS, OURS, SCORE), (OURS, SCORE, THEIRS, SCORE)], ids=["before", "after"])
@pytest.mark.usefixtures("torch")
def test_torch_and_cv2_may_come_before_or_after(steps, expected):
    outcome = python("\n".join(steps))
    assert outcome.returncode == 0, outcome.stderr
    assert outcome.stdout.split() == [str(expected)] * steps.count(SCORE)


@pytest.mark.usefixtures("torch")
def test_it_neither_changes_nor_minds_torchs_settings(expected):
    outcome = python(f"""
import threading, torch
torch.set_num_threads(3)
torch.set_default_dtype(torch.float64)
{OURS}
with torch.autocast("cpu", torch.bfloat16):
    {SCORE}
threading.Thread(target=lambda: print(torch.get_num_threads())).start()
""")
    assert outcome.stdout.split() == [str(expected), "3"], outcome.stderr


@pytest.mark.parametrize("start", ["import torch", "pass"], ids=["imported", "installed"])
def test_another_torch_is_refused_with_the_cure_and_other_pipes_work(start):
    Path("torch").mkdir()
    Path("torch/version.py").write_text("__version__ = '2.4.1+cu121'")
    Path("torch/__init__.py").write_text("from .version import __version__")
    outcome = python(f"{start}; {OURS}; print(editgauge.load_pipe('pixel-pipe')(*DOG) > 0); {SCORE}")
    assert (outcome.returncode, outcome.stdout) == (1, "True\n")
    assert "this process has PyTorch 2.4.1+cu121" in outcome.stderr
    assert "pip install" in outcome.stderr


def test_a_forked_process_loads_its_own_models(expected):
    outcome = python(f"""
import os
{OURS}
pipe = editgauge.SAMPipe(model_path=MINIATURE, threads=1)
pipe(*DOG, BOXES)
if os.fork() == 0:
    print(pipe(*DOG, BOXES))
else:
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
""")
    assert (outcome.returncode, outcome.stdout.strip()) == (0, str(expected)), outcome.stderr


def test_python_runs_while_a_pair_is_scored():
    """The pipe waits for a reader of its log, which only this thread can be."""
    os.mkfifo("log")
    pipeline = editgauge.Pipeline(told(log=str(Path("log").absolute())), plugin_dirs=SCRIPTED)
    found = []
    thread = threading.Thread(target=lambda: found.append(pipeline(picture(1, 1), picture(1, 1), instruction="7")))
    thread.start()
    thread.join(0.2)
    assert thread.is_alive()
    assert Path("log").read_text() == "7\n"
    thread.join()
    assert found[0]["told"] == 7


@pytest.mark.parametrize(
    "call",
    [
        "pipeline(*DOG, instruction='hang')",
        "editgauge.run(config, [dict(ref=DOG[0], edited=DOG[1], instruction='hang')], out='o', plugin_dirs=SCRIPTED)",
    ],
    ids=["score", "run"],
)
def test_ctrl_c_ends_a_call_that_would_take_an_hour(call):
    code = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path.append({str(Path(__file__).parent)!r})
{OURS}
config = told(log="log")
pipeline = editgauge.Pipeline(config, plugin_dirs=SCRIPTED)
try:
    {call}
except KeyboardInterrupt:
    sys.exit(int(pipeline(*DOG, instruction="42")["told"]))
"""
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        try:
            wait_for(Path("log").exists, 60)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 42
        finally:
            process.kill()
