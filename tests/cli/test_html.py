"""The HTML page, as headless Chromium shows it."""

import json
import os
import select
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from panels import ROLES, leak, panel

PHONE = 360
HOSTILE = [
    "<script>",
    "</title></svg><img src=x onerror=alert(1)>",
    '"><style>*{display:none}</style>&amp;',
    "a\x1b[2J\u202eb\u200f",
    "תאריך_ביטול",
    "解約日" * 30,
    "W" * 300,
]


class Chromium:
    """One tab, driven over the DevTools pipe, which needs no driver and no port."""

    def __init__(self, program, profile):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
        flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        flags += [
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        flags += ["--no-proxy-server", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ["Page", "Network", "Log", "Runtime"]:
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 60)[0], "Chromium does not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has exited"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "result" in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setScrollbarsHidden", hidden=True)
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def open(self, url, width=PHONE):
        self.resize(width)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map(e => {expression})")

    def close(self):
        self.process.terminate()
        self.process.communicate(timeout=60)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which(os.environ.get("ASSAY_CHROMIUM", "chromium"))
    if not program or program.startswith("/snap/"):
        pytest.skip("needs a Chromium that is not a snap, on PATH or named by ASSAY_CHROMIUM")
    chromium = Chromium(program, tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


def cases():
    """The frame and the command line of each kind of report."""
    frame = panel(entities=150, months=12, features=4, seed=1)
    random = np.random.default_rng(1)
    noise = leak(frame, 0.0, 2)
    leaky = frame.assign(leak=leak(frame, 2.0, 1))
    pocket = np.where((frame["y"] == 1) & (random.random(len(frame)) < 0.3), noise, np.nan)
    hostile = frame.assign(**{name: leak(frame, 0.7, i) for i, name in enumerate(HOSTILE[:-1])})
    hostile[HOSTILE[-1]] = pocket
    late = frame.assign(leak=np.where(frame["month"] >= "2020-11", leak(frame, 5.0, 1), noise))
    many = {f"late{i}": leak(frame, 0.5 * (i < 3), i) for i in range(30)}
    forbid = ["audit", *ROLES, "--forbid"]
    return {
        "scan": (leaky.assign(copy=frame["y"]), ["scan", *ROLES]),
        "scan tier": (leaky, [*forbid, "leak", "--tier", "scan"]),
        "dry run": (leaky, [*forbid, "leak", "--horizon", "1", "--dry-run"]),
        "too little": (leaky.head(60), [*forbid, "leak"]),
        "nothing forbidden": (frame, ["audit", "--target", "y"]),
        "trusted": (frame.assign(leak=noise), [*forbid, "leak", "--tier", "certify"]),
        "certified": (
            leaky.assign(other=leak(frame, 0.7, 3), refund=pocket),
            [*forbid, "leak,other", "--horizon", "1", "--tier", "certify"],
        ),
        "latest": (late, [*forbid, "leak", "--fail-if-inflation-greater-than", "0.05"]),
        "negative r2": (leaky.assign(y=noise), [*forbid, "leak"]),
        "classes": (leaky.assign(y=frame["y"] + (noise > 1)), [*forbid, "leak"]),
        "copies": (frame.iloc[[*range(900), *range(300)]], ["audit", "--target", "y"]),
        "thirty": (
            frame.assign(**many).head(300),
            ["audit", "--target", "y", "--forbid", ",".join(many)],
        ),
        "hostile": (hostile, [*forbid, ",".join(HOSTILE[:-1])]),
    }


CASES = cases()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def reports(assay, folder):
    """The JSON of each case. Its page is in the folder."""
    made = {}
    for name, (frame, command) in CASES.items():
        frame.to_csv(folder / "table.csv", index=False)
        page = folder / f"{name}.html"
        made[name] = assay(
            *command, "--data", folder / "table.csv", "--json", "--html", page
        ).report
    return made


@pytest.fixture
def show(browser, reports, folder):
    def open_case(name):
        browser.open((folder / f"{name}.html").as_uri())
        return reports[name]

    return open_case


def page_from(assay, report, path):
    path.with_suffix(".json").write_text(json.dumps(report))
    run = assay("report", "--from", path.with_suffix(".json"), "--output", path)
    assert path.exists(), run.err
    return path


def assert_fits(browser):
    browser.each("details", "e.open = true")
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not any(browser.each(".table", "e.scrollWidth > e.clientWidth"))
    outside = "(b => b.left < 0 || b.right > innerWidth)(e.getBoundingClientRect())"
    assert not any(browser.each("svg text", outside))
    collides = """[...e.querySelectorAll('text')].map(t => t.getBoundingClientRect())
        .some((a, i, all) => all.slice(0, i).some(b => a.left < b.right && b.left < a.right
            && a.top + 2 < b.bottom && b.top + 2 < a.bottom))"""
    assert not any(browser.each("svg.chart", collides))


def numbers_of(browser, chart):
    return browser.each(f"#{chart} tbody tr", "[...e.cells].slice(1).map(c => c.textContent)")


def spelled(*scores):
    return [f"{score + 0.0:.4f}" for score in scores]


@pytest.mark.parametrize("name", CASES)
def test_a_saved_report_gives_the_same_page(assay, reports, folder, tmp_path, name):
    again = page_from(assay, reports[name], tmp_path / "again.html")
    assert again.read_bytes() == (folder / f"{name}.html").read_bytes()


def test_a_name_that_is_not_utf8_is_an_escape_fresh_and_saved(assay, save, small_panel, tmp_path):
    gone = os.fsdecode(b"gone\xff\xe2\x82 away")
    page = tmp_path / "fresh.html"
    run = assay("scan", save(small_panel), *ROLES, "--forbid", gone, "--json", "--html", page)
    assert r"gone\xff\xe2\x82" in run.err
    assert r"gone\ufffd\ufffd away" in page.read_text()
    assert page_from(assay, run.report, tmp_path / "saved.html").read_bytes() == page.read_bytes()


@pytest.mark.parametrize("name", CASES)
def test_every_page_leads_with_its_verdict_and_fits_a_phone(browser, show, name):
    report = show(name)
    assert browser.seen("Log.entryAdded") == []
    badge = "dry run" if name == "dry run" else report["outcome"]
    assert browser.each("main > :first-child .badge") == [badge]
    assert browser.each("h2")[0] == "What to do"
    assert browser.each("main > ol > li")
    assert len(browser.each("article")) == len(report["findings"])
    visible = browser.each("#not-checked li", "e.checkVisibility()")
    assert visible == [True] * len(report["not_checked"])
    assert all(browser.each("a", "!!document.querySelector(e.getAttribute('href'))"))
    assert all(browser.each("svg.chart", "!!e.querySelector('title + desc').textContent"))
    assert all(browser.each("figure", "!!e.querySelector('td')"))
    assert_fits(browser)
    browser.resize(681)
    assert_fits(browser)


def test_a_served_page_asks_for_nothing(browser, reports, folder):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/hostile.html"
        browser.open(url)
        policy = browser.each("meta[http-equiv=Content-Security-Policy]", "e.content")
        server.shutdown()
    requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert [each for each in requests if each != "data:,"] == [url]
    assert asked == ["/hostile.html"]
    assert browser.seen("Log.entryAdded") == []
    assert policy[0].startswith("default-src 'none'; style-src 'sha256-")


def test_names_stay_text(browser, show):
    show("hostile")
    assert browser.each("script, img, body style, [onerror]") == []
    escaped = r"a\x1b[2J\xe2\x80\xaeb\xe2\x80\x8f"
    assert {*HOSTILE[:3], escaped, *HOSTILE[4:]} <= set(browser.each("#columns bdi"))
    assert "'<script>'" in browser.each("#worth svg text")
    assert not set(browser.each("html")[0]) & set("\x1b\u202e\u200f")


def test_the_charts_give_the_numbers_of_the_json(browser, show):
    report = show("certified")
    summary, folds = report["summary"], report["folds"]
    steps = ["shuffled_score", "naive_score", "with_forbidden_score", "deployable_score"]
    scores = [summary[key] for key in [*steps, "score_without_suspects"]]
    assert browser.each("#steps .amount") == spelled(*scores)
    widths = browser.each("#steps .row .solid", "parseFloat(e.getAttribute('width'))")
    assert widths == pytest.approx([200 * (score - 0.5) for score in scores], abs=0.01)

    worth = [share["leakage"] for share in report["attribution"]]
    worth += [suspect["cost"] for suspect in report["suspects"]]
    assert browser.each("#worth .amount") == spelled(*worth)
    interval = " to ".join(spelled(*report["suspects"][-1]["interval"]))
    assert numbers_of(browser, "worth")[-1][0].endswith(interval)
    leakages = [window["fixable_leakage"] for window in report["windows"]]
    assert browser.each("#windows .amount") == spelled(*leakages)

    sizes = ["train_rows", "purged_rows", "test_rows", "test_positives"]
    assert numbers_of(browser, "layout") == [[f"{fold[key]:,}" for key in sizes] for fold in folds]
    keys = ["deployable_score", "with_forbidden_score", "fixable_leakage"]
    assert numbers_of(browser, "fold-scores") == [spelled(*map(fold.get, keys)) for fold in folds]

    channel = next(each for each in report["null"]["channels"] if each["confirmed"])
    assert [float(x) for x in browser.each("#null-1 td")[0].split(",")] == channel["leakages"]
    assert sum(map(int, browser.each("#null-1 rect title"))) == channel["draws"]
    assert browser.each("#null-1 .amount") == [f"Observed {summary['fixable_leakage']:.4f}"]

    pocket = next(each for each in report["findings"] if each["code"] == "PURE_POCKET")["evidence"]
    rates = [1 - pocket[key] / pocket["rows"] for key in ["exceptions", "expected_exceptions"]]
    rates.append(report["data"]["positives"] / report["data"]["rows"])
    assert browser.each("#pocket-1 .amount") == [f"{rate:.1%}" for rate in rates]
    assert browser.each("pre") == [
        report["suspects"][0][key] for key in ["to_accept", "to_dismiss"]
    ]


def test_a_hidden_leak_is_not_shown_as_the_pooled_zero(browser, show):
    report = show("latest")
    name = report["summary"]["decisive_window"]
    assert name != "pooled"
    window = next(each for each in report["windows"] if each["name"] == name)
    assert browser.each(".figures .value")[-1:] == spelled(window["fixable_leakage"])
    assert browser.each("#worth .amount")[:1] == spelled(window["fixable_leakage"])


@pytest.mark.parametrize("name", CASES)
def test_only_a_trusted_score_looks_cleared(reports, folder, name):
    assert ('class="verdict good"' in (folder / f"{name}.html").read_text()) == (name == "trusted")


def test_what_the_config_silenced_is_said_at_the_top(assay, browser, save, small_panel, tmp_path):
    config = save("ignore:\n  - {code: TARGET_COPY, column: copy, reason: <b>Meant</b>}\n", "a.yml")
    table, page = save(small_panel.assign(copy=small_panel["y"])), tmp_path / "fresh.html"
    report = assay("scan", table, *ROLES, "--config", config, "--json", "--html", page).report
    assert page_from(assay, report, tmp_path / "saved.html").read_bytes() == page.read_bytes()
    browser.open(page.as_uri())
    assert "The config silenced 1 finding." in browser.each("main > .callout")[0]
    assert "<b>Meant</b>" in browser.each("#ignored li")[0]


def test_two_thousand_columns_stay_usable(assay, browser, reports, tmp_path):
    report = reports["certified"]
    plain = next(column for column in report["columns"] if column["name"] == "x0")
    columns = [{**plain, "name": f"c{i}"} for i in range(2000)] + report["columns"]
    page = page_from(assay, {**report, "columns": columns}, tmp_path / "wide.html")
    assert page.stat().st_size < 500_000
    browser.open(page.as_uri())
    assert len(browser.each("#columns tbody tr")) == len(columns)
    in_view = browser.each("#columns > .table bdi")
    assert len(in_view) == 30
    assert {"leak", "refund"} <= set(in_view)


def test_dark_is_for_screens_only(browser, show):
    show("certified")
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    papers = []
    for media, features in [("screen", dark), ("print", dark), ("", [])]:
        browser.call("Emulation.setEmulatedMedia", media=media, features=features)
        papers += browser.each("body", "getComputedStyle(e).backgroundColor")
    assert papers[0] != papers[1] == papers[2] == "rgb(255, 255, 255)"
