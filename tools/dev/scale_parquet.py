"""Scores a large Parquet data set with pixel-pipe, and checks the peak memory. Exits 1 if that is too high."""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import time
from multiprocessing import Process
from pathlib import Path

from parity import Verdicts

ROWS_A_GROUP = 100  # As the `datasets` library writes images.
MOST_MIB = 400
# In a small process, since a child's peak starts at its parent's.
PEAK_OF = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(r.getrusage(-1)[2])"


def write(file: Path, gigabytes: float) -> None:
    """With pyarrow's defaults: Snappy, and a dictionary. Each image is 512x512 noise, and no two files are equal."""
    import numpy
    import pyarrow.parquet
    from PIL import Image

    Image.fromarray(numpy.random.default_rng(0).integers(0, 256, (512, 512, 3), numpy.uint8)).save(
        png := io.BytesIO(), "PNG"
    )
    image = pyarrow.struct([("bytes", pyarrow.binary()), ("path", pyarrow.string())])
    schema = pyarrow.schema([("ref", image), ("edited", image)])
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while file.stat().st_size < gigabytes * 1e9:
            cells = [{"bytes": png.getvalue() + str(time.time_ns()).encode()} for _ in range(2 * ROWS_A_GROUP)]
            writer.write_table(pyarrow.table({"ref": cells[::2], "edited": cells[1::2]}, schema))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--gigabytes", type=float, default=5)
    arguments, verdicts = parser.parse_args(), Verdicts()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        writer = Process(target=write, args=(folder / "pairs.parquet", arguments.gigabytes))
        writer.start()
        writer.join()
        (folder / "l1.yaml").write_text("metric_configs: {l1: {pipe_name: pixel-pipe}}")
        command = [
            arguments.program,
            "run",
            f"{folder}/l1.yaml",
            f"--pairs={folder}/pairs.parquet",
            f"--out={folder}/run",
        ]
        printed = subprocess.check_output([sys.executable, "-c", PEAK_OF, *command, "--no-cache", "--min-coverage=1"])
        summary, peak = json.loads((folder / "run/summary.json").read_text()), int(printed.split()[-1]) // 1024
        size = (folder / "pairs.parquet").stat().st_size / 1e9
        text = f"{summary['pairs']} pairs in {size:.1f} GB of Parquet: {summary['work']['seconds']:.0f} s, {peak} MiB"
        verdicts.row(peak < MOST_MIB, f"{text}, under {MOST_MIB}")
    return 0 if all(verdicts.passed) else 1


if __name__ == "__main__":
    sys.exit(main())
