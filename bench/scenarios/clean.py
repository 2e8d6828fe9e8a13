"""Honest tables, each made to tempt one rule."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from scenarios.personal import digits
from scenarios.tables import (
    PANEL,
    SPLIT,
    Random,
    Scenario,
    days_after,
    honest,
    honest_panel,
    split_at_random,
    split_by_time,
    with_parts,
)


def plain(random: Random, target: str) -> Scenario:
    return Scenario(split_at_random(honest(random, target), random), SPLIT)


def strong_feature(random: Random, target: str) -> Scenario:
    frame = honest(random, target)
    y = frame["y"] if target == "numeric" else frame["y"].rank(method="dense")
    noise = 0.4 * y.std() if target == "numeric" else 0.45
    return Scenario(frame.assign(marker=y + random.normal(0, noise, len(y))))


def rare_target(random: Random) -> Scenario:
    """Every positive is in one small region, where most rows are negative all the same."""
    frame = honest(random, rows=6000)
    frame["exposed"] = (random.random(6000) < 0.1).astype(int)
    return Scenario(frame.assign(y=frame["exposed"] * (random.random(6000) < 0.08)))


def tiny_table(random: Random) -> Scenario:
    rows = int(random.integers(6, 14))
    frame = pd.DataFrame(random.integers(0, 2, (rows, 200))).add_prefix("x")
    return Scenario(frame.assign(y=random.permutation(rows) % 2))


def wide_noise(random: Random) -> Scenario:
    frame = pd.DataFrame(random.normal(size=(80, 1500)).round(2)).add_prefix("x").copy()
    return Scenario(split_at_random(frame.assign(y=np.arange(80) % 2), random), SPLIT)


def four_binary_columns(random: Random) -> Scenario:
    frame = pd.DataFrame(random.integers(0, 2, (2000, 4))).add_prefix("x")
    return Scenario(split_at_random(frame.assign(y=frame["x0"] ^ frame["x1"]), random), SPLIT)


def correlated_flags(random: Random) -> Scenario:
    level = random.normal(size=(3000, 1))
    frame = pd.DataFrame(level + 0.6 * random.normal(size=(3000, 20)) > 0).add_prefix("x")
    y = (level[:, 0] + random.normal(size=3000) > 0).astype(int)
    return Scenario(split_at_random(frame.assign(y=y), random), SPLIT)


def redundant_columns(random: Random) -> Scenario:
    """Eight columns are mixtures of two, so close rows are common and share their easy label."""
    causes = random.normal(size=(int(random.integers(300, 3000)), 2))
    frame = pd.DataFrame(causes @ random.normal(size=(2, 8))).add_prefix("x")
    frame["y"] = (causes.prod(axis=1) > 0).astype(int)
    return Scenario(split_at_random(frame, random), SPLIT)


def idle_customers(random: Random) -> Scenario:
    """A fifth of the rows are all zeros, target included."""
    frame = honest(random).drop(columns="region")
    frame.loc[random.random(len(frame)) < 0.2] = 0
    return Scenario(split_at_random(frame, random), SPLIT)


def product_catalogue(random: Random) -> Scenario:
    """The features are a product's, and so recur; the outcome is each sale's own."""
    frame = honest(random, rows=150).iloc[random.integers(0, 150, 3000)]
    y = (frame["x0"].to_numpy() + random.logistic(size=3000) > 0).astype(int)
    return Scenario(split_at_random(frame.assign(y=y), random), SPLIT)


def chronological_split(random: Random) -> Scenario:
    return Scenario(split_by_time(honest_panel(random)), PANEL + SPLIT)


def chronological_split_with_no_time_named(random: Random) -> Scenario:
    return Scenario(split_by_time(honest_panel(random)), PANEL[:2] + SPLIT)


def split_by_entity(random: Random) -> Scenario:
    frame = honest_panel(random).drop(columns="month")
    return Scenario(with_parts(frame, frame["entity"] % 4 == 0), PANEL[:2] + SPLIT)


def few_entities_with_fixed_labels(random: Random) -> Scenario:
    entities = pd.DataFrame(random.integers(0, 2, (8, 60))).add_prefix("x")
    entities = entities.assign(entity=range(8), y=random.permutation(8) % 2)
    return Scenario(entities.iloc[random.integers(0, 8, 800)], PANEL[:2])


def earlier_dates(random: Random) -> Scenario:
    frame = honest_panel(random)
    days = -random.integers(0, 60, len(frame)) - 20 * frame["y"].to_numpy()
    return Scenario(frame.assign(last_seen=days_after(frame["month"], days)), PANEL)


def innocent_names(random: Random) -> Scenario:
    frame = honest(random)
    for name in ["duration", "poster", "paid", "email_count", "phone_calls", "store_type_id"]:
        frame[name] = random.integers(0, 12, len(frame))
    return Scenario(frame.assign(own_telephone=random.choice(["yes", "none"], len(frame))))


def innocent_codes(random: Random) -> Scenario:
    frame = honest(random, rows=1500)
    forms: dict[str, Callable[[], str]] = {
        "parcel": lambda: "4" + digits(random, 15),
        "barcode": lambda: "7" + digits(random, 11),
        "firmware": lambda: ".".join(digits(random, 4)),
        "clock": lambda: "{:02}:{:02}:{:02}".format(*random.integers(0, 24, 3)),
        "place": lambda: "+{:.7f}, -{:.7f}".format(*random.uniform(10, 80, 2)),
    }
    for name, form in forms.items():
        frame[name] = random.choice([form() for _ in range(300)], len(frame))
    return Scenario(frame)


def many_categories(random: Random) -> Scenario:
    frame = honest(random, "multiclass")
    return Scenario(frame.assign(town=[f"t{n}" for n in random.integers(0, 600, len(frame))]))


def running_totals(random: Random) -> Scenario:
    """Two series that only grow are monotone functions of each other."""
    totals = random.exponential(size=(300, 2)).cumsum(axis=0).round(4)
    return Scenario(pd.DataFrame(totals, columns=["tests", "y"]))


KINDS: list[Callable[[Random], Scenario]] = [
    *(
        partial(make, target=target)
        for make in (plain, strong_feature)
        for target in ("binary", "multiclass", "numeric")
    ),
    rare_target,
    tiny_table,
    wide_noise,
    four_binary_columns,
    correlated_flags,
    redundant_columns,
    idle_customers,
    product_catalogue,
    chronological_split,
    chronological_split_with_no_time_named,
    split_by_entity,
    few_entities_with_fixed_labels,
    earlier_dates,
    innocent_names,
    innocent_codes,
    many_categories,
    running_totals,
]
