"""The audit's numbers, against scikit-learn and NumPy."""

import re

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_predict

from panels import leak, panel


def boosted_trees():
    return HistGradientBoostingClassifier(early_stopping=False)


def forward_auc(frame, columns, blocks):
    months = np.unique(frame["month"])
    edges = np.linspace(0, len(months), 7).round().astype(int)
    labels, margins = [], []
    for block in blocks:
        train = frame[frame["month"].isin(months[: edges[block]])]
        test = frame[frame["month"].isin(months[edges[block] : edges[block + 1]])]
        labels += list(test["y"])
        model = boosted_trees().fit(train[columns], train["y"])
        margins += list(model.decision_function(test[columns]))
    return roc_auc_score(labels, margins)


def test_scores_are_those_of_scikit_learn_on_the_same_folds(audit):
    frame = panel(entities=800, months=15, features=6, seed=2)
    frame["x0"] = frame["x0"].mask(frame["x1"] > 1)
    frame["leak"] = leak(frame, 1.0, 2)
    honest = [f"x{i}" for i in range(6)]
    every = [*honest, "leak"]
    report = audit(frame).report

    def random_auc(splitter, groups=None):
        folds = splitter(5, shuffle=True, random_state=0).split(frame, frame["y"], groups)
        margins = cross_val_predict(
            boosted_trees(), frame[every], frame["y"], cv=folds, method="decision_function"
        )
        return roc_auc_score(frame["y"], margins)

    expected = {
        "with_forbidden_score": forward_auc(frame, every, range(1, 5)),
        "deployable_score": forward_auc(frame, honest, range(1, 5)),
        "naive_score": random_auc(StratifiedGroupKFold, frame["entity"]),
        "shuffled_score": random_auc(StratifiedKFold),
    }
    assert {key: report["summary"][key] for key in expected} == pytest.approx(expected, abs=0.004)
    latest = report["folds"][-1]
    assert latest["deployable_score"] == pytest.approx(forward_auc(frame, honest, [5]), abs=0.006)
    assert [fold["test_rows"] // 800 for fold in report["folds"]] == [3, 3, 2, 2, 3]
    assert [fold["train_rows"] // 800 for fold in report["folds"]] == [2, 5, 8, 10, 12]
    assert [fold["pooled"] for fold in report["folds"]] == [True] * 4 + [False]


def test_printed_differences_equal_their_printed_terms(audit, small_panel):
    run = audit(small_panel.assign(leak=leak(small_panel, 0.8, 1)), forbid="leak,x3,x4")
    report = run.report
    for scores in [report["summary"], *report["windows"], *report["folds"]]:
        difference = scores["with_forbidden_score"] - scores["deployable_score"]
        assert scores["fixable_leakage"] == pytest.approx(difference, abs=1e-12)
    summary = report["summary"]
    shares = sum(share["leakage"] for share in report["attribution"])
    assert shares == pytest.approx(summary["fixable_leakage"], abs=1e-12)
    headroom = 1 - summary["deployable_score"]
    assert summary["headroom_share"] == round(summary["fixable_leakage"] / headroom, 4)
    assert summary["interval"][0] < summary["fixable_leakage"] < summary["interval"][1]
    for label, key in [
        ("forward in time", "with_forbidden_score"),
        ("forbidden columns", "deployable_score"),
        ("Leakage", "fixable_leakage"),
    ]:
        assert float(re.search(rf"{label} +(\d\.\d+)", run.err)[1]) == summary[key]


@pytest.mark.parametrize("idlers", [1, 5])
def test_twin_columns_split_the_leakage(audit, small_panel, idlers):
    frame = small_panel.assign(leak=leak(small_panel, 2.0, 1))
    frame["twin"] = -frame["leak"]
    names = [f"idle{i}" for i in range(idlers)]
    for seed, name in enumerate(names):
        frame[name] = leak(frame, 0.0, 10 + seed)
    run = audit(frame, forbid=",".join(["leak", "twin", *names]))
    shares = {share["column"]: share["leakage"] for share in run.report["attribution"]}
    half = run.report["summary"]["fixable_leakage"] / 2
    assert [shares["leak"], shares["twin"]] == pytest.approx([half, half], abs=0.012)
    assert sorted(run.findings("MEASURED_LEAKAGE")[0]["columns"]) == ["leak", "twin"]
    assert (run.report["windows"][0]["sampled_orders"] > 0) == (idlers == 5)


def test_noise_among_many_forbidden_columns_is_not_accused(audit, small_panel):
    noise = {f"n{i}": leak(small_panel, 0.0, 10 + i) for i in range(30)}
    frame = small_panel.assign(leak=leak(small_panel, 1.0, 1), **noise)
    run = audit(frame, forbid=",".join(["leak", *noise]))
    assert run.findings("MEASURED_LEAKAGE")[0]["columns"] == ["leak"]


def test_the_null_follows_its_formulas_and_stopping_early_takes_the_same_draws(audit, small_panel):
    full = audit(small_panel, "--tier", "certify", "--full-null").report
    early = audit(small_panel, "--tier", "certify").report
    observed = full["summary"]["fixable_leakage"]
    assert early["summary"] == full["summary"]
    assert [channel["name"] for channel in full["null"]["channels"]] == [
        "within_entity",
        "all_rows",
    ]
    for whole, stopped in zip(full["null"]["channels"], early["null"]["channels"], strict=True):
        draws = np.array(whole["leakages"])
        assert whole["draws"] == len(draws) == 100
        # The report's leakage is rounded.
        reached = [(draws >= observed + slack).sum() for slack in (1e-4, -1e-4)]
        assert reached[0] <= round(whole["p_value"] * 101) - 1 <= reached[1]
        q1, q3, q99 = np.percentile(draws, [25, 75, 99])
        assert whole["nsl"] == pytest.approx((observed - q99) / (q3 - q1), abs=0.05)
        assert stopped["stopped_early"]
        assert stopped["leakages"] == whole["leakages"][: stopped["draws"]]
        assert stopped["p_value"] == pytest.approx(1 / stopped["draws"], abs=1e-6)


def test_noise_is_not_confirmed_and_intervals_cover(audit):
    leakages, intervals = [], []
    for seed in range(30):
        frame = panel(entities=150, months=10, features=4, seed=seed)
        noise = audit(frame.assign(leak=leak(frame, 0.0, seed)), "--tier", "certify").report
        assert noise["summary"]["verdict"] == "TRUSTED"
        summary = audit(frame.assign(leak=leak(frame, 1.0, seed))).report["summary"]
        leakages.append(summary["fixable_leakage"])
        intervals.append(summary["interval"])
    low, high = np.array(intervals).T
    assert ((low <= np.mean(leakages)) & (np.mean(leakages) <= high)).sum() >= 25
    assert np.mean(high - low) < 1.5 * 3.92 * np.std(leakages)


def test_json_is_the_same_bytes_on_any_thread_count_and_instruction_set(assay, audit):
    frame = panel(entities=400, months=12, features=5, seed=3)
    frame["region"] = "r" + (frame["entity"] % 40).astype(str)
    frame["x2"] = frame["x2"].mask(frame["x2"] > 1)
    frame["leak"] = leak(frame, 0.1, 3)
    flags = ["--tier", "certify"]
    expected = audit(frame, *flags, "--jobs", 1).out
    assert audit(frame, *flags, "--jobs", 2).out == expected
    targets = assay("--version").out.split("SIMD:")[1].split()
    assert len(targets) > 1
    for target in targets:
        forced = {"ASSAY_SIMD": target}
        assert assay("--version", env=forced).out.split("SIMD:")[1].split()[0] == target
        assert audit(frame, *flags, env=forced).out == expected, target
    assert audit(frame, *flags, "--seed", 1).report["null"] != audit(frame, *flags).report["null"]


def test_the_order_of_rows_does_not_change_the_leakage(audit, small_panel):
    frame = small_panel.assign(leak=leak(small_panel, 1.0, 1))
    shuffled = frame.sample(frac=1, random_state=0)
    assert audit(shuffled).report["windows"] == audit(frame).report["windows"]
