"""hf://datasets/…, against a mock of the Hub on this machine."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest

from support import ROOT, attempt, read_lines

COMMIT = "c" * 40
SOURCE = ROOT / "tests/data/tables/magicbrush"
FILES = {str(file.relative_to(SOURCE)): file.read_bytes() for file in SOURCE.rglob("*.parquet")}
FILES |= {
    "loose/pairs.csv": b"ref,edited\na #1.jpg,x",
    "loose/a #1.jpg": (ROOT / "configs/demo/ref/dog.jpg").read_bytes(),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.command, self.path))
        name = unquote(self.path).removeprefix(f"/datasets/lab/set/resolve/{COMMIT}/")
        listing = {"sha": COMMIT, "siblings": [{"rfilename": name} for name in [*FILES, "loose/../../../../out"]]}
        body = json.dumps(listing).encode() if self.path == "/api/datasets/lab/set/revision/main" else FILES.get(name)
        self.send_response(401 if "gated" in self.path else 404 if body is None else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body or b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def extract(address, out="jobs", *more):
    return attempt("extract", "auto", "--pairs", address, "--out", out, *more)


def test_only_the_split_is_downloaded_and_only_once(hub, monkeypatch):
    assert "several splits" in extract("hf://datasets/lab/set").stderr
    assert extract("hf://datasets/lab/set", "jobs", "--set", "dataset.split=dev").returncode == 0
    assert [row["key"] for row in read_lines("jobs/pairs.jsonl")] == ["7_1", "7_inde_2", "12_1"]
    assert not any("train" in path or "loose" in path for _, path in hub.asked)
    file = next(Path("hub/datasets--lab--set/snapshots", COMMIT, "data").glob("dev-00000*"))
    assert file.resolve().parent.name == "blobs"

    hub.asked.clear()
    assert extract(f"hf://datasets/lab/set@{COMMIT}/data/{file.name}", "one").returncode == 0
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert extract("hf://datasets/lab/set/data/", "again", "--set", "dataset.split=dev").returncode == 0
    assert "is not downloaded" in extract("hf://datasets/lab/set", "train", "--set", "dataset.split=train").stderr
    assert hub.asked == []


def test_a_pairs_file_brings_the_files_beside_it_and_nothing_outside_the_data_set(hub):
    assert extract("hf://datasets/lab/set/loose/pairs.csv").returncode == 0
    assert not any("out" in path or "parquet" in path for _, path in hub.asked)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("hf://lab/set", "as hf://datasets/OWNER/NAME"),
        ("hf://datasets/lab/set/../x", "as hf://datasets/OWNER/NAME"),
        ("hf://datasets/lab/absent", "no such data set"),
        ("hf://datasets/lab/gated", "set HF_TOKEN"),
        ("hf://datasets/lab/set/absent", "no such file or folder"),
    ],
)
def test_a_wrong_address_is_named(hub, address, message):
    assert message in extract(address).stderr
