"""Reports that are saved and read again, and the files written beside them."""

import hashlib
import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from panels import ROLES, leak


@pytest.fixture
def frame(small_panel):
    paid = (small_panel["y"] == 1) & (np.random.default_rng(0).random(3000) < 0.2)
    return small_panel.assign(leak=leak(small_panel, 1.0, 1), paid=np.where(paid, 1, np.nan))


@pytest.fixture
def saved(audit, save, frame):
    return save(audit(frame).out, "audit.json")


@pytest.mark.parametrize(
    "flags",
    [
        ["audit", "--stability", "--seeds", 2, "--fail-if-inflation-greater-than", 0.5],
        ["audit", "--horizon", 3, "--forbid", "leak,x1", "--tier", "certify"],
        ["audit", "--tier", "scan"],
        ["audit", "--dry-run"],
        ["audit", "--from-period", "2020-11"],
        ["scan"],
    ],
)
def test_a_saved_report_opens_whole(assay, save, frame, flags):
    config = {
        "contract": {"known_before_prediction": {"x0": "On the form"}},
        "ignore": [{"code": "CONSTANT_COLUMN", "column": "same", "reason": "Reserved"}],
    }
    options = [save(frame.assign(same=1)), *ROLES, "--config", save(json.dumps(config), "c.yml")]
    first = assay(*flags, *options, "--json")
    again = assay("report", "--from", save(first.out, "saved.json"), "--json")
    assert again.out == first.out


def test_a_rule_that_this_version_lacks_is_kept(assay, save, saved):
    retired = save(saved.read_text().replace("PURE_POCKET", "RETIRED_RULE"), "old.json")
    assert assay("report", "--from", retired, "--json").out == retired.read_text()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:500], "not JSON"),
        (lambda text: "FAILED\n" + text, "not JSON"),
        (lambda text: "[" * 100_000, "nested"),
        (lambda text: text.replace('"schema_version": 1', '"schema_version": 2'), "later Assay"),
        (lambda text: text.replace('"critical"', '"grave"'), "'grave'"),
        (lambda text: text.replace('"windows"', '"doors"'), "'windows'"),
        (lambda text: '{"schema_version": 1, "kind": "error", "error": {"code": "X"}}', "error: X"),
    ],
)
def test_a_spoilt_report_is_refused(assay, save, saved, spoil, said):
    run = assay("diff", saved, save(spoil(saved.read_text()), "bad.json"), "--json")
    assert (run.code, run.report["error"]["code"]) == (2, "BAD_REPORT")
    assert said in run.report["error"]["message"]


def test_explain_gives_the_same_from_a_saved_and_a_new_audit(assay, save, saved, frame):
    for column in ("leak", "paid", "x0", "month"):
        old = assay("explain", column, "--json", saved, "--format", "json")
        new = assay("explain", column, save(frame), *ROLES, "--forbid", "leak", "--json")
        assert (old.code, old.out) == (0, new.out)


def test_explain_has_the_columns_figures(assay, saved, frame):
    def explain(column):
        return assay("explain", column, "--json", saved, "--format", "json").report

    whole = json.loads(saved.read_text())
    declared = explain("leak")
    assert declared["column"]["role"] == "forbidden"
    assert declared["shares"][0]["leakage"] == whole["summary"]["fixable_leakage"]
    by_fold = zip(whole["folds"], declared["column"]["score_alone_by_fold"], strict=True)
    for fold, score in by_fold:
        rows = frame[frame["month"].between(fold["first_period"], fold["last_period"])]
        assert score == pytest.approx(roc_auc_score(rows["y"], rows["leak"]), abs=0.02)

    suspect = explain("paid")
    empty = frame["paid"].isna()
    assert suspect["column"]["missing"] == empty.sum()
    assert suspect["column"]["positive_rate_where_missing"] == round(frame["y"][empty].mean(), 4)
    assert [finding["code"] for finding in suspect["findings"]] == ["PURE_POCKET"]
    assert suspect["suspect"] == whole["suspects"][0]
    assert "What it adds to the score" in str(explain("x0")["not_checked"])


def test_explain_says_what_is_wrong_in_the_format_asked_for(assay, saved):
    run = assay("explain", "laek", "--json", saved)
    assert (run.code, run.out) == (2, "")
    assert "Did you mean 'leak'?" in run.err
    assert "reads a saved one" in assay("explain", "leak", "--json", saved, "--seed", 1).err


def test_the_manifest_has_the_hashes(audit, frame, tmp_path):
    run = audit(frame, "--manifest", tmp_path / "manifest.json", "--seed", 3)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    table = (tmp_path / "table.csv").read_bytes()
    assert manifest["data_sha256"] == hashlib.sha256(table).hexdigest()
    assert manifest["report_sha256"] == hashlib.sha256(run.out.encode()).hexdigest()
    assert (manifest["seed"], manifest["estimator"]) == (3, "histgb")


@pytest.mark.parametrize("flag", ["--manifest", "--html"])
@pytest.mark.parametrize("name", ["table.csv", "link.csv", "absent/out", ".", "/dev/full"])
def test_an_output_never_replaces_an_input_or_fails_silently(audit, frame, tmp_path, flag, name):
    (tmp_path / "link.csv").symlink_to("table.csv")
    run = audit(frame, flag, tmp_path / name, "--tier", "scan")
    assert (run.code, run.report["error"]["code"]) == (2, "CANNOT_WRITE")
    assert (tmp_path / "table.csv").read_text() == frame.to_csv(index=False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.csv", "table.csv"]
