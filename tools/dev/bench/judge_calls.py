"""Times judge-pipe against a server that takes 200 ms, as a share of what 64 requests at a time allow."""

import asyncio
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

DELAY, CONCURRENCY, PAIRS = 0.2, 64, 3200
REPLY = json.dumps({"choices": [{"message": {"content": '{"score": 5}'}}]}).encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    header = await reader.readuntil(b"\r\n\r\n")
    await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", header)[0]))
    await asyncio.sleep(DELAY)
    writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(REPLY), REPLY))
    writer.close()


async def main(program: Path, folder: Path) -> None:
    random = np.random.default_rng(0)
    for i in range(PAIRS):
        Image.fromarray(random.integers(0, 256, (64, 64, 3), np.uint8)).save(folder / f"{i}.png")
    rows = [{"ref": "0.png", "edited": f"{i}.png", "instruction": "Add a hat"} for i in range(PAIRS)]
    (folder / "pairs.json").write_text(json.dumps(rows))
    server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=4 * CONCURRENCY)
    options = {"base_url": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", "model": "mock"}
    entry = {"pipe_name": "judge-pipe", "init_config": options | {"concurrency": CONCURRENCY}}
    (folder / "judge.yaml").write_text(json.dumps({"metric_configs": {"following": entry}}))

    start = time.perf_counter()
    command = "run judge.yaml --pairs pairs.json --out run --cache cache --quiet --print-folder"
    process = await asyncio.create_subprocess_exec(
        program, *command.split(), cwd=folder, stdout=asyncio.subprocess.DEVNULL
    )
    if await process.wait() != 0:
        sys.exit("the run failed")
    rate = json.loads((folder / "run/summary.json").read_text())["work"]["calls"] / (time.perf_counter() - start)
    print(f"judge-pipe: {rate:.0f} calls a second, which is {rate * DELAY / CONCURRENCY:.0%} of what the server allows")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(Path(sys.argv[1]).resolve(), Path(name)))
