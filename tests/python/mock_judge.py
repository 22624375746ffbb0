"""A chat server on this machine, whose replies a test scripts."""

import base64
import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image


def completion(content, finish_reason="stop", model="judge-2026", **choice):
    message = {"role": "assistant", "content": content if isinstance(content, str | None) else json.dumps(content)}
    return {
        "model": model,
        "choices": [{"message": message, "finish_reason": finish_reason, **choice}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


def parts(body, kind):
    return [part[kind] for part in body["messages"][-1]["content"] if part["type"] == kind]


def text(body):
    return "".join(parts(body, "text"))


def images(body):
    return [Image.open(io.BytesIO(base64.b64decode(part["url"].split(",")[1]))) for part in parts(body, "image_url")]


def levels(body):
    """The grey of each plain picture."""
    return [round(np.mean(image)) for image in images(body)]


def plain(level, size=(16, 12)):
    name = f"{level}.png"
    Image.new("RGB", size, (level,) * 3).save(name)
    return name


class MockJudge(ThreadingHTTPServer):
    """`reply(body)` gives a completion, a status with its body, or None to drop the connection."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.reply = lambda body: completion({"reasoning": "fine", "score": levels(body)[-1] % 11})
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def config(self, entries=None, **options):
        """Writes judge.yaml."""
        judge = {"pipe_name": "judge-pipe", "init_config": {"base_url": self.url, "model": "judge", **options}}
        entries = entries or {"following": {}}
        with Path("judge.yaml").open("w") as file:
            json.dump({"metric_configs": {name: judge | entry for name, entry in entries.items()}}, file)
        return "judge.yaml"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):  # The client may have been killed.
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.requests.append(body)
            if (reply := self.server.reply(body)) is None:
                return
            status, content = reply if isinstance(reply, tuple) else (200, reply)
            self.send_response(status)
            self.send_header("retry-after-ms", "5")
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass
