import csv
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from panels import ROLES, leak, panel
from scan_scenarios import trials
from scenarios import clean, faulty
from scenarios.tables import honest

EXAMPLE = ["--target=churned", "--split=split", "--entity=customer_id", "--time-column=signup_date"]
# Not the benchmark's seeds.
SEEDS = range(100, 101)


@pytest.fixture
def frame():
    return honest(np.random.default_rng(0), rows=600)


@pytest.fixture
def scan(assay, save):
    return lambda table, *flags: assay("scan", save(table), "--target", "y", "--json", *flags)


def codes(run):
    return [finding["code"] for finding in run.report["findings"]]


def test_every_planted_fault_is_found(program):
    assert [trial.name for trial in trials(faulty.KINDS, SEEDS, program) if not trial.found] == []


def test_clean_look_alikes_are_not_blocked_and_most_pass(program):
    outcomes = {
        trial.name: trial.report["outcome"] for trial in trials(clean.KINDS, SEEDS, program)
    }
    assert "block" not in outcomes.values()
    reviewed = {name.split()[0] for name, outcome in outcomes.items() if outcome == "review"}
    assert reviewed <= {"tiny_table", "running_totals"}


def test_the_example_is_blocked_for_each_of_its_faults(assay, root):
    run = assay("scan", root / "examples/leaky_churn.csv", *EXAMPLE, "--json")
    assert (run.code, run.report["outcome"]) == (1, "block")
    accused = {(each["code"], *each["columns"]) for each in run.report["findings"]}
    assert accused >= {
        ("TARGET_COPY", "left_us"),
        ("ENTITY_OVERLAP", "customer_id"),
        ("PERSONAL_DATA_VALUES", "email"),
        ("ID_AS_FEATURE", "ticket_id"),
        ("OUTCOME_LIKE_NAME", "refund_amount"),
    }
    assert "@example.com" not in run.out + run.err


def test_the_example_is_what_its_generator_writes(root, tmp_path):
    subprocess.run(
        [sys.executable, shutil.copy(root / "examples/make_leaky_churn.py", tmp_path)], check=True
    )
    name = "leaky_churn.csv"
    assert (tmp_path / name).read_text() == (root / "examples" / name).read_text()


def test_no_public_table_without_a_known_leak_is_blocked(assay, public_data):
    with (public_data / "MANIFEST.tsv").open() as file:
        tables = list(csv.DictReader(file, delimiter="\t"))
    roles = {"--positive": "positive", "--entity": "entity", "--time-column": "time"}
    for table in tables:
        flags = [f"{flag}={table[key]}" for flag, key in roles.items() if table[key] != "-"]
        path = public_data / table["file"]
        report = assay("scan", path, "--target", table["target"], *flags, "--json").report
        lines = pd.read_csv(path, sep="\x01", quoting=csv.QUOTE_NONE)
        assert report["data"]["rows"] + report["data"]["rows_without_target"] == len(lines)
        for finding in report["findings"]:
            if finding["severity"] == "critical":
                assert set(finding["columns"]) <= set(table["known_leaks"].split(",")), path


def test_scores_agree_with_scikit_learn_and_scipy(scan, frame):
    noise = np.random.default_rng(1).normal(size=len(frame))
    frame["near"] = (0.28 * noise - frame["y"]).round(2)
    [finding] = scan(frame).findings("NEAR_PERFECT_ASSOCIATION")
    expected = roc_auc_score(frame["y"], -frame["near"])
    assert finding["evidence"]["score"] == pytest.approx(expected, abs=5e-5)

    frame["y"] = (frame["x0"] + 0.1 * noise).round(1)
    [finding] = scan(frame).findings("NEAR_PERFECT_ASSOCIATION")
    expected = spearmanr(frame["y"], frame["x0"]).statistic
    assert finding["evidence"]["score"] == pytest.approx(expected, abs=5e-5)


def test_a_copy_of_a_target_that_positive_made_binary_is_proved(scan):
    frame = honest(np.random.default_rng(0), "multiclass")
    [finding] = scan(frame.assign(z=frame["y"]), "--positive", "wet").findings("TARGET_COPY")
    assert (finding["severity"], finding["evidence"]["relation"]) == ("critical", "copy")


@pytest.mark.parametrize(("rows", "severities"), [(6, []), (14, ["high"]), (40, ["critical"])])
def test_a_copy_is_proved_only_where_chance_cannot_explain_it(scan, rows, severities):
    y = np.arange(rows) % 2
    run = scan(pd.DataFrame({"z": y, "y": y}))
    assert [finding["severity"] for finding in run.findings("TARGET_COPY")] == severities
    assert ("chance explains it" in str(run.report["not_checked"])) == (not severities)


@pytest.mark.parametrize("rows", [60, 400])
def test_five_thousand_noise_columns_give_no_finding(assay, save, rows):
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, 5000))
    x[:, 2000:] = np.where(x[:, 2000:] > 1, np.nan, x[:, 2000:].round())
    frame = pd.DataFrame(x).add_prefix("x").assign(y=random.permutation(rows) % 2)
    assert codes(assay("scan", save(frame, "wide.parquet"), "--target", "y", "--json")) == []


def test_like_findings_are_grouped_and_name_every_column(scan, frame):
    copies = {f"copy{number}": frame["y"] for number in range(50)}
    [finding] = scan(frame.assign(**copies)).report["findings"]
    assert finding["columns"] == list(copies)
    assert len(finding["message"]) < 250


def test_a_name_is_low_without_support_and_is_matched_by_word(scan, frame):
    frame = frame.rename(columns={"x1": "duration", "x2": "poster", "x3": "previous_outcome"})
    [finding] = scan(frame).report["findings"]
    assert (finding["severity"], finding["columns"]) == ("low", ["duration"])


def test_a_name_made_from_the_targets_is_suspect(assay, save, frame):
    frame = frame.rename(columns={"y": "is_churned", "x0": "ChurnScore"})
    run = assay("scan", save(frame), "--target", "is_churned", "--json")
    assert run.findings("OUTCOME_LIKE_NAME")[0]["columns"] == ["ChurnScore"]


def test_the_bytes_do_not_depend_on_the_threads(scan):
    frame = panel(1500, 14, 6, seed=1)
    frame["final"] = leak(frame, 1.5, 1)
    frame["part"] = np.where(np.arange(len(frame)) % 3, "train", "test")
    one, two = (scan(frame, *ROLES[2:], "--split", "part", "--jobs", jobs) for jobs in (1, 2))
    assert "OUTCOME_LIKE_NAME" in codes(one)
    assert one.out == two.out


@pytest.mark.parametrize(("gate", "code"), [("block", 0), ("review", 1), ("never", 0)])
def test_fail_on_chooses_the_gate(scan, frame, gate, code):
    assert scan(frame, "--forbid", "x1", "--fail-on", gate).code == code


def test_markdown_escapes_what_comes_from_the_table(assay, save, frame):
    path = save(frame.assign(**{"<b>|x": frame["y"]}))
    out = assay("scan", path, "--target", "y", "--format", "markdown").out
    assert out.startswith("# Assay scan: block")
    assert r"'\<b\>\|x'" in out
