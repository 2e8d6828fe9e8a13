import hashlib

import pytest

CONTRACT = """\
contract:
  entity_id: entity
  prediction_time: month
  target: y
  available_features_until: month
  forbidden_after_prediction:
    - leak
"""
FOREST = CONTRACT + "model:\n  type: rf\n  params:\n    "


@pytest.fixture
def configured(assay, save, small_panel):
    def run(config, *flags):
        path = save(config, "assay.yml")
        return assay("audit", "--data", save(small_panel), "--config", path, "--json", *flags)

    return run


def test_a_config_gives_the_audit_that_flags_give(configured, audit, small_panel):
    report = configured(CONTRACT).report
    assert report["summary"] == audit(small_panel).report["summary"]
    assert report["provenance"]["config_sha256"] == hashlib.sha256(CONTRACT.encode()).hexdigest()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CONTRACT.replace("\n", "\r\n"),
        f"# roles\n{CONTRACT}".replace("\n", "\r"),
        f"---\n# roles\n{CONTRACT}\n...\n",
        CONTRACT.replace("\n    - leak", " leak"),
        CONTRACT.replace("\n    - leak", " ['leak']\n  categorical_features:"),
    ],
)
def test_ways_of_writing_it(configured, saved):
    assert configured(saved, "--dry-run").report["data"]["forbidden"] == ["leak"]


def test_data_is_found_beside_the_config(assay, save, small_panel, root):
    path = save(small_panel)
    config = save(CONTRACT + "data: table.csv\n", "assay.yml")
    report = assay("audit", "--config", config, "--dry-run", "--json", cwd=root).report
    assert report["provenance"]["data_sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()


def test_flags_win_and_what_they_displace_is_said(configured):
    report = configured(CONTRACT, "--forbid", "x0").report
    assert report["data"]["forbidden"] == ["x0"]
    assert "Leakage through 'leak'" in str(report["not_checked"])


def test_keys_with_no_effect_are_said(configured):
    extras = """\
  prediction_problem: churn
  schema_version: "1"
  zekan_version: 0.1.0
  cost_model: {decision: discount, discount_cost: [1, 2]}
  severity_thresholds: {low_max: 0.02}
severity: {ablation_method: retrain_without, top_k_ablation: 10}
split_policy: {random_baseline: grouped_cv}
"""
    said = configured(CONTRACT + extras, "--dry-run").report["not_checked"]
    idle = {entry["what"].split("'")[1] for entry in said if "no effect" in entry["reason"]}
    assert idle == {
        *("zekan_version", "cost_model", "severity_thresholds"),
        *("ablation_method", "top_k_ablation"),
    }


@pytest.mark.parametrize(
    ("policy", "pooled"),
    [
        ("n_splits: 2", [True, False]),
        ("leak_lookahead: 0", [True] * 5),
        ("leak_lookahead: 3", [True, True, True, False, False]),
        ("min_test_rows_per_fold: 700", [True, True, False]),
        ("min_positive_cases_per_fold: 190", [True, True, False]),
        ("min_negative_cases_per_fold: 400", [True, True, False]),
        ("min_test_rows_per_fold: 1000, min_valid_folds: 2", [True, False]),
        ("min_test_rows_per_fold: 1000", []),
        ("leak_lookahead: 11", []),
    ],
)
def test_split_policy_shapes_the_folds(configured, policy, pooled):
    run = configured(f"{CONTRACT}split_policy: {{{policy}}}\n")
    assert [fold["pooled"] for fold in run.report["folds"]] == pooled
    assert (run.code == 2) == (not pooled)


@pytest.mark.parametrize(
    ("thresholds", "damage"),
    [
        ("high_share: 0.9, severe_share: 0.9", "low"),
        ("high_share: 0.01, severe_share: 0.9", "high"),
        ("high_share: 0.01, severe_share: 0.02", "severe"),
        ("high_share: 0.9, severe_share: 0.9, high_leakage: 0.01", "high"),
        ("high_share: 0.9, severe_share: 0.9, high_leakage: 0.01, severe_leakage: 0.01", "severe"),
    ],
)
def test_damage_thresholds_are_settings(configured, thresholds, damage):
    config = f"{CONTRACT.replace('- leak', '- x3')}severity: {{{thresholds}}}\n"
    assert configured(config).report["windows"][0]["damage"] == damage


@pytest.mark.parametrize(
    ("config", "line", "said"),
    [
        (CONTRACT.replace("entity_id", "entiy_id"), 2, "Did you mean 'entity_id'?"),
        (CONTRACT.replace("contract", "contarct"), 1, "Did you mean 'contract'?"),
        (CONTRACT.replace("- leak", "- Leak"), 7, "Did you mean 'leak'?"),
        (CONTRACT.replace("time: month", "time: mnth"), 3, "Did you mean 'month'?"),
        (CONTRACT + "  forbidden_after_prediction: []\n", 8, "given twice"),
        (CONTRACT + "---\ncontract: {}\n", 9, "second YAML document"),
        (CONTRACT + "split_policy:\n  n_splits: 2.5\n", 9, "whole number"),
        (CONTRACT + "split_policy:\n  n_splits: [5]\n", 9, "whole number"),
        (CONTRACT + "split_policy:\n  temporal_strategy: sliding_window\n", 9, "can only be"),
        (CONTRACT + "severity:\n  high_share: 10\n", 9, "at most 1"),
        (CONTRACT + "severity:\n  high_share: 0.5\n", 8, "above its 'severe'"),
        (CONTRACT.replace("target: y", "target: [y, z]"), 4, "single name"),
        (CONTRACT.replace("  target", "\ttarget"), 4, "not valid YAML"),
        (CONTRACT.replace(": y", ":\u00a0y"), 4, "no-break space"),
        (CONTRACT + "ignore: [{code: TARGET_COPI, reason: x}]\n", 8, "mean TARGET_COPY"),
        (CONTRACT + "model:\n  type: sklearn.svm.SVC\n", 9, "Pass --estimator"),
        (CONTRACT + "model:\n  type: cuml.RandomForestClassifier\n", 9, "cannot fit"),
        (CONTRACT + "model:\n  type: RandomForestClasifier\n", 9, "'RandomForestClassifier'?"),
        (CONTRACT + "model:\n  factory: train.py:build\n", 9, "Python code"),
        (CONTRACT + "model:\n  params: {C: 1}\n", 8, "needs a 'type'"),
        (FOREST + "max_dept: 3\n", 11, "Did you mean 'max_depth'?"),
        (FOREST + "n_estimators: 1000000\n", 11, "from 1 to 10,000"),
        (FOREST + "n_estimators:\n", 11, "whole number"),
        (FOREST + "criterion: entropy\n", 11, "cannot honour"),
        (FOREST + "class_weight: {0: 1, 1: 5}\n", 11, "'balanced'"),
        (FOREST + "max_features: 1.5\n", 11, "at most 1"),
        (FOREST + "max_samples: 0.5\n    bootstrap: false\n", 10, "without 'bootstrap'"),
        (CONTRACT + "model: {type: logistic, params: {penalty: l1}}\n", 8, "cannot honour"),
        ("", 1, "empty"),
        ("just words", 1, "key: value"),
        ("[" * 10_000, 1, "not valid YAML"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_config_gets_its_line(configured, config, line, said):
    run = configured(config, "--dry-run")
    assert run.code == 2
    assert f"assay.yml line {line}:" in run.report["error"]["message"]
    assert said in run.err
