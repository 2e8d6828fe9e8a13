"""The entities and periods of a table's rows."""

from typing import Literal

import numpy as np
import pandas as pd

from shapes.columns import Floats, Random

Layout = Literal["plain", "entity", "time", "panel", "long panel"]


def keys_of(random: Random, layout: Layout, rows: int) -> pd.DataFrame:
    """The columns `entity` and `month`, where the layout has them, sorted in that order."""
    if layout == "plain":
        return pd.DataFrame(index=range(rows))
    if layout == "entity":
        return pd.DataFrame({"entity": np.sort(random.integers(1000, 1000 + rows // 4, rows))})
    periods = int(random.integers(24, 49) if layout == "long panel" else random.integers(10, 25))
    months = pd.date_range("2019-01-01", periods=periods, freq="MS").strftime("%Y-%m-%d")
    if layout == "time":
        return pd.DataFrame({"month": months[np.sort(random.integers(0, periods, rows))]})
    skipped = 0.04 if layout == "panel" and random.random() < 0.25 else 0
    pairs: list[tuple[int, str]] = []
    while len(pairs) < rows:
        entity = pairs[-1][0] + 1 if pairs else 1000
        late, early = random.integers(0, periods * 2 // 5, 2) * (random.random(2) < 0.5)
        stay = months[late : periods - early]
        pairs += [(entity, month) for month in stay[random.random(len(stay)) >= skipped]]
    return pd.DataFrame(pairs, columns=["entity", "month"])


def unit_noise(random: Random, keys: pd.DataFrame, fixed: float, memory: float = 0) -> Floats:
    """Normal noise. A share is fixed per entity; the rest has lag-one correlation `memory`."""
    noise = random.normal(size=len(keys))
    if "entity" not in keys:
        return noise
    entity = pd.factorize(keys["entity"])[0]
    place = keys.groupby("entity").cumcount().to_numpy()
    for step in range(1, place.max() + 1):
        rows = np.flatnonzero(place == step)
        noise[rows] = memory * noise[rows - 1] + np.sqrt(1 - memory**2) * noise[rows]
    level = random.normal(size=entity.max() + 1)[entity]
    return np.asarray(np.sqrt(fixed) * level + np.sqrt(1 - fixed) * noise)
