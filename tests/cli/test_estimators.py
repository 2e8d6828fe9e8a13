"""Each estimator, and each parameter of a config's model, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from panels import log_odds, panel

NAMES = ["rf", "extra_trees", "gbm", "logistic"]
FEW = {"n_estimators": 60}

LINEAR = ("Ridge", "LinearRegression")


@pytest.fixture
def with_model(audit, save):
    def run(frame, model, *flags, **options):
        config = save(json.dumps({"model": model}), "assay.yml")
        return audit(frame, "--config", config, *flags, **options)

    return run


def fit_for(model, frame):
    return frame.assign(y=frame["x0"]) if "Regressor" in model or model in LINEAR else frame


def table_for(kind):
    frame = panel(200, 12, 5, seed=4)
    noise = np.random.default_rng(0).normal(size=(2, len(frame)))
    amount = log_odds(frame.filter(like="x").to_numpy()) + noise[0]
    targets = {
        "binary": (amount > 0.5).astype(int),
        "classes": pd.qcut(amount, [0, 0.2, 0.7, 0.9, 1], list("dacb")).astype(str),
        "numeric": 1000 + 50 * amount,
    }
    return frame.assign(y=targets[kind], leak=amount + 1.5 * noise[1])


def pooled_score(model, frame, kind):
    """On the audit's four pooled folds."""
    month = frame.groupby("entity").cumcount()
    features = frame.drop(columns=["entity", "month", "y"])
    tested = []
    for start in (2, 4, 6, 8):
        train, test = month < start, month.between(start, start + 1)
        model.fit(features[train], frame["y"][train])
        predict = model.predict if kind == "numeric" else model.predict_proba
        tested.append((frame["y"][test], predict(features[test])))
    truth, predicted = map(np.concatenate, zip(*tested, strict=True))
    if kind == "numeric":
        return r2_score(truth, predicted)
    predicted = predicted[:, 1] if kind == "binary" else predicted
    return roc_auc_score(truth, predicted, multi_class="ovr")


@pytest.mark.parametrize(
    ("name", "kind", "params"),
    [
        ("RandomForestClassifier", "binary", FEW),
        ("RandomForestClassifier", "classes", FEW),
        ("RandomForestClassifier", "binary", {**FEW, "max_depth": 1, "max_features": None}),
        ("RandomForestRegressor", "numeric", {**FEW, "min_samples_leaf": 40, "max_samples": 0.5}),
        ("ExtraTreesClassifier", "binary", FEW),
        ("ExtraTreesRegressor", "numeric", {**FEW, "min_samples_split": 30}),
        ("GradientBoostingClassifier", "binary", {"n_estimators": 8, "learning_rate": 0.3}),
        ("GradientBoostingClassifier", "classes", {"n_estimators": 20, "max_depth": 2}),
        ("GradientBoostingRegressor", "numeric", {**FEW, "subsample": 0.6, "max_features": 2}),
        ("HistGradientBoostingRegressor", "numeric", {"max_iter": 30, "l2_regularization": 200}),
        ("HistGradientBoostingRegressor", "numeric", {"max_iter": 10, "max_depth": 2}),
        (
            "HistGradientBoostingRegressor",
            "numeric",
            {"max_iter": 300, "learning_rate": 0.3, "max_depth": 2, "early_stopping": True},
        ),
        ("HistGradientBoostingClassifier", "binary", {"max_iter": 20, "class_weight": "balanced"}),
    ],
)
def test_trees_score_as_those_of_scikit_learn(with_model, name, kind, params):
    frame = table_for(kind)
    summary = with_model(frame, {"type": name, "params": params}).report["summary"]
    expected = pooled_score(getattr(ensemble, name)(random_state=0, **params), frame, kind)
    margin = 0.02 if kind == "numeric" else 0.012
    assert summary["with_forbidden_score"] == pytest.approx(expected, abs=margin)


@pytest.mark.parametrize(
    ("name", "kind", "params"),
    [
        ("LogisticRegression", "binary", {}),
        ("LogisticRegression", "binary", {"C": 0.002}),
        ("LogisticRegression", "classes", {}),
        ("LogisticRegression", "classes", {"class_weight": "balanced"}),
        ("Ridge", "numeric", {"alpha": 300}),
        ("LinearRegression", "numeric", {}),
    ],
)
def test_linear_models_reach_the_optimum_of_scikit_learn(with_model, name, kind, params):
    frame = table_for(kind)
    frame["x4"] = frame["x4"].mask(frame["x0"] > 1)
    frame["x3"] = pd.qcut(frame["x3"], 6, list("fbdace")).astype(str)
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    columns = make_column_transformer((OneHotEncoder(), ["x3"]), remainder=numbers)
    model = make_pipeline(columns, getattr(linear_model, name)(**params))
    summary = with_model(frame, {"type": name, "params": params}).report["summary"]
    expected = pooled_score(model, frame, kind)
    assert summary["with_forbidden_score"] == pytest.approx(expected, abs=0.0003)


