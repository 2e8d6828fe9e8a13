"""Numbers that tell a set amount about a table's target."""

import numpy as np
import pandas as pd
from scipy.stats import norm, rankdata

from shapes.columns import Floats, Random, standard
from shapes.tables import Table


def answer(random: Random, table: Table) -> Floats:
    """Nearly the target: an AUC of 0.993 or more between any two classes, or an R² of 0.98."""
    noise = random.normal(size=len(table))
    if table.y.dtype.kind == "f":
        return standard(standard(table.y) + random.uniform(0.03, 0.1) * noise)
    return standard(random.uniform(3.5, 5) * pd.factorize(table.y)[0] + noise)


def hint(random: Random, table: Table, share: float) -> Floats:
    """Closes `share` of the gap between the honest AUC and 1. For a binary target."""
    positives = int(table.y.sum())
    wins = rankdata(table.margin)[table.y == 1].sum() - positives * (positives + 1) / 2
    auc = wins / (positives * (len(table) - positives))
    # Independent normal evidence adds in squared distance between the classes.
    distance = np.sqrt(2 * (norm.ppf(auc + share * (1 - auc)) ** 2 - norm.ppf(auc) ** 2))
    return standard(distance * table.y + random.normal(size=len(table)))


def dominant(random: Random, table: Table) -> Floats:
    return hint(random, table, random.uniform(0.55, 0.8))


def modest(random: Random, table: Table) -> Floats:
    """Worth about as much as one of the honest features."""
    return hint(random, table, random.uniform(0.04, 0.12))


def summary(random: Random, table: Table) -> Floats:
    """The best column alone, like a bureau's score, yet it adds little to the others."""
    noise = random.uniform(0.5, 0.8) * random.normal(size=len(table))
    return standard(standard(table.margin) + 0.15 * standard(table.latent) + noise)
