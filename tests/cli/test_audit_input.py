"""Targets, times, files and roles, as users have them."""

import numpy as np
import pandas as pd
import pytest

from panels import ROLES, leak


def error_of(run):
    assert run.code == 2
    error = run.report["error"]
    return error["code"], f"{error['message']} {error['hint']}"


@pytest.mark.parametrize(
    ("no", "yes", "said"),
    [(1, 2, "2"), (-1, 1, "1"), ("No", "Yes", "Yes"), (False, True, "true"), ("ok", "bad", "bad")],
)
def test_spellings_of_the_target_give_the_same_audit(audit, small_panel, no, yes, said):
    report = audit(small_panel.assign(y=small_panel["y"].map({0: no, 1: yes}))).report
    assert report["data"]["positive"] == said
    assert report["folds"] == audit(small_panel).report["folds"]


def test_positive_sets_one_value_against_the_rest(audit, small_panel):
    others = np.where(small_panel["x4"] > 0, "NO", ">30")
    frame = small_panel.assign(y=np.where(small_panel["y"], "<30", others))
    assert audit(frame, "--positive", "<30").report["folds"] == audit(small_panel).report["folds"]
    assert audit(small_panel, "--positive", "0.0").report["data"]["positive"] == "0"
    code, text = error_of(audit(frame, "--positive", "30"))
    assert code == "UNKNOWN_POSITIVE"
    assert "'<30', '>30' and 'NO'" in text


def test_rows_with_no_target_are_dropped_and_counted(audit, small_panel):
    unlabelled = small_panel.index % 30 == 7
    run = audit(small_panel.assign(y=small_panel["y"].mask(unlabelled)))
    assert run.report["data"]["rows_without_target"] == 100
    assert "100 rows with no target" in " ".join(run.err.split())
    assert run.report["windows"] == audit(small_panel[~unlabelled]).report["windows"]
    assert error_of(audit(small_panel.assign(y=np.nan)))[0] == "NO_TARGET_VALUES"


def test_rows_with_no_time_or_entity_are_said(audit, small_panel):
    frame = small_panel.astype({"entity": str})
    frame.loc[:9, "month"] = None
    frame.loc[20:24, "entity"] = None
    report = audit(frame).report
    assert "10 rows with no time" in str(report["not_checked"])
    assert report["data"]["entities"] == 255


@pytest.mark.parametrize(
    ("spell", "start"),
    [
        (lambda dates: dates.dt.strftime("%Y%m"), "202005"),
        (lambda dates: dates.dt.strftime("%Y%m"), "2020-05"),
        (lambda dates: dates.dt.strftime("%b %Y"), "May 2020"),
        (lambda dates: dates.dt.strftime("%Y-%m-%dT09:30:00+02:00"), "2020-05-01"),
        (lambda dates: dates.dt.month * 2.5 - 20, "-7.5"),
    ],
)
def test_spellings_of_time_give_the_same_audit(audit, small_panel, spell, start):
    frame = small_panel.assign(month=spell(pd.to_datetime(small_panel["month"])))
    assert audit(frame).report["summary"] == audit(small_panel).report["summary"]
    later = small_panel[small_panel["month"] >= "2020-05"]
    assert (
        audit(frame, f"--from-period={start}").report["summary"] == audit(later).report["summary"]
    )


def test_a_time_with_no_order_is_refused(audit, small_panel):
    frame = small_panel.assign(month=np.where(small_panel["x0"] > 0, "early", "late"))
    assert error_of(audit(frame))[0] == "NOT_A_TIME"
    assert error_of(audit(small_panel, "--from-period", "2031-01-01"))[0] == "NO_ROWS_IN_PERIOD"