@pytest.mark.parametrize("name", NAMES)
def test_each_estimator_blocks_a_leak_and_trusts_noise(audit, small_panel, name):
    frame = small_panel[small_panel["entity"] < 80]
    noise = audit(frame, "--estimator", name, "--tier", "certify").report["summary"]
    assert (noise["estimator"], noise["verdict"]) == (name, "TRUSTED")
    assert audit(frame.assign(leak=frame["leak"] + 2 * frame["y"]), "--estimator", name).code == 1


@pytest.mark.parametrize("name", NAMES)
def test_the_report_does_not_depend_on_the_threads(audit, small_panel, name):
    frame = small_panel[small_panel["entity"] < 80]
    assert (
        audit(frame, "--estimator", name, "--jobs", 1).out == audit(frame, "--estimator", name).out
    )


@pytest.mark.parametrize(
    ("kind", "params", "text"),
    [
        ("rf", {}, "rf"),
        ("sklearn.ensemble.RandomForestClassifier", {}, "rf n_estimators=100"),
        ("RandomForestClassifier", {"n_estimators": 200, "max_features": "sqrt"}, "rf"),
        ("rf", {"max_features": None, "n_jobs": -1}, "rf max_features=1.0"),
        ("rf", {"max_features": 1, "random_state": 42}, "rf max_features=1 random_state=42"),
        ("extra_trees", {"class_weight": "balanced"}, "extra_trees class_weight=balanced"),
        ("gbm", {"max_depth": None, "subsample": 0.5}, "gbm max_depth=none subsample=0.5"),
        ("gbm", {"n_iter_no_change": 10}, "gbm n_iter_no_change=10"),
        ("HistGradientBoostingClassifier", {}, "histgb early_stopping=auto"),
        ("HistGradientBoostingClassifier", {"early_stopping": False, "random_state": 1}, "histgb"),
        ("LogisticRegression", {"max_iter": 1000, "C": 0.3}, "logistic C=0.3"),
        ("logistic", {"penalty": None, "C": 5}, "logistic C=inf"),
        ("Ridge", {"alpha": 4}, "logistic C=0.25"),
    ],
)
def test_the_report_names_every_setting_that_matters(with_model, small_panel, kind, params, text):
    run = with_model(fit_for(kind, small_panel), {"type": kind, "params": params}, "--dry-run")
    assert run.report["summary"]["estimator"] == text


@pytest.mark.parametrize(
    "name",
    [
        f"{family}{role}"
        for family in ("RandomForest", "ExtraTrees", "GradientBoosting", "HistGradientBoosting")
        for role in ("Classifier", "Regressor")
    ]
    + ["LogisticRegression", "Ridge", "LinearRegression"],
)
def test_every_parameter_may_be_given_at_its_default(with_model, small_panel, name):
    model = getattr(ensemble, name, None) or getattr(linear_model, name)
    params = {key: value for key, value in model().get_params().items() if key != "tol"}
    frame = fit_for(name, small_panel)
    texts = [
        with_model(frame, {"type": name, "params": given}, "--dry-run").report["summary"]
        for given in (params, {})
    ]
    assert texts[0] == texts[1]


def test_the_flag_wins_and_a_scan_needs_no_model(assay, with_model, save, small_panel):
    for model in ({"type": "sklearn.svm.SVC"}, {"type": "rf"}):
        run = with_model(small_panel, model, "--estimator", "logistic", "--dry-run")
        assert run.report["summary"]["estimator"] == "logistic"
    config = save("model: {factory: 'train.py:build'}", "scan.yml")
    assert assay("scan", save(small_panel), "--target", "y", "--config", config).code == 0


@pytest.mark.parametrize(
    ("kind", "model"),
    [
        ("binary", {"type": "Ridge"}),
        ("numeric", {"type": "RandomForestClassifier"}),
        ("numeric", {"type": "rf", "params": {"class_weight": "balanced"}}),
    ],
)
def test_a_model_for_another_kind_of_target_is_an_error(with_model, kind, model):
    run = with_model(table_for(kind), model)
    assert run.code == 2
    assert "assay.yml line 1:" in run.report["error"]["message"]
