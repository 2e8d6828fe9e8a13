"""One column nearly solves the task. In the twin it is only the strongest honest one."""

from functools import partial

import numpy as np
import pandas as pd

from shapes.case import Case, Shape, assemble
from shapes.columns import Random, bins, category, number
from shapes.signals import answer, summary
from shapes.tables import TARGETS, Target, honest


def by_number(random: Random, leaky: bool, target: Target) -> Case:
    table = honest(random, target)
    values = (answer if leaky else summary)(random, table)
    return assemble(random, table, leaky, [number(random, values)])


def by_category(random: Random, leaky: bool, target: Target) -> Case:
    table = honest(random, target)
    if not leaky:
        codes = bins(random, summary(random, table), int(random.integers(4, 13)))
    elif target == "numeric":
        # Bands of equal width, since a band of equal count is too wide in the tail.
        low, high = np.quantile(table.y, [0.005, 0.995])
        edges = np.linspace(low, high, int(random.integers(15, 26)))
        codes = np.digitize(table.y, edges)
    else:
        reasons = int(random.integers(1, 5))
        codes = pd.factorize(table.y)[0] * reasons + random.integers(0, reasons, len(table))
        mistyped = random.random(len(table)) < random.uniform(0, 0.008)
        codes = np.where(mistyped, random.permutation(codes), codes)
    return assemble(random, table, leaky, [category(random, codes)])


SHAPES: dict[str, Shape] = {
    f"alone_{form}_{target}": partial(shape, target=target)
    for form, shape in [("number", by_number), ("category", by_category)]
    for target in TARGETS
}
