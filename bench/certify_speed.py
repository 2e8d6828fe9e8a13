"""A whole certify, beside Zekan's."""

from harness import CORES, audit_with_both, section
from panels import leak, panel


def measure() -> str:
    frame = panel(entities=3_792, months=24, features=24, seed=1)
    rows = []
    for name, strength in [("A leak", 1.0), ("Pure noise", 0.0)]:
        ours, zekan = audit_with_both(frame.assign(leak=leak(frame, strength, 1)), "certify", 2)
        rows.append(
            [
                name,
                ours.report["summary"]["verdict"],
                sum(channel["draws"] for channel in ours.report["null"]["channels"]),
                f"{ours.wall_seconds:.1f} s",
                f"{zekan.wall_seconds:.0f} s",
                f"{zekan.wall_seconds / ours.wall_seconds:.1f}x",
            ]
        )
    return section(
        "Speed of a certify",
        f"`audit --tier certify --jobs {CORES}` on a CSV panel of {len(frame):,} rows and 25 "
        "continuous features,\none of them forbidden; wall time of the whole command.",
        ["Forbidden column", "Verdict", "Draws", "Assay", "Zekan", "Ratio"],
        rows,
    )
