"""Synthetic panels for the benchmarks and the tests."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROLES = ["--target", "y", "--entity", "entity", "--time-column", "month"]


def log_odds(features: NDArray[np.float64]) -> NDArray[np.float64]:
    """A truth with linear, curved and joint parts. It needs four columns and uses up to ten."""
    x = features.T
    return np.asarray(x[0] + 0.7 * x[1] * x[2] + np.sin(2 * x[3]) + 0.3 * x[4:10].sum(axis=0) - 1)


def panel(entities: int, months: int, features: int, seed: int) -> pd.DataFrame:
    """One row an entity and month: features x0..., partly fixed per entity, and a 0/1 target y."""
    random = np.random.default_rng(seed)
    entity = np.repeat(np.arange(entities), months)
    x = 0.6 * random.normal(size=(entities, features))[entity]
    x += 0.8 * random.normal(size=x.shape)
    margin = log_odds(x) + 0.5 * random.normal(size=entities)[entity]
    frame = pd.DataFrame(x.round(4)).add_prefix("x")
    frame.insert(0, "entity", entity)
    starts = pd.date_range("2020-01-01", periods=months, freq="MS").strftime("%Y-%m-%d")
    frame.insert(1, "month", np.tile(starts, entities))
    frame["y"] = (random.logistic(size=len(entity)) < margin).astype(int)
    return frame


def leak(frame: pd.DataFrame, strength: float, seed: int) -> NDArray[np.float64]:
    """Unit noise plus `strength` times the target. At strength 0 it is pure noise."""
    noise = np.random.default_rng([seed, 1]).normal(size=len(frame))
    return np.asarray((strength * frame["y"].to_numpy() + noise).round(4))
