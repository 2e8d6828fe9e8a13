"""Two saved audits, and the gate between them."""

import itertools
import json

import cmarkgfm
import numpy as np
import pytest

from panels import ROLES, leak, panel


def table(strength, seed=1):
    frame = panel(entities=250, months=12, features=5, seed=seed)
    return frame.assign(leak=leak(frame, strength, seed))


def with_pocket(frame):
    hit = (frame["y"] == 1) & (np.random.default_rng(0).random(len(frame)) < 0.1)
    return frame.assign(paid=hit)


@pytest.fixture
def saved(assay, save, tmp_path):
    def run(frame, *flags, forbid="leak", roles=ROLES, config=None):
        flags = [*flags, *(["--forbid", forbid] if forbid else [])]
        if config:
            flags += ["--config", save(json.dumps(config), "config.yml")]
        report = assay("audit", save(frame), *roles, *flags, "--json").out
        return save(report, f"{len(list(tmp_path.iterdir()))}.json")

    return run


@pytest.fixture
def diff(assay):
    def run(old, new):
        gated = assay("diff", "--old", old, "--new", new, "--fail-on-regression", "--json")
        assert gated.code == gated.report["regression"]
        assert assay("diff", old, new).code == 0
        return gated.report

    return run


def test_the_intervals_decide(saved, diff):
    strong, again, weak = saved(table(1.5)), saved(table(1.5, seed=2)), saved(table(0.5))
    assert diff(strong, strong)["change"] == diff(strong, again)["change"] == "within_noise"
    assert [entry["what"] for entry in diff(strong, again)["changed"]] == ["data"]
    better, worse = diff(strong, weak), diff(weak, strong)
    assert (better["change"], better["regression"]) == ("better", False)
    assert (worse["change"], worse["regression"]) == ("worse", True)
    old, new = (json.loads(path.read_text())["summary"] for path in (weak, strong))
    rise = new["fixable_leakage"] - old["fixable_leakage"]
    assert worse["difference"]["leakage"] == pytest.approx(rise, abs=1e-9)
    widths = [np.ptp(each["interval"]) for each in (old, new, worse["difference"])]
    assert widths[2] == pytest.approx(np.hypot(*widths[:2]), abs=0.001)


def test_dropping_the_leak_is_better(saved, diff):
    report = diff(saved(table(1.5)), saved(table(1.5).drop(columns="leak")))
    assert report["change"] == "better"
    assert [finding["code"] for finding in report["went"]] == ["MEASURED_LEAKAGE"]


def test_undeclaring_a_leak_is_a_regression_even_if_it_is_too_weak_to_suspect(saved, diff):
    new = saved(table(0.7, seed=2), forbid=None)
    assert json.loads(new.read_text())["suspects"] == []
    report = diff(saved(table(0.7)), new)
    assert report["change"] == "worse"
    assert "no longer forbidden" in report["reasons"][0]
    assert diff(saved(table(0.0)), saved(table(0.0), forbid=None))["change"] == "within_noise"


def test_a_new_suspect_is_a_regression_and_its_removal_is_better(saved, diff):
    clean, leaky = saved(table(0.0)), saved(with_pocket(table(0.0)))
    assert diff(clean, leaky)["change"] == "worse"
    assert diff(clean, leaky)["came"][0]["columns"] == ["paid"]
    assert diff(leaky, clean)["change"] == "better"


def test_a_new_suspect_outweighs_a_larger_leak_that_was_mended(saved, diff):
    assert diff(saved(table(2.0)), saved(with_pocket(table(0.0))))["change"] == "worse"


def test_answering_for_a_suspect_is_no_improvement(saved, diff):
    old = saved(with_pocket(table(0.0)))
    frame = with_pocket(table(0.0, seed=2))
    known = {"contract": {"known_before_prediction": {"paid": "It is"}}}
    dismissed = diff(old, saved(frame, config=known))
    assert (dismissed["change"], dismissed["went"]) == ("no_better", [])
    assert dismissed["silenced"][0]["code"] == "PURE_POCKET"
    assert diff(old, saved(frame, forbid="leak,paid"))["change"] == "within_noise"


def test_silencing_a_rule_is_no_improvement(saved, diff):
    ignore = {"ignore": [{"code": "TARGET_COPY", "column": "copy", "reason": "It is fine"}]}
    old, new = (frame.assign(copy=frame["y"]) for frame in (table(0.0), table(0.0, seed=2)))
    report = diff(saved(old), saved(new, config=ignore))
    assert report["change"] != "better"
    assert report["silenced"][0]["code"] == "TARGET_COPY"


def test_a_leak_that_only_the_latest_periods_show_counts(saved, diff):
    frame = table(0.0)
    late = frame.assign(leak=np.where(frame["month"] >= "2020-11", leak(frame, 5.0, 1), 0))
    assert diff(saved(frame), saved(late))["change"] == "worse"


@pytest.mark.parametrize(
    ("flags", "roles", "rows"),
    [
        (["--tier", "scan"], ROLES, 3000),
        (["--dry-run"], ROLES, 3000),
        (["--positive", "0"], ROLES, 3000),
        (["--horizon", "2"], ROLES, 3000),
        (["--estimator", "logistic"], ROLES, 3000),
        ([], ROLES[:4], 3000),
        ([], ROLES, 100),
    ],
)
def test_audits_that_cannot_be_compared_fail_the_gate(saved, diff, flags, roles, rows):
    old, new = saved(table(1.0)), saved(table(0.0).head(rows), *flags, roles=roles)
    for report in (diff(old, new), diff(new, old)):
        assert (report["change"], report["regression"]) == ("not_comparable", True)


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_column_name_stays_text_in_a_diff_and_an_explanation(assay, saved, form):
    name = "<img src=x>\x1b[2J [a](b)"
    old, new = saved(table(0.0)), saved(with_pocket(table(0.0)).rename(columns={"paid": name}))
    for command in (["diff", old, new], ["explain", name, "--json", new]):
        out = assay(*command, "--format", form).out
        assert "\x1b" not in out
        if form == "markdown":
            out = cmarkgfm.github_flavored_markdown_to_html(out)
            assert "<img" not in out
            assert "<a " not in out
        assert "img src=x" in out


def test_a_leak_that_moves_between_periods_is_worse_where_it_arrives(saved, diff):
    frame = table(0.0)
    late = frame["month"] >= "2020-09"
    early, later = (frame.assign(leak=leak(frame, 3.0, 1) * rows) for rows in (~late, late))
    assert diff(saved(early), saved(later))["change"] == "worse"
    assert diff(saved(later), saved(early))["change"] == "worse"


def test_a_renamed_leak_is_not_taken_for_mended(saved, diff):
    report = diff(saved(table(0.8)), saved(table(0.8).rename(columns={"leak": "fine"})))
    assert report["regression"]
    assert "'fine'" in report["reasons"][0]


def test_one_leak_for_another_is_worse(saved, diff):
    swapped = saved(table(1.5).rename(columns={"leak": "other"}), forbid="other")
    assert diff(saved(table(2.0)), swapped)["change"] == "worse"


def test_leaving_out_the_leaky_periods_is_no_better(saved, diff):
    frame = table(0.0)
    frame["leak"] = leak(frame, 3.0, 1) * (frame["month"] < "2020-07")
    assert diff(saved(frame), saved(frame[1:], "--from-period", "2020-07"))["change"] == "no_better"


def test_fresh_samples_of_one_population_seldom_fail(saved, diff):
    audits = [saved(table(0.7, seed)) for seed in range(12)]
    assert sum(diff(*pair)["regression"] for pair in itertools.pairwise(audits)) <= 1
