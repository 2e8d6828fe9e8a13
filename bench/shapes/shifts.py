"""A column read from an entity's later rows. The twins read its earlier rows in the same way."""

from functools import partial

import pandas as pd

from shapes.case import Case, Shape, assemble
from shapes.columns import Random
from shapes.tables import Table, honest


def source_of(table: Table, is_target: bool) -> pd.Series:
    return pd.Series(table.y) if is_target else table.features[0]


def shift(random: Random, leaky: bool, of_target: bool) -> Case:
    table = honest(random, layouts=("panel",))
    source, entity = source_of(table, of_target), table.keys["entity"]
    steps = int(random.choice([1, 1, 2, 3]))
    shifted = source.groupby(entity).shift(-steps if leaky else steps)
    if random.random() < 0.3:
        at_edge = source.groupby(entity).cumcount(ascending=not leaky) < steps
        shifted = shifted.mask(at_edge, 0)
    return assemble(random, table, leaky, [shifted], proved=True)


def window(random: Random, leaky: bool, centred: bool) -> Case:
    table = honest(random, layouts=("panel",))
    of_target = random.random() < 0.3
    width = int(random.choice([3, 5, 7]) if centred else random.integers(2, 7))
    statistic = str(random.choice(["mean", "mean", "sum", "max"]))
    fewest = 1 if random.random() < 0.6 else width
    # An honest window of the target must stop short of the row's own label.
    skip = int(random.random() < 0.5 or (of_target and not leaky))

    def over(history: pd.Series) -> pd.Series:
        if leaky and centred:
            return history.rolling(width, fewest, center=True).agg(statistic)
        ordered = history[::-1] if leaky else history
        return ordered.shift(skip).rolling(width, fewest).agg(statistic).sort_index()

    values = source_of(table, of_target).groupby(table.keys["entity"]).transform(over)
    return assemble(random, table, leaky, [values.round(random.choice([4, 10]))], proved=True)


SHAPES: dict[str, Shape] = {
    "shift_of_feature": partial(shift, of_target=False),
    "shift_of_target": partial(shift, of_target=True),
    "forward_window": partial(window, centred=False),
    "centred_window": partial(window, centred=True),
}
