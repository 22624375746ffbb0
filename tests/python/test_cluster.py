"""21 pairs by every route. With EDITGAUGE_CLUSTER_MODEL and EDITGAUGE_TEST_DATA, they are real edits on that model."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import editgauge
from editgauge._sizing import Crew, count_batches, size_crew
from support import MINIATURE, PROGRAM, SCRIPTED, program, told, wait_for, write_lines

BIN = Path(sys.executable).parent
MODEL = os.environ.get("EDITGAUGE_CLUSTER_MODEL")


def sound_pairs(folder):
    if MODEL:
        edits = Path(os.environ["EDITGAUGE_TEST_DATA"], "data/edits").absolute()
        rows = [json.loads(line) for line in (edits / "pairs.jsonl").read_text().splitlines()]
        return [{**row, "ref": str(edits / row["ref"]), "edited": str(edits / row["edited"])} for row in rows]
    for i, pixels in enumerate(np.random.default_rng(1).integers(0, 256, (9, 6, 8, 3), np.uint8)):
        Image.fromarray(pixels).resize((64, 48)).save(folder / f"{i}.png")
    return [
        {"key": i, "ref": f"{i % 7}.png", "edited": f"{7 + i % 2}.png", "coords": [i, 4, 50, 40]} for i in range(18)
    ]


class Night:
    def __init__(self, folder):
        rows = sound_pairs(folder)
        rows += [
            {**rows[0], "key": "gone", "edited": "gone.png"},
            {**rows[1], "key": "bare", "coords": []},
            {"key": "x"},
        ]
        write_lines(folder / "pairs.jsonl", [{**row, "instruction": str(i)} for i, row in enumerate(rows)])
        entries = {
            "iou": {"pipe_name": "sam-pipe", "init_config": {"model_path": MODEL or str(MINIATURE)}},
            "psnr": {"pipe_name": "pixel-pipe", "scope": "${env:NIGHT_SCOPE}"},
            **told(log="log")["metric_configs"],
        }
        config = folder / "config.yaml"
        config.write_text(json.dumps({"dataset": {"path": "pairs.jsonl"}, "metric_configs": entries}))
        self.arguments = [config, "--plugin-dir", SCRIPTED, "--out", "out"]
        self.environment = {"NIGHT_SCOPE": "unedit_area"}
        self.plain = folder / "out"
        assert self.start(PROGRAM, "run", *self.arguments, "--no-cache", cwd=folder).wait() == 0

    def start(self, *words, **more):
        return subprocess.Popen(list(map(str, words)), env=os.environ | self.environment, **more)

    def check(self):
        for name in ("results.jsonl", "inputs.jsonl", "results.csv"):
            assert Path("out", name).read_text() == (self.plain / name).read_text()
        found, expected = ({**editgauge.Run(folder).summary, "work": None} for folder in ("out", self.plain))
        assert found == expected
        assert [found["metrics"]["iou"][count] for count in ("scored", "not_applicable", "failed")] == [18, 1, 2]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return Night(tmp_path_factory.mktemp("night"))


def descendants(process, depth):
    """The processes that many generations below it."""
    if depth == 0:
        return [process]
    try:
        children = [
            int(c) for file in Path(f"/proc/{process}/task").glob("*/children") for c in file.read_text().split()
        ]
    except OSError:
        return []
    return [found for child in children for found in descendants(child, depth - 1)]


def stop_after(pairs):
    """Every worker stands still once so many pairs have begun, until go_on()."""
    Path("draft").write_text(str(pairs - 1))
    Path("draft").rename("log.most")
    return lambda: wait_for(lambda: Path("log").exists() and len(Path("log").read_text().split()) >= pairs)


def go_on():
    Path("log.most").unlink()


@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_ranks_of_mpirun_give_the_plain_run_though_a_worker_is_killed(night, ranks):
    mpirun = [BIN / "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks]
    midway = stop_after(6)
    with night.start(*mpirun, PROGRAM, "run", *night.arguments, "--shard", "auto", stderr=subprocess.PIPE) as process:
        midway()
        for worker in descendants(process.pid, 2):
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        go_on()
        assert b"was killed" in process.communicate()[1]
    assert process.returncode == 0
    assert sorted(folder.name for folder in Path("out").iterdir()) == [f"shard-{i}-of-{ranks}" for i in range(ranks)]
    program("merge", "out", "--out", "out")
    night.check()


# Each Python process notes what it tries to reach, and is stopped before it does.
STUB = """
import os, sys
def stop(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1]
        host = host[0] if isinstance(host, tuple) else host if event == "socket.getaddrinfo" else None
        if host not in (None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0", os.uname().nodename):
            with open(os.environ["STUB_LOG"], "a") as log:
                print("contact", host, file=log)
            raise ConnectionRefusedError(host)
with open(os.environ["STUB_LOG"], "a") as log:
    print("started", *sys.orig_argv[1:3], file=log)
sys.addaudithook(stop)
"""


def test_a_ray_that_editgauge_starts_contacts_nothing(night, tmp_path):
    Path("sitecustomize.py").write_text(STUB)
    variables = {"STUB_LOG": str(tmp_path / "stub.log"), "PYTHONPATH": f"{tmp_path}:{os.environ['PYTHONPATH']}"}
    command = [sys.executable, "-m", "editgauge.ray", "--address", "local", *night.arguments, "--no-cache"]
    subprocess.run(command, env=os.environ | night.environment | variables, check=True)
    night.check()
    log = Path("stub.log").read_text()
    assert "dashboard.py" in log  # The process that would ask the clouds.
    assert "contact" not in log


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two nodes of one core each, which talk to nothing but each other."""
    home = tmp_path_factory.mktemp("home")
    # Without this file, Ray's head asks the clouds' metadata services where it is.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")))
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Which keeps it on the loopback address.
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100 << 20}
        started = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        try:
            started.add_node(**node)
            yield started
        finally:
            started.shutdown()


