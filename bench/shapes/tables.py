"""The honest tables that every shape starts from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from shapes.columns import Cells, Floats, Random, bins, category, number, standard, with_gaps
from shapes.layouts import Layout, keys_of, unit_noise

Target = Literal["binary", "multiclass", "numeric"]
TARGETS: tuple[Target, ...] = ("binary", "multiclass", "numeric")
ANY_LAYOUT: tuple[Layout, ...] = ("plain", "plain", "plain", "entity", "time", "panel")
MOST_ROWS = 8000
# With fewer, no method could tell a leak from luck, or fill the blocks of forward folds.
FEWEST_POSITIVES = 150


@dataclass(frozen=True)
class Table:
    keys: pd.DataFrame
    features: pd.DataFrame  # Column 0 is a number that varies from row to row.
    y: Cells
    margin: Floats  # What the features know; for a binary target, the log odds.
    latent: Floats  # The margin plus luck. The target is a monotone function of it.

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Cells) -> "Table":
        keys, features = (part[rows].reset_index(drop=True) for part in (self.keys, self.features))
        return Table(keys, features, self.y[rows], self.margin[rows], self.latent[rows])


def feature(random: Random, cause: Floats, form: str) -> tuple[Cells, Floats]:
    """A column that shows `cause`, and the part of the cause that can be read from it."""
    shown: Cells
    if form == "number":
        cells, shown = number(random, cause), cause
    elif form == "count":
        cells = np.floor(np.exp(0.6 * cause + random.uniform(0.5, 2))).astype(int)
        shown = np.log1p(cells)
    elif form == "flag":
        cells = shown = bins(random, cause, 2)
    else:
        shown = bins(random, cause, int(random.integers(3, 10)))
        cells = category(random, shown)
    if random.random() < 0.7:
        return cells, standard(shown)
    empty = random.random(len(cause)) < random.uniform(0.01, 0.2)
    return with_gaps(cells, empty), np.where(empty, 0, standard(shown))


def features_of(random: Random, keys: pd.DataFrame) -> tuple[pd.DataFrame, Floats]:
    """5 to 25 columns, and a score of unit variance to which the first 5 to 9 add about alike."""
    count, useful = int(random.integers(5, 26)), int(random.integers(5, 10))
    shared = unit_noise(random, keys, 0.3)
    columns, score = {}, np.zeros(len(keys))
    for place in range(count):
        form = random.choice(["number", "count", "flag", "category"], p=[0.5, 0.15, 0.15, 0.2])
        fixed = 1 if place > 0 and random.random() < 0.15 else random.uniform(0.1, 0.5)
        cause = unit_noise(random, keys, fixed, random.uniform(0, 0.6))
        if fixed < 1:
            cause = standard(cause + random.uniform(0, 0.5) * shared)
        columns[place], effect = feature(random, cause, form if place else "number")
        if place < useful:
            score += random.uniform(0.7, 1) * effect
    if {"entity", "month"} <= set(keys) and count > 5 and random.random() < 0.5:
        # An age, which is a shift and a window of itself and must not be taken for one.
        born = (400 + 60 * unit_noise(random, keys, 1)).astype(int)
        columns[count - 1] = born + pd.factorize(keys["month"], sort=True)[0]
    return pd.DataFrame(columns), standard(score)


def honest(
    random: Random,
    target: Target = "binary",
    layouts: tuple[Layout, ...] = ANY_LAYOUT,
    fewest_rows: int = 500,
) -> Table:
    rows = int(np.exp(random.uniform(np.log(fewest_rows), np.log(MOST_ROWS))))
    keys = keys_of(random, layouts[random.integers(len(layouts))], rows)
    features, score = features_of(random, keys)
    # These slopes give a true AUC of about 0.73 to 0.86; middle classes need more.
    margin = score * random.uniform(0.95, 1.8) * (1 if target == "binary" else 1.4)
    latent = margin + random.logistic(size=len(keys))
    y: Cells
    if target == "numeric":
        y = (100 * np.exp(random.uniform(0.1, 0.5) * standard(latent))).round(2)
    elif target == "multiclass":
        y = category(random, bins(random, latent, int(random.integers(3, 5 + (rows > 1500)))))
    else:
        rate = np.exp(random.uniform(np.log(max(0.05, FEWEST_POSITIVES / rows)), np.log(0.5)))
        cut = np.quantile(latent, 1 - rate)
        margin, latent, y = margin - cut, latent - cut, (latent > cut).astype(int)
    return Table(keys, features, y, margin, latent)


def chance_of_positive(table: Table) -> Floats:
    return np.asarray(expit(table.margin))
