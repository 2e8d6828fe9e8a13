import numpy as np
import pandas as pd
import pytest

from panels import ROLES, leak, panel

CERTIFY = ("--tier", "certify")


def answer(run):
    summary = run.report["summary"]
    return summary["verdict"], summary["evidence_level"], run.report["outcome"], run.code


def noisy_copy(labels, flipped):
    return labels ^ (np.random.default_rng(0).random(len(labels)) < flipped)


def test_each_tier_on_a_leak(audit, small_panel):
    frame = small_panel.assign(leak=noisy_copy(small_panel["y"], 0.15))
    screened = audit(frame, "--tier", "scan")
    assert answer(screened) == ("NOT_MEASURED", "SCREENED", "review", 0)
    assert screened.findings("FORBIDDEN_COLUMN_PRESENT")[0]["severity"] == "high"
    assert answer(audit(frame)) == ("UNCONFIRMED_HIGH_DAMAGE", "AUDITED", "block", 1)
    certified = audit(frame, *CERTIFY)
    assert answer(certified) == ("FAILED", "CERTIFIED", "block", 1)
    assert certified.report["summary"]["top_feature"] == "leak"
    assert [channel["draws"] for channel in certified.report["null"]["channels"]] == [100, 100]
    (finding,) = certified.findings("MEASURED_LEAKAGE")
    assert (finding["severity"], finding["columns"]) == ("critical", ["leak"])


def test_each_tier_on_noise(audit, small_panel):
    audited = audit(small_panel)
    assert answer(audited) == ("UNCONFIRMED_LOW_DAMAGE", "AUDITED", "pass", 0)
    assert audited.findings("MEASURED_LEAKAGE")[0]["columns"] == []
    assert audited.report["null"] == {"confirmed": None, "channels": []}
    certified = audit(small_panel, *CERTIFY)
    assert answer(certified) == ("TRUSTED", "CERTIFIED", "pass", 0)
    assert certified.findings("MEASURED_LEAKAGE") == []
    assert "leaves no trace" in str(certified.report["not_checked"])


def test_a_small_leak_is_risky_and_the_gates_decide_the_exit(audit):
    frame = panel(entities=1000, months=12, features=5, seed=4)
    frame["leak"] = leak(frame, 0.45, 4)
    assert answer(audit(frame, *CERTIFY)) == ("RISKY", "CERTIFIED", "review", 0)
    assert audit(frame, "--fail-on", "review").code == 1
    leakage = audit(frame).report["summary"]["fixable_leakage"]
    gate = "--fail-if-inflation-greater-than"
    assert audit(frame, gate, leakage).code == 0
    over = audit(frame, gate, leakage - 0.0001, "--fail-on", "never")
    assert (over.code, over.report["gate"]["triggered"]) == (1, True)


def test_a_leak_on_top_of_a_strong_model_is_judged_by_its_share(audit, small_panel):
    frame = small_panel.assign(x0=leak(small_panel, 2.2, 2), leak=leak(small_panel, 4.0, 3))
    summary = audit(frame, *CERTIFY).report["summary"]
    assert summary["fixable_leakage"] < 0.1
    assert summary["verdict"] == "FAILED"


def test_an_undeclared_answer_is_never_trusted(audit, small_panel):
    run = audit(small_panel.assign(x0=leak(small_panel, 50.0, 2)), *CERTIFY)
    assert run.report["summary"]["headroom_share"] is None
    assert run.report["summary"]["verdict"] in ("INCONCLUSIVE", "FAILED")
    assert run.report["suspects"][0]["columns"] == ["x0"]


def test_a_leak_that_is_fixed_per_entity_is_confirmed_across_rows(audit, small_panel):
    frame = small_panel.assign(leak=small_panel.groupby("entity")["y"].transform("mean"))
    null = audit(frame, *CERTIFY).report["null"]
    assert [(c["draws"], c["confirmed"]) for c in null["channels"]] == [(1, False), (100, True)]


@pytest.mark.parametrize(("first_month", "window"), [("09", "latest"), ("11", "inside_latest")])
def test_a_leak_in_the_latest_periods_only_is_confirmed_there(audit, first_month, window):
    frame = panel(entities=500, months=12, features=5, seed=5)
    late = frame["month"] >= f"2020-{first_month}"
    frame["leak"] = np.where(late, noisy_copy(frame["y"], 0.03), 0)
    assert answer(audit(frame))[0] == "UNCONFIRMED_HIGH_DAMAGE"
    run = audit(frame, *CERTIFY, "--fail-if-inflation-greater-than", 0.05)
    summary = run.report["summary"]
    assert abs(summary["fixable_leakage"]) < 0.01
    assert (summary["verdict"], summary["decisive_window"]) == ("FAILED", window)
    assert run.report["null"]["confirmed"]
    assert run.report["gate"]["triggered"]
    assert run.findings("LATEST_PERIOD_LEAKAGE")[0]["columns"] == ["leak"]