def on_ray(night, cluster, *words):
    command = [sys.executable, "-m", "editgauge.ray", "--address", cluster.address, *words]
    return night.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def actor_on(node):
    """The child of the node's raylet that has the program under it."""
    for child in descendants(node.all_processes["raylet"][0].process.pid, 1):
        if any(b"_batches" in Path(f"/proc/{below}/cmdline").read_bytes() for below in descendants(child, 2)):
            return child
    return None


def test_ray_gives_the_plain_run_and_loads_a_model_once_for_each_actor(night, cluster):
    stop_after(1)
    process = on_ray(night, cluster, *night.arguments, "--no-cache")
    workers = [descendants(wait_for(lambda n=node: actor_on(n)), 2) for node in cluster.list_all_nodes()]
    stop_after(11)()
    assert workers == [descendants(actor_on(node), 2) for node in cluster.list_all_nodes()]
    go_on()
    table, errors = process.communicate()
    assert process.returncode == 0, errors
    assert table.startswith("metric")
    night.check()


def test_on_ray_a_pipe_that_crashes_or_hangs_fails_only_its_pair(night, cluster):
    Image.new("RGB", (8, 8)).save("a.png")
    orders = ["1", "crash", "2", "hang", "3"]
    write_lines(
        "pairs.jsonl", [{"key": order, "ref": "a.png", "edited": "a.png", "instruction": order} for order in orders]
    )
    Path("config.yaml").write_text(json.dumps({**told(), "timeout": 1}))
    arguments = ["config.yaml", "--pairs", "pairs.jsonl", "--out", "out", "--no-cache"]
    process = on_ray(night, cluster, *arguments, "--plugin-dir", SCRIPTED, "--min-coverage", 0.9)
    assert "crashed" in process.communicate()[1]
    assert process.returncode == 3
    assert [result["told"] for result in editgauge.Run("out")] == [1, None, 2, None, 3]

    process = on_ray(night, cluster, *arguments)
    assert "config.yaml:1: " in process.communicate()[1]
    assert process.returncode == 2
    assert len(editgauge.Run("out")) == 5


@pytest.mark.parametrize("lost", ["actor", "node"])  # The node last, since it stays lost.
def test_ray_gives_the_plain_run_after_a_loss(night, cluster, lost):
    midway = stop_after(6)
    process = on_ray(night, cluster, *night.arguments, "--no-cache")
    (node,) = cluster.worker_nodes
    actor = wait_for(lambda: actor_on(node))
    midway()
    if lost == "actor":
        os.kill(actor, signal.SIGKILL)
    else:
        node.kill_all_processes(check_alive=False, allow_graceful=False)
    go_on()
    errors = process.communicate(timeout=600)[1]
    assert process.returncode == 0, errors
    night.check()


def test_a_crew_fills_the_cluster():
    gpu_nodes = [{"CPU": 8}, {"CPU": 96, "GPU": 8}, {"CPU": 64, "GPU": 4}]
    assert size_crew(gpu_nodes, None, None, None) == Crew(12, 12, 1)
    assert size_crew(gpu_nodes, None, None, 0.5) == Crew(24, 6, 0.5)
    assert size_crew(gpu_nodes, None, None, 0) == Crew(21, 8, 0)
    assert size_crew([{}, {"CPU": 2}, {"CPU": 2}], 4, None, None) == Crew(4, 1, 0)
    with pytest.raises(editgauge.Error, match="lower --threads"):
        size_crew([{"CPU": 2}], None, 4, None)
    assert [count_batches(21, 2, None), count_batches(10**7, 64, None), count_batches(21, 2, 10)] == [21, 9766, 3]
