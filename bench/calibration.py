"""Seeded simulations of the null, its power, and the interval."""

import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import kstest

from harness import ASSAY, CORES, run, section
from panels import ROLES, leak, panel

# It gives a leakage of about 0.03 on these panels.
PLANTED_STRENGTH = 0.6


def audit_panels(seeds: Iterable[int], entities: int, strength: float, *flags: str) -> list[Any]:
    def audit(seed: int) -> Any:
        frame = panel(entities, months=10, features=5, seed=seed)
        frame["leak"] = leak(frame, strength, seed)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "panel.parquet"
            frame.to_parquet(path, index=False)
            common = ["--forbid", "leak", "--json", "--jobs", 1, "--seed", seed]
            return run(ASSAY, "audit", path, *ROLES, *common, *flags).report

    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(audit, seeds))


def share(flags: Iterable[object]) -> str:
    hits = [bool(flag) for flag in flags]
    return f"{sum(hits)} of {len(hits)} ({np.mean(hits):.1%})"


def mean_leakage(reports: list[Any]) -> float:
    return float(np.mean([report["summary"]["fixable_leakage"] for report in reports]))


def uniformity() -> list[list[str]]:
    reports = audit_panels(range(100), 120, 0.0, "--full-null")
    rows = []
    for index, channel in enumerate(reports[0]["null"]["channels"]):
        p_values = np.array([report["null"]["channels"][index]["p_value"] for report in reports])
        quarters = ", ".join(map(str, np.histogram(p_values, bins=4, range=(0, 1))[0]))
        uniform = kstest(p_values, "uniform").pvalue
        rows.append(
            [
                f"Noise, 1,200 rows: full-null p-values, `{channel['name']}`",
                f"{quarters} by quarter; Kolmogorov-Smirnov p = {uniform:.2f}",
            ]
        )
    return rows


def false_alarms() -> list[list[str]]:
    reports = audit_panels(range(1_000, 1_500), 300, 0.0, "--tier", "certify")
    draws = np.median([sum(c["draws"] for c in report["null"]["channels"]) for report in reports])
    late = (any(window["judged"] for window in report["windows"][1:]) for report in reports)
    return [
        ["Noise, 3,000 rows: confirmed", share(report["null"]["confirmed"] for report in reports)],
        ["The same: a leak reported in another window", share(late)],
        ["The same: TRUSTED", share(r["summary"]["verdict"] == "TRUSTED" for r in reports)],
        ["The same: median draws, both channels", f"{draws:.0f}"],
    ]


def power() -> list[list[str]]:
    reports = audit_panels(range(2_000, 2_020), 2_000, PLANTED_STRENGTH, "--tier", "certify")
    confirmed = share(report["null"]["confirmed"] for report in reports)
    return [[f"A leak of {mean_leakage(reports):.3f}, 20,000 rows: confirmed", confirmed]]


def coverage() -> list[list[str]]:
    rows = []
    for entities, strength in [(150, 1.0), (600, PLANTED_STRENGTH), (600, 0.0)]:
        reports = audit_panels(range(3_000, 3_300), entities, strength)
        truth = mean_leakage(reports)
        intervals = (report["summary"]["interval"] for report in reports)
        rows.append(
            [
                f"A leakage of {truth:.3f}, {10 * entities:,} rows: inside the 95% interval",
                share(low <= truth <= high for low, high in intervals),
            ]
        )
    return rows


def measure() -> str:
    return section(
        "Calibration",
        "Synthetic panels of ten months and five honest features, each from its own seed. For\n"
        "coverage, the true leakage is the mean over all panels of that kind.",
        ["Simulation", "Result"],
        uniformity() + false_alarms() + power() + coverage(),
    )