@pytest.mark.parametrize("rows", ["month < '2020-03'", "'2020-07' < month < '2020-09'"])
def test_a_leak_that_forward_folds_cannot_use_is_found_across_time(audit, small_panel, rows):
    frame = small_panel.assign(leak=np.where(small_panel.eval(rows), small_panel["y"] + 1, 0))
    run = audit(frame, *CERTIFY)
    assert run.report["windows"][0]["damage"] == "low"
    assert (run.report["outcome"], run.report["null"]["confirmed"]) == ("block", True)
    assert run.findings("LEAKAGE_ACROSS_TIME")[0]["columns"] == ["leak"]


def test_a_forbidden_date_leaks_through_its_distance_from_the_prediction(audit, small_panel):
    days = np.random.default_rng(0).integers(1, 30, 3000) + 25 * (1 - small_panel["y"])
    frame = small_panel.assign(
        leak=pd.to_datetime(small_panel["month"]) + pd.to_timedelta(days, "D")
    )
    assert audit(frame).report["summary"]["with_forbidden_score"] > 0.98


def test_a_column_that_only_tells_the_time_is_no_leak(audit, small_panel):
    random = np.random.default_rng(0)
    month = small_panel.groupby("entity").cumcount()
    # The target drifts, so a model that mixes the periods gains from knowing the time.
    drifting = small_panel["y"] | (random.random(3000) < month / 15)
    frame = small_panel.assign(y=drifting.astype(int), leak=month + random.random(3000) / 2)
    assert not any(window["judged"] for window in audit(frame).report["windows"][1:])


def test_a_table_with_nothing_forbidden_and_no_suspect_is_trusted(audit, small_panel):
    undeclared = audit(small_panel, *CERTIFY, forbid=None)
    assert answer(undeclared) == ("TRUSTED", "CERTIFIED", "pass", 0)
    removed = audit(small_panel.drop(columns="leak"), *CERTIFY)
    assert answer(removed) == ("TRUSTED", "CERTIFIED", "pass", 0)


@pytest.mark.parametrize(
    ("twin", "found"),
    [
        (lambda leak: 1 - 2 * leak, True),
        (lambda leak: "band " + leak.astype(str), True),
        (lambda leak: leak.clip(0), False),
        (lambda leak: leak.sample(frac=1, random_state=0).to_numpy(), False),
    ],
)
def test_an_undeclared_twin_of_a_forbidden_column_needs_review(audit, small_panel, twin, found):
    frame = small_panel.assign(leak=leak(small_panel, 1.0, 1).round().astype(int))
    run = audit(frame.assign(other=twin(frame["leak"])))
    accused = [finding["columns"] for finding in run.findings("FORBIDDEN_COLUMN_TWIN")]
    assert accused == ([["other"]] if found else [])


def test_what_could_not_be_measured_is_said(audit, save, small_panel):
    frame = small_panel.assign(leak=[f"case {row} closed" for row in range(3000)])
    said = str(audit(frame, "--test", save(frame.tail(100), "test.csv")).report["not_checked"])
    assert "the words in 'leak'" in said
    assert "rows of the test file" in said


def test_a_target_that_is_fixed_per_entity_is_scored_on_unseen_entities(audit, small_panel):
    random = np.random.default_rng(0)
    entity = small_panel["entity"]
    frame = small_panel.assign(y=random.integers(0, 2, 250)[entity], x0=random.random(250)[entity])
    run = audit(frame)
    assert run.report["summary"]["fold_scheme"] == "forward_entities_apart"
    assert run.report["summary"]["deployable_score"] < 0.6
    (finding,) = run.findings("ENTITY_MEMORISED")
    assert finding["severity"] == "high"
    assert finding["evidence"]["forward_score"] > 0.7


@pytest.mark.parametrize(
    ("roles", "scheme", "channels"),
    [
        (["--time-column", "month"], "forward", ["all_rows"]),
        (["--entity", "entity"], "grouped", ["within_entity", "all_rows"]),
        ([], "stratified", ["all_rows"]),
    ],
)
def test_a_missing_role_changes_the_folds_and_is_said(audit, small_panel, roles, scheme, channels):
    report = audit(small_panel, *CERTIFY, roles=["--target", "y", *roles]).report
    assert report["summary"]["fold_scheme"] == scheme
    assert [channel["name"] for channel in report["null"]["channels"]] == channels
    for flag in {"--time-column", "--entity"} - set(roles):
        assert flag in str(report["not_checked"])


