"""Severities, comments that silence, imports between files, and limits."""

import pytest
from leaky_code import FIT, IMPORTS, LEAK, LEAK_LINE, LEAKY, RULE, SPLIT, TRAINING, notebook


@pytest.fixture
def check(assay, save):
    return lambda text, name="train.py": assay("code", save(text, name), "--json")


def test_a_finding_leads_from_its_line_through_the_split_to_the_score(check):
    (finding,) = check(LEAKY).report["findings"]
    assert (finding["location"]["line"], finding["location"]["text"]) == (LEAK_LINE, LEAK)
    steps = [(each["role"], each["line"]) for each in finding["related"]]
    assert steps == [("split", 8), ("fit", 9), ("evaluation", 10)]


def test_of_two_equal_splits_the_one_that_was_used_is_shown(check):
    split = SPLIT.replace("y)", "y, random_state=0)")
    (finding,) = check(f"{IMPORTS}{split}\n{LEAK}\n{TRAINING.replace(SPLIT, split)}").findings(RULE)
    assert finding["related"][0]["line"] == 9


@pytest.mark.parametrize(
    ("step", "use", "severity"),
    [
        (LEAK, "model.predict(X_test)", "medium"),
        (LEAK, "model.score(X_test, y_test)", "high"),
        ("X['a'] = X.a - X.a.mean()", "model.score(X_test, y_test)", "high"),
        ("X = SelectKBest().fit_transform(X, y)", "model.predict(X_test)", "high"),
        ("X = SelectKBest().fit_transform(X, y)", "model.score(X_test, y_test)", "critical"),
        ("X['a'] = y.groupby(X.a).transform('mean')", "model.score(X_test, y_test)", "critical"),
        ("X['a'] = X.a - X.a[y == 1].mean()", "model.score(X_test, y_test)", "critical"),
        ("X = X.loc[:, mutual_info_classif(X, y) > 0]", "model.score(X_test, y_test)", "critical"),
    ],
)
def test_the_target_and_a_score_each_raise_the_severity(check, step, use, severity):
    run = check(f"{IMPORTS}{step}\n{SPLIT}\n{FIT}\n{use}\n")
    assert [each["severity"] for each in run.findings(RULE)] == [severity]
    assert run.code == (severity == "critical")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{LEAK}  # assay: ignore[{RULE}]", ""),
        (
            f"{LEAK}  # noqa # Assay:ignore[CODE_LOOKAHEAD, {RULE.lower()}]: fixed units",
            "fixed units",
        ),
        (f"# assay: ignore[{RULE}] known\n{LEAK}", "known"),
        (f"# assay: ignore[{RULE}]\nX = pd.DataFrame(\n  StandardScaler().fit_transform(X))", ""),
        (f"X = StandardScaler().fit_transform(\n  X\n)  # assay: ignore[{RULE}]", ""),
    ],
)
def test_a_comment_silences_a_line_and_is_reported(check, line, reason):
    report = check(LEAKY.replace(LEAK, line)).report
    assert (report["outcome"], report["findings"]) == ("pass", [])
    assert [(each["code"], each["reason"]) for each in report["ignored"]] == [(RULE, reason)]


@pytest.mark.parametrize(
    "line",
    [
        f"{LEAK}  # assay: ignore[CODE_LOOKAHEAD]",
        f"{LEAK}  # assay: ignore",
        f"{LEAK}; note = '# assay: ignore[{RULE}]'",
        f"a = 1  # assay: ignore[{RULE}]\n{LEAK}",
    ],
)
def test_other_comments_silence_nothing(check, line):
    assert len(check(LEAKY.replace(LEAK, line)).findings(RULE)) == 1


def test_every_evaluation_is_listed_with_the_rows_that_it_was_on(check):
    text = f"{IMPORTS}{TRAINING}model.score(X_train, y_train)\nmodel.predict(X_test)\n"
    report = check(text).report
    assert report["findings"] == []
    listed = [(each["scored"], each["rows"]) for each in report["code"]["evaluations"]]
    assert listed == [(True, "held_out"), (True, "training"), (False, "held_out")]


