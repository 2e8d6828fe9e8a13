"""Each case of tests/code/cases gives exactly the findings that its `# expect` comments name."""

import json
import random
import re
import textwrap
from pathlib import Path

import pytest
from leaky_code import notebook


def read_cases():
    for path in sorted((Path(__file__).parents[1] / "code/cases").glob("*.txt")):
        for case in re.split(r"^=== ", path.read_text(), flags=re.MULTILINE)[1:]:
            title, _, script = case.partition("\n")
            yield f"{path.stem}, {title}", script


CASES = dict(read_cases())


def expected(script, first_line=1):
    lines = enumerate(script.split("\n"), first_line)
    return {(at, code) for at, line in lines for code in line.partition("# expect ")[2].split()}


def check_all(assay, folder, texts, suffix=".py"):
    for number, text in enumerate(texts):
        (folder / f"case{number}{suffix}").write_text(text)
    found = [set() for _ in texts]
    for finding in assay("code", folder, "--json", "--quiet").report["findings"]:
        number = int(Path(finding["location"]["file"]).stem.removeprefix("case"))
        found[number].add((finding["location"]["line"], finding["code"]))
    return found


@pytest.fixture(scope="module")
def found(assay, tmp_path_factory):
    results = check_all(assay, tmp_path_factory.mktemp("cases"), list(CASES.values()))
    return dict(zip(CASES, results, strict=True))


@pytest.mark.parametrize("title", CASES)
def test_a_case(found, title):
    assert found[title] == expected(CASES[title])
    assert bool(found[title]) == (", fires:" in title)


def test_each_rule_has_many_cases_of_both_kinds(assay):
    for rule in assay("rules", "--json").report["rules"]:
        if rule["category"] == "code":
            titles = [each for each in CASES if each.startswith(rule["code"][5:].lower())]
            assert sum(", fires:" in each for each in titles) >= 15
            assert sum(", silent:" in each for each in titles) >= 15


def test_the_same_is_found_inside_a_function_that_nobody_calls(assay, tmp_path):
    scripts = [each for each in CASES.values() if not re.search(r"^(def|class) ", each, re.M)]
    wrapped = ["def main():\n" + textwrap.indent(each, "    ") for each in scripts]
    assert check_all(assay, tmp_path, wrapped) == [expected(each, 2) for each in scripts]


def test_the_same_is_found_in_a_notebook(assay, tmp_path):
    books = [notebook("%matplotlib inline", each) for each in CASES.values()]
    found = check_all(assay, tmp_path, books, ".ipynb")
    assert found == [expected(each) for each in CASES.values()]


def test_scrambled_scripts_end_well_and_alike_on_any_thread_count(assay, tmp_path):
    draw = random.Random(1)
    word = re.compile(r"[A-Za-z_]\w*(?=[.(\[,)])|\d+")
    words = word.findall("".join(CASES.values()))
    for number in range(1500):
        lines = "".join(draw.sample(list(CASES.values()), 2)).splitlines(keepends=True)
        text = "".join(line for line in lines if draw.random() < 0.95)
        text = word.sub(lambda old: draw.choice(words) if draw.random() < 0.06 else old[0], text)
        (tmp_path / f"case{number}.py").write_text(text)
    runs = [assay("code", tmp_path, "--format", "sarif", "--quiet", "--jobs", n) for n in (1, 3)]
    assert len(json.loads(runs[0].out)["runs"][0]["results"]) > 100
    assert runs[0].out == runs[1].out
