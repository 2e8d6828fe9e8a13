import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

# scikit-learn's threads spin while they wait, which on a busy machine takes minutes.
os.environ["OMP_NUM_THREADS"] = "1"

ROOT = Path(__file__).parents[1]
PROGRAM = Path(os.environ.get("ASSAY_PROGRAM", ROOT / "build/release/assay"))
SCHEMA = Draft202012Validator(json.loads((ROOT / "docs/report.schema.json").read_text()))


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out)

    def findings(self, code):
        return [finding for finding in self.report["findings"] if finding["code"] == code]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session")
def assay():
    """Runs the program. Whatever JSON it prints must fit the published schema."""

    def run(*arguments, env=None, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            capture_output=True,
            text=True,
            env={**os.environ, **(env or {})},
            **options,
        )
        assert done.returncode in (0, 1, 2), done.stderr
        result = Run(done.returncode, done.stdout, done.stderr)
        if done.stdout.startswith("{") and "sarif" not in arguments:
            SCHEMA.validate(result.report)
        return result

    return run


@pytest.fixture
def save(tmp_path):
    """Writes a frame as CSV, or text as it is, and returns the path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content)
        elif path.suffix == ".parquet":
            content.to_parquet(path, index=False)
        else:
            content.to_csv(path, index=False)
        return path

    return write


@pytest.fixture(scope="session")
def public_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the public tables are not in ../shared/data")
    return folder
