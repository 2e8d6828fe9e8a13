"""The usual check for leakage: a threshold on what each column scores alone."""

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score

AUC = 0.925
R2 = 2 * AUC - 1  # As far from chance towards perfect.
FOLDS = 5


def out_of_fold_means(column: pd.Series, y: pd.Series) -> pd.Series:
    """The other folds' mean target for each value, or each quantile bin. Empty is a value."""
    most = min(100, len(column) // 20)
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > most:
        column = np.ceil(column.rank(pct=True) * most)
    level = pd.factorize(column)[0]
    fold = np.random.default_rng(0).permutation(len(y)) % FOLDS
    by_level, by_both = y.groupby(level), y.groupby([level, fold])
    total = by_level.transform("sum") - by_both.transform("sum")
    count = by_level.transform("size") - by_both.transform("size")
    return (total / count.where(count > 0)).fillna(y.mean())


def over_threshold(features: pd.DataFrame, y: pd.Series) -> set[str]:
    score, cut = (roc_auc_score, AUC) if y.nunique() == 2 else (r2_score, R2)
    return {name for name in features if score(y, out_of_fold_means(features[name], y)) >= cut}
