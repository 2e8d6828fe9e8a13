"""Leaks that nobody declared."""

import csv
import json

import numpy as np
import pandas as pd
import pytest

from findings import named
from panels import leak, panel
from shapes import SHAPES
from suspect_shapes import trials

CERTIFY = ("--tier", "certify")


@pytest.fixture
def frame(small_panel):
    return small_panel.drop(columns="leak")


@pytest.fixture
def search(audit):
    return lambda frame, *flags, **options: audit(frame, *flags, forbid=None, **options)


def some_positives(frame, share=0.1):
    return (frame["y"] == 1) & (np.random.default_rng(0).random(len(frame)) < share)


def suspects_of(run):
    return [(suspect["code"], suspect["columns"]) for suspect in run.report["suspects"]]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_found_and_its_honest_twin_is_not(program, shape):
    assert [trial.fault for trial in trials([shape], range(1), program)] == [None, None]


def test_a_suspect_has_its_evidence_and_the_cost_that_forbidding_it_gives(search, audit, frame):
    frame["refund"] = np.where(some_positives(frame, 0.3), 12.5, np.nan)
    run = search(frame, *CERTIFY)
    (suspect,) = run.report["suspects"]
    rows = frame["refund"].count()
    assert suspect["evidence"].startswith(
        f"All {rows} rows where 'refund' is filled have 'y' = '1'"
    )
    summary = run.report["summary"]
    assert (summary["verdict"], run.report["outcome"], run.code) == ("INCONCLUSIVE", "review", 0)
    declared = audit(frame, forbid="refund").report["summary"]
    assert suspect["score_without"] == declared["deployable_score"]
    assert suspect["cost"] == pytest.approx(declared["fixable_leakage"], abs=0.004)
    assert suspect["interval"][0] < suspect["cost"] < suspect["interval"][1]
    assert summary["suspected_leakage"] == suspect["cost"]
    assert summary["score_without_suspects"] == suspect["score_without"]
    assert run.findings("PURE_POCKET")[0]["evidence"]["cost"] == suspect["cost"]


@pytest.mark.parametrize("name", ["refund", 'paid, "net": #1 \\ é', "null", "a\tb\u200b"])
@pytest.mark.parametrize("strength", [2.0, 6.0])
def test_the_lines_to_paste_answer_the_charge(search, save, frame, name, strength):
    frame[name] = leak(frame, strength, 1)
    (suspect,) = search(frame).report["suspects"]

    def answered(line, *flags):
        return search(frame, "--config", save(f"contract:\n  {line}\n", "assay.yml"), *flags)

    accepted = answered(suspect["to_accept"]).report
    assert (accepted["suspects"], accepted["outcome"]) == ([], "block")
    assert "needs a 'reason'" in answered(suspect["to_dismiss"]).report["error"]["message"]
    dismissed = answered(suspect["to_dismiss"].replace('""}', "A bureau score}"), *CERTIFY).report
    assert dismissed["suspects"] == []
    assert dismissed["data"]["known_before_prediction"][0]["reason"] == "A bureau score"
    if dismissed["summary"]["deployable_score"] < 0.999:
        assert (dismissed["summary"]["verdict"], dismissed["outcome"]) == ("TRUSTED", "pass")


@pytest.mark.parametrize(
    ("known", "code"),
    [
        ([{"column": ["x0", "x1"], "reason": "From the form"}], None),
        (["x0"], "BAD_CONFIG"),
        ({"x9": "From the form"}, "UNKNOWN_COLUMN"),
        ({"leak": "From the form"}, "CONFLICTING_ROLES"),
    ],
)
def test_what_is_vouched_for_is_checked(audit, save, small_panel, known, code):
    config = save(json.dumps({"contract": {"known_before_prediction": known}}), "assay.yml")
    assert audit(small_panel, "--config", config).report.get("error", {}).get("code") == code


def test_a_worse_verdict_stands_and_names_the_suspect_too(audit, small_panel):
    frame = small_panel.assign(leak=leak(small_panel, 2.0, 1), paid=some_positives(small_panel))
    run = audit(frame, *CERTIFY)
    assert run.report["summary"]["verdict"] == "FAILED"
    assert "'paid' may leak" in run.report["summary"]["headline"]
    assert run.report["suspects"][0]["to_accept"].endswith('["leak", "paid"]')


