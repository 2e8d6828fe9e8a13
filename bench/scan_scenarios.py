"""What the scan finds, and what it wrongly blocks, on seeded synthetic tables."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness import ASSAY, run, section
from scenarios import clean, faulty
from scenarios.tables import Random, Scenario

SEEDS = range(10)
SEVERITIES = ["low", "medium", "high", "critical"]


@dataclass
class Trial:
    name: str
    scenario: Scenario
    report: Any

    @property
    def found(self) -> bool:
        wanted = self.scenario
        return any(
            finding["code"] == wanted.code
            and SEVERITIES.index(finding["severity"]) >= SEVERITIES.index(wanted.severity)
            and wanted.column in [None, *finding["columns"]]
            for finding in self.report["findings"]
        )


def trials(
    kinds: list[Callable[[Random], Scenario]], seeds: range, program: Path = ASSAY
) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder:
        data, test = Path(folder) / "data.csv", Path(folder) / "test.csv"
        for number, make in enumerate(kinds):
            for seed in seeds:
                scenario = make(np.random.default_rng([number, seed]))
                scenario.frame.to_csv(data, index=False)
                flags = [*scenario.flags, "--json"]
                if scenario.test is not None:
                    scenario.test.to_csv(test, index=False)
                    flags += ["--test", str(test)]
                report = run(program, "scan", data, "--target", "y", *flags).report
                name = getattr(make, "func", make).__name__
                yield Trial(f"{name} (kind {number}, seed {seed})", scenario, report)


def measure() -> str:
    planted = list(trials(faulty.KINDS, SEEDS))
    honest = [trial.report["outcome"] for trial in trials(clean.KINDS, SEEDS)]

    def row(figure: str, count: int, total: int) -> list[str]:
        return [figure, f"{count} of {total}", f"{count / total:.1%}"]

    return section(
        "Scan: recall and false blocks",
        f"{len(planted) + len(honest)} synthetic tables: {len(faulty.KINDS)} planted faults and "
        f"{len(clean.KINDS)} clean look-alikes, {len(SEEDS)} seeds each.\nA fault is found if its "
        "rule names its column at the due severity. The scenarios were written\nwith the rules, so "
        "this is no estimate for real tables.",
        ["Figure", "Tables", "Share"],
        [
            row("Faults found", sum(trial.found for trial in planted), len(planted)),
            row("Clean tables blocked", honest.count("block"), len(honest)),
            row("Clean tables sent to review", honest.count("review"), len(honest)),
        ],
    )


if __name__ == "__main__":
    print(measure())