@pytest.mark.parametrize(
    "cut",
    [
        lambda frame: frame.head(300),
        lambda frame: frame.head(1),
        lambda frame: frame[frame["month"] < "2020-04"],
        lambda frame: frame.assign(y=0),
        lambda frame: frame.assign(y=(frame.index % 50 == 0).astype(int)),
    ],
)
def test_too_little_data_never_passes(audit, small_panel, cut):
    run = audit(cut(small_panel), *CERTIFY, "--fail-on", "never")
    assert answer(run) == ("INCONCLUSIVE", "SCREENED", "review", 2)
    assert "of the 3 forward folds needed" in run.report["summary"]["headline"]
    assert run.report["summary"]["fixable_leakage"] is None


def test_a_small_table_gets_fewer_folds(audit, small_panel):
    run = audit(small_panel[small_panel["entity"] < 45])
    assert [fold["test_rows"] for fold in run.report["folds"]] == [135] * 3


def test_few_entities_do_not_give_a_false_certainty(audit, small_panel):
    report = audit(small_panel.assign(entity=1)).report
    low, high = report["summary"]["interval"]
    assert high - low > 0.002
    assert report["summary"]["naive_score"] is None
    assert "Variation between entities" in str(report["not_checked"])


def test_features_from_after_the_prediction_fail_any_tier(assay, save, small_panel):
    frame = small_panel.assign(known=small_panel["month"])
    config = save("contract:\n  available_features_until: known\n", "assay.yml")

    def scan():
        return assay("audit", save(frame), *ROLES, "--config", config, "--tier", "scan", "--json")

    assert scan().report["summary"]["verdict"] == "NOT_MEASURED"
    frame.loc[:2, "known"] = "2021-06-30"
    run = scan()
    assert answer(run) == ("FAILED", "SCREENED", "block", 1)
    (finding,) = run.findings("FEATURES_AFTER_PREDICTION")
    assert (finding["basis"], finding["evidence"]["rows"]) == ("proved", 3)


def test_stability_certifies_under_each_seed(audit, small_panel):
    report = audit(small_panel, "--stability").report
    assert report["stability"]["verdicts"] == ["TRUSTED"] * 5
    assert report["summary"]["evidence_level"] == "CERTIFIED"
    assert len(audit(small_panel, "--stability", "--seeds", 2).report["stability"]["verdicts"]) == 2


def test_diabetes130_with_a_copy_of_the_target_fails(audit, public_data):
    frame = pd.read_csv(public_data / "diabetes130.csv.gz", dtype=str, keep_default_na=False)
    frame["leak"] = noisy_copy(frame["readmitted"] == "<30", 0.05).astype(int)
    roles = ["--target", "readmitted", "--positive", "<30", "--entity", "patient_nbr"]
    run = audit(frame, *CERTIFY, roles=[*roles, "--time-column", "encounter_id"])
    assert answer(run) == ("FAILED", "CERTIFIED", "block", 1)
    assert run.report["null"]["confirmed"]
    assert run.findings("MEASURED_LEAKAGE")[0]["columns"] == ["leak"]


def test_wagepan_with_a_column_of_noise_is_trusted(audit, public_data):
    frame = pd.read_csv(public_data / "wagepan.csv")
    frame["leak"] = np.random.default_rng(0).normal(size=len(frame))
    roles = ["--target", "union", "--entity", "nr", "--time-column", "year"]
    assert audit(frame, *CERTIFY, roles=roles).report["summary"]["verdict"] == "TRUSTED"


def test_pbcseq_only_looks_good_because_patients_recur(assay, public_data):
    roles = ["--target", "status", "--positive", "2", "--entity", "id", "--time-column", "day"]
    run = assay("audit", public_data / "pbcseq.csv", *roles, "--forbid", "futime", "--json")
    (finding,) = run.findings("ENTITY_MEMORISED")
    assert finding["severity"] == "high"
    assert finding["evidence"]["gap"] > 0.1


def test_a_model_that_cannot_use_the_leak_does_not_clear_it(audit, small_panel):
    sign = np.random.default_rng(0).choice([-1, 1], 3000)
    frame = small_panel.assign(leak=sign * (5 + leak(small_panel, 3.0, 1)))
    run = audit(frame, *CERTIFY, "--estimator", "logistic")
    assert run.report["summary"]["verdict"] == "INCONCLUSIVE"
    assert run.findings("LEAK_BEYOND_THE_MODEL")[0]["columns"] == ["leak"]
