"""The measured leakage beside Zekan's."""

import numpy as np
import pandas as pd

from harness import audit_with_both, section
from panels import leak, panel


def panels() -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    weak = panel(entities=1_000, months=20, features=8, seed=11)
    weak["leak"] = leak(weak, 0.7, 11)

    flag = panel(entities=2_500, months=12, features=15, seed=12)
    flag["leak"] = flag["y"] ^ (random.random(len(flag)) < 0.15)

    # Rows leave at random, positives more often, and the leak is in which cells are empty.
    gaps = panel(entities=2_000, months=36, features=10, seed=13)
    gaps = gaps[random.random(len(gaps)) < np.where(gaps["y"], 0.12, 0.8)].copy()
    gaps["x0"] = gaps["x0"].mask(random.random(len(gaps)) < 0.2)
    filled = random.random(len(gaps)) < np.where(gaps["y"], 0.6, 0.1)
    gaps["leak"] = np.where(filled, leak(gaps, 0.0, 13), np.nan)
    return {"A weak continuous leak": weak, "A noisy copy": flag, "Empty cells, rare target": gaps}


def measure() -> str:
    rows = []
    for name, frame in panels().items():
        ours, zekan = audit_with_both(frame, "audit")
        mine = ours.report["summary"]["fixable_leakage"]
        theirs = zekan.report["summary"]["fixable_leakage"]
        figures = [f"{figure:.4f}" for figure in (mine, theirs, abs(mine - theirs))]
        speed = f"{zekan.wall_seconds / ours.wall_seconds:.0f}x"
        rows.append([name, f"{len(frame):,}", *figures, speed])
    return section(
        "Agreement with Zekan",
        "`fixable_leakage` of a default audit of synthetic panels, from the same file and config.",
        ["Panel", "Rows", "Assay", "Zekan", "Difference", "Speed ratio"],
        rows,
    )
