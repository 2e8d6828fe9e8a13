"""What counts as naming a column in one of Assay's reports."""

from collections.abc import Collection
from typing import Any

LEAKAGE = ("target_leakage", "time")
NAMED = (
    "Assay names a column if it is in a finding of category `target_leakage` or `time`\n"
    "whose severity is medium or above."
)


def named(report: Any, categories: Collection[str] = LEAKAGE, basis: str | None = None) -> set[str]:
    return {
        column
        for finding in report["findings"]
        if finding["category"] in categories
        and finding["severity"] in ("medium", "high", "critical")
        and basis in (None, finding["basis"])
        for column in finding["columns"]
    }
