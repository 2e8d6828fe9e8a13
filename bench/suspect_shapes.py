"""How many undeclared leaks of each shape an audit finds, and how many honest twins it flags."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from findings import NAMED, named
from harness import ASSAY, CORES, run, section
from shapes import SHAPES, generate
from shapes.case import Case

SEEDS = range(20)


@dataclass(frozen=True)
class Trial:
    shape: str
    seed: int
    leaky: bool
    fault: str | None  # Why it is a miss, or a flagged twin.
    findings: list[Any]
    failed: bool = False


def has_code(case: Case, report: Any) -> bool:
    return any(finding["code"] == case.code for finding in report["findings"])


def miss(case: Case, report: Any) -> str | None:
    leaks, proved = set(case.leaks), named(report, basis="proved")
    if case.code and not has_code(case, report):
        return f"no {case.code}"
    if unnamed := leaks - named(report):
        return f"did not name {sorted(unnamed)} of {sorted(leaks)}"
    if case.proved and leaks - proved:
        return f"did not prove {sorted(leaks - proved)}"
    if case.proved is False and leaks & proved:
        return f"proved {sorted(leaks & proved)}, which can only be suspected"
    return None


def false_flag(case: Case, report: Any) -> str | None:
    if columns := named(report):
        return f"named {sorted(columns)}"
    if has_code(case, report):
        return f"reported {case.code}"
    return "blocked" if report["outcome"] == "block" else None


def write(case: Case, data: Path) -> list[object]:
    """Returns the arguments that audit the case."""
    case.frame.to_csv(data, index=False)
    if case.earlier is None:
        return [data, *case.flags]
    earlier = data.with_suffix(".earlier.csv")
    case.earlier.to_csv(earlier, index=False)
    return [data, *case.flags, "--earlier", earlier]


def trials(
    shapes: Sequence[str], seeds: range, program: Path = ASSAY, keep: Path | None = None
) -> Iterator[Trial]:
    def attempt(job: tuple[str, int, bool]) -> Trial:
        shape, seed, leaky = job
        case = generate(*job)
        with tempfile.TemporaryDirectory() as folder:
            data = Path(keep or folder) / f"{shape}_{seed}_{'leak' if leaky else 'twin'}.csv"
            try:
                report = run(program, "audit", *write(case, data), "--json", "--jobs", 1).report
            except RuntimeError as error:
                return Trial(*job, str(error).strip(), [], failed=True)
        return Trial(*job, (miss if leaky else false_flag)(case, report), report["findings"])

    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(attempt, product(shapes, seeds, [True, False]))


def tabulate(done: Sequence[Trial]) -> str:
    def tally(some: Sequence[Trial]) -> list[str]:
        found = [trial.fault is None for trial in some if trial.leaky]
        flagged = [trial.fault is not None for trial in some if not trial.leaky]
        return [f"{sum(of)} of {len(of)} ({sum(of) / len(of):.1%})" for of in (found, flagged)]

    shapes = dict.fromkeys(trial.shape for trial in done)
    rows = [[f"`{name}`", *tally([each for each in done if each.shape == name])] for name in shapes]
    return section(
        "Undeclared leaks: shapes and their twins",
        "`audit` with nothing forbidden, on seeded tables of about 500 to 8,000 rows from "
        f"`bench/shapes/`.\n{NAMED}\nA leak is found if all its columns are named, and proved "
        "where a proof is due (a count must\nnot be). A twin is the nearest honest table; it is "
        "flagged if any column is named or the\noutcome is `block`. Overlapping labels go by "
        "their finding's code. An audit that exits 2 counts\nas a miss or a flag: "
        f"{sum(trial.failed for trial in done)} did. The leaks are as strong as the rules are "
        "meant to find, so this\nis no estimate for real tables.",
        ["Shape", "Leaks found", "Twins flagged"],
        [*rows, ["**All**", *tally(done)]],
    )


def measure() -> str:
    return tabulate(list(trials(list(SHAPES), SEEDS)))


def seed_range(text: str) -> range:
    start, _, stop = text.partition(":")
    if seeds := range(int(start), int(stop or int(start) + 1)):
        return seeds
    raise ValueError(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Shapes: {', '.join(SHAPES)}.")
    parser.add_argument("shapes", nargs="*", help="names, or their beginnings (all)")
    parser.add_argument("--seeds", type=seed_range, default=SEEDS, help="7, or a range (0:20)")
    parser.add_argument("--assay", type=Path, default=ASSAY, help="the program to run")
    parser.add_argument("--keep", type=Path, help="a folder to leave the tables in")
    options = parser.parse_args()
    for start in options.shapes:
        if not any(name.startswith(start) for name in SHAPES):
            parser.error(f"no shape begins with {start}")
    shapes = [name for name in SHAPES if name.startswith(tuple(options.shapes or [""]))]
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    done = []
    for trial in trials(shapes, options.seeds, options.assay, options.keep):
        done.append(trial)
        if trial.fault:
            kind = "MISS" if trial.leaky else "FALSE FLAG"
            lines = [f"{kind} {trial.shape}, seed {trial.seed}: {trial.fault}"]
            lines += ["{severity} {basis} {code}: {message}".format(**f) for f in trial.findings]
            print("\n    ".join(lines), flush=True)
    print(tabulate(done))


if __name__ == "__main__":
    main()
