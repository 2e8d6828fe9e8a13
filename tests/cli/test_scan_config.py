import numpy as np
import pandas as pd
import pytest

from panels import panel
from scenarios.tables import split_at_random

CONTRACT = (
    "data: table.csv\ncontract:\n  target: y\n  entity_id: entity\n  prediction_time: month\n"
)


@pytest.fixture
def frame():
    return panel(60, 12, 5, seed=1)


@pytest.fixture
def scan(assay, save):
    def run(table, more, *flags):
        save(table)
        return assay("scan", "--config", save(CONTRACT + more, "assay.yml"), "--json", *flags)

    return run


def test_ignore_silences_one_code_for_one_column_and_is_listed(scan, frame):
    ignore = "ignore:\n  - {code: TARGET_COPY, column: a, reason: kept for the report}\n"
    both = scan(frame.assign(a=frame["y"], b=frame["y"]), ignore)
    assert [each["columns"] for each in both.report["findings"]] == [["b"]]

    run = scan(frame.assign(a=frame["y"]), ignore)
    assert (run.code, run.report["outcome"], run.report["risk_score"]) == (0, "pass", 0)
    [entry] = run.report["ignored"]
    assert (entry["column"], entry["findings"][0]["severity"]) == ("a", "critical")
    assert "TARGET_COPY for 'a' (critical): kept for the report" in run.err


def test_an_entry_with_no_column_silences_no_column(scan, frame):
    ignore = "ignore:\n  - {code: TARGET_COPY, reason: r}\n"
    ignore += "  - {code: row_order_predicts_target, reason: r}\n"
    run = scan(frame.assign(a=frame["y"]).sort_values("y"), ignore)
    assert run.code == 1
    assert [len(entry["findings"]) for entry in run.report["ignored"]] == [0, 1]


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        ("ignore:\n  - code: TARGET_COPY\n    column: x0\n", 7, "needs a 'reason'"),
        ("ignore:\n  - {code: TARGET_COPY, column: x0, reason: ' '}\n", 7, "needs a 'reason'"),
        ("ignore:\n  - {column: x0, reason: r}\n", 7, "needs a 'code'"),
        ("ignore:\n  - reason: r\n    code: TARGET_CPY\n", 8, "Did you mean TARGET_COPY?"),
        ("ignore:\n  - {code: MEASURED_LEAKAGE, reason: r}\n", 7, "not a rule that can be"),
        ("ignore:\n  - {code: TARGET_COPY, column: mnth, reason: r}\n", 7, "'month'"),
        ("ignore:\n  - {code: TARGET_COPY, colum: x0, reason: r}\n", 7, "'column'"),
        ("ignore: TARGET_COPY\n", 6, "must be a list"),
        ("  split: prat\n", 6, "no column 'prat'"),
        ("  split: x0\n", 6, "not a part of a split"),
        ("  split: x0\ntest: table.csv\n", 7, "cannot both"),
        ("test: [a, b]\n", 6, "single name"),
    ],
)
def test_a_fault_in_the_config_gets_its_line(scan, frame, more, line, words):
    run = scan(frame, more)
    assert run.code == 2
    assert f"assay.yml line {line}:" in run.report["error"]["message"]
    assert words in run.err


def test_the_config_gives_the_split_and_a_flag_wins(scan, save, frame):
    frame = split_at_random(frame, np.random.default_rng(0))
    later = save(frame[:50].assign(month="2030-01-01"), "later.csv")
    assert scan(frame, "  split: part\n").code == 1
    assert scan(frame, "  split: part\n", "--test", later).code == 0
    assert scan(frame, "test: later.csv\n").report["data"]["parts"][1]["rows"] == 50
    assert scan(frame, "test: later.csv\n", "--split", "part").code == 1


def test_features_that_cannot_be_compared_with_the_prediction_cannot_pass(scan, frame):
    run = scan(frame.assign(until=3), "  available_features_until: until\n")
    assert run.code == 2
    assert "plain numbers" in str(run.report["not_checked"])


def test_rows_with_no_time_of_their_features_are_said(scan, frame):
    frame["until"] = frame["month"].where(frame.index >= 9)
    run = scan(frame, "  available_features_until: until\n")
    assert run.code == 0
    assert "in 9 rows" in str(run.report["not_checked"])


def test_a_later_hour_of_the_predictions_day_is_not_a_later_date(scan, frame):
    for hours, found in [(20, 0), (30, 1)]:
        frame["seen"] = pd.to_datetime(frame["month"]) + pd.Timedelta(hours=hours)
        assert len(scan(frame, "").findings("DATE_AFTER_PREDICTION")) == found
