import numpy as np
import pandas as pd
import pytest

MONTHS = pd.date_range("2019-01-31", periods=24, freq="ME")
HOURS = pd.date_range("2024-01-01", periods=80, freq="h")


def panel(times, entities=20):
    frame = pd.MultiIndex.from_product([range(entities), times], names=["id", "t"]).to_frame(False)
    random = np.random.default_rng(0)
    return frame.assign(x=random.normal(size=len(frame)), y=random.integers(2, size=len(frame)))


def event_log(rows=400):
    seconds = np.random.default_rng(0).integers(3e7, size=rows)
    return panel(pd.to_datetime(np.sort(seconds), unit="s"), entities=1)


@pytest.fixture
def scan(assay, save):
    def run(frame, horizon, *flags):
        roles = ["--target=y", "--entity=id", "--time-column=t"]
        return assay("scan", save(frame), *roles, f"--horizon={horizon}", *flags)

    return run


def notes(run):
    return " ".join(run.report["data"]["notes"])


@pytest.mark.parametrize(
    ("times", "horizon", "said"),
    [
        (MONTHS, "0", "not above zero"),
        (MONTHS, "-3", "not above zero"),
        (MONTHS, "2.5", "whole number of periods"),
        (MONTHS, "1.5 months", "whole number of months"),
        (MONTHS, "24", "no label known"),
        (MONTHS, "9" * 30, "no label known"),
        (MONTHS, "9" * 30 + "y", "no label known"),
        (MONTHS, "6 moons", "neither a length"),
        (MONTHS, "2 periods 3 days", "mixes"),
        (MONTHS, "3 units", "cannot be added to dates"),
        (MONTHS, "x", "does not hold times"),
        (MONTHS, "X", "Did you mean 'x'"),
        (HOURS, "6m", "months or minutes"),
        (range(24), "90d", "plain numbers"),
        (range(24), "x", "is before 't'"),
    ],
)
def test_a_horizon_that_cannot_be_meant_is_refused(scan, times, horizon, said):
    run = scan(panel(times), horizon)
    assert run.code == 2
    assert said in run.err


def test_a_horizon_needs_a_time(assay, save):
    run = assay("scan", save(panel(MONTHS)), "--target=y", "--horizon=3")
    assert run.code == 2
    assert "--time-column" in run.err


def test_a_bare_number_is_refused_where_times_are_not_periods(scan):
    assert "next to nothing" in scan(event_log(), 6).err
    assert scan(event_log(), "6d").code == 0
    billed = panel(MONTHS)
    billed["t"] -= pd.to_timedelta(billed["id"], unit="D")
    assert "next to nothing" in scan(billed, 6).err
    assert scan(panel(pd.bdate_range("2020-01-01", periods=300), entities=1), 6).code == 0


def test_a_number_is_not_taken_for_a_numbered_column(scan):
    run = scan(panel(MONTHS).rename(columns={"x": "6"}), 6, "--json")
    assert run.report["data"]["features"] == 1


def test_what_may_surprise_is_noted(scan):
    assert "'2 units'" in notes(scan(panel([1, 2, 3, 7, 8, 9]), 2, "--json"))
    assert "known by the next time" in notes(scan(panel(MONTHS), "6d", "--json"))
    assert notes(scan(panel(range(9)), 2, "--json")) == ""


def test_a_label_with_an_empty_or_impossible_time_is_never_known(scan):
    frame = panel(MONTHS)
    frame["closed"] = frame["t"] + pd.Timedelta(days=70)
    frame.loc[:4, "closed"] = pd.NaT
    frame.loc[5:7, "closed"] = pd.Timestamp("2000-01-01")
    said = notes(scan(frame, "closed", "--json"))
    assert "empty in 5 rows" in said
    assert "before 't' in 3 rows" in said

    frame.loc[frame["y"] == 0, "closed"] = pd.NaT
    assert "rows of class '0'" in scan(frame, "closed").err
