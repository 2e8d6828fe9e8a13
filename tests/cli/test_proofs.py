import csv

import numpy as np
import pandas as pd
import pytest
from proof_shapes import (
    AMBIGUOUS,
    ENCODING,
    FUTURE,
    HISTORY,
    LEAKS,
    ROLES,
    SILENT,
    by,
    each,
    make_panel,
    smoothed,
)

CODES = (FUTURE, HISTORY, ENCODING)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def frame(random):
    return make_panel(random)


@pytest.fixture
def named(assay, save):
    """The worst severity that the proofs give each column."""

    def scan(table, *flags, roles=ROLES, codes=CODES):
        run = assay("scan", save(table, "table.parquet"), *roles, "--json", *flags)
        order = ["low", "medium", "high", "critical"]
        findings = [finding for code in codes for finding in run.findings(code)]
        findings.sort(key=lambda finding: order.index(finding["severity"]))
        assert all((f["basis"] == "proved") == (f["severity"] == "critical") for f in findings)
        return {column: f["severity"] for f in findings for column in f["columns"]}

    return scan


@pytest.mark.parametrize("shape", LEAKS)
def test_a_leak_is_proved_and_its_source_is_not_named(named, shape):
    case = list(LEAKS).index(shape)
    random = np.random.default_rng(case)
    frame = make_panel(random, layout=("balanced", "ragged", "gaps")[case % 3])
    code, leak = LEAKS[shape]
    frame = frame.assign(z=leak(frame, 1 + case % 5)).sample(frac=1, random_state=case)
    assert named(frame, codes=[code]) == {"z": "critical"}


@pytest.mark.parametrize("shape", SILENT)
def test_an_honest_twin_is_not_named(named, random, shape):
    frame = make_panel(random, layout="ragged")
    assert named(frame.assign(**SILENT[shape](frame, random, 2))) == {}


@pytest.mark.parametrize("shape", AMBIGUOUS)
def test_what_may_have_been_planned_is_not_proved(named, random, shape):
    frame = make_panel(random, layout="ragged")
    assert "critical" not in named(frame.assign(**AMBIGUOUS[shape](frame, random, 2))).values()


def test_with_the_ends_dropped_only_a_later_label_is_proved(named, frame):
    frame = frame.assign(
        a=by(frame, "x").shift(-1),
        b=by(frame, "y").shift(-2),
        c=by(frame, "calls").rolling(5, center=True).mean().to_numpy(),
    )
    assert named(frame.dropna()) == {"a": "low", "b": "critical", "c": "high"}


def test_lags_without_their_first_rows_are_a_note_at_most(named, frame, random):
    frame = frame.assign(**SILENT["trailing"](frame, random, 2)).dropna()
    assert set(named(frame).values()) <= {"low"}
    assert named(frame.rename(columns={"a": "x_lag2"})) == {}


def test_rows_without_a_label_still_show_the_direction(named, frame):
    frame = frame.assign(a=by(frame, "x").shift(-1), b=each(frame, "x", "mean"))
    frame["y"] = frame.y.mask(frame.n > 16)
    assert named(frame, "--from-period=2015-04-01") == {"a": "critical", "b": "critical"}


def test_repeated_rows_and_empty_sources_hide_nothing(named, random):
    frame = make_panel(random, holes=0.1)
    frame = frame.assign(
        a=by(frame, "x").shift(-12).fillna(0),
        b=by(frame, "x").rolling(3, center=True).sum().to_numpy(),
        c=by(frame, "x").bfill(),
    )
    frame = pd.concat([frame, frame.sample(200, random_state=0)])
    assert named(frame) == {"a": "critical", "b": "critical", "c": "critical"}


def test_lags_of_a_label_that_stays_on_are_no_window_of_it(named, frame, random):
    frame["y"] = pd.Series(random.random(len(frame)) < 0.04).groupby(frame.id).cummax().astype(int)
    lags = {f"a{step}": by(frame, "y").shift(step).fillna(0) for step in (1, 2, 3)}
    assert named(frame.assign(**lags, z=by(frame, "y").shift(-1).fillna(0))) == {"z": "critical"}


def test_the_slack_of_coarse_rounding_proves_nothing(named, frame, random):
    coarse = {name: 0.24 + 0.01 * (random.random(len(frame)) < 0.4) for name in "abc"}
    assert named(frame.assign(**coarse)) == {}


