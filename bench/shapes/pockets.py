"""One column picks rows whose labels all but agree, against what the other columns expect.

In the twin the other columns explain the pocket, or it leans to one label and is far from pure.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from shapes.case import Case, Shape, assemble
from shapes.columns import Cells, Random, category, number, with_gaps
from shapes.tables import Table, chance_of_positive, honest

Form = Callable[[Random, Cells], Cells]


def pocket(random: Random, table: Table, leaky: bool) -> Cells:
    label = int(random.random() < 0.4)
    chance = chance_of_positive(table)
    doubt = 1 - chance if label else chance
    agree, differ = (random.permutation(np.flatnonzero(table.y == y)) for y in (label, 1 - label))
    expected = min(random.uniform(24, 80), 0.35 * doubt[agree].sum())
    rows = agree[doubt[agree].cumsum() <= expected]
    if leaky:
        rows = np.append(rows, differ[: int(random.uniform(0, 0.02) * expected)])
    elif random.random() < 0.5:
        exceptions = int(random.uniform(0.4, 0.7) * expected)
        rows = np.append(rows[exceptions:], differ[:exceptions])
    else:
        surest = np.argsort(chance)
        rows = surest[: max(20, int((chance[surest].cumsum() < random.uniform(1, 6)).sum()))]
    return np.isin(np.arange(len(table)), rows)


def empty(random: Random, inside: Cells) -> Cells:
    return with_gaps(number(random, random.normal(size=len(inside))), inside)


def filled(random: Random, inside: Cells) -> Cells:
    if random.random() < 0.5:
        return empty(random, ~inside)
    return with_gaps(category(random, random.integers(0, 12, len(inside))), ~inside)


def one_category(random: Random, inside: Cells) -> Cells:
    levels = int(random.integers(4, 25))
    codes = np.where(inside, random.integers(levels + 1), -1)
    others = np.setdiff1d(np.arange(levels + 1), codes)
    codes = np.where(inside, codes, random.choice(others, len(inside)))
    return category(random, codes) if random.random() < 0.6 else codes


def unusual_value(random: Random, inside: Cells) -> Cells:
    """The other values are many, and on both sides, so no one category or tail holds them."""
    if random.random() < 0.5:
        return np.where(inside, random.normal(0, 50, len(inside)).round(2), 0)
    return category(random, inside * random.integers(1, 16, len(inside)))


def tail(random: Random, inside: Cells) -> Cells:
    ordered = np.sort(random.normal(size=len(inside)))
    return number(random, ordered[(inside + random.random(len(inside))).argsort().argsort()])


def picked_by(random: Random, leaky: bool, form: Form) -> Case:
    table = honest(random)
    return assemble(random, table, leaky, [form(random, pocket(random, table, leaky))])


SHAPES: dict[str, Shape] = {
    f"pocket_{form.__name__}": partial(picked_by, form=form)
    for form in (empty, filled, one_category, unusual_value, tail)
}
