"""Leaks and split faults that untidy cells must not hide, and must not make."""

import numpy as np
import pandas as pd
import pytest

ROWS = 1000


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def frame(random):
    return pd.DataFrame({"x": random.normal(size=ROWS).round(3), "y": random.integers(0, 2, ROWS)})


@pytest.fixture
def scan(assay, save):
    def run(table, *flags, test=None):
        held_out = [] if test is None else ["--test", save(test, "test.csv")]
        return assay("scan", save(table), "--target", "y", "--json", *held_out, *flags)

    return run


def raised(run):
    return {f["code"]: f["severity"] for f in run.report["findings"] if f["severity"] != "low"}


def with_a_stray(column):
    return column.astype(str).mask(column.index == 500, "TBD")


def test_a_number_can_give_the_target_without_rising_with_it(scan, frame, random):
    amounts = random.uniform(200, 900, ROWS).round(2)
    signed = amounts * random.choice([-1, 1], ROWS)
    for column in [signed * frame["y"], np.where(frame["y"], amounts, np.sign(signed) * 9999)]:
        assert raised(scan(frame.assign(c=column))) == {"CATEGORY_DETERMINES_TARGET": "high"}
    assert raised(scan(frame.assign(c=signed))) == {}


def test_sentinels_do_not_hide_a_copy_of_a_numeric_target(scan, frame, random):
    y = random.normal(100, 10, ROWS).round(2)
    copy = np.where(random.random(ROWS) < 0.12, -999, y)
    assert raised(scan(frame.assign(y=y, c=copy))) == {"MOSTLY_EQUALS_TARGET": "high"}
    mostly_zero = [np.where(random.random(ROWS) < 0.95, 0, y) for _ in range(2)]
    assert raised(scan(frame.assign(y=mostly_zero[0], c=mostly_zero[1]))) == {}


def test_a_stray_word_hides_nothing(scan, frame, random):
    amounts = frame.assign(y=random.normal(100, 10, ROWS).round(4))
    assert raised(scan(amounts.assign(c=with_a_stray(amounts["y"])))) == {"TARGET_COPY": "critical"}
    refused = scan(amounts.assign(y=with_a_stray(amounts["y"])))
    assert refused.report["error"]["code"] == "STRAY_TARGET_VALUE"
    days = pd.Series(
        pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 99, ROWS), "D")
    )
    dated = frame.assign(t=days, seen=with_a_stray(days + pd.Timedelta(days=3)))
    assert raised(scan(dated, "--time-column", "t")) == {"DATE_AFTER_PREDICTION": "medium"}


def test_dates_of_two_files_are_not_guessed_apart(scan, frame, random):
    def days(month, first, last):
        return [f"{month}/{day:02}/2024" for day in random.integers(first, last, ROWS)]

    train = frame.assign(t=days("06", 1, 6))
    test = frame.assign(x=random.normal(size=ROWS), t=days("05", 7, 13))
    refused = scan(train, "--time-column", "t", test=test)
    assert refused.report["error"]["code"] == "AMBIGUOUS_DATE"
    settled = scan(train, "--time-column", "t", "--date-format", "mdy", test=test)
    assert raised(settled) == {"TRAIN_AFTER_TEST": "critical"}


@pytest.mark.parametrize(("in_train", "in_test"), [("{:05}", "{}"), ("C{:05}", "c{:05}")])
def test_two_files_may_spell_values_differently(scan, frame, random, in_train, in_test):
    def part(spelling, labels):
        ids = map(spelling.format, random.integers(1, 300, ROWS))
        y = random.choice(labels, ROWS)
        return frame.assign(x=random.normal(size=ROWS), cid=list(ids), y=y)

    train, test = part(in_train, ["Yes", "No"]), part(in_test, ["yes", "no"])
    found = raised(scan(train, "--entity", "cid", test=test))
    assert found["ENTITY_OVERLAP"] == "critical"
    assert "CLASS_MISSING_FROM_PART" not in found


def test_a_placeholder_is_no_entity_and_a_stamp_is_no_excuse(scan, frame, random):
    frame["part"] = random.choice(["train", "test"], ROWS)
    flags = ["--entity", "cid", "--split", "part"]
    ids = pd.Series(random.permutation(ROWS))
    for column in [("c" + ids.astype(str)).mask(ids < 50, "Unknown"), ids.mask(ids < 50, -1)]:
        assert raised(scan(frame.assign(cid=column), *flags)) == {}
    stamps = frame["part"].map({"train": "2024-03-01", "test": "2024-03-02"})
    stamped = scan(frame.assign(cid=ids % 100, exported=stamps), *flags)
    assert raised(stamped)["ENTITY_OVERLAP"] == "medium"


def test_a_scan_that_could_not_finish_is_no_pass(scan, frame):
    run = scan(frame.assign(part="train"), "--split", "part")
    assert (run.code, raised(run)) == (2, {"CHECK_NOT_RUN": "high"})


@pytest.mark.parametrize("cell", ["user{}@bücher.example", "callback tel: 020 7946 0{:03}"])
def test_more_forms_of_personal_data(scan, frame, cell):
    run = scan(frame.assign(note=[cell.format(row) for row in range(ROWS)]))
    assert raised(run)["PERSONAL_DATA_VALUES"] == "high"


def test_an_error_does_not_list_a_column_of_many_values(scan, frame):
    run = scan(frame.assign(y=[f"user{row}@example.com" for row in range(ROWS)]), "--positive", "z")
    assert run.code == 2
    assert "example.com" not in run.out + run.err


def test_a_padded_remark_is_not_the_header(assay, save):
    text = "Export,,\nGenerated,2024-01-01,\nage,income,y\n" + "75,308.5,1\n63,108.25,0\n" * 5
    columns = assay("profile", save(text), "--json").report["columns"]
    assert [column["name"] for column in columns] == ["age", "income", "y"]