def test_a_single_series(named, random):
    frame = make_panel(random, entities=1, months=400)
    frame = frame.assign(
        a=frame.x.shift(-1), b=frame.x.shift(7), c=frame.calls.rolling(24, center=True).mean()
    )
    assert named(frame, roles=["--target=y", "--time-column=t"]) == {
        "a": "critical",
        "c": "critical",
    }


@pytest.mark.parametrize("kind", ["words", "classes", "amounts"])
def test_any_kind_of_target(named, frame, random, kind):
    labels = {
        "words": frame.y.map({0: "stayed", 1: "left"}),
        "classes": pd.Series(random.choice(["a", "b", "left"], len(frame))),
        "amounts": pd.Series(random.gamma(2, 50, len(frame)).round(2)),
    }[kind]
    frame["y"] = labels if kind == "amounts" else (labels == "left").astype(int)
    frame = frame.assign(
        a=smoothed(frame, "shop", 5),
        b=smoothed(frame, "plan", 0, own=1),
        c=by(frame, "y").cumsum(),
        y=labels,
    )
    frame["d"] = by(frame, "y").shift(-1)
    assert named(frame) == dict.fromkeys("abcd", "critical")


def test_the_last_date_is_proved_only_if_the_table_cut_it_off(named, random):
    frame = make_panel(random, layout="ragged")
    assert named(frame.assign(end=each(frame, "t", "max"))) == {"end": "critical"}
    ended = frame[each(frame, "n", "max") < 19]
    assert named(ended.assign(end=each(ended, "t", "max"))) == {"end": "medium"}


def test_an_encoding_needs_no_role_and_no_key(named, frame):
    frame["shop"] = frame.groupby("shop").y.transform("mean")
    assert named(frame, roles=["--target=y"]) == {"shop": "critical"}


def test_one_winner_a_race_is_no_encoding(named, random):
    sizes = random.integers(4, 16, 300)
    frame = pd.DataFrame(
        {"race": np.repeat(np.arange(300), sizes), "share": np.repeat(1 / sizes, sizes)}
    )
    frame["y"] = (frame.groupby("race").cumcount() == 0).astype(int)
    assert named(frame, roles=["--target=y"]) == {}


def test_an_encoding_of_the_training_part_does_not_block(named, save, frame):
    frame["part"] = np.where(frame.n < 15, "train", "test")
    frame["a"] = frame.shop.map(frame[frame.n < 15].groupby("shop").y.mean())
    frame["b"] = frame.groupby("shop").y.transform("mean")
    assert named(frame, "--split=part") == {"a": "low", "b": "critical"}
    test = save(frame[frame.n >= 15], "test.csv")
    assert named(frame[frame.n < 15], "--test", test) == {"a": "low", "b": "critical"}


def test_a_wide_table_gives_the_same_report_on_any_threads(assay, save, frame, random):
    noise = pd.DataFrame(random.poisson(0.5, (len(frame), 300))).add_prefix("w")
    frame = frame.join(noise)
    frame = frame.assign(
        a=by(frame, "w7").shift(-3), b=each(frame, "w9", "mean"), c=smoothed(frame, "shop", 3)
    )
    path = save(frame, "wide.parquet")
    one, two = (assay("scan", path, *ROLES, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert one.out == two.out
    assert [[f["columns"] for f in one.findings(code)] for code in CODES] == [
        [["a"]],
        [["b"]],
        [["c"]],
    ]


def test_an_audit_takes_a_forbidden_column_as_a_source_only(assay, save, frame):
    frame = frame.assign(a=by(frame, "x").shift(-1), b=by(frame, "calls").shift(-1))
    run = assay("audit", save(frame), *ROLES, "--forbid=x,b", "--json")
    assert [finding["columns"] for finding in run.findings(FUTURE)] == [["a"]]


def test_no_clean_public_table_is_named(assay, public_data):
    with (public_data / "MANIFEST.tsv").open() as file:
        tables = [row for row in csv.DictReader(file, delimiter="\t") if row["known_leaks"] == "-"]
    roles = {"--positive": "positive", "--entity": "entity", "--time-column": "time"}
    for table in tables:
        flags = [f"{flag}={table[key]}" for flag, key in roles.items() if table[key] != "-"]
        run = assay(
            "scan", public_data / table["file"], "--target", table["target"], *flags, "--json"
        )
        assert [finding for code in CODES for finding in run.findings(code)] == []
