"""Writes tests/data/grading.json: what pycocotools, SciPy and scikit-image give for the parts of segmenter-eval."""

import json
from pathlib import Path
from typing import Any

import numpy
from pycocotools import mask as coco
from scipy import ndimage, sparse, spatial, stats
from skimage import morphology

from coco_figures import Record, instance_figures, proposal_figures

RANDOM = numpy.random.default_rng(5)


def encoded(mask: Any) -> Record:
    return {"size": mask.shape, "counts": coco.encode(numpy.asfortranarray(mask, numpy.uint8))["counts"].decode()}


def blob(size: tuple[int, int], blur: float) -> Any:
    return ndimage.gaussian_filter(RANDOM.normal(size=size), blur) > 0


def polygons() -> list[Record]:
    """They cross themselves and the image's edge, repeat corners, and lie on whole, half and other coordinates."""
    cases = []
    for case in range(60):
        shapes = [RANDOM.uniform(-6, 36, 2 * RANDOM.integers(3, 8)) for _ in range(1 + case % 5 // 3)]
        shapes = [[(shape * 2).round() / 2, shape.round(), shape.round(2)][case % 3].tolist() for shape in shapes]
        if case % 7 == 0:
            shapes[0] += shapes[0][-2:]
        cases.append({"polygons": shapes, "mask": encoded(coco.decode(coco.merge(coco.frPyObjects(shapes, 24, 31))))})
    return cases


def blobs() -> list[Record]:
    cases = []
    for size, blur in [((9, 7), 1), ((20, 31), 1), ((40, 33), 3), ((50, 60), 8), ((30, 30), 0.5)]:
        mask = blob(size, blur)
        depths = ndimage.distance_transform_edt(numpy.pad(mask, 1))[1:-1, 1:-1]
        y, x = divmod(int(depths.argmax()), size[1])
        cases.append(
            {"mask": encoded(mask), "thinned": encoded(morphology.thin(mask)), "deepest": [x, y], "depth": depths.max()}
        )
    return cases


def pairings() -> list[Record]:
    """So dense that taking the nearest does not pair the most."""
    cases = []
    for reach, shares in [
        (1, (0.4, 0.4)),
        (1.5, (0.3, 0.25)),
        (2.3, (0.1, 0.12)),
        (4.3, (0.05, 0.05)),
        (0.9, (0.5, 0.5)),
    ]:
        marks, truth = (RANDOM.random((30, 40)) < share for share in shares)
        near = spatial.distance.cdist(numpy.argwhere(marks), numpy.argwhere(truth)) <= reach
        pairs = int((sparse.csgraph.maximum_bipartite_matching(sparse.csr_array(near)) >= 0).sum())
        cases.append({"marks": encoded(marks), "truth": encoded(truth), "reach": reach, "pairs": pairs})
    return cases


def detections() -> Record:
    """Rectangles of every size, with crowds, tied scores, doubles, strays, and an image with too many guesses."""
    side = 200

    def record(image: int, category: int, rectangle: Any) -> Record:
        x, y, width, height = rectangle = numpy.maximum(rectangle, [0, 0, 1, 1]).tolist()
        mask = numpy.zeros((side, side), bool)
        mask[y : y + height, x : x + width] = True
        return {"image_id": image, "category_id": category, "rectangle": rectangle, "segmentation": encoded(mask)}

    targets: list[Record] = []
    guesses: list[Record] = []
    for image in range(1, 7):
        for _ in range(7 if image < 6 else 0):
            length = RANDOM.choice([12, 32, 60, 96, 110])
            rectangle = numpy.array([*RANDOM.integers(0, 80, 2), length, length])
            category = int(RANDOM.integers(1, 4))
            facts = {"id": len(targets) + 1, "area": int(length**2), "iscrowd": int(RANDOM.random() < 0.15)}
            targets.append({**record(image, category, rectangle), **facts})
            for _ in range(RANDOM.integers(0, 4)):
                guesses.append(record(image, category, rectangle + RANDOM.integers(-length // 9, length // 9, 4)))
        for _ in range(130 if image == 1 else 3):
            guesses.append(record(image, 1 if image == 1 else int(RANDOM.integers(1, 5)), RANDOM.integers(1, 100, 4)))
    guesses = [{**guess, "score": round(RANDOM.random(), 1)} for guess in guesses]

    truth = {
        "images": [{"id": image, "width": side, "height": side} for image in range(1, 7)],
        "categories": [{"id": category} for category in range(1, 5)],
        "annotations": targets,
    }
    return {
        "targets": [[one[key] for key in ("image_id", "category_id", "rectangle", "iscrowd")] for one in targets],
        "guesses": [[one[key] for key in ("image_id", "category_id", "rectangle", "score")] for one in guesses],
        "instances": instance_figures(truth, guesses),
        "proposals": proposal_figures(truth, [{**guess, "category_id": 1} for guess in guesses]),
    }


def means() -> Record:
    """For a mean, the jackknife's interval is Student's, and for the mean of two it is half of Welch's."""
    first, second = RANDOM.beta(5, 2, 9).round(4), RANDOM.beta(2, 2, 5).round(4)
    return {
        "samples": [first.tolist(), second.tolist()],
        "first_ci95": stats.ttest_1samp(first, 0).confidence_interval(),
        "both_ci95": [end / 2 for end in stats.ttest_ind(first, -second, equal_var=False).confidence_interval()],
    }


def main() -> None:
    values = {part.__name__: part() for part in (polygons, blobs, pairings, detections, means)}
    (Path(__file__).parents[3] / "tests" / "data" / "grading.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    main()