def test_an_undeclared_twin_of_a_forbidden_column_is_never_trusted(audit, small_panel):
    frame = small_panel.assign(leak=leak(small_panel, 0.7, 1))
    run = audit(frame.assign(other=-frame["leak"]), *CERTIFY)
    assert run.report["summary"]["verdict"] == "INCONCLUSIVE"
    assert run.report["suspects"][0]["cost"] > 0.02


def test_twins_are_each_priced_as_if_alone(search, frame):
    frame["a"] = leak(frame, 2.0, 1)
    frame["b"] = np.where(some_positives(frame, 0.4), "yes", None)
    frame["c"] = frame["b"].notna() * 7
    costs = {suspect["columns"][0]: suspect["cost"] for suspect in search(frame).report["suspects"]}
    assert costs["a"] > costs["b"] == pytest.approx(costs["c"], abs=0.01)
    assert costs["c"] > 0.05


def test_a_leak_in_the_last_periods_is_priced_where_it_shows(search, frame):
    frame["late"] = np.where(frame["month"] >= "2020-11", leak(frame, 5.0, 1), leak(frame, 0.0, 1))
    (suspect,) = search(frame).report["suspects"]
    assert (suspect["window"], suspect["interval"][0] > 0) == ("across_time", True)
    assert "2020-11-01 to 2020-12-01" in suspect["evidence"]


def test_a_word_in_free_text_is_a_pocket(search, frame):
    words = np.where(some_positives(frame, 0.3), "Refunded,", "called")
    frame["note"] = [f"case {row * 7919 % 3001} {word} today" for row, word in enumerate(words)]
    (suspect,) = search(frame).report["suspects"]
    assert "the word 'refunded'" in suspect["evidence"]
    assert suspect["cost"] > 0.03


def test_two_columns_that_differ_only_for_some_positives_are_a_pocket(search, frame):
    frame["due"] = np.random.default_rng(1).normal(500, 100, len(frame)).round(2)
    frame["paid"] = frame["due"] - some_positives(frame, 0.3)
    assert suspects_of(search(frame)) == [("PURE_POCKET", ["due", "paid"])]


def test_a_pocket_of_zeros_in_an_amount(search, frame):
    frame["closed"] = some_positives(frame, 0.4)
    frame["y"] = np.where(frame["y"] == 1, 0, np.exp(frame["x1"]))
    assert suspects_of(search(frame)) == [("PURE_POCKET", ["closed"])]


def test_personal_cells_stay_out_of_the_evidence(search, frame):
    others = "user" + frame["entity"].mod(20).astype(str) + "@example.com"
    run = search(frame.assign(owner=others.mask(some_positives(frame), "jo@example.com")))
    assert suspects_of(run) == [("PURE_POCKET", ["owner"])]
    assert "example.com" not in run.out + run.err


def test_a_pocket_is_counted_on_every_row_of_a_large_table(search):
    frame = panel(5000, 12, 4, seed=1)
    random = np.random.default_rng(1)
    frame["y"] *= random.random(len(frame)) < 0.1
    frame["paid"] = some_positives(frame, 0.1)
    run = search(frame)
    assert suspects_of(run) == [("PURE_POCKET", ["paid"])]
    assert run.findings("PURE_POCKET")[0]["evidence"]["rows"] == frame["paid"].sum()


@pytest.mark.parametrize(("exceptions", "reported"), [(50, [50]), (120, [])])
def test_a_pocket_that_is_pure_only_in_the_sample_is_rejected(search, exceptions, reported):
    # A third of these rows may be exceptions. The sample keeps every positive and two negatives in
    # five, so it has about 150 to 48 where the table has 150 to 120.
    frame = panel(5000, 12, 4, seed=1)
    order = np.random.default_rng(1).permutation(len(frame))
    frame["y"] = (order < 300).astype(int)
    frame["paid"] = (order >= 150) & (order < 300 + exceptions)
    pockets = search(frame).findings("PURE_POCKET")
    assert [pocket["evidence"]["exceptions"] for pocket in pockets] == reported