@pytest.mark.parametrize(
    ("statement", "call"),
    [
        ("from lib.prepare import scale_all", "scale_all"),
        ("from lib import prepare", "prepare.scale_all"),
        ("import lib.prepare", "lib.prepare.scale_all"),
        ("from .lib.prepare import *", "scale_all"),
    ],
)
def test_a_leak_is_followed_into_another_file(assay, save, tmp_path, statement, call):
    (tmp_path / "lib").mkdir()
    save("", "lib/__init__.py")
    save(f"{IMPORTS}def scale_all(X):\n    {LEAK}\n    return X\n", "lib/prepare.py")
    script = save(f"{statement}\n{IMPORTS}X = {call}(X)\n{TRAINING}", "train.py")
    (finding,) = assay("code", tmp_path, "--json").findings(RULE)
    assert finding["location"]["file"].endswith("lib/prepare.py")
    assert {each["file"] for each in finding["related"]} == {str(script)}
    if "*" not in statement:
        (entry,) = assay("code", script, "--json").report["not_checked"]
        assert "scale_all is given data, and was not followed" in entry["reason"]


def test_the_code_of_an_exported_magic_is_followed(check):
    (finding,) = check(
        f"{IMPORTS}get_ipython().run_cell_magic('time', '', {LEAK + chr(10) + TRAINING!r})\n"
    ).findings(RULE)
    assert finding["location"]["line"] == LEAK_LINE


def test_a_broken_cell_is_listed_and_the_rest_is_checked(check):
    run = check(notebook(IMPORTS, "x = = 1", LEAK, TRAINING), "study.ipynb")
    assert (run.code, run.findings(RULE)[0]["location"]["cell"]) == (0, 3)
    assert [each["what"].rpartition(", ")[2] for each in run.report["not_checked"]] == ["cell 2"]


def test_a_script_that_could_not_run_is_checked_in_part_and_never_passes(check):
    run = check(f"{LEAKY}x = = 1\n")
    assert (run.code, len(run.findings(RULE))) == (2, 1)
    assert "not valid Python, from line 11" in run.report["not_checked"][0]["reason"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x = 1\n", "No fit of a model was recognised"),
        (f"{LEAKY}X = X.with_columns(a)\n", "with_columns"),
        (
            LEAKY + "if a: m = SVC()\n" + "".join(f"elif a{n}: m = SVC({n})\n" for n in range(9)),
            "8 arms",
        ),
        (f"{LEAKY}loss.backward()\n", "training loop was not followed"),
    ],
)
def test_what_is_not_followed_is_said(check, text, reason):
    (entry,) = check(text).report["not_checked"]
    assert reason in entry["reason"]


def test_unit_tests_are_left_out_and_that_is_said(check):
    text = (
        f"{IMPORTS}def test_fit():\n    assert LogisticRegression().fit(X, y).score(X, y) > 0.9\n"
    )
    assert len(check(text).report["findings"]) == 1
    report = check(text, "test_model.py").report
    assert (report["findings"], report["not_checked"][0]["what"]) == ([], "Unit tests")


def calls(count, body):
    return "".join(f"def f{n}(x): return {body.format(f'f{n - 1}')}\n" for n in range(1, count))


TOO_MUCH = {
    "brackets": ("x = " + "(" * 20_000 + "1" + ")" * 20_000, "nested more than 400"),
    "a chain": ("x = X" + ".a()" * 20_000, "nested more than 400"),
    "a deep stack": (calls(900, "{}(x)") + "f899(X)", "nests or repeats too much"),
    "doubling calls": (calls(50, "{0}(x) + {0}(x)") + "f49(X)", "nests or repeats too much"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_and_the_rest_is_checked(check, name):
    text, reason = TOO_MUCH[name]
    run = check(f"{LEAKY}{text}\n")
    assert (run.code, len(run.findings(RULE))) == (2, 1)
    assert reason in run.report["not_checked"][0]["reason"]


def test_recursion_ends(check):
    cycles = "def f(x): return g(x) + f(x)\ndef g(x): return f(x)\nf(X)\na = []\na.append(a)\n"
    run = check(
        f"{LEAKY}{cycles}pd.concat(a)\nclass A:\n    def __init__(self): self.a = A()\nA()\n"
    )
    assert (run.code, run.report["not_checked"], len(run.findings(RULE))) == (0, [], 1)


def test_functions_and_classes_that_are_used_as_data_do_no_harm(check):
    misuse = (
        "def f(): pass\nf.fit(X)\nclass A:\n    def g(self): super().g()\nnp.random.shuffle(A)\n"
    )
    assert len(check(f"{LEAKY}{misuse}if m:\n    m.fit(X)\n    k = 1\n").findings(RULE)) == 1


def test_a_file_past_the_parsers_limit_is_refused(check):
    run = check("x = [" + "1," * 2_000_000 + "]\n")
    assert run.code == 2
    assert "more than about 50,000 lines" in run.report["not_checked"][0]["reason"]
