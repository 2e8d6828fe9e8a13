"""Several classes, amounts, small tables, and the folds of each."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score

from panels import log_odds, panel

ALONE = ["--target", "y"]
CERTIFY = ("--tier", "certify")


def with_amounts(frame, seed=0):
    noise = np.random.default_rng(seed).normal(size=(2, len(frame)))
    amount = log_odds(frame.filter(like="x").to_numpy()) + noise[0]
    return frame.assign(y=1000 + 50 * amount, leak=amount + noise[1])


def with_classes(frame):
    frame = with_amounts(frame)
    return frame.assign(y=pd.qcut(frame["y"], [0, 0.2, 0.7, 0.9, 1], list("dacb")).astype(str))


@pytest.mark.parametrize("kind", ["numeric", "multiclass"])
def test_scores_are_those_of_scikit_learn_on_the_same_folds(audit, kind):
    frame = (with_amounts if kind == "numeric" else with_classes)(panel(600, 12, 5, seed=2))
    frame["x4"] = frame["x4"].mask(frame["x1"] > 1)
    month = frame.groupby("entity").cumcount()

    def score(columns):
        tested = []
        for start in (2, 4, 6, 8):
            train, test = frame[month < start], frame[month.between(start, start + 1)]
            if kind == "numeric":
                predict = HistGradientBoostingRegressor().fit(train[columns], train["y"]).predict
            else:
                model = HistGradientBoostingClassifier().fit(train[columns], train["y"])
                predict = model.predict_proba
            tested.append((test["y"], predict(test[columns])))
        truth, predicted = map(np.concatenate, zip(*tested, strict=True))
        if kind == "numeric":
            return r2_score(truth, predicted)
        return roc_auc_score(truth, predicted, multi_class="ovr")

    report = audit(frame).report
    honest = [f"x{i}" for i in range(5)]
    summary = report["summary"]
    assert report["data"]["target_kind"] == kind
    assert summary["metric"] == {"numeric": "r2", "multiclass": "macro_auc"}[kind]
    assert summary["deployable_score"] == pytest.approx(score(honest), abs=0.006)
    assert summary["with_forbidden_score"] == pytest.approx(score([*honest, "leak"]), abs=0.006)


@pytest.mark.parametrize("retarget", [with_amounts, with_classes])
def test_any_target_climbs_the_same_ladder(audit, retarget):
    frame = retarget(panel(80, 10, 4, seed=1))
    assert audit(frame, *CERTIFY, roles=ALONE).report["summary"]["verdict"] in ("RISKY", "FAILED")
    noise = frame.assign(leak=np.random.default_rng(5).normal(size=len(frame)))
    assert audit(noise, *CERTIFY, roles=ALONE).report["summary"]["verdict"] == "TRUSTED"


@pytest.mark.parametrize("retarget", [with_amounts, with_classes])
def test_any_target_gives_the_same_bytes_everywhere(assay, audit, small_panel, retarget):
    frame = retarget(small_panel)
    frame["late"] = np.where(frame["month"] >= "2020-11", frame["y"].rank(), frame["x0"] % 0.01)
    expected = audit(frame, "--jobs", 1)
    assert expected.report["suspects"]
    for target in assay("--version").out.split("SIMD:")[1].split():
        assert audit(frame, env={"ASSAY_SIMD": target}).out == expected.out, target


def test_the_kind_of_a_target_of_whole_numbers_can_be_chosen(audit, small_panel):
    frame = small_panel.assign(y=pd.qcut(with_amounts(small_panel)["y"], 4, labels=False))
    assert audit(frame).report["summary"]["metric"] == "macro_auc"
    assert audit(frame, "--target-kind", "numeric").report["summary"]["metric"] == "r2"
    for flags in (["other"], ["numeric", "--positive", 1]):
        assert audit(frame, "--target-kind", *flags).report["error"]["code"] == "BAD_TARGET_KIND"


def test_rare_classes_are_joined_and_said(audit, small_panel):
    frame = with_classes(small_panel)
    frame.loc[frame.index[::500], "y"] = list("uvwxyz")
    assert "6 rare classes" in str(audit(frame).report["not_checked"])


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda frame: "case " + frame.index.astype(str), "fewer than two have ten rows"),
        (lambda frame: frame["x0"].where(frame["month"] < "2020-03", 0.5), "does not vary"),
        (lambda frame: frame["x0"].mask(frame.index == 3, np.inf), "infinite"),
    ],
)
def test_a_target_that_cannot_be_scored_never_passes(audit, small_panel, spoil, said):
    run = audit(small_panel.assign(y=spoil(small_panel)), "--fail-on", "never")
    assert run.code == 2
    assert said in run.out


def test_200_rows_are_measured_with_a_wide_interval(audit, small_panel):
    def width(frame):
        low, high = audit(frame, roles=ALONE).report["summary"]["interval"]
        return high - low

    assert width(small_panel.head(200)) > 2.5 * width(small_panel)


def test_with_an_entity_and_no_time_the_gap_to_shuffled_rows_is_the_cost(audit, small_panel):
    random = np.random.default_rng(0)
    roles = [*ALONE, "--entity", "entity"]
    frame = small_panel.drop(columns="month")
    entity = frame["entity"]
    sticky = frame.assign(y=random.integers(0, 2, 250)[entity], x0=random.random(250)[entity])
    run = audit(sticky, roles=roles)
    summary = run.report["summary"]
    gap = summary["shuffled_score"] - summary["with_forbidden_score"]
    assert summary["entity_leakage"] == pytest.approx(gap, abs=1e-9)
    assert gap > 0.2
    assert run.findings("ENTITY_MEMORISED")[0]["severity"] == "high"
    assert audit(frame, roles=roles).report["outcome"] == "pass"


def test_copies_from_oversampling_stay_in_one_fold(audit, small_panel):
    frame = small_panel.drop(columns=["entity", "month"])
    positives = frame[frame["y"] == 1]
    copied = pd.concat([frame, positives, positives], ignore_index=True).reset_index()
    run = audit(
        copied.sample(frac=1, random_state=0).assign(index=copied["index"].values), roles=ALONE
    )
    honest = audit(frame, roles=ALONE).report["summary"]["deployable_score"]
    assert run.report["summary"]["deployable_score"] == pytest.approx(honest, abs=0.02)
    assert run.report["summary"]["shuffled_score"] > honest + 0.1
    assert "copies of others" in run.report["summary"]["headline"]
    (finding,) = run.findings("COPIES_MEMORISED")
    assert (finding["severity"], finding["evidence"]["copies"]) == ("high", 2 * len(positives))
    coarse = frame.assign(**{name: frame[name] > 0 for name in frame.columns.drop("y")})
    assert audit(coarse, roles=ALONE).findings("COPIES_MEMORISED") == []


def test_forecasting_amounts_of_large_and_small_entities_is_no_memory(audit, small_panel):
    size = np.random.default_rng(0).normal(0, 10, 250)[small_panel["entity"]]
    run = audit(small_panel.assign(y=size + small_panel["x0"]))
    assert run.report["summary"]["fold_scheme"] == "forward"


def test_noise_on_top_of_a_strong_model_of_few_rows_does_not_block(audit):
    frame = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"})
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=len(frame))
        assert audit(frame.assign(leak=noise), roles=ALONE).code == 0, seed
    hint = frame["y"] + np.random.default_rng(0).normal(0, 0.2, len(frame))
    assert audit(frame.assign(leak=hint), roles=ALONE).code == 1
