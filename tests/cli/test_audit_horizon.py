"""Purging the labels that were not yet known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score


def unpredictable(entities, months, horizon=6):
    """The label is the sign of the next steps of a random walk. The features drift slowly."""
    random = np.random.default_rng(0)
    walk = random.normal(size=(entities, months + horizon)).cumsum(axis=1)
    frame = pd.DataFrame(
        {
            "entity": np.repeat(np.arange(entities), months),
            "month": np.tile(np.arange(months), entities),
            "y": (walk[:, horizon:] > walk[:, :-horizon]).ravel().astype(int),
        }
    )
    for name in "abc":
        drift = 0.02 * random.normal(size=(entities, months)).cumsum(axis=1)
        frame[name] = (random.normal(size=(entities, 1)) + drift).ravel()
    return frame


def test_purging_brings_an_unpredictable_label_down_to_chance(audit):
    frame = unpredictable(300, 18)
    unpurged = audit(frame, "--tier", "certify", forbid=None)
    assert unpurged.report["summary"]["deployable_score"] > 0.62
    assert unpurged.report["summary"]["verdict"] == "INCONCLUSIVE"
    assert unpurged.findings("OVERLAPPING_LABELS")

    run = audit(frame, "--horizon", 6, forbid=None)
    summary = run.report["summary"]
    assert summary["deployable_score"] == pytest.approx(0.5, abs=0.04)
    assert summary["overlap_leakage"] > 0.12
    assert run.findings("LABELS_NOT_YET_KNOWN")[0]["severity"] == "high"
    for fold in run.report["folds"]:
        start = int(fold["first_period"])
        assert (fold["train_rows"], fold["purged_rows"]) == (300 * (start - 5), 300 * 5)


def test_purged_scores_are_those_of_scikit_learn(audit, small_panel):
    random = np.random.default_rng(0)
    start = pd.to_datetime(small_panel["month"])
    frame = small_panel.assign(known=start + pd.to_timedelta(random.integers(1, 100, 3000), "D"))
    report = audit(frame, "--horizon", "known").report
    features = frame.filter(like="x")
    truth, predicted = [], []
    for fold in report["folds"]:
        train = frame["known"] <= fold["first_period"]
        test = start.between(fold["first_period"], fold["last_period"])
        assert fold["train_rows"] == train.sum()
        if fold["pooled"]:
            model = HistGradientBoostingClassifier().fit(features[train], frame["y"][train])
            truth += list(frame["y"][test])
            predicted += list(model.decision_function(features[test]))
    expected = roc_auc_score(truth, predicted)
    assert report["summary"]["deployable_score"] == pytest.approx(expected, abs=0.01)


def test_a_horizon_of_one_period_purges_nothing(audit, small_panel):
    run = audit(small_panel, "--horizon", 1)
    assert run.report["folds"] == audit(small_panel).report["folds"]
    assert (run.report["summary"]["overlap_leakage"], run.report["outcome"]) == (0, "pass")


def test_a_horizon_that_leaves_nothing_to_train_on_never_passes(audit, small_panel):
    run = audit(small_panel, "--horizon", 11, "--fail-on", "never")
    assert (run.code, run.report["summary"]["verdict"]) == (2, "INCONCLUSIVE")
    assert "known labels" in run.report["summary"]["headline"]


@pytest.mark.parametrize(("shift", "suspects"), [(1, [["rate"]]), (6, [])])
def test_a_window_of_labels_must_be_shifted_by_the_horizon(audit, shift, suspects):
    frame = unpredictable(100, 40)
    labels = frame.groupby("entity")["y"]
    frame["rate"] = labels.transform(lambda y: y.shift(shift).rolling(3).mean())
    report = audit(frame, "--horizon", 6, forbid=None).report
    assert [suspect["columns"] for suspect in report["suspects"]] == suspects
    assert report["summary"]["score_without_suspects"] < 0.56


def test_a_team_that_purges_too_may_ignore_the_overlap(audit, save):
    entry = "ignore:\n  - {code: LABELS_NOT_YET_KNOWN, reason: Our folds are purged.}\n"
    flags = ["--horizon", 6, "--config", save(entry, "assay.yml")]
    report = audit(unpredictable(300, 18), *flags, forbid=None).report
    assert report["outcome"] == "pass"
    assert report["ignored"][0]["findings"][0]["severity"] == "high"