def test_a_few_entities_that_agree_are_no_pocket(search, frame):
    random = np.random.default_rng(0)
    frame["y"] = random.integers(0, 2, 250)[frame["entity"]]
    frame["branch"] = "b" + (frame["entity"] // 4).astype(str)
    assert suspects_of(search(frame)) == []


def test_the_history_of_a_lasting_label_is_not_suspect(search, frame):
    flips = np.random.default_rng(0).random(len(frame)) < 0.08
    frame["y"] = (pd.Series(flips).groupby(frame["entity"]).cumsum() + frame["entity"]) % 2
    before = frame.groupby("entity")["y"].shift()
    frame["rate"] = before.groupby(frame["entity"]).transform(lambda y: y.ewm(alpha=0.6).mean())
    assert suspects_of(search(frame.assign(before=before))) == []
    assert named(search(frame.assign(now=leak(frame, 2.5, 1))).report) == {"now"}


def test_a_rule_of_many_columns_accuses_none(search, frame):
    votes = [f"x{i}" for i in range(5)]
    frame[votes] = frame[votes] > 0
    frame["y"] = frame[votes].sum(axis=1) >= 3
    run = search(frame, *CERTIFY)
    assert suspects_of(run) == []
    assert run.findings("NO_HEADROOM")
    assert run.report["summary"]["verdict"] == "INCONCLUSIVE"


def test_too_few_periods_to_measure_still_name_the_suspects(search, frame):
    frame = frame[frame["month"] < "2020-04"]
    run = search(frame.assign(paid=some_positives(frame, 0.4)))
    assert (run.code, suspects_of(run)) == (2, [("PURE_POCKET", ["paid"])])


def test_pairs_are_found_among_many_columns(search):
    frame = panel(100, 10, 300, seed=1).drop(columns=["entity", "month"])
    frame["x250"] = (frame["x120"] + leak(frame, 5.0, 1) / 100).round(5)
    run = search(frame, roles=["--target", "y"])
    assert suspects_of(run) == [("JOINT_LEAK", ["x120", "x250"])]


def test_the_public_tables(assay, public_data):
    known = found = clean = flagged = 0
    with (public_data / "MANIFEST.tsv").open() as manifest:
        for table in csv.DictReader(manifest, delimiter="\t"):
            roles = {"--positive": "positive", "--entity": "entity", "--time-column": "time"}
            flags = [f"{flag}={table[key]}" for flag, key in roles.items() if table[key] != "-"]
            path = public_data / table["file"]
            report = assay("audit", path, "--target", table["target"], *flags, "--json").report
            leaks = set(table["known_leaks"].split(",")) - {"-"}
            known += len(leaks)
            found += len(leaks & named(report))
            assert leaks or report["outcome"] != "block", path
            if not leaks and "mushroom" not in path.name:
                clean += report["data"]["features"]
                flagged += len(named(report))
    assert (known, found >= 21) == (23, True)
    assert flagged <= 0.01 * clean


@pytest.mark.parametrize(
    "derive",
    [
        lambda frame: pd.qcut(frame["y"], 4, labels=False),
        lambda frame: frame["y"] > frame["y"].quantile(0.9),
        lambda frame: frame.groupby("entity")["y"].rank(),
        lambda frame: frame.groupby("month")["y"].rank() * (1 + 50 * frame["month"].rank()),
    ],
)
def test_a_column_that_keeps_only_the_order_of_an_amount(search, frame, derive):
    random = np.random.default_rng(0)
    frame["y"] = np.exp(
        frame["x0"] / 2 + random.normal(size=250)[frame["entity"]] + frame["x3"] % 1
    )
    assert suspects_of(search(frame.assign(f=derive(frame)))) == [("ORDERS_THE_TARGET", ["f"])]
    assert suspects_of(search(frame)) == []


@pytest.mark.parametrize("seed", range(3))
def test_an_encoding_that_saw_some_of_the_labels(search, seed):
    random = np.random.default_rng(seed)
    frame = panel(1000, 12, 5, seed).drop(columns=["entity", "month"])
    frame["zip"] = random.integers(0, 500, len(frame))
    effect = random.normal(size=500)[frame["zip"]]
    frame["y"] = (frame["x0"] + 0.6 * effect + random.logistic(size=len(frame)) > 1).astype(int)
    ours, others = frame.assign(effect=effect)[:4000], frame[4000:]

    def encoded_from(rows):
        encoding = ours["zip"].map(rows.groupby("zip")["y"].mean())
        return suspects_of(search(ours.assign(f=encoding), roles=["--target", "y"]))

    assert encoded_from(ours[:3200]) == [("ENCODING_SAW_LABELS", ["f"])]
    assert encoded_from(others) == []


def test_a_rare_label_may_have_a_fifth_of_exceptions_in_its_pocket(search):
    frame = panel(1500, 12, 4, seed=1)
    random = np.random.default_rng(1)
    frame["y"] *= random.random(len(frame)) < 0.03
    frame["back"] = some_positives(frame, 0.3) | (random.random(len(frame)) < 0.0005)
    assert suspects_of(search(frame)) == [("PURE_POCKET", ["back"])]
