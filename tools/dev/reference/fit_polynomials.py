"""Prints the coefficients of the CPU kernels' polynomials, lowest power first, and the worst error of each."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit(name: str, x: Array, wanted: Array, weight: Array, degree: int, at_zero: float | None = None) -> None:
    """Makes the worst of weight * error least, by Lawson's iteration."""
    fixed = [] if at_zero is None else [at_zero]
    powers = np.vander(x, degree + 1, increasing=True)[:, len(fixed) :] * weight[:, None]
    target = (wanted - sum(fixed)) * weight
    share = np.ones_like(x)
    for _ in range(800):
        found = np.linalg.lstsq(powers * np.sqrt(share)[:, None], target * np.sqrt(share))[0]
        errors = np.abs(powers @ found - target)
        share = share * errors / (share @ errors)
    print(f"{name}: {', '.join(f'{np.float32(one)!s}F' for one in [*fixed, *found])} ({errors.max():.1e})")


def main() -> None:
    rest = np.linspace(-0.5, 0.5, 4001)
    fit("exp2", rest, 2**rest, 2**-rest, 5, at_zero=1)
    fit("exp2, roughly", rest, 2**rest, 2**-rest, 3)

    # GELU multiplies the tail by the size, so the weight turns an error of the logarithm into one of the result.
    size = np.linspace(0, 5.6, 6001)
    tail = np.array([math.erfc(one / math.sqrt(2)) / 2 for one in size])
    fit(
        "GELU's tail", size, np.log2(tail), np.maximum(np.maximum(size, 0.25) * tail * math.log(2), 1e-7), 6, at_zero=-1
    )


if __name__ == "__main__":
    main()
