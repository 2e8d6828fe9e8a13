import numpy as np
import pandas as pd

from scenarios.personal import card
from scenarios.tables import honest


def test_counts_and_ranges_are_those_of_pandas(assay, save):
    frame = honest(np.random.default_rng(0), rows=500)
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.1)
    report = assay("profile", save(frame), "--target", "y", "--json").report
    assert (report["rows"], report["column_count"]) == frame.shape
    for column in report["columns"]:
        cells = frame[column["name"]]
        assert (column["missing"], column["distinct"]) == (cells.isna().sum(), cells.nunique())
        assert column["role"] == ("target" if cells.name == "y" else None)
        first = list(cells.dropna().unique()[:3])
        if column["type"] == "text":
            assert column["samples"] == first
        else:
            assert list(map(float, column["samples"])) == first
            assert (float(column["min"]), float(column["max"])) == (cells.min(), cells.max())


def test_no_personal_value_is_shown_in_any_format(assay, save):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "a": [f"user{number}@example.com" for number in range(30)],
            "b": [int(card(random)) for _ in range(30)],
            "surname": [f"Synthetic{number}" for number in range(30)],
            "dob": pd.date_range("1971-03-04", periods=30).strftime("%Y-%m-%d"),
            "note": ["ring (212) 555-0142", *["fine"] * 29],
        }
    )
    path = save(frame)
    for form in ["text", "json", "markdown"]:
        run = assay("profile", path, "--format", form)
        for secret in ["example.com", "400000", "Synthetic", "1971", "555-0142"]:
            assert secret not in run.out + run.err
    kinds = [each["personal_data"] for each in assay("profile", path, "--json").report["columns"]]
    assert kinds == [["email"], ["card"], ["person_name"], ["birth_date"], ["phone"]]


def test_a_note_on_reading_gives_no_personal_example(assay, save):
    frame = pd.DataFrame({"a": [*range(9), "user1@example.com"], "y": [0, 1] * 5})
    path, other = save(frame), save(frame.iloc[::-1], "test.csv")
    for command in [["profile"], ["scan", "--test", other], ["audit", "--dry-run"]]:
        run = assay(*command, path, "--target", "y", "--json")
        assert "others made text of 'a' (one in data row 10)." in run.out
        assert "example.com" not in run.out + run.err


def test_parquet_gives_the_table_that_csv_gives(assay, save):
    # More rows than one batch of the reader.
    rows = pd.Series(range(70_000))
    labels = rows.mod(7).map({0: " a", 1: "b", 2: "NA", 3: "a"})
    frame = pd.DataFrame(
        {
            "narrow": rows.astype("Int32").mask(rows % 5 == 0),
            "late_long": (rows + (rows > 69_000) * 2**60).astype("Int64").mask(rows % 9 == 1),
            "single": (rows / 4).astype("float32").mask(rows % 3 == 0),
            "label": labels,
            "category": pd.Categorical(labels, ["unused", "b", "a", " a", "NA"]),
        }
    )
    typed, text = (assay("profile", save(frame, name), "--json") for name in ["t.parquet", "t.csv"])
    assert typed.report["columns"] == text.report["columns"]


def test_the_size_is_bounded(assay, save):
    path = save(pd.DataFrame([["é" * 900] * 300] * 2).add_prefix("x"))
    report = assay("profile", path, "--json").report
    assert (len(report["columns"]), report["column_count"]) == (200, 300)
    assert report["columns"][0]["samples"] == ["é" * 40 + "..."]
    assert "Showing the first 2;" in assay("profile", path, "--max-columns", 2).out
