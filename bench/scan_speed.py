"""A whole scan, from the start of the process, against Arrow only reading the same file."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
import pyarrow.parquet

from harness import ASSAY, CORES, run, section
from panels import ROLES, panel

REPEATS = 5


def mixed_table(rows: int) -> pd.DataFrame:
    """30 columns: 14 measurements, 6 counts, 5 categories, an id, and the four roles."""
    random = np.random.default_rng(3)
    frame = panel(entities=rows // 25, months=25, features=14, seed=3)
    frame["x5"] = frame["x5"].where(random.random(rows) < 0.8)
    for number in range(6):
        frame[f"count{number}"] = random.poisson(3**number, rows)
    for number in range(5):
        levels = [f"kind {level}" for level in range(3 * 4**number)]
        frame[f"category{number}"] = random.choice(levels, rows)
    frame["order_id"] = 10_000_000 + random.permutation(rows)
    frame["part"] = np.where(frame["month"] < "2021-09-01", "train", "test")
    return frame


def with_free_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Three categories give way to text that differs in nearly every row."""
    random = np.random.default_rng(5)
    numbers = random.integers(0, 10**7, len(frame))
    return frame.assign(
        category0=[random.bytes(16).hex() for _ in numbers],
        category1=[f"user{number}@example.com" for number in numbers],
        category2=[f"parcel {number} left depot {number % 977} on time" for number in numbers],
    )


def wide_table(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(rows, columns - 1)).round(4)).add_prefix("x")
    return frame.assign(y=random.integers(0, 2, rows))


def save(frame: pd.DataFrame, path: Path) -> Path:
    write = pyarrow.csv.write_csv if path.suffix == ".csv" else pyarrow.parquet.write_table
    write(pyarrow.Table.from_pandas(frame, preserve_index=False), path)
    return path


def race(path: Path, flags: list[str]) -> tuple[float, float]:
    """The best times of Arrow and of the scan, taken in turns."""
    read = pyarrow.csv.read_csv if path.suffix == ".csv" else pyarrow.parquet.read_table
    arrow, scan = [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        read(path)
        arrow.append(time.perf_counter() - start)
        scan.append(run(ASSAY, "scan", path, *flags, "--json").wall_seconds)
    return min(arrow), min(scan)


def measure() -> str:
    pyarrow.set_cpu_count(CORES)
    with tempfile.TemporaryDirectory() as name:
        folder, large = Path(name), mixed_table(1_000_000)
        csv = save(large, folder / "large.csv")
        cases = [
            ("1,000,000 x 30, CSV", csv, ROLES),
            ("The same with `--split`", csv, [*ROLES, "--split", "part"]),
            (
                "With three columns of unique text",
                save(with_free_text(large), folder / "text.csv"),
                ROLES,
            ),
            ("1,000,000 x 30, Parquet", save(large, folder / "large.parquet"), ROLES),
            ("100,000 x 30, CSV", save(mixed_table(100_000), folder / "small.csv"), ROLES),
            ("10,000 x 5,000, CSV", save(wide_table(10_000, 5000), folder / "wide.csv"), ROLES[:2]),
        ]
        times = [(label, *race(path, flags)) for label, path, flags in cases]
    first_scan = times[0][2]
    return section(
        "Scan: speed",
        f"The whole `assay scan` process against pyarrow reading the file, best of {REPEATS} on "
        f"{CORES} threads.\nThe tables are synthetic.",
        ["Table", "Arrow reads", "Assay scans", "Scan / Arrow", "Scan / first row's scan"],
        [
            [
                label,
                f"{arrow:.2f} s",
                f"{scan:.2f} s",
                f"{scan / arrow:.2f}",
                f"{scan / first_scan:.2f}",
            ]
            for label, arrow, scan in times
        ],
    )


if __name__ == "__main__":
    print(measure())
