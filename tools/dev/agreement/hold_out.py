"""Holds auto's scores to their targets, on edits that they were not fitted on. Exits 1 if one is missed."""

import json
import subprocess
import sys

from rated import Bench, Row
from scipy import stats

from parity import Verdicts

DECOYS = ["copy", "blurred", "other instruction", "other picture"]


def wins(real: list[Row], decoys: list[Row]) -> int:
    """A null on either side is no win."""
    both = [(one["scores"]["overall"], other["scores"]["overall"]) for one, other in zip(real, decoys, strict=True)]
    return sum(None not in pair and pair[0] > pair[1] for pair in both)


def with_people(bench: Bench, rows: list[Row], verdicts: Verdicts) -> None:
    results = bench.run("held-out", rows, without=())
    command = [str(bench.program), "agree", "held-out", f"--ratings={bench.data / 'rated/ratings.csv'}"]
    subprocess.run([*command, "--out=agreement.html"], cwd=bench.folder, check=True)
    found = json.loads(subprocess.check_output([*command, "--json"], cwd=bench.folder))["metrics"]
    for entry, scale in (("follows", "alignment"), ("overall", "overall")):
        scored = [row for row in results if row["scores"][entry] is not None]
        expected = stats.spearmanr([row["scores"][entry] for row in scored], bench.mean_ratings(scored, scale))[0]
        ours = found[entry][scale]["spearman"]
        verdicts.row(abs(ours - expected) < 1e-9, f"agree gives SciPy's figure for {entry}")
        verdicts.row(ours >= 0.4, f"{entry} against {scale}: Spearman {ours:.3f} on {len(scored)} edits, at least 0.4")


def main() -> int:
    bench, verdicts = Bench.from_arguments(__doc__), Verdicts()
    rows = bench.rated(to_fit=False)
    results = bench.run_with_decoys("decoys", rows, DECOYS)
    for kind in DECOYS:
        count = wins(results["real"], results[kind])
        verdicts.row(count >= 0.9 * len(rows), f"the decoy '{kind}' loses in {count} of {len(rows)}, at least 90%")

    count = wins(*bench.run_with_decoys("other-editors", bench.pairs("edits"), ["copy"]).values())
    verdicts.row(count >= 16, f"against other editors, a copy loses in {count} of 18, at least 16")

    bench.run("baseline", rows)
    bench.run("forgetful", [row | {"edited": row["ref"]} if i % 5 == 0 else row for i, row in enumerate(rows)])
    gate = subprocess.run([str(bench.program), "compare", "baseline", "forgetful"], cwd=bench.folder)
    verdicts.row(gate.returncode == 1, "compare fails a night on which a fifth of the edits are copies")

    with_people(bench, rows, verdicts)
    return 0 if all(verdicts.passed) else 1


if __name__ == "__main__":
    sys.exit(main())
