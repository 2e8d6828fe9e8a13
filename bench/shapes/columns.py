"""The forms that a column takes: skewed, counted, binned or labelled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Random = np.random.Generator
Floats = NDArray[np.float64]
Cells = NDArray[Any]


def standard(values: Cells) -> Floats:
    return np.asarray((values - values.mean()) / values.std())


def number(random: Random, values: Cells) -> Floats:
    """The same order, or its reverse, in some unit, and skewed half the time."""
    z = standard(values) * random.choice([-1, 1])
    shaped = np.exp(random.uniform(0.4, 1) * z) if random.random() < 0.5 else z + 5
    return np.asarray((shaped * 10 ** random.uniform(1, 3)).round(int(random.integers(1, 4))))


def bins(random: Random, values: Cells, levels: int) -> Cells:
    """Ordered bins of uneven size, numbered from 0."""
    shares = random.uniform(1, 3, levels)
    return np.digitize(values, np.quantile(values, shares.cumsum()[:-1] / shares.sum()))


def category(random: Random, codes: Cells) -> Cells:
    """Text labels that say nothing of the codes' order."""
    return np.array([f"k{label}" for label in random.permutation(codes.max() + 1)], object)[codes]


def with_gaps(values: Cells, empty: Cells) -> Cells:
    return np.where(empty, np.nan, values)
