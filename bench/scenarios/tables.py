"""The honest tables that every scenario starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from panels import log_odds, panel

Random = np.random.Generator
PANEL = ("--entity", "entity", "--time-column", "month")
SPLIT = ("--split", "part")


@dataclass
class Scenario:
    frame: pd.DataFrame  # Its target is y.
    flags: Sequence[str] = ()
    code: str | None = None  # The finding that must come; none for a clean table.
    severity: str = "low"  # At least.
    column: str | None = None
    test: pd.DataFrame | None = None


def honest(random: Random, target: str = "binary", rows: int | None = None) -> pd.DataFrame:
    rows = rows or int(random.integers(400, 4000))
    x = random.normal(size=(rows, int(random.integers(5, 14))))
    frame = pd.DataFrame(x.round(4)).add_prefix("x")
    frame["region"] = random.choice(["north", "south", "east", "west"], rows)
    frame["visits"] = random.poisson(3, rows)
    score = log_odds(x) + random.logistic(size=rows)
    if target == "numeric":
        frame["y"] = np.exp(3 + score / 4).round(2)
    elif target == "multiclass":
        frame["y"] = pd.qcut(score, 4, labels=["dry", "mild", "wet", "storm"]).astype(str)
    else:
        frame["y"] = (score > 0).astype(int)
    return frame


def honest_panel(random: Random) -> pd.DataFrame:
    entities, months = random.integers(80, 300), random.integers(8, 20)
    return panel(int(entities), int(months), 6, int(random.integers(1 << 30)))


def with_parts(frame: pd.DataFrame, is_test: NDArray[np.bool_]) -> pd.DataFrame:
    return frame.assign(part=np.where(is_test, "test", "train"))


def split_at_random(frame: pd.DataFrame, random: Random) -> pd.DataFrame:
    return with_parts(frame, random.random(len(frame)) < 0.25)


def split_by_time(frame: pd.DataFrame) -> pd.DataFrame:
    return with_parts(frame, frame["month"] >= sorted(set(frame["month"]))[-3])


def shuffled(frame: pd.DataFrame, random: Random) -> pd.DataFrame:
    return frame.iloc[random.permutation(len(frame))].reset_index(drop=True)


def days_after(dates: pd.Series, days: NDArray[np.int64]) -> pd.Series:
    return (pd.to_datetime(dates) + pd.to_timedelta(days, unit="D")).dt.strftime("%Y-%m-%d")
