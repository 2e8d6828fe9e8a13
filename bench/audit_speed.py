"""The default audit, search included: beside Zekan's, and as a table grows wide."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from findings import named
from harness import ASSAY, CORES, Timed, audit_with_both, run, section
from panels import ROLES, leak, panel

WIDTHS = (125, 250, 500, 1000, 2000)


def with_undeclared_leak(frame: pd.DataFrame) -> pd.DataFrame:
    """It takes the place of a column of noise, so the width stays."""
    return frame.assign(x20=leak(frame, 2.5, seed=2))


def leak_named(timed: Timed) -> str:
    return "yes" if "x20" in named(timed.report) else "no"


def beside_zekan(entities: int = 3_792) -> str:
    frame = panel(entities, months=24, features=24, seed=1)
    frame["leak"] = leak(frame, 1.0, seed=1)
    rows = []
    for name, table in [
        ("Declared", frame),
        ("And an undeclared one", with_undeclared_leak(frame)),
    ]:
        ours, zekan = audit_with_both(table, "audit", 2)
        seconds = [f"{timed.wall_seconds:.1f} s" for timed in (ours, zekan)]
        ratio = f"{zekan.wall_seconds / ours.wall_seconds:.1f}x"
        rows.append([name, "-" if table is frame else leak_named(ours), *seconds, ratio])
    return section(
        "Speed of an audit",
        f"`audit --jobs {CORES}` on a CSV panel of {len(frame):,} rows and 25 continuous features, "
        "one of them\nforbidden; wall time of the whole command, the faster of two runs for Assay. "
        "Only Assay\nsearches the other columns.",
        ["Leak", "Undeclared one named", "Assay", "Zekan", "Ratio"],
        rows,
    )


def audit(frame: pd.DataFrame) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "panel.csv"
        frame.to_csv(data, index=False)
        return run(ASSAY, "audit", data, *ROLES, "--json", "--jobs", CORES)


def by_width(widths: Sequence[int] = WIDTHS, entities: int = 250, months: int = 20) -> str:
    rows = []
    before: list[Timed] = []
    for width in widths:
        frame = panel(entities, months, width, seed=1)
        now = [audit(frame), audit(with_undeclared_leak(frame))]
        row = [f"{width:,}"]
        for place, timed in enumerate(now):
            growth = f"{timed.wall_seconds / before[place].wall_seconds:.2f}x" if before else "-"
            row += [f"{timed.wall_seconds:.1f} s", growth]
        rows.append([*row, leak_named(now[1])])
        before = now
    return section(
        "Speed of an audit by width",
        f"`audit --jobs {CORES}` on a CSV panel of {entities * months:,} rows, nothing forbidden. "
        "Growth is the time over\nthat of the row above; 2x is linear.",
        ["Columns", "Clean", "Growth", "With an undeclared leak", "Growth", "Leak named"],
        rows,
    )


def measure() -> str:
    return f"{beside_zekan()}\n{by_width()}"
