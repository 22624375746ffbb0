"""Fits the weights of follows-pipe, and the exponents of auto's `overall`, on the rated edits that are for fitting."""

import itertools
from typing import Any

import numpy as np
from rated import Bench, Row
from scipy import optimize, special, stats

# An edit under another's instruction counts as rated 0, and as this share of a real edit.
WEIGHT_OF_DECOY = 0.5
PENALTY = 0.05


def cues_of(results: list[Row], entry: str) -> list[dict[str, float]]:
    return [row["evidence"][entry].get("facts", {}).get("cues", {}) for row in results]


def fit(cues: list[dict[str, float]], targets: Any, shares: Any) -> Any:
    """Logistic regression on targets from 0 to 1. Prints the weights, and gives the fitted values."""
    names = sorted({name for row in cues for name in row})
    table = np.array([[row.get(name, 0) for name in names] for row in cues])

    def loss(weights: Any) -> float:
        logits = table @ weights
        return float(shares @ (np.logaddexp(0, logits) - targets * logits) + PENALTY * weights @ weights)

    weights = optimize.minimize(loss, np.zeros(len(names))).x.round(2)
    print(", ".join(f'{{"{name}", {weight}}}' for name, weight in zip(names, weights, strict=True)))
    return special.expit(table @ weights)


def main() -> None:
    bench = Bench.from_arguments(__doc__)
    rows = bench.rated(to_fit=True)
    real, decoys = bench.run_with_decoys("to-fit", rows, ["other instruction"]).values()
    alignment, quality, overall = (bench.mean_ratings(rows, scale) for scale in ("alignment", "quality", "overall"))
    count, both = len(rows), real + decoys

    follows = fit(
        cues_of(both, "follows"), np.append(alignment / 10, np.zeros(count)), np.repeat([1, WEIGHT_OF_DECOY], count)
    )
    follows *= [row["evidence"]["follows"]["facts"]["change"] for row in both]
    clean = np.tile(fit(cues_of(real, "clean"), quality / 10, np.ones(count)), 2)
    keeps = np.array([1 if row["scores"]["keeps"] is None else row["scores"]["keeps"] for row in both])

    print(
        f"On these {count} edits, Spearman is {stats.spearmanr(follows[:count], alignment)[0]:.2f} for follows", end=""
    )
    print(f" and {stats.spearmanr(clean[:count], quality)[0]:.2f} for clean.\n\nfollows^a * keeps^b * clean^c")
    print("a, b, c, Spearman with overall, decoys that lose")
    for a, b, c in itertools.product((0.5, 1), (0, 0.25, 0.5, 1), (0, 0.5, 1)):
        scores = follows**a * keeps**b * clean**c
        beaten = np.mean(scores[:count] > scores[count:])
        print(f"{a}, {b}, {c}, {stats.spearmanr(scores[:count], overall)[0]:.3f}, {beaten:.0%}")


if __name__ == "__main__":
    main()
