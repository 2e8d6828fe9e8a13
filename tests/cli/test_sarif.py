import json
import os
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from jsonschema import validate

from panels import ROLES, panel

IGNORE = "ignore:\n  - {code: CONSTANT_COLUMN, column: same, reason: one shop so far}\n"


@pytest.fixture(params=["scan", "audit"])
def arguments(request, save):
    frame = panel(100, 12, 5, seed=1)
    frame = frame.assign(same=1, row_id=frame.index, **{"y {0}[1]": frame["y"]})
    config = save(IGNORE, "assay.yml")
    return [request.param, save(frame, "my table #1.csv"), *ROLES, "--config", config]


def test_sarif_says_what_the_json_says(assay, arguments):
    report = assay(*arguments, "--json").report
    sarif = assay(*arguments, "--format", "sarif")
    [run] = sarif.report["runs"]
    assert (sarif.code, sarif.report["version"]) == (1, "2.1.0")

    *results, suppressed = run["results"]
    assert suppressed["suppressions"] == [{"kind": "external", "justification": "one shop so far"}]
    for result, finding in zip(results, report["findings"], strict=True):
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] == finding["code"]
        assert (result["level"] == "error") == (finding["severity"] == "critical")
        [location] = result["locations"]
        assert [each["name"] for each in location["logicalLocations"]] == finding["columns"]
        uri = urlparse(location["physicalLocation"]["artifactLocation"]["uri"])
        assert Path(unquote(uri.path)) == arguments[1]
    assert r"'y {{0}}\[1\]'" in results[0]["message"]["text"]
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == len(report["not_checked"])


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no schema file")
def test_sarif_fits_the_oasis_schema(assay, arguments):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    validate(assay(*arguments, "--format", "sarif").report, schema)
