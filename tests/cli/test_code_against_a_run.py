"""Random scripts are really run, with pandas and a scaler and model that note the rows they see."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split

IMPORTS = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("rows.csv")
"""
SPLITS = [
    "{a}, {b} = train_test_split({whole}, random_state={seed})",
    "{a}, {b} = train_test_split({whole}, test_size=0.3, shuffle=False)",
    "n = int(len({whole}) * 0.7)\n{a}, {b} = {whole}.iloc[:n], {whole}.iloc[n:]",
    "{a} = {whole}.sample(frac=0.7, random_state={seed})\n{b} = {whole}.drop({a}.index)",
    "mask = {whole}.u{depth} < 0.6\n{a}, {b} = {whole}[mask], {whole}[~mask]",
    "{a}, {b} = {whole}[{whole}.u{depth} <= 0.5], {whole}[{whole}.u{depth} > 0.5]",
]


def random_script(draw):
    parts, lines = {"df": 0}, []
    for number in range(draw.randint(1, 3)):
        whole = draw.choice(list(parts))
        a, b = f"a{number}", f"b{number}"
        details = {"whole": whole, "a": a, "b": b, "seed": number, "depth": number}
        lines.append(draw.choice(SPLITS).format(**details))
        parts |= {a: 0, b: 0}
    fitted, scored = (a, b) if draw.random() < 0.6 else draw.sample(list(parts), 2)
    lines += [
        f"scaler = StandardScaler().fit({draw.choice([fitted, *parts])}[['x']])",
        f"model = Ridge().fit(scaler.transform({fitted}[['x']]), {fitted}.y)",
        f"print('test score', model.score(scaler.transform({scored}[['x']]), {scored}.y))",
    ]
    return "\n".join(lines) + "\n"


def leaks_when_run(script, frame):
    seen = {}

    class Recorder:
        def __init__(self, name):
            self.name = name

        def fit(self, rows, _labels=None):
            seen[self.name] = set(rows.index)
            return self

        def transform(self, rows):
            return rows

        def score(self, rows, _labels):
            seen["scored"] = set(rows.index)

    names = {"df": frame, "train_test_split": train_test_split, "print": lambda *_: None}
    names |= {"StandardScaler": lambda: Recorder("scaler"), "Ridge": lambda: Recorder("model")}
    exec(script, names)
    leaks = {"CODE_TRAIN_TEST_OVERLAP"} if seen["model"] & seen["scored"] else set()
    if seen["scaler"] & seen["scored"]:
        leaks.add("CODE_FIT_BEFORE_SPLIT")
    return leaks


@pytest.fixture(scope="module")
def outcomes(assay, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    columns = ["x", "y", "u0", "u1", "u2"]
    frame = pd.DataFrame(np.random.default_rng(1).random((3000, 5)), columns=columns)
    draw = random.Random(1)
    scripts = {f"s{number}": random_script(draw) for number in range(600)}
    for name, script in scripts.items():
        (folder / f"{name}.py").write_text(IMPORTS + script)
    found = {name: set() for name in scripts}
    for finding in assay("code", folder, "--json", "--quiet").report["findings"]:
        found[Path(finding["location"]["file"]).stem].add(finding["code"])
    return [(text, leaks_when_run(text, frame), found[name]) for name, text in scripts.items()]


def test_every_finding_is_a_leak_that_the_run_shows(outcomes):
    assert sum(not real for _, real, _ in outcomes) > 150
    assert [script for script, real, found in outcomes if not found <= real] == []


def test_nearly_every_leak_of_a_run_is_found(outcomes):
    leaky = [bool(found) for _, real, found in outcomes if real]
    assert len(leaky) > 150
    # Two filters or slices that cross each other may be one split, so they are left alone.
    assert sum(leaky) >= 0.9 * len(leaky)
