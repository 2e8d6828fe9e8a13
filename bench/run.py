"""Runs the named benchmarks, or all, and rewrites their sections of docs/benchmarks.md."""

import importlib
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path

from harness import CORES, PUBLIC_DATA, ROOT

BENCHMARKS = [
    "fit_speed",
    "certify_speed",
    "audit_speed",
    "suspects_public",
    "suspect_shapes",
    "accuracy",
    "estimators",
    "agreement",
    "calibration",
    "memory",
    "scan_scenarios",
    "scan_speed",
    "code_audit",
]
NEED_PUBLIC_DATA = {"accuracy", "estimators", "suspects_public"}
PEERS = ["lightgbm", "xgboost", "scikit-learn", "zekan", "targetleak", "pyarrow"]
PAGE = ROOT / "docs/benchmarks.md"


def preamble() -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["a CPU"]
    peers = ", ".join(f"{peer} {version(peer)}" for peer in PEERS)
    return (
        "# Benchmarks\n\n"
        "`make bench` measures everything here and writes this page; `make bench ONLY=fit_speed`\n"
        "redoes one section. Each ratio is from one run, side by side.\n\n"
        f"Machine: {CORES} cores of {cpu[0]}.\nPeers: {peers}.\n"
    )


def main(chosen: list[str]) -> None:
    if unknown := set(chosen) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    parts = re.split(r"\n<!-- (\w+) -->\n", PAGE.read_text() if PAGE.exists() else "")
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for name in chosen or BENCHMARKS:
        if name in NEED_PUBLIC_DATA and not PUBLIC_DATA.is_dir():
            print(f"Skipping {name}: the public tables are not in ../shared/data.")
            continue
        if name == "code_audit" and "CODE_CORPUS" not in os.environ:
            print(f"Skipping {name}: CODE_CORPUS names no checkout of its scripts.")
            continue
        sections[name] = importlib.import_module(name).measure()
        print(sections[name], flush=True)
        body = (f"\n<!-- {each} -->\n{sections[each]}" for each in BENCHMARKS if each in sections)
        PAGE.write_text(preamble() + "".join(body))


if __name__ == "__main__":
    main(sys.argv[1:])
