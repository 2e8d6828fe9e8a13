"""Leaks that come from how labels are made or used."""

from dataclasses import replace

import numpy as np
import pandas as pd

from shapes.case import Case, Shape, assemble
from shapes.columns import Cells, Floats, Random, bins, category
from shapes.layouts import unit_noise
from shapes.tables import honest


def level_means(codes: Cells, y: Cells, known: Cells, smoothing: float) -> Floats:
    """Each row's level's mean label among the known rows, drawn towards the mean of them all."""
    prior = y[known].mean()
    weight = np.bincount(codes, known) + smoothing
    total = np.bincount(codes, y * known) + smoothing * prior
    return np.asarray(np.where(weight > 0, total / np.maximum(weight, 1), prior)[codes])


def target_encoding(random: Random, leaky: bool) -> Case:
    """The twin is encoded out of fold."""
    table = honest(random, layouts=("plain",))
    levels = len(table) // int(random.integers(8, 40))
    codes = bins(random, table.margin + random.normal(0, 3, len(table)), levels)
    smoothing = float(random.choice([0, 0, 0, 1, 10, 20]))
    if leaky:
        encoded = level_means(codes, table.y, np.ones(len(table), bool), smoothing)
    else:
        fold = random.permutation(len(table)) % 5
        means = [level_means(codes, table.y, fold != each, smoothing) for each in range(5)]
        encoded = np.choose(fold, means)
    encoded = encoded.round(random.choice([4, 10]))
    return assemble(random, table, leaky, [encoded], [category(random, codes)], proved=True)


def overlapping_labels(random: Random, leaky: bool) -> Case:
    """A label sums up the next few periods. The twin's is of its own period, and only persists."""
    table = honest(random, layouts=("long panel",), fewest_rows=1500)
    rate, horizon = max(0.1, table.y.mean()), int(random.integers(3, 9))
    if leaky:
        # The maximum makes "any event in the window", and the sum a forward return.
        statistic = str(random.choice(["max", "sum"]))
        histories = pd.Series(table.latent).groupby(table.keys["entity"])
        ahead = pd.concat([histories.shift(-step) for step in range(1, horizon + 1)], axis=1)
        outcome = ahead.agg(statistic, axis=1, skipna=False).to_numpy()
    else:
        state = unit_noise(random, table.keys, random.uniform(0.2, 0.7), random.uniform(0.2, 0.8))
        outcome = table.margin + random.uniform(2, 3) * state
    y = (outcome > np.nanquantile(outcome, 1 - rate)).astype(int)
    table = replace(table, y=y).take(~np.isnan(outcome))
    return replace(assemble(random, table, leaky, []), code="OVERLAPPING_LABELS")


SHAPES: dict[str, Shape] = {
    "target_encoding": target_encoding,
    "overlapping_labels": overlapping_labels,
}
