import re


def test_the_docs_page_is_current(assay, root):
    page = assay("rules", "--format", "markdown").out
    assert (root / "docs/rules.md").read_text() == page, "assay rules --format markdown writes it"


def test_every_rule_in_the_source_is_listed_once(assay, root):
    sources = "".join(path.read_text() for path in (root / "src/assay").rglob("*.cpp"))
    defined = re.findall(r'Rule\s*\w*\{[\s{]*(?:\.code = )?"([A-Z_]+)"', sources)
    listed = [rule["code"] for rule in assay("rules", "--json").report["rules"]]
    assert sorted(listed) == sorted(set(defined))


def test_one_rule_is_explained_in_any_letter_case(assay):
    out = assay("rules", "target_copy").out
    assert out.startswith("TARGET_COPY")
    assert "Remedy: Drop the column" in out


def test_an_unknown_code_gets_the_nearest(assay):
    run = assay("rules", "TARGET_COYP", "--json")
    assert (run.code, run.report["error"]["hint"]) == (2, "Did you mean TARGET_COPY?")
