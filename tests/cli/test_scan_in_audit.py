import numpy as np
import pytest

from panels import ROLES, leak, panel
from scenarios.tables import days_after, split_at_random


@pytest.fixture
def frame():
    return panel(150, 12, 10, seed=1)


@pytest.fixture
def audit(assay, save):
    return lambda table, *flags: assay("audit", save(table), *ROLES, "--json", *flags)


def test_an_honest_panel_has_nothing_above_low(audit, frame):
    report = audit(frame.assign(noise=leak(frame, 0, 1)), "--forbid", "noise").report
    assert report["outcome"] == "pass"


def test_a_forbidden_column_is_left_to_the_measured_damage(audit, frame):
    frame["final_result"] = leak(frame, 6, 1)
    frame["closed"] = days_after(frame["month"], 5 + 30 * frame["y"].to_numpy())
    frame["case_id"] = np.arange(len(frame))
    run = audit(frame, "--forbid", "final_result,closed,case_id")
    raised = {each["code"] for each in run.report["findings"] if each["severity"] != "low"}
    assert raised == {"MEASURED_LEAKAGE"}


@pytest.mark.parametrize("flags", [[], ["--forbid", "twin"], ["--tier", "scan"]])
def test_a_copy_of_the_target_fails_the_audit(audit, frame, flags):
    run = audit(frame.assign(twin=frame["y"]), *flags)
    assert (run.code, run.report["summary"]["verdict"]) == (1, "FAILED")
    assert run.findings("TARGET_COPY")


def test_a_split_is_checked_and_changes_no_score(audit, frame):
    run = audit(split_at_random(frame, np.random.default_rng(0)), "--split", "part")
    assert run.report["summary"]["verdict"] == "FAILED"
    assert run.findings("ENTITY_OVERLAP")
    assert run.report["folds"] == audit(frame).report["folds"]


def test_a_test_file_is_compared_and_never_fitted(audit, save, frame):
    run = audit(frame, "--test", save(frame[::7], "test.csv"))
    assert run.findings("DUPLICATE_ROWS_ACROSS_SPLIT")[0]["severity"] == "critical"
    assert run.report["data"]["rows"] == len(frame)
    assert run.report["folds"] == audit(frame).report["folds"]


def test_many_findings_still_fit_a_screen(assay, save, frame):
    frame = frame.assign(same=1, empty=np.nan, duration=frame["x5"], row_id=frame.index)
    frame["email"] = [f"user{entity}@example.com" for entity in frame["entity"]]
    frame["surname"] = [f"synthetic {entity}" for entity in frame["entity"]]
    out = assay("audit", save(frame), *ROLES, "--forbid", "x9").out
    assert len(out.splitlines()) <= 32
    assert all(words in " ".join(out.split()) for words in ["CONSTANT_COLUMN", "assay scan"])
