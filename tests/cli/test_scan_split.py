import numpy as np
import pandas as pd
import pytest

from panels import ROLES, panel
from scenarios.tables import honest, split_at_random, split_by_time, with_parts


@pytest.fixture
def frame():
    return panel(60, 12, 5, seed=1)


@pytest.fixture
def scan(assay, save):
    return lambda table, *flags: assay("scan", save(table), *ROLES, "--json", *flags)


def severities(run):
    return {finding["code"]: finding["severity"] for finding in run.report["findings"]}


def test_shared_entities_are_counted_as_pandas_counts_them(scan, frame):
    frame = split_at_random(frame, np.random.default_rng(0))
    frame.loc[frame["entity"] < 7, "part"] = "test"
    train, test = (frame[frame["part"] == part] for part in ("train", "test"))
    [finding] = scan(frame, "--split", "part").findings("ENTITY_OVERLAP")
    assert finding["evidence"]["shared_entities"] == len(set(train.entity) & set(test.entity))
    assert finding["evidence"]["rows"] == test["entity"].isin(train["entity"]).sum()


def test_a_chronological_split_only_notes_its_shared_entities(scan, frame):
    assert severities(scan(split_by_time(frame), "--split", "part")) == {"ENTITY_OVERLAP": "low"}


def test_one_late_training_row_breaks_a_chronological_split(scan, frame):
    frame = split_by_time(frame)
    frame.loc[11, "part"] = "train"
    [finding] = scan(frame, "--split", "part").findings("TRAIN_AFTER_TEST")
    assert (finding["severity"], finding["evidence"]["late_rows"]) == ("critical", 1)


def test_a_split_that_runs_against_time_is_blocked(scan, frame):
    run = scan(with_parts(frame, frame["month"] < "2020-04"), "--split", "part")
    assert severities(run)["TRAIN_AFTER_TEST"] == "critical"


def test_a_cut_at_each_entitys_own_date_is_reviewed_and_not_blocked(scan, frame):
    is_test = frame.groupby("entity").cumcount() >= 7 + frame["entity"] % 4
    run = scan(with_parts(frame, is_test), "--split", "part")
    assert severities(run) == {"TRAIN_AFTER_TEST": "high", "ENTITY_OVERLAP": "low"}


def test_validation_rows_are_compared_too(scan, frame):
    frame = split_by_time(frame)
    frame.loc[(frame["part"] == "train") & (frame.index % 5 == 0), "part"] = "Val"
    run = scan(frame, "--split", "part")
    worst = run.report["findings"][0]
    assert (worst["severity"], worst["evidence"]["parts"]) == (
        "critical",
        ["training", "validation"],
    )
    assert {part["name"]: part["rows"] for part in run.report["data"]["parts"]} == {
        "training": 432,
        "validation": 108,
        "test": 180,
    }


@pytest.mark.parametrize(("name", "marks_test"), [("is_test", True), ("InTraining", False)])
def test_a_flag_can_be_the_split(scan, frame, name, marks_test):
    frame[name] = (frame["month"] >= "2020-10") == marks_test
    assert severities(scan(frame, "--split", name)) == {"ENTITY_OVERLAP": "low"}


def test_a_value_that_is_no_part_is_refused(scan, frame):
    run = scan(frame.assign(fold=frame.index % 3), "--split", "fold")
    assert (run.code, run.report["error"]["code"]) == (2, "UNKNOWN_SPLIT_PART")


def test_a_split_with_one_part_cannot_pass(scan, frame):
    run = scan(frame.assign(part="train"), "--split", "part")
    assert run.code == 2
    assert "It needs training rows" in str(run.report["not_checked"])


def test_rows_in_no_part_are_said(scan, frame):
    frame = split_by_time(frame)
    frame.loc[:4, "part"] = None
    assert "split in 5 rows" in str(scan(frame, "--split", "part").report["not_checked"])


def test_test_rows_with_no_target_are_still_compared(scan, frame):
    frame = split_at_random(frame, np.random.default_rng(0))
    frame["y"] = frame["y"].where(frame["part"] == "train")
    run = scan(frame, "--split", "part")
    assert severities(run)["ENTITY_OVERLAP"] == "critical"
    assert "The target in the test part" in str(run.report["not_checked"])


def test_a_test_file_gives_the_findings_of_a_split_column(scan, save, frame):
    frame = split_at_random(frame, np.random.default_rng(0))
    frame["x1"] += 2 * (frame["part"] == "test")
    train, test = (frame[frame["part"] == part].drop(columns="part") for part in ("train", "test"))
    by_file = scan(train, "--test", save(test.iloc[:, ::-1], "test.parquet"))
    assert "SPLIT_SHIFT" in severities(by_file)
    assert by_file.report["findings"] == scan(frame, "--split", "part").report["findings"]
    assert len(by_file.report["provenance"]["test_sha256"]) == 64


def test_the_files_may_differ_in_columns_and_types(assay, save):
    frame = honest(np.random.default_rng(0), rows=500)
    test = frame[400:].drop(columns="x0").assign(x1="low", contact="user1@example.com")
    files = [save(frame[:400]), "--test", save(test, "test.csv")]
    run = assay("scan", *files, "--target", "y", "--json")
    accused = {
        each["columns"][0]: each["severity"] for each in run.findings("COLUMN_MISSING_FROM_PART")
    }
    assert accused == {"x0": "high", "x1": "high", "contact": "medium"}
    assert run.findings("PERSONAL_DATA_VALUES")[0]["evidence"]["email_rows"] == 100


@pytest.mark.parametrize("role", ["entity", "month"])
def test_a_test_file_without_a_declared_role_cannot_pass(scan, save, frame, role):
    test = save(frame[600:].drop(columns=role), "test.csv")
    assert scan(frame[:600], "--test", test).code == 2


def test_an_unrelated_test_file_and_two_splits_are_refused(scan, save, frame):
    other = save(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), "other.csv")
    assert scan(frame, "--test", other).report["error"]["code"] == "UNRELATED_TEST_FILE"
    both = scan(split_by_time(frame), "--test", other, "--split", "part")
    assert both.report["error"]["code"] == "CONFLICTING_ROLES"


def test_from_period_applies_to_the_split(scan, frame):
    frame = split_by_time(frame)
    frame.loc[frame["month"] < "2020-02", "part"] = "test"
    assert scan(frame, "--split", "part").code == 1
    assert scan(frame, "--split", "part", "--from-period", "2020-02-01").code == 0
