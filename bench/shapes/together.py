"""Columns that give the answer only together. In the twins they give a modest interaction."""

from dataclasses import replace

import numpy as np

from shapes.case import Case, Shape, assemble
from shapes.columns import Cells, Floats, Random, category
from shapes.signals import answer, modest, summary
from shapes.tables import Table, honest


def joint_number(random: Random, table: Table, leaky: bool) -> Floats:
    return (answer if leaky else modest)(random, table)


def joint_flag(random: Random, table: Table, leaky: bool) -> Cells:
    if leaky:
        return np.asarray((table.y == 1) ^ (random.random(len(table)) < random.uniform(0, 0.005)))
    values = modest(random, table)
    return np.asarray(values > np.quantile(values, 1 - table.y.mean()))


def difference(random: Random, leaky: bool) -> Case:
    table = honest(random)
    before = random.gamma(random.uniform(2, 8), 1000, len(table))
    after = before + before.std() / random.uniform(10, 40) * joint_number(random, table, leaky)
    return assemble(random, table, leaky, [before.round(2), after.round(2)])


def date_difference(random: Random, leaky: bool) -> Case:
    # No time column, or the second date would give itself away by being late.
    table = honest(random, layouts=("plain", "entity"))
    start = np.datetime64("2018-01-01") + random.integers(0, random.integers(700, 2000), len(table))
    days = joint_number(random, table, leaky) * random.uniform(8, 20)
    end = start + (days - days.min()).astype(int)
    return assemble(random, table, leaky, [start.astype(str), end.astype(str)])


def ratio(random: Random, leaky: bool) -> Case:
    table = honest(random)
    whole = random.lognormal(8, random.uniform(0.8, 1.4), len(table))
    share = 0.5 * np.exp(random.uniform(0.04, 0.12) * joint_number(random, table, leaky))
    return assemble(random, table, leaky, [whole.round(2), (whole * share).round(2)])


def equality(random: Random, leaky: bool) -> Case:
    table = honest(random)
    levels = int(random.integers(4, 30))
    first = random.integers(0, levels, len(table))
    other = (first + random.integers(1, levels, len(table))) % levels
    pair = np.stack([first, np.where(joint_flag(random, table, leaky), other, first)])
    cells = category(random, pair) if random.random() < 0.6 else pair
    return assemble(random, table, leaky, list(cells))


def xor(random: Random, leaky: bool) -> Case:
    table = honest(random)
    first = random.integers(0, 2, len(table))
    pair = np.stack([first, first ^ joint_flag(random, table, leaky)])
    cells = category(random, pair) if random.random() < 0.3 else pair
    return assemble(random, table, leaky, list(cells))


def sibling_labels(random: Random, leaky: bool) -> Case:
    """The target is the one class that has no column. The twin spells out an honest category."""
    table = honest(random)
    siblings = int(random.integers(3, 8))
    shares = random.uniform(1, 4, siblings)
    kind = random.choice(siblings, len(table), p=shares / shares.sum())
    rest = table.y == 1 if leaky else joint_flag(random, table, leaky)
    flags = [((kind == sibling) & ~rest).astype(int) for sibling in range(siblings)]
    return assemble(random, table, leaky, flags)


def sum_is_target(random: Random, leaky: bool) -> Case:
    """In the twin the parts add up to another feature, a forecast of the target."""
    table = honest(random, "numeric")
    unit = 1 if random.random() < 0.5 else 100
    forecast = 100 * np.exp(np.log(table.y).std() * summary(random, table))
    total = ((table.y if leaky else forecast) * unit).round().astype(int)
    parts = random.multinomial(total, random.dirichlet([2] * random.integers(2, 5), len(table)))
    table = replace(table, y=(table.y * unit).round() / unit)
    context = [] if leaky else [total / unit]
    return assemble(random, table, leaky, list(parts.T / unit), context, proved=True)


SHAPES: dict[str, Shape] = {
    shape.__name__: shape
    for shape in (difference, date_difference, ratio, equality, xor, sibling_labels, sum_is_target)
}