def test_every_kind_of_file_gives_the_same_audit(assay, save, small_panel, tmp_path):
    frame = small_panel.assign(plan=np.where(small_panel["x0"] > 0, "plus", None))

    def summary(path, *flags):
        return assay("audit", path, *ROLES, "--forbid", "leak", "--json", *flags).report["summary"]

    expected = summary(save(frame))
    assert summary(save(frame, "table.csv.gz")) == expected
    typed = frame.assign(month=pd.to_datetime(frame["month"]), y=frame["y"] == 1)
    assert summary(save(typed, "table.parquet")) == expected
    frame.to_csv(tmp_path / "odd.txt", sep="~", decimal=",", index=False)
    assert summary(tmp_path / "odd.txt", "--sep", "~", "--decimal", ",") == expected


def test_text_and_declared_categories_can_leak(assay, save, small_panel):
    # Even codes for positives and odd ones for negatives: no threshold parts them.
    random = np.random.default_rng(0)
    blurred = small_panel["y"] ^ (random.random(3000) < 0.05)
    codes = 2 * random.integers(0, 10, 3000) + blurred

    def windows(column, *flags):
        path = save(small_panel.assign(leak=column))
        return assay("audit", path, *ROLES, "--forbid", "leak", "--json", *flags).report["windows"]

    as_text = windows("c" + codes.astype(str))
    assert as_text[0]["fixable_leakage"] > 0.15
    config = save("contract:\n  categorical_features: [leak]\n", "assay.yml")
    assert windows(codes, "--config", config) == as_text != windows(codes)


def test_a_leak_is_seen_in_text_that_hardly_repeats(audit, small_panel):
    amounts = pd.Series(leak(small_panel, 2.0, 1))

    def leakage(column):
        return audit(small_panel.assign(leak=column)).report["summary"]["fixable_leakage"]

    with_a_stray_word = amounts.astype(str).mask(amounts.index == 5, "pending")
    assert leakage(with_a_stray_word) == pytest.approx(leakage(amounts), abs=0.005)
    references = np.where(amounts > 1, "CLM-", "INV-") + amounts.index.astype(str)
    assert leakage(references) > 0.1


def test_roles_are_not_features(audit, small_panel):
    # Only the entity's number predicts this target.
    rate = np.where(small_panel["entity"] < 125, 0.2, 0.8)
    random = np.random.default_rng(0)
    frame = small_panel[["entity", "month", "leak"]].assign(y=(random.random(3000) < rate) * 1)
    assert audit(frame).report["summary"]["with_forbidden_score"] < 0.55


def test_unknown_columns_get_the_nearest_name(audit, small_panel):
    code, text = error_of(audit(small_panel, roles=["--target", "y", "--entity", "entitiy"]))
    assert code == "UNKNOWN_COLUMN"
    assert "Did you mean 'entity'?" in text
    assert error_of(audit(small_panel, roles=[]))[0] == "MISSING_ROLE"
    both = ["--target", "y", "--entity", "y"]
    assert error_of(audit(small_panel, roles=both))[0] == "CONFLICTING_ROLES"


@pytest.mark.parametrize(
    "typed", ["closure_raeson", "Closure Reason", "closure", "reason_of_closure"]
)
def test_a_misspelt_forbidden_column_is_not_taken_for_removed(audit, small_panel, typed):
    code, text = error_of(audit(small_panel.assign(closure_reason=1), forbid=typed))
    assert code == "UNKNOWN_COLUMN"
    assert "'closure_reason'" in text


@pytest.mark.parametrize("typed", ["", "x*"])
def test_an_empty_name_or_a_pattern_is_refused(audit, small_panel, typed):
    assert error_of(audit(small_panel, "--forbid", typed, forbid=None))[0] == "UNKNOWN_COLUMN"


def test_a_forbidden_column_that_is_gone_is_noted(audit, small_panel):
    run = audit(small_panel, "--tier", "certify", forbid="leak,leak2,refund")
    assert run.code == 0
    assert "already removed: 'leak2' and 'refund'" in str(run.report["data"]["notes"])


def test_a_forbidden_name_may_hold_a_comma(audit, small_panel):
    frame = small_panel.drop(columns="leak").assign(**{"paid, net": leak(small_panel, 2.0, 1)})
    assert audit(frame, forbid="paid, net").report["data"]["forbidden"] == ["paid, net"]
