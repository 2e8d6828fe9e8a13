"""The learner's AUC beside scikit-learn's on the public binary tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import OrdinalEncoder

from harness import PUBLIC_DATA, fit_with_assay, section

FOLDS = 5


def read_public(name: str) -> pd.DataFrame:
    frame = pd.read_csv(
        PUBLIC_DATA / name,
        sep=";" if name.startswith(("bank", "telco")) else ",",
        decimal="," if name.startswith("telco") else ".",
        skipinitialspace=True,
        na_values=["?", "NULL", "NA", ""],
        keep_default_na=False,
        low_memory=False,
    )
    return frame.drop(columns=["rownames", "Unnamed: 0"], errors="ignore")


def binary_tables() -> Iterator[tuple[str, pd.DataFrame, "pd.Series | None"]]:
    """Each as (name, the label and then the honest features, the entities)."""
    manifest = pd.read_csv(PUBLIC_DATA / "MANIFEST.tsv", sep="\t", dtype=str)
    for table in manifest.itertuples():
        frame = read_public(table.file).dropna(subset=table.target)
        target = frame[table.target]
        if table.positive == "-" and target.nunique() > 2:
            continue
        positive = "1" if table.positive == "-" else table.positive
        label = target == (float(positive) if pd.api.types.is_numeric_dtype(target) else positive)
        dropped = [table.target, table.entity, table.time, *table.known_leaks.split(",")]
        # Assay reads the order of text ids, which would flatter it where rows are sorted.
        text = frame.select_dtypes(exclude="number")
        dropped += [name for name in text if text[name].nunique() > 0.9 * len(text)]
        features = frame.drop(columns=dropped, errors="ignore")
        features.insert(0, "label", label.astype(int))
        yield table.file.split(".")[0], features, frame.get(table.entity)


def folds_of(
    frame: pd.DataFrame, entities: "pd.Series | None"
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    splitter = StratifiedKFold if entities is None else StratifiedGroupKFold
    for train, test in splitter(FOLDS, shuffle=True, random_state=0).split(
        frame, frame["label"], entities
    ):
        yield frame.iloc[train], frame.iloc[test]


def scikit_learn_auc(train: pd.DataFrame, test: pd.DataFrame, native_categories: bool) -> float:
    x_train, x_test = train.drop(columns="label"), test.drop(columns="label")
    text = list(x_train.select_dtypes(exclude="number"))
    if text:
        encoder = OrdinalEncoder(
            handle_unknown="use_encoded_value",
            unknown_value=np.nan,
            max_categories=254 if native_categories else None,
        )
        x_train[text] = encoder.fit_transform(x_train[text].astype(object))
        x_test[text] = encoder.transform(x_test[text].astype(object))
    model = HistGradientBoostingClassifier(
        early_stopping=False,
        random_state=0,
        categorical_features=text if text and native_categories else None,
    )
    model.fit(x_train, train["label"])
    return float(roc_auc_score(test["label"], model.decision_function(x_test)))


def measure() -> str:
    scores = {}
    for name, frame, entities in binary_tables():
        scores[name] = np.mean(
            [
                [
                    fit_with_assay(pd.concat([train, test]), len(train))["score"],
                    scikit_learn_auc(train, test, native_categories=True),
                    scikit_learn_auc(train, test, native_categories=False),
                ]
                for train, test in folds_of(frame, entities)
            ],
            axis=0,
        )
    scores["**Mean**"] = np.mean(list(scores.values()), axis=0)
    return section(
        "Accuracy of the learner",
        f"Mean AUC of {FOLDS} stratified folds, entities kept apart, known leaks and ids removed.\n"
        "scikit-learn's `HistGradientBoostingClassifier` is given text columns both ways.\n"
        "The learner's cap on steps and charge on categories were tried on these same tables.",
        ["Table", "Assay", "scikit-learn, categories", "scikit-learn, ordinal codes"],
        [[name, *(f"{auc:.4f}" for auc in row)] for name, row in scores.items()],
    )
