"""A table to audit, and what the audit must say about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from shapes.columns import Random
from shapes.tables import Table

ROLE_FLAGS = {"entity": "--entity", "month": "--time-column", "y": "--target"}


@dataclass(frozen=True)
class Case:
    frame: pd.DataFrame
    flags: tuple[str, ...]
    leaks: tuple[str, ...]  # All must be named. A twin has none.
    proved: bool | None = None  # True: must be proved. False: must not be. None: either.
    earlier: pd.DataFrame | None = None
    code: str | None = None  # A finding that the leak must bring and its twin must not.


Shape = Callable[[Random, bool], Case]


def assemble(
    random: Random,
    table: Table,
    leaky: bool,
    planted: Sequence[object],
    context: Sequence[object] = (),
    proved: bool | None = None,
) -> Case:
    """Adds the planted columns and their innocent context, and hides which column is which."""
    columns = [*planted, *context, *(table.features[name] for name in table.features)]
    names = [f"x{number}" for number in random.permutation(len(columns))]
    cells = dict(zip(names, columns, strict=True)) | {"y": table.y}
    frame = table.keys.assign(**cells)
    frame = frame[list(random.permutation(frame.columns))]
    if random.random() < 0.5:
        frame = frame.iloc[random.permutation(len(frame))]
    flags = [part for role, flag in ROLE_FLAGS.items() if role in frame for part in (flag, role)]
    leaks = names[: len(planted)] if leaky else []
    return Case(frame, tuple(flags), tuple(leaks), proved if leaky else None)
