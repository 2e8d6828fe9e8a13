"""Peak memory and time of a large audit."""

import sys
import tempfile
from pathlib import Path

import pyarrow
import pyarrow.csv

from harness import ASSAY, CORES, run, section
from panels import ROLES, leak, panel

# A child's peak starts from its parent's, so the parent has to be a small process.
LAUNCHER = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode < 2
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure() -> str:
    frame = panel(entities=40_000, months=25, features=29, seed=2)
    frame["leak"] = leak(frame, 0.5, 2)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        csv, parquet = Path(folder) / "panel.csv", Path(folder) / "panel.parquet"
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame, preserve_index=False), csv)
        frame.to_parquet(parquet, index=False)
        for name, path in [("CSV", csv), ("Parquet", parquet)]:
            audit = [ASSAY, "audit", path, *ROLES, "--forbid", "leak"]
            timed = run(sys.executable, "-c", LAUNCHER, *audit)
            rows.append(
                [name, f"{timed.report * 1024 / 1e9:.2f} GB", f"{timed.wall_seconds:.1f} s"]
            )
    return section(
        "Memory of an audit",
        f"A default audit of {len(frame):,} rows and 30 continuous features on {CORES} threads.",
        ["File", "Peak resident memory", "Wall time"],
        rows,
    )
