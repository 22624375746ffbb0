"""Runs judge-pipe and parser-grounder against a real server, which it starts. This proves only the protocol."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parents[2] / "configs/demo/no_boxes.jsonl"


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(1)
    sys.exit("the server did not start")


def run(program: str, config: dict[str, Any], folder: Path) -> Any:
    """The summary. The model may well give no reply that can be read, which is exit status 3."""
    (folder / "config.yaml").write_text(json.dumps(config))
    places = ["--pairs", str(DEMO), "--out", str(folder / "run"), "--cache", str(folder / "cache")]
    status = subprocess.run(
        [program, "run", str(folder / "config.yaml"), *places, "--limit", "1"], check=False
    ).returncode
    if status not in (0, 3):
        sys.exit(f"the run exited with {status}")
    return json.loads((folder / "run/summary.json").read_text())


def check(program: str, server: dict[str, Any], folder: Path) -> dict[str, bool]:
    judge = {"metric_configs": {"following": {"pipe_name": "judge-pipe", "init_config": server | {"attempts": 1}}}}
    first = run(program, judge, folder)
    reply = json.loads((folder / "run/evidence.jsonl").read_text()).get("facts", {}).get("reply", "")
    print("The judge said:", reply)
    again = run(program, judge, folder)
    grounder = {
        "prepare": {"parser-grounder": server | {"box_convention": "qwen3-vl", "keep": 0}},
        "metric_configs": {"l1": {"pipe_name": "pixel-pipe"}},
    }
    grounded = run(program, grounder, folder)
    return {
        "the judge's reply is evidence": bool(reply),
        "its tokens are counted": first["work"]["prompt_tokens"] > 0,
        "its name is in the fingerprint": server["model"] in str(first["fingerprint"]["following"].get("served_model")),
        "a second run makes no call": (first["work"]["calls"], again["work"]["calls"]) == (1, 0),
        "the parser is answered": grounded["work"]["completion_tokens"] > 0,
    }


def main() -> int:
    program, transformers, model = sys.argv[1:]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {
        "base_url": f"http://127.0.0.1:{port}/v1",
        "model": model,
        "json_schema": False,
        "max_tokens": 64,
        "timeout": 800,
    }
    command = [transformers, "serve", model, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command) as server:
        try:
            wait_for(server, port)
            outcomes = check(program, options, Path(folder))
        finally:
            server.terminate()
    for claim, holds in outcomes.items():
        print("ok    " if holds else "FAILED", claim)
    return 0 if all(outcomes.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
