"""`assay code` on a public corpus of real scripts, against its labels and Python's own parser."""

import ast
import csv
import os
import time
import warnings
from collections import defaultdict
from pathlib import Path

from harness import ASSAY, run, section

CORPUS = os.environ.get("CODE_CORPUS")
REPEATS = 5
OVERLAP = {"CODE_TRAIN_TEST_OVERLAP", "CODE_RESAMPLE_BEFORE_SPLIT"}
TRAINING_ROWS = "an evaluation on training rows"
METHOD = """\
The 462 scripts of `data/Experiment1` in the public repository `tahh1/data-leakage-detection` at
commit 8103ad7, with its authors' labels; `CODE_CORPUS` names a checkout. The rules were
developed with these scripts at hand. A label covers one pair of fit and evaluation, so only
positives are counted, by file. [Code](code.md#accuracy) says what the rest are. Times are the
best of five, from the start of the process."""


def parse_with_python(paths: list[Path]) -> float:
    start = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for path in paths:
            for _ in ast.walk(ast.parse(path.read_bytes())):
                pass
    return time.perf_counter() - start


def measure() -> str:
    assert CORPUS
    folder = Path(CORPUS) / "data/Experiment1"
    with (folder.parent / "Additional Labeled Data.csv").open() as file:
        labels = list(csv.DictReader(file, delimiter=";"))
    paths = sorted(folder.glob("*.py"), key=lambda path: path.stat().st_size)

    def seconds(*arguments: object) -> float:
        runs = (run(ASSAY, "code", *arguments, "--json", "--quiet") for _ in range(REPEATS))
        return min(timed.wall_seconds for timed in runs)

    report = run(ASSAY, "code", folder, "--json", "--quiet").report
    seen = defaultdict(set)
    for finding in report["findings"]:
        seen[Path(finding["location"]["file"]).stem].add(finding["code"])
    for evaluation in report["code"]["evaluations"]:
        if evaluation["rows"] == "training":
            seen[Path(evaluation["location"]["file"]).stem].add(TRAINING_ROWS)

    def recall(label: str, signs: set[str]) -> str:
        found = [bool(seen[row["File"]] & signs) for row in labels if row[label] == "1.0"]
        return f"{sum(found)} of {len(found)} ({sum(found) / len(found):.1%})"

    before = {"CODE_FIT_BEFORE_SPLIT"}
    python = min(parse_with_python(paths) for _ in range(REPEATS))
    rows = [
        ["Labelled preprocessing, with CODE_FIT_BEFORE_SPLIT", recall("preproc GT", before)],
        ["with that or CODE_REFIT_ON_TEST", recall("preproc GT", before | {"CODE_REFIT_ON_TEST"})],
        [
            "Labelled overlap, with a finding of overlap or resampling",
            recall("overlap GT", OVERLAP),
        ],
        [f"with that or {TRAINING_ROWS}", recall("overlap GT", OVERLAP | {TRAINING_ROWS})],
        [f"All {report['code']['lines']:,} lines", f"{seconds(folder):.2f} s"],
        ["on one thread", f"{seconds(folder, '--jobs', 1):.2f} s"],
        ["Python only parsing them and walking the trees", f"{python:.2f} s"],
        ["The script of median size", f"{1000 * seconds(paths[len(paths) // 2]):.0f} ms"],
    ]
    return section("Leaks in code", METHOD, ["Figure", "Measured"], rows)
