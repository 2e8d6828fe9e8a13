"""What the benchmarks share: running programs, and writing tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

ROOT = Path(__file__).parents[1]
ASSAY = ROOT / "build/release/assay"
PUBLIC_DATA = ROOT.parent / "shared/data"
CORES = len(os.sched_getaffinity(0))


@dataclass
class Timed:
    report: Any
    wall_seconds: float


def run(*command: object) -> Timed:
    """Runs a program that prints JSON."""
    start = time.perf_counter()
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    wall = time.perf_counter() - start
    if done.returncode not in (0, 1) or not done.stdout:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return Timed(json.loads(done.stdout), wall)


def fit_with_assay(
    frame: pd.DataFrame,
    train_rows: int,
    threads: int = CORES,
    repeats: int = 1,
    estimator: str = "histgb",
    kind: str = "binary",
) -> Any:
    """Fits the first rows of a frame whose first column is the label; see fit.cpp."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.parquet"
        frame.to_parquet(path, index=False)
        program = ASSAY.with_name("bench_fit")
        return run(program, path, train_rows, threads, repeats, estimator, kind).report


def audit_with_both(frame: pd.DataFrame, tier: str, repeats: int = 1) -> tuple[Timed, Timed]:
    """Audits a panel whose column `leak` is forbidden: Assay's fastest run, then Zekan's run."""
    contract = {
        "prediction_problem": "synthetic",
        "entity_id": "entity",
        "prediction_time": "month",
        "available_features_until": "month",
        "target": "y",
        "forbidden_after_prediction": ["leak"],
    }
    with tempfile.TemporaryDirectory() as folder:
        data, config = Path(folder) / "panel.csv", Path(folder) / "config.yml"
        frame.to_csv(data, index=False)
        config.write_text(json.dumps({"contract": contract}))
        arguments = ["audit", "--data", data, "--config", config, "--tier", tier, "--json"]
        arguments += ["--jobs", CORES]
        runs = [run(ASSAY, *arguments) for _ in range(repeats)]
        zekan = run(Path(sys.executable).with_name("zekan"), *arguments)
        return min(runs, key=lambda timed: timed.wall_seconds), zekan


def section(title: str, method: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    table = "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
    return f"## {title}\n\n{method}\n\n{table}\n"
