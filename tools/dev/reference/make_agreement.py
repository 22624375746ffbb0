"""Writes tests/data/agreement.json: seeded scores, ratings and votes, and how well they agree by SciPy."""

import itertools
import json
from pathlib import Path

import numpy as np
from scipy import stats

SOURCES, EDITORS, TASKS = 14, ["x", "y", "z"], ["add", "remove"]

Point = tuple[int, float, float]  # its source, what a metric or a rater says, and what people say


def figures(points: list[Point], are_votes: bool) -> list[float]:
    _, said, people = np.array(points).T
    if are_votes:
        signs = np.sign(said * people)[people != 0]
    else:
        signs = np.sign((said[:, None] - said) * (people[:, None] - people))[people[:, None] != people]
    return [stats.spearmanr(said, people)[0], stats.kendalltau(said, people)[0], (signs.mean() + 1) / 2]


def agreement(points: list[Point], are_votes: bool = False) -> dict[str, object]:
    """The intervals are the jackknife's over sources, about the whole figure, with Student's t."""
    whole = figures(points, are_votes)
    parts = np.array([figures([one for one in points if one[0] != source], are_votes) for source in range(SOURCES)])
    margins = stats.t.ppf(0.975, SOURCES - 1) * np.sqrt((SOURCES - 1) * ((parts - whole) ** 2).mean(axis=0))
    found: dict[str, object] = {"n": len(points)}
    for name, value, margin in zip(("spearman", "kendall", "accuracy"), whole, margins, strict=True):
        found |= {name: value, f"{name}_ci95": [value - margin, min(value + margin, 1)]}
    return found


def among_raters(opinions: list[tuple[int, list[int]]]) -> list[Point]:
    return [(key, own, (sum(given) - own) / (len(given) - 1)) for key, given in opinions for own in given]


def main() -> None:
    random = np.random.default_rng(0)
    # An edit's error is its distance from its source in grey levels, so lower is better. Many are tied.
    errors = random.integers(0, 12, (SOURCES, len(EDITORS)))
    ratings = [
        [np.clip(10 - error + random.integers(-4, 6, random.integers(2, 6)), 0, 10).tolist() for error in row]
        for row in errors
    ]
    rated = [(key, -int(errors[key, i]), ratings[key][i]) for key in range(SOURCES) for i in range(len(EDITORS))]
    points: list[Point] = [(key, merit, float(np.mean(given))) for key, merit, given in rated]

    votes = []
    for key, (a, b) in itertools.product(range(SOURCES), itertools.combinations(range(len(EDITORS)), 2)):
        lead = int(errors[key, b] - errors[key, a])
        votes.append((key, a, b, lead, np.sign(lead + random.integers(-6, 7, 3)).tolist()))

    found = {
        "errors": errors.tolist(),
        "ratings": ratings,
        "votes": [[key, EDITORS[a], EDITORS[b], given] for key, a, b, _, given in votes],
        "of_ratings": agreement(points),
        "by_task": {task: figures([one for one in points if one[0] % 2 == i], False) for i, task in enumerate(TASKS)},
        "among_raters": agreement(among_raters([(key, given) for key, _, given in rated])),
        "of_votes": agreement([(key, lead, vote) for key, _, _, lead, given in votes for vote in given], True),
        "among_voters": agreement(among_raters([(key, given) for key, *_, given in votes]), True),
    }
    (Path(__file__).resolve().parents[3] / "tests/data/agreement.json").write_text(json.dumps(found) + "\n")


if __name__ == "__main__":
    main()
