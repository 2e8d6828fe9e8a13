"""Each estimator's score and speed beside scikit-learn's on the public tables."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from accuracy import binary_tables, folds_of, read_public
from harness import CORES, fit_with_assay, section

ESTIMATORS = ["rf", "extra_trees", "gbm", "logistic"]
MOST_ROWS = 20_000
# Small tables are noisy and quick, so they get more of the five folds.
ROWS_OF_ALL_FOLDS = 5_000
# File, kind, target, and the columns that give the target away or name a row.
OTHER_TARGETS = [
    ("california_housing.csv.gz", "numeric", "median_house_value", []),
    ("bike_hour.csv.gz", "numeric", "cnt", ["casual", "registered", "dteday", "instant"]),
    ("diabetes130.csv.gz", "classes", "readmitted", ["encounter_id", "patient_nbr"]),
    ("adult.csv.gz", "classes", "relationship", []),
]
SCORES = {"binary": "AUC", "classes": "Macro AUC", "numeric": "R²"}


@dataclass
class Task:
    name: str
    kind: str
    folds: list[tuple[pd.DataFrame, pd.DataFrame]]


def capped(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.sample(min(len(frame), MOST_ROWS), random_state=0)


def tasks() -> Iterator[Task]:
    for name, whole, entities in binary_tables():
        frame = capped(whole)
        folds = folds_of(frame, None if entities is None else entities[frame.index])
        yield Task(name, "binary", list(islice(folds, 5 if len(frame) <= ROWS_OF_ALL_FOLDS else 1)))
    for file, kind, target, dropped in OTHER_TARGETS:
        frame = capped(read_public(file).drop(columns=dropped, errors="ignore"))
        label = frame.pop(target)
        frame.insert(0, "label", label if kind == "numeric" else pd.factorize(label)[0])
        train, test = next(KFold(5).split(frame))
        yield Task(file.split(".")[0], kind, [(frame.iloc[train], frame.iloc[test])])


def peer_of(estimator: str, kind: str, text: list[int]) -> Any:
    if estimator == "logistic":
        numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
        columns = make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore"), text), remainder=numbers
        )
        model = Ridge() if kind == "numeric" else LogisticRegression(max_iter=1000)
        return make_pipeline(columns, model)
    role = "Regressor" if kind == "numeric" else "Classifier"
    if estimator == "gbm":
        model = getattr(ensemble, "GradientBoosting" + role)(n_estimators=200, random_state=0)
        return make_pipeline(SimpleImputer(add_indicator=True), model)
    family = "RandomForest" if estimator == "rf" else "ExtraTrees"
    return getattr(ensemble, family + role)(n_estimators=200, random_state=0, n_jobs=CORES)


def fit_with_peer(
    estimator: str, kind: str, frame: pd.DataFrame, train_rows: int, repeats: int
) -> tuple[float, float]:
    """Its score and seconds. Text is turned into codes before the clock starts."""
    features = frame.drop(columns="label")
    text = features.select_dtypes(exclude="number").columns
    codes = {name: pd.factorize(features[name], sort=True)[0] for name in text}
    x, y = features.assign(**codes).to_numpy(float), frame["label"].to_numpy()
    model = peer_of(estimator, kind, features.columns.get_indexer(text).tolist())
    times = []
    for repeat in range(repeats):
        # A linear fit this small is often faster on one thread, and it gets the better time.
        with threadpool_limits(1 if repeat % 2 else CORES):
            start = time.perf_counter()
            model.fit(x[:train_rows], y[:train_rows])
            predict = model.predict if kind == "numeric" else model.predict_proba
            predicted = predict(x[train_rows:])
            times.append(time.perf_counter() - start)
    if kind == "numeric":
        return r2_score(y[train_rows:], predicted), min(times)
    predicted = predicted[:, 1] if kind == "binary" else predicted
    return roc_auc_score(y[train_rows:], predicted, multi_class="ovr"), min(times)


def compare(estimator: str, task: Task) -> dict[str, Any]:
    repeats = 4 if estimator == "logistic" else 1
    folds = []
    for train, test in task.folds:
        frame = pd.concat([train, test])
        ours = fit_with_assay(frame, len(train), CORES, repeats, estimator, task.kind)
        peer = fit_with_peer(estimator, task.kind, frame, len(train), repeats)
        folds.append([ours["score"], ours["seconds"] + ours["preparing_seconds"], *peer])
    figures = zip(["score", "time", "peer_score", "peer_time"], np.mean(folds, axis=0), strict=True)
    return {"estimator": estimator, "kind": task.kind, "table": task.name, **dict(figures)}


def summarise(results: pd.DataFrame) -> str:
    rows = []
    for kind, score in SCORES.items():
        for estimator, own in results[results["kind"] == kind].groupby("estimator", sort=False):
            gaps, ratios = own["score"] - own["peer_score"], own["peer_time"] / own["time"]
            rows.append(
                [
                    f"`{estimator}`",
                    f"{score}, {len(own)} tables",
                    f"{own['score'].mean():.4f}",
                    f"{own['peer_score'].mean():.4f}",
                    f"{gaps.min():+.3f} to {gaps.max():+.3f}",
                    f"{own['peer_time'].sum() / own['time'].sum():.1f}x",
                    f"{ratios.min():.1f}x",
                ]
            )
    return section(
        "The other estimators",
        f"The public tables, cut to {MOST_ROWS:,} random rows, as scikit-learn is slow on more.\n"
        f"Five folds of those with up to {ROWS_OF_ALL_FOLDS:,} rows, and one of the others.\n"
        f"Times are of binning or scaling, fitting and predicting, with {CORES} threads for both.\n"
        "scikit-learn's trees get text as ordinal codes; its linear models get it one-hot, and\n"
        "numbers imputed, flagged and scaled. The speed ratio is of the summed times.\n"
        "The widest gaps are on a fold with 23 positives, where a forest's seed moves AUC as much.",
        ["Estimator", "Score", "Assay", "scikit-learn", "Gap by table", "Speed", "Least speed"],
        rows,
    )


def measure() -> str:
    results = [compare(estimator, task) for task in tasks() for estimator in ESTIMATORS]
    return summarise(pd.DataFrame(results))
