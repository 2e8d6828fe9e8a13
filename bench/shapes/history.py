"""Columns that know how a history ends: statistics of all of it, and overwritten cells."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from shapes.case import Case, Shape, assemble
from shapes.columns import Random, category, number
from shapes.layouts import unit_noise
from shapes.tables import honest


def whole_history(random: Random, leaky: bool, statistic: str) -> Case:
    """The twin is the same over the rows so far, or the first value in place of the last."""
    table = honest(random, layouts=("panel",))
    histories = table.features[0].groupby(table.keys["entity"])
    if leaky:
        values = histories.transform(statistic)
    elif statistic == "last":
        values = histories.transform(lambda history: history.iloc[0])
    else:
        values = histories.expanding().agg(statistic).droplevel(0)
    return assemble(random, table, leaky, [values.round(random.choice([4, 10]))], proved=True)


def maximum_balance(random: Random, leaky: bool) -> Case:
    """In the twin the balance only falls, so its maximum is the principal, known from the start."""
    table = honest(random, layouts=("panel",))
    entity = table.keys["entity"]
    change = pd.Series(random.normal(0, 0.1, len(table)))
    growth = (change if leaky else -change.abs()).groupby(entity).cumsum()
    balance = np.exp(9 + 0.7 * unit_noise(random, table.keys, 1) + growth).round(2)
    highest = balance.groupby(entity).transform("max")
    return assemble(random, table, leaky, [highest], [balance], proved=True)


def count(random: Random, leaky: bool) -> Case:
    """Entities tend to leave after an event. The twin counts the rows so far."""
    table = honest(random, layouts=("panel",), fewest_rows=2000)
    leaves = pd.Series(table.y * (random.random(len(table)) < 0.1 / max(0.2, table.y.mean())))
    table = table.take((leaves.groupby(table.keys["entity"]).cumsum() == leaves).to_numpy())
    rows = table.keys.groupby("entity")["month"]
    values = rows.transform("size") if leaky else rows.cumcount() + 1
    return assemble(random, table, leaky, [values], proved=False)


def overwritten(random: Random, leaky: bool) -> Case:
    """Cells are rewritten after an event. The twin corrects as many, at random."""
    table = honest(random, layouts=("panel",))
    rate = np.where(table.y == 1, random.uniform(0.3, 0.8), random.uniform(0, 0.03))
    changed = random.random(len(table)) < (rate if leaky else rate.mean())
    if random.random() < 0.5:
        old = random.normal(size=len(table))
        new = old + changed * random.normal(1, 0.3, len(table))
        old, new = number(random, np.stack([old, new]))
    else:
        codes = random.integers(0, 6, len(table))
        revised = (codes + changed * random.integers(1, 6, len(table))) % 6
        old, new = category(random, np.stack([codes, revised]))
    # Assembled as a leak even for the twin, to learn the name that the column gets.
    case = assemble(random, table, True, [new], proved=True)
    last = np.sort(table.keys["month"])[int(random.uniform(0.6, 0.9) * len(table))]
    earlier = case.frame.assign(**{case.leaks[0]: pd.Series(old)})
    case = replace(case, earlier=earlier[earlier["month"] <= last].sort_index())
    return case if leaky else replace(case, leaks=(), proved=None)


SHAPES: dict[str, Shape] = {
    **{
        f"history_{statistic}": partial(whole_history, statistic=statistic)
        for statistic in ("mean", "sum", "max", "last")
    },
    "history_max_of_balance": maximum_balance,
    "history_count": count,
    "overwritten": overwritten,
}
