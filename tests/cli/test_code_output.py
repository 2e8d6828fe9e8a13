"""A report on code, in each format."""

import json
import os
from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
import pytest
from jsonschema import validate
from leaky_code import FIT, LEAK, LEAK_LINE, LEAKY, RULE, SCORE, SPLIT, leaky_notebook

HOSTILE = "<img src=x onerror=alert(1)> ``` [a](b) @team \x1b[2J\u202e"


@pytest.fixture
def project(save, tmp_path):
    save(LEAKY, "train.py")
    save(leaky_notebook(), "my book.ipynb")
    save(LEAKY.replace(LEAK, f"{LEAK}  # assay: ignore[{RULE}] fixed units"), "why.py")
    save(LEAKY.replace(LEAK, f"{LEAK}  # assay: ignore[{RULE}]") + "%run x\n", "why_not.py")
    return tmp_path


@pytest.fixture
def code(assay, project):
    return lambda *flags: assay("code", ".", *flags, cwd=project)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, _attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def line_of_train(line, text):
    return {"file": "train.py", "cell": None, "line": line, "text": text}


def test_json_gives_each_line_and_what_was_followed(assay, project):
    report = assay("code", "train.py", "--json", cwd=project).report
    [finding] = report["findings"]
    assert finding["location"] == line_of_train(LEAK_LINE, LEAK)
    assert {"role": "split", **line_of_train(8, SPLIT)} in finding["related"]
    evaluation = {"location": line_of_train(10, SCORE), "fitted_at": line_of_train(9, FIT)}
    assert report["code"] == {
        "files": 1,
        "lines": 10,
        "files_that_fit": 1,
        "evaluations": [{**evaluation, "scored": True, "rows": "held_out"}],
    }


def test_text_reads_like_a_compiler(code):
    out = code().out
    lines = out.splitlines()
    heads = [line.split(": ")[0] for line in lines if line.endswith(f": {RULE}")]
    assert heads == ["my book.ipynb:cell 3:2", "train.py:7"]
    assert f"     7 | {LEAK}\n" in out
    assert f"  train.py:8: split\n     8 | {SPLIT}\n" in out
    assert sum(line.startswith("  Fix: ") for line in lines) == 2
    closing = " ".join(out[out.index("Read: ") :].split())
    assert closing.startswith("Read: 4 files (")
    assert "4 fit a model; followed 4 scores and 0 predictions. Ignored: - why.py:7" in closing
    assert "fixed units" in closing
    assert "Not checked: - why_not.py:11." in closing


def test_the_gate_and_quiet(code):
    assert code("--fail-on", "review").code == 1
    quiet = code("--fail-on", "never", "--quiet")
    assert (quiet.code, quiet.out, quiet.err) == (0, "", "")


def sarif_results(code):
    return code("--format", "sarif").report["runs"][0]["results"]


def test_sarif_points_at_the_line_of_the_file(code, project):
    book, script, *suppressed = sarif_results(code)
    assert script["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "train.py"},
        "region": {"startLine": LEAK_LINE, "snippet": {"text": LEAK}},
    }
    assert book["locations"][0]["logicalLocations"][0]["name"] == "cell 3"
    assert "split" in [place["message"]["text"] for place in book["relatedLocations"]]
    lines = (project / "my book.ipynb").read_text().splitlines()
    for place in book["locations"] + book["relatedLocations"]:
        assert place["physicalLocation"]["artifactLocation"]["uri"] == "my%20book.ipynb"
        region = place["physicalLocation"]["region"]
        assert json.dumps(region["snippet"]["text"])[:-1] in lines[region["startLine"] - 1]
    assert [result["suppressions"] for result in suppressed] == [
        [{"kind": "inSource", "justification": "fixed units"}],
        [{"kind": "inSource"}],
    ]


def test_fingerprints_survive_moved_lines_and_differ_between_findings(code, save):
    def fingerprints():
        return [result["partialFingerprints"]["ruleAndLine/v1"] for result in sarif_results(code)]

    save(LEAKY + LEAKY, "train.py")
    before = fingerprints()
    assert len(set(before)) == len(before) == 5
    save("import os\n\n" + LEAKY.replace(LEAK, f"{LEAK}  # scale") + "\n" + LEAKY, "train.py")
    assert fingerprints() == before


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no schema file")
def test_sarif_fits_the_oasis_schema(code):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    validate(code("--format", "sarif").report, schema)


def test_code_and_file_names_stay_text(code, project, save):
    save(LEAKY.replace(LEAK, f"{LEAK}  # {HOSTILE}"), f"{HOSTILE}.py")
    text = code("--html", "page.html").out
    comment = Page(cmarkgfm.github_flavored_markdown_to_html(code("--format", "markdown").out))
    page = Page((project / "page.html").read_text())
    assert "img" not in comment.tags | page.tags
    assert "a" not in comment.tags
    for shown in [text, comment.text, page.text]:
        assert f"{LEAK}  # <img src=x onerror=alert(1)> ``` [a](b) @team \\x1b[2J" in shown
        assert "my book.ipynb:cell 3:2" in shown
        assert not set(shown) & set("\x1b\u202e")


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown"])
def test_a_saved_report_gives_the_same_bytes(assay, code, project, save, form):
    saved = save(code("--json").out, "saved.json")
    again = assay("report", "--from", saved, "--format", form, "--html", project / "again.html")
    assert again.out == code("--format", form, "--html", "first.html").out
    assert (project / "again.html").read_text() == (project / "first.html").read_text()


def test_diff_and_explain_refuse_a_report_on_code(assay, code, save):
    saved = save(code("--json").out, "saved.json")
    for arguments in [("diff", saved, saved), ("explain", "x", "--from", saved)]:
        run = assay(*arguments)
        assert run.code == 2
        assert "a report on code" in run.err


def test_the_page_cannot_replace_a_script(code, project):
    assert code("--html", "train.py").code == 2
    assert (project / "train.py").read_text() == LEAKY


def test_the_manifest_counts_code_and_no_data(code, project):
    code("--manifest", "manifest.json")
    manifest = json.loads((project / "manifest.json").read_text())
    assert (manifest["of"], manifest["code"]["files"], "data" in manifest) == ("code", 4, False)


def test_a_config_cannot_ignore_a_rule_about_code(assay, root, save):
    config = save(f"ignore:\n  - {{code: {RULE}, reason: known}}\n", "assay.yml")
    table = root / "examples/leaky_churn.csv"
    run = assay("scan", table, "--target", "churned", "--config", config, "--json")
    assert run.report["error"]["code"] == "BAD_CONFIG"
    assert f"# assay: ignore[{RULE}]" in run.report["error"]["hint"]
