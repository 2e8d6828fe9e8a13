"""The pull-request comment, as GitHub's own Markdown parser reads it."""

import json
import re
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from panels import ROLES, leak, panel

OWN_TAGS = {"h1", "h3", "p", "strong", "em", "code", "pre", "ol", "ul", "li", "details", "summary"}
OWN_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
# What GitHub makes of the parser's output, wherever it is not code.
GITHUB_REWRITES = re.compile(r"@\w|#\d|gh-\d|:[\w+-]+:|\$|\b[0-9a-f]{7,40}\b", re.I)
HOSTILE = [
    "<script>alert(1)</script>",
    "</details><!-- x",
    "[link](https://example.com) ![image](x.png) [^1]",
    "https://example.com www.example.com a@example.com",
    "@octocat #123 GH-7 org/repo#4 deadbeef1",
    ":tada: $x^2$ $`y`$",
    r"a|b \| c\\|@d @e\|f |",
    "`code` ``` @a`b`` `@c",
    "**bold** _it_ ~~gone~~ &amp; &#64; \\",
    "- item",
    "1. item",
    "# heading",
    "> quote",
    "---",
]


class Rendered(HTMLParser):
    """Each piece of text, with the tags that it lies in."""

    def __init__(self, markdown):
        super().__init__()
        self.open, self.tags, self.pieces = [], [], []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options))
        assert self.open == []

    def handle_starttag(self, tag, _):
        self.open.append(tag)
        self.tags.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.pieces.append((data, set(self.open)))

    def text(self, inside=None, outside=None):
        return "".join(
            text for text, tags in self.pieces if inside in {None, *tags} and outside not in tags
        )


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    frame = panel(entities=150, months=12, features=4, seed=1)
    refund = frame["x0"].where((frame["y"] == 1) & (leak(frame, 0.0, 5) > 0.5))
    frame = frame.assign(leak=leak(frame, 2.0, 1), other=leak(frame, 1.0, 2), refund=refund, same=1)
    path = tmp_path_factory.mktemp("markdown") / "table.csv"
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def saved(assay, table):
    return assay("audit", table, *ROLES, "--forbid", "leak,other", "--json").out


@pytest.fixture
def comment(assay, save):
    def render(report):
        run = assay("report", "--from", save(json.dumps(report), "a.json"), "--format", "markdown")
        assert run.code == 0, run.err
        return run.out

    return render


def test_the_comment_leads_with_the_verdict_and_folds_only_the_detail(assay, table, saved, comment):
    report = json.loads(saved)
    markdown = comment(report)
    fresh = assay("audit", table, *ROLES, "--forbid", "leak,other", "--format", "markdown")
    assert fresh.out == markdown
    page = Rendered(markdown)
    headings = [text for text, tags in page.pieces if "h3" in tags]
    assert headings == ["What to do", "Scores", "Suspects", "Other findings", "Not checked"]
    in_view, folded = page.text(outside="details"), page.text(inside="details")
    assert in_view.index(report["summary"]["headline"]) < in_view.index("What to do")
    for key in ["shuffled_score", "deployable_score", "fixable_leakage", "score_without_suspects"]:
        assert f"{report['summary'][key]:.4f}" in page.text(inside="td", outside="details")
    (suspect,) = report["suspects"]
    assert f"Worth {suspect['cost']:.4f}" in in_view
    assert page.text(inside="pre").splitlines() == [suspect["to_accept"], suspect["to_dismiss"]]
    assert "low" in [finding["severity"] for finding in report["findings"]]
    for finding in report["findings"]:
        assert finding["message"] in (folded if finding["severity"] == "low" else in_view)
    assert all(entry["what"] in in_view for entry in report["not_checked"])
    assert report["provenance"]["data_sha256"] in folded


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(saved, comment, name):
    plain = json.loads(saved)
    plain["not_checked"].append({"what": "refund", "reason": "refund"})
    plain["windows"][0]["attribution"][0]["column"] = "refund"
    text = json.dumps(plain)
    before = Rendered(comment(plain))
    page = Rendered(comment(json.loads(text.replace("refund", json.dumps(name)[1:-1]))))
    assert set(page.tags) <= OWN_TAGS
    assert [tag for tag in page.tags if tag != "code"] == [t for t in before.tags if t != "code"]
    assert page.text(outside="pre") == before.text(outside="pre").replace("refund", name)
    for piece, tags in page.pieces:
        assert "code" in tags or not GITHUB_REWRITES.search(piece)


def test_a_line_break_in_a_name_starts_no_line(saved, comment):
    page = Rendered(comment(json.loads(saved.replace("refund", r"a\n```\n# b\u202e"))))
    assert r"a\x0a```\x0a# b\xe2\x80\xae" in page.text()
    assert page.tags.count("h1") == 1


@pytest.mark.parametrize("filler", ["word " * 40, "@`" * 20_000], ids=["many", "long"])
def test_a_huge_report_fits_a_comment_and_says_what_it_left_out(saved, comment, filler):
    report = json.loads(saved.replace("refund", filler[:900]))
    report["summary"]["headline"] = filler * 50
    report["data"]["notes"] = [filler] * 50
    report["findings"] = [each for each in report["findings"] for _ in range(100)]
    report["not_checked"] += [{"what": filler, "reason": "r"}] * 100
    markdown = comment(report)
    assert len(markdown.encode()) < 50_000
    in_view = Rendered(markdown).text(outside="details")
    assert "(cut short)" in in_view
    assert report["not_checked"][0]["what"] in in_view
    not_checked = markdown.split("### Not checked")[1].split("<details>")[0]
    left_out = int(re.search(r"(\d+) more left out for length", not_checked)[1])
    assert not_checked.count("\n- ") + left_out == len(report["not_checked"])


@pytest.mark.parametrize("command", [["scan"], ["audit", "--dry-run"], ["audit", "--tier", "scan"]])
def test_a_report_with_no_score_has_no_table_and_says_what_to_do(assay, table, command):
    page = Rendered(assay(*command, table, *ROLES, "--format", "markdown").out)
    assert "table" not in page.tags
    assert page.text(inside="ol").strip()


def test_a_profile_keeps_names_and_values_as_text(assay, save):
    path = save("@team|x,b\n:tada:,www.example.com\n")
    page = Rendered(assay("profile", path, "--format", "markdown").out)
    assert set(page.tags) <= OWN_TAGS
    assert "@team|x" in page.text(inside="td")
    assert not GITHUB_REWRITES.search(page.text(outside="code"))
