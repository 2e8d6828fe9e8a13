"""Tables with a leak that nobody declared, each with an honest twin.

A shape takes a generator and `leaky`. One seed gives the leak and its twin the same base table.
"""

import zlib

import numpy as np

from shapes import alone, confined, dominant, history, labels, pockets, shifts, together
from shapes.case import Case, Shape

SHAPES: dict[str, Shape] = {
    name: shape
    for family in (alone, pockets, dominant, together, confined, shifts, history, labels)
    for name, shape in family.SHAPES.items()
}


def generate(name: str, seed: int, leaky: bool) -> Case:
    # Seeded by name, so that a new shape moves no other.
    return SHAPES[name](np.random.default_rng([zlib.crc32(name.encode()), seed]), leaky)
