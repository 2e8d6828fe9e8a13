"""One fit and predict, beside the boosting libraries."""

import time
from collections.abc import Callable

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from harness import CORES, fit_with_assay, section
from panels import log_odds

Matrix = NDArray[np.float64]
# Training rows, columns, repeats.
SHAPES = [(5_000, 12, 9), (60_000, 25, 7), (600_000, 25, 3)]


def fastest(repeats: int, work: Callable[[], object]) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def time_lightgbm(x: Matrix, y: Matrix, test: Matrix, threads: int, repeats: int) -> float:
    data = lightgbm.Dataset(x, y, params={"verbose": -1}).construct()

    def fit(layout: str) -> object:
        settings = {"objective": "binary", "num_threads": threads, "verbose": -1, layout: True}
        return lightgbm.train(settings, data, 100).predict(test, num_threads=threads)

    return min(
        fastest(repeats, lambda: fit("force_row_wise")),
        fastest(repeats, lambda: fit("force_col_wise")),
    )


def time_xgboost(x: Matrix, y: Matrix, test: Matrix, threads: int, repeats: int) -> float:
    data = xgboost.QuantileDMatrix(x, y, max_bin=255)
    settings = {
        "objective": "binary:logistic",
        "nthread": threads,
        "max_bin": 255,
        "eta": 0.1,
        "grow_policy": "lossguide",
        "max_leaves": 31,
        "max_depth": 0,
    }
    return fastest(repeats, lambda: xgboost.train(settings, data, 100).inplace_predict(test))


def time_scikit_learn(x: Matrix, y: Matrix, test: Matrix, threads: int, repeats: int) -> float:
    def fit(trees: int) -> object:
        model = HistGradientBoostingClassifier(max_iter=trees, early_stopping=False)
        return model.fit(x, y).decision_function(test)

    # It cannot take binned data, so a fit of one tree stands for its binning and is taken off.
    with threadpool_limits(threads):
        return fastest(repeats, lambda: fit(101)) - fastest(repeats, lambda: fit(1))


def measure() -> str:
    rows = []
    for train, columns, repeats in SHAPES:
        random = np.random.default_rng(train)
        x = random.normal(size=(train + train // 4, columns))
        y = (random.logistic(size=len(x)) < log_odds(x)).astype(np.float64)
        frame = pd.DataFrame(np.column_stack([y, x])).add_prefix("c")
        for threads in sorted({1, CORES}):
            ours = fit_with_assay(frame, train, threads, repeats)["seconds"]
            peers = [
                peer(x[:train], y[:train], x[train:], threads, repeats)
                for peer in (time_lightgbm, time_xgboost, time_scikit_learn)
            ]
            times = [f"{1000 * seconds:,.0f} ms" for seconds in (ours, *peers)]
            rows.append([f"{train:,} x {columns}", threads, *times, f"{min(peers) / ours:.1f}x"])
    return section(
        "Speed of one fit",
        "100 trees of 31 leaves on binned data, then predictions for a quarter as many rows\n"
        "again; the fastest of several runs. Every column is continuous, so none shares a\n"
        "histogram update. The ratio is to the fastest peer.",
        ["Table", "Threads", "Assay", "LightGBM", "XGBoost", "scikit-learn", "Ratio"],
        rows,
    )
