"""The known leaks of the public tables, undeclared: Assay, targetleak and a threshold."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import targetleak

import single_column
from accuracy import read_public
from findings import NAMED, named
from harness import ASSAY, CORES, PUBLIC_DATA, run, section

# Nearly deterministic for honest reasons, so naming its columns is no error. Blocking it is.
EASY = "mushroom"
ROLE_FLAGS = {
    "target": "--target",
    "positive": "--positive",
    "entity": "--entity",
    "time": "--time-column",
}
TOOLS = ["Assay", "targetleak, critical", "targetleak, with warnings", "Threshold"]
# These speak of ids and of useless columns, which are not counted for Assay either.
NOT_LEAKAGE = {"identifier-like", "dead-on-labelled-rows"}


@dataclass(frozen=True)
class Answer:
    columns: set[str]
    blocked: bool
    seconds: float


@dataclass(frozen=True)
class Result:
    name: str
    features: set[str]
    leaks: set[str]
    ids: set[str]
    answers: dict[str, Answer]

    def known(self, tool: str) -> int:
        return len(self.answers[tool].columns & self.leaks)

    def others(self, tool: str) -> int:
        return len(self.answers[tool].columns - self.leaks)


def labelled(file: str, roles: dict[str, str]) -> pd.DataFrame:
    """The rows with a target, which is made 0 or 1 where a positive value is given."""
    target = roles["target"]
    frame = read_public(file).dropna(subset=target).reset_index(drop=True)
    if positive := roles.get("positive"):
        is_number = pd.api.types.is_numeric_dtype(frame[target])
        frame[target] = (frame[target] == (float(positive) if is_number else positive)).astype(int)
    return frame


def compare(file: str, roles: dict[str, str], leaks: set[str], program: Path) -> Result:
    frame, target = labelled(file, roles), roles["target"]
    keys = {column for role, column in roles.items() if role != "positive"}
    features = frame.drop(columns=list(keys))

    flags = [f"{ROLE_FLAGS[role]}={value}" for role, value in roles.items()]
    ours = run(program, "audit", PUBLIC_DATA / file, *flags, "--json", "--jobs", CORES)
    answers = [
        Answer(named(ours.report) - keys, ours.report["outcome"] == "block", ours.wall_seconds)
    ]

    start = time.perf_counter()
    theirs = targetleak.analyse(frame, target=target, group=roles.get("entity"))
    seconds = time.perf_counter() - start
    blocked = any(finding.severity == "critical" for finding in theirs)
    for severities in [{"critical"}, {"critical", "warning"}]:
        columns = {
            f.column for f in theirs if f.severity in severities and f.kind not in NOT_LEAKAGE
        }
        answers.append(Answer(columns & set(features), blocked, seconds))

    start = time.perf_counter()
    columns = single_column.over_threshold(features, frame[target])
    answers.append(Answer(columns, False, time.perf_counter() - start))

    ids = {
        column
        for finding in ours.report["findings"]
        if finding["category"] == "identifier"
        for column in finding["columns"]
    }
    by_tool = dict(zip(TOOLS, answers, strict=True))
    return Result(file.split(".")[0], set(features), leaks, ids - keys, by_tool)


def results(program: Path) -> Iterator[Result]:
    manifest = pd.read_csv(PUBLIC_DATA / "MANIFEST.tsv", sep="\t", dtype=str)
    for table in manifest.to_dict("records"):
        roles = {role: table[role] for role in ROLE_FLAGS if table[role] != "-"}
        yield compare(table["file"], roles, set(table["known_leaks"].split(",")) - {"-"}, program)


def totals(done: list[Result]) -> str:
    leaky, clean = [each for each in done if each.leaks], [each for each in done if not each.leaks]
    ordinary = [each for each in clean if each.name != EASY]
    known = sum(len(each.leaks) for each in leaky)
    columns = sum(len(each.features) for each in ordinary)

    def row(tool: str) -> list[object]:
        wrong = sum(each.others(tool) for each in ordinary)
        blocked = sum(each.answers[tool].blocked for each in clean)
        return [
            tool,
            f"{sum(each.known(tool) for each in leaky)} of {known}",
            sum(each.others(tool) for each in leaky),
            f"{wrong} of {columns} ({wrong / columns:.1%})",
            "-" if tool == "Threshold" else f"{blocked} of {len(clean)}",
            f"{sum(each.answers[tool].seconds for each in done):.1f}",
        ]

    head = ["Tool", "Known leaks named", "Others named in leaky tables"]
    head += [f"Named in clean tables, `{EASY}` apart", "Clean tables blocked", "Seconds"]
    return section(
        "Undeclared leaks: public tables",
        f"{len(leaky)} tables with known leaks and {len(clean)} without, with the manifest's roles "
        "and nothing forbidden.\nThe manifest says who labelled each leak; some are "
        "model-labelled. Assay's rules were developed\nwith these tables at hand. The target, "
        "entity and time columns count for no tool.\n\n"
        f"- {NAMED.replace(chr(10), ' ')} Apart from that, it reports "
        f"{sum(len(each.ids) for each in clean)} columns of the clean tables as ids.\n"
        "- targetleak is `analyse` with its defaults and the entity as `group`. Its authors count\n"
        "  critical findings, which also fail its gate. The second row adds its warnings about a\n"
        "  column, except `identifier-like` and `dead-on-labelled-rows`.\n"
        f"- The threshold is an out-of-fold AUC of {single_column.AUC} for one column alone, or an "
        f"R² of {single_column.R2:.2f}.\n\n"
        "Assay's seconds are for the whole command, which also fits models to price each suspect.\n"
        "The others start from a parsed frame, without its column of row numbers.",
        head,
        map(row, TOOLS),
    )


def by_table(done: list[Result]) -> str:
    def cell(result: Result, tool: str) -> str:
        answer = result.answers[tool]
        blocked = ", blocked" if answer.blocked else ""
        return f"{result.known(tool)} + {result.others(tool)}{blocked} ({answer.seconds:.1f} s)"

    return section(
        "Undeclared leaks: table by table",
        "Known leaks named + other columns named.",
        ["Table", "Features", "Known leaks", *TOOLS],
        [
            [each.name, len(each.features), len(each.leaks), *(cell(each, tool) for tool in TOOLS)]
            for each in done
        ],
    )


def measure(program: Path = ASSAY) -> str:
    done = list(results(program))
    return f"{totals(done)}\n{by_table(done)}"


if __name__ == "__main__":
    print(measure(*map(Path, sys.argv[1:2])))
