"""Columns whose removal costs most of the headroom. In the twins it costs a tenth or so."""

from shapes import signals
from shapes.case import Case, Shape, assemble
from shapes.columns import Floats, Random, number
from shapes.tables import Table, honest


def signal(random: Random, table: Table, leaky: bool) -> Floats:
    return (signals.dominant if leaky else signals.modest)(random, table)


def column(random: Random, leaky: bool) -> Case:
    table = honest(random)
    return assemble(random, table, leaky, [number(random, signal(random, table, leaky))])


def correlated_group(random: Random, leaky: bool) -> Case:
    """Several readings of one quantity, so that dropping any one costs little."""
    table = honest(random)
    quantity = signal(random, table, leaky)
    errors = random.normal(0, random.uniform(0.15, 0.35), (random.integers(3, 6), len(table)))
    return assemble(random, table, leaky, [number(random, quantity + error) for error in errors])


def redundant_twins(random: Random, leaky: bool) -> Case:
    """One quantity in two units, so that dropping either costs nothing."""
    table = honest(random)
    quantity = signal(random, table, leaky)
    return assemble(random, table, leaky, [number(random, quantity), number(random, quantity)])


def stand_in(random: Random, leaky: bool) -> Case:
    """The second column adds nothing while the first is there."""
    table = honest(random)
    first = (signals.answer if leaky else signals.summary)(random, table)
    second = signals.dominant(random, table) if leaky else first + random.normal(size=len(table))
    return assemble(random, table, leaky, [number(random, first), number(random, second)])


SHAPES: dict[str, Shape] = {
    "dominant_column": column,
    "correlated_group": correlated_group,
    "redundant_twins": redundant_twins,
    "stand_in": stand_in,
}
