"""Writes tests/data/rankings.json: Elo by SciPy, and preference pairs by NumPy, both by GEditBench v2's rules."""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

Vote = tuple[str, int, str, str, str]  # dimension, key, a, b, winner
RULES: dict[str, dict[str, Any]] = {
    "edit_area": {
        "primary_key": "first",
        "primary_direction": 1,
        "threshold_elite": 0.4,
        "threshold_failure": -0.6,
        "secondary_constraints": {"third": -1},
    },
    "unedit_area": {
        "primary_key": "second",
        "primary_direction": -1,
        "threshold_elite": 0.2,
        "threshold_failure": -0.3,
    },
}


def elo(votes: list[Vote], balanced: bool = True) -> dict[str, float]:
    editors = sorted({name for vote in votes for name in vote[2:4]})
    names, dimension, counts = np.unique([vote[0] for vote in votes], return_inverse=True, return_counts=True)
    a, b = (np.array([editors.index(str(vote[side])) for vote in votes]) for side in (2, 3))
    outcome = np.array([("a", "b", "tie").index(vote[4]) for vote in votes])
    weight = counts.mean() / counts[dimension] if balanced else 1
    free = len(editors) - 1

    def loss(parameters: Any) -> Any:
        theta, nu = np.append(parameters[:free], 0), np.exp(parameters[free:])
        odds = np.stack([np.exp(theta[a]), np.exp(theta[b]), 2 * nu[dimension] * np.exp((theta[a] + theta[b]) / 2)])
        return -np.sum(weight * np.log(odds[outcome, np.arange(len(votes))] / odds.sum(0))) + theta @ theta / 2

    bounds = [(-20, 20)] * free + [(-12, 8)] * len(names)
    fit = minimize(loss, np.zeros(len(bounds)), method="L-BFGS-B", jac="3-point", bounds=bounds, tol=1e-14)
    theta = np.append(fit.x[:free], 0)
    return dict(zip(editors, 1000 + (theta - theta.mean()) * 400 / np.log(10), strict=True))


def tournament(random: np.random.Generator, spread: float, ties: list[float], keys: int) -> dict[str, Any]:
    ability = {name: random.normal(0, spread) for name in ("Zed", "alpha", "m10", "m9")}
    votes: list[Vote] = []
    for dimension, tie in enumerate(ties):
        for key, (a, b) in itertools.product(range(keys // (dimension + 1)), itertools.combinations(ability, 2)):
            winner = "tie" if random.random() < tie else "a" if random.logistic() < ability[a] - ability[b] else "b"
            votes.append((f"d{dimension}", key, a, b, winner))
    return {
        "votes": [" ".join(map(str, vote)) for vote in votes],
        "balanced": elo(votes),
        "by-votes": elo(votes, False),
    }


def intervals(random: np.random.Generator, written: list[str]) -> dict[str, list[float]]:
    """For one dimension."""
    by_key: dict[int, list[Vote]] = {}
    for dimension, key, a, b, winner in map(str.split, written):
        by_key.setdefault(int(key), []).append((dimension, int(key), a, b, winner))
    fits = [
        elo([vote for key in random.choice(list(by_key), len(by_key)) for vote in by_key[key]]) for _ in range(2000)
    ]
    return {name: np.percentile([fit[name] for fit in fits], [2.5, 97.5]).tolist() for name in fits[0]}


def preferences(scores: Any) -> list[tuple[int, int, str]]:
    """`scores` has the three metrics of each edit of one key. Gives each winner and loser, with their tiers."""
    merit = scores * [1, -1, -1]
    z = (merit[:, :2] - merit[:, :2].mean(0)) / merit[:, :2].std(0)
    elite, failure = ([area[name] for area in RULES.values()] for name in ("threshold_elite", "threshold_failure"))
    tier = np.where((z <= failure).any(1), "C", np.where((z > elite).all(1), "A", "B"))
    leads = {"AC": 0, "BC": 0, "AB": 0.3}
    return [
        (winner, loser, str(tier[winner] + tier[loser]))
        for winner, loser in itertools.permutations(range(len(scores)), 2)
        if z[winner].mean() - z[loser].mean() >= leads.get(tier[winner] + tier[loser], np.inf)
        and (merit[winner, :2] >= merit[loser, :2]).all()
        and merit[winner, 2] > merit[loser, 2]
    ]


def main() -> None:
    random = np.random.default_rng(0)
    # The usual case, several dimensions, no ties, an editor that always wins, and nothing but ties.
    cases: list[tuple[float, list[float], int]] = [
        (1, [0.2], 30),
        (1, [0.4, 0.05, 0], 18),
        (1, [0], 6),
        (30, [0], 12),
        (1, [1], 2),
    ]
    tournaments = [tournament(random, *case) for case in cases]
    tournaments[0]["ci95"] = intervals(random, tournaments[0]["votes"])
    scores = random.integers(0, 256, (12, 6, 3))
    found = {"rules": RULES, "scores": scores.tolist(), "pairs": [preferences(key) for key in scores]}
    file = Path(__file__).resolve().parents[3] / "tests/data/rankings.json"
    file.write_text(json.dumps({"tournaments": tournaments, "preferences": found}) + "\n")


if __name__ == "__main__":
    main()
