"""A leaky script, and notebooks to put it in."""

import json

IMPORTS = """\
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
frame = pd.read_csv("churn.csv")
X, y = frame.drop(columns="churned"), frame["churned"]
"""
LEAK = "X = StandardScaler().fit_transform(X)"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)"
FIT = "model = LogisticRegression().fit(X_train, y_train)"
SCORE = "print(model.score(X_test, y_test))"
TRAINING = f"{SPLIT}\n{FIT}\n{SCORE}\n"
LEAKY = f"{IMPORTS}{LEAK}\n{TRAINING}"
LEAK_LINE = 7
RULE = "CODE_FIT_BEFORE_SPLIT"


def cell(source, kind="code", **more):
    return {"cell_type": kind, **more, "source": source.splitlines(keepends=True)}


def notebook(*cells, **metadata):
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)


def leaky_notebook(leak=LEAK):
    """The leak is on line 2 of cell 3."""
    return notebook(cell("# Churn", "markdown"), IMPORTS, f"%%time\n{leak}", TRAINING)


def places(run):
    found = [finding["location"] for finding in run.findings(RULE)]
    return [(place["file"], place["cell"], place["line"]) for place in found]
