"""A column that gives the answer in some rows only. In the twins it is modestly useful there."""

import numpy as np
import pandas as pd

from shapes.case import Case, Shape, assemble
from shapes.columns import Cells, Floats, Random, bins, category, number
from shapes.signals import answer, modest
from shapes.tables import Table, honest


def only_inside(random: Random, table: Table, leaky: bool, inside: Cells) -> Floats:
    """The other rows have the same distribution, so nothing marks the leaky ones."""
    values = (answer if leaky else modest)(random, table)
    return np.where(inside, values, random.permutation(values))


def segment(random: Random, leaky: bool) -> Case:
    table = honest(random, fewest_rows=1000)
    codes = bins(random, random.random(len(table)), int(random.integers(3, 7)))
    values = only_inside(random, table, leaky, codes == np.bincount(codes).argmax())
    return assemble(random, table, leaky, [number(random, values)], [category(random, codes)])


def recent_periods(random: Random, leaky: bool) -> Case:
    table = honest(random, layouts=("time", "panel"), fewest_rows=1000)
    period = pd.factorize(table.keys["month"], sort=True)[0]
    recent = period >= np.quantile(period, random.uniform(0.65, 0.85), method="lower")
    drift = random.uniform(0, 0.5) * recent
    values = only_inside(random, table, leaky, recent) + drift
    return assemble(random, table, leaky, [number(random, values)])


SHAPES: dict[str, Shape] = {"segment": segment, "recent_periods": recent_periods}
