"""Leaks and their honest twins, made as people make them in pandas.

A shape takes a sorted panel, a random stream and a step, and returns new columns.
"""

import numpy as np
import pandas as pd

ROLES = ["--target=y", "--entity=id", "--time-column=t"]
FUTURE, HISTORY, ENCODING = "FUTURE_VALUE", "WHOLE_HISTORY_STATISTIC", "OWN_LABEL_ENCODING"


def make_panel(random, entities=150, months=20, layout="balanced", holes=0.0):
    frame = pd.DataFrame(
        {"id": np.repeat(np.arange(entities), months), "n": np.tile(np.arange(months), entities)}
    )
    if layout != "balanced":
        first = random.integers(0, months // 3, entities)[frame.id]
        last = random.integers(months // 3, 2 * months, entities)[frame.id]
        frame = frame[(frame.n >= first) & (frame.n <= last)]
    if layout == "gaps":
        frame = frame[random.random(len(frame)) > 0.1]
    frame = frame.reset_index(drop=True)
    rows = len(frame)
    frame["t"] = pd.date_range("2015-01-01", periods=months, freq="MS")[frame.n]
    frame["x"] = (
        50 + 5 * random.normal(size=entities)[frame.id] + random.normal(size=rows) * 8
    ).round(2)
    frame["x"] = frame.x.mask(random.random(rows) < holes)
    frame["calls"] = random.poisson(2, rows)
    frame["flag"] = (random.random(rows) < 0.08).astype(int)
    frame["plan"] = random.choice(["basic", "plus", "pro"], rows)
    frame["shop"] = [f"s{n}" for n in random.zipf(1.3, rows) % 60]
    frame["y"] = (random.logistic(size=rows) < 0.4 * frame.calls - 2).astype(int)
    return frame


def by(frame, column):
    return frame.groupby("id")[column]


def each(frame, column, function):
    return by(frame, column).transform(function)


def ahead(series, width, statistic, **options):
    return series[::-1].rolling(width, **options).agg(statistic)[::-1]


def by_calendar(frame, column, step):
    later = frame[["id", "n", column]].assign(n=frame.n - step)
    return frame[["id", "n"]].merge(later, how="left")[column]


def per_entity(frame, values):
    return pd.Series(values[frame.id], frame.index)


def smoothed(frame, key, weight, own=0):
    labels = frame.groupby(key).y
    total = labels.transform("sum") - own * frame.y + weight * frame.y.mean()
    return total / (labels.transform("size") - own + weight)


def weight_of_evidence(frame, key):
    labels = frame.groupby(key).y
    bad = labels.transform("sum")
    good = labels.transform("size") - bad
    return np.log((good + 0.5) / (1 - frame.y).sum() / ((bad + 0.5) / frame.y.sum()))


def out_of_fold(frame, random, key):
    fold = random.integers(0, 5, len(frame))
    values = pd.Series(np.nan, frame.index)
    for part in range(5):
        means = frame[fold != part].groupby(key).y.mean()
        values[fold == part] = frame[key][fold == part].map(means)
    return values.fillna(frame.y.mean())


def whole(column, statistic):
    return HISTORY, lambda f, k: each(f, column, statistic)


# Each must be proved, under this code.
LEAKS = {
    "lead": (FUTURE, lambda f, k: by(f, "x").shift(-k)),
    "lead_zero": (FUTURE, lambda f, k: by(f, "x").shift(-k).fillna(0)),
    "lead_mean": (FUTURE, lambda f, k: by(f, "x").shift(-k).fillna(f.x.mean())),
    "lead_ffill": (FUTURE, lambda f, k: by(f, "x").shift(-k).groupby(f.id).ffill()),
    "lead_count": (FUTURE, lambda f, k: by(f, "calls").shift(-k).fillna(0)),
    "lead_flag": (FUTURE, lambda f, k: by(f, "flag").shift(-k)),
    "lead_text": (FUTURE, lambda f, k: by(f, "plan").shift(-k).fillna("none")),
    "lead_calendar": (FUTURE, lambda f, k: by_calendar(f, "x", k)),
    "lead_ungrouped": (FUTURE, lambda f, k: f.x.shift(-k)),
    "lead_label": (FUTURE, lambda f, k: by(f, "y").shift(-k).fillna(0)),
    "rise": (FUTURE, lambda f, k: by(f, "x").shift(-k) - f.x),
    "fall": (FUTURE, lambda f, k: by(f, "x").diff(-k)),
    "growth": (FUTURE, lambda f, k: (by(f, "x").shift(-k) / f.x - 1).round(4)),
    "next_mean": (
        FUTURE,
        lambda f, k: by(f, "x").rolling(k + 1).mean().groupby("id").shift(-k - 1).to_numpy(),
    ),
    "next_sum": (
        FUTURE,
        lambda f, k: each(f, "calls", lambda s: ahead(s, k + 1, "sum", min_periods=1)),
    ),
    "next_max": (
        FUTURE,
        lambda f, k: each(f, "x", lambda s: ahead(s, k + 1, "max", min_periods=1)),
    ),
    "next_labels": (FUTURE, lambda f, k: each(f, "y", lambda s: ahead(s.shift(-1), k + 1, "max"))),
    "centred": (
        FUTURE,
        lambda f, k: by(f, "x").rolling(k + 2, center=True).mean().round(2).to_numpy(),
    ),
    "centred_cut": (
        FUTURE,
        lambda f, k: (
            by(f, "x")
            .rolling(k + 2, center=True, min_periods=1)
            .mean()
            .astype("float32")
            .to_numpy()
        ),
    ),
    "centred_ungrouped": (FUTURE, lambda f, k: f.x.rolling(k + 2, center=True).mean()),
    "rest": (FUTURE, lambda f, k: each(f, "x", lambda s: s[::-1].expanding().mean()[::-1])),
    "own_window": (FUTURE, lambda f, k: by(f, "y").rolling(k + 1, min_periods=1).mean().to_numpy()),
    "own_expanding": (FUTURE, lambda f, k: by(f, "y").expanding().mean().round(3).to_numpy()),
    **{
        f"whole_{name}": whole("x", name)
        for name in ("mean", "sum", "max", "min", "last", "median", "std")
    },
    "whole_count_max": whole("calls", "max"),
    "whole_text": whole("plan", "last"),
    "ever_flag": whole("flag", "max"),
    "whole_label": whole("y", "mean"),
    "demeaned": (HISTORY, lambda f, k: f.x - each(f, "x", "mean")),
    "z_score": (
        HISTORY,
        lambda f, k: ((f.x - each(f, "x", "mean")) / each(f, "x", "std")).round(3),
    ),
    "mean": (ENCODING, lambda f, k: f.groupby("shop").y.transform("mean")),
    "mean_rounded": (ENCODING, lambda f, k: f.groupby("shop").y.transform("mean").round(3)),
    "mean_of_few": (ENCODING, lambda f, k: f.groupby("plan").y.transform("mean")),
    "mean_by_period": (ENCODING, lambda f, k: f.groupby("t").y.transform("mean")),
    "mean_by_two": (ENCODING, lambda f, k: f.groupby(["shop", "plan"]).y.transform("mean")),
    "sum": (ENCODING, lambda f, k: f.groupby("shop").y.transform("sum")),
    "smoothed": (ENCODING, lambda f, k: smoothed(f, "shop", 10 * k).round(4)),
    "smoothed_by_entity": (ENCODING, lambda f, k: smoothed(f, "id", k / 2)),
    "woe": (ENCODING, lambda f, k: weight_of_evidence(f, "shop").round(4)),
    "leave_one_out": (ENCODING, lambda f, k: smoothed(f, "shop", 0, own=1).astype("float32")),
    "leave_one_out_smoothed": (ENCODING, lambda f, k: smoothed(f, "id", k, own=1)),
}


def lags(fill):
    return lambda f, r, k: {
        f"{column}{step}": fill(by(f, column).shift(step), f)
        for column in ("x", "calls", "y")
        for step in (1, 2, 3, 6)
    }


def trailing(f, r, k):
    window = by(f, "x").rolling(k + 1, min_periods=1)
    return {
        "a": by(f, "x").shift(k),
        "b": window.mean().to_numpy(),
        "c": window.max().to_numpy(),
        "d": by(f, "x").diff(k),
        "e": each(f, "y", lambda s: s.shift().rolling(k + 1, min_periods=1).mean()),
        "f": each(f, "y", lambda s: s.shift().expanding().mean()),
        "g": by(f, "y").shift(k),
    }


def running(f, r, k):
    return {
        "a": by(f, "x").cumsum(),
        "b": by(f, "x").cummax(),
        "c": by(f, "flag").cummax(),
        "d": by(f, "calls").cumsum(),
        "e": by(f, "y").cumsum() - f.y,
        "f": by(f, "x").ffill(),
        "g": each(f, "x", "first"),
    }


def counters(f, r, k):
    age = f.n + per_entity(f, r.integers(200, 800, 10_000))
    months = {f"m{month}": (f.t.dt.month == month).astype(int) for month in range(1, 13)}
    return {"a": age, "b": age + 1, "c": 900 - age, "d": 899 - age, "e": age // 12, **months}


def sticky(f, r, k):
    flags = {f"a{i}": pd.Series(r.random(len(f)) < 0.02).groupby(f.id).cummax() for i in range(8)}
    return flags | {f"b{i}": r.random(len(f)) < 0.003 for i in range(8)}


def ledger(f, r, k):
    flow = pd.Series(r.normal(size=len(f)) * 100).round(2)
    closing = (per_entity(f, r.integers(0, 5000, 10_000)) + flow.groupby(f.id).cumsum()).round(2)
    return {"a": (closing - flow).round(2), "b": closing, "c": flow}


def loan(f, r, k):
    principal = per_entity(f, r.integers(10, 300, 10_000) * 100)
    weight = pd.Series(r.uniform(0.5, 1.5, len(f)))
    share = weight.groupby(f.id).cumsum() / weight.groupby(f.id).transform("sum")
    closing = (principal * (1 - share)).round(2).abs()
    opening = closing.groupby(f.id).shift().fillna(principal)
    return {"a": principal, "b": opening, "c": closing, "d": (opening - closing).round(2)}


def capped(f, r, k):
    limit = per_entity(f, r.uniform(1000, 9000, 10_000).round(2))
    wanted = (limit * r.uniform(0.4, 1.4, len(f))).round(2).mask(by(f, "n").cumcount() == 1, limit)
    return {"a": limit, "b": np.minimum(wanted, limit)}


def term(f, r, k):
    return {"a": each(f, "n", "size"), "b": by(f, "n").cumcount() + 1}


def fixed(f, r, k):
    level = per_entity(f, r.normal(size=10_000))
    return {"a": level, "b": level, "c": (level > 0).astype(int), "d": 2 * level}


def fair_encodings(f, r, k):
    other = f.assign(y=r.permutation(f.y))
    earlier = f[f.n < f.n.median()]
    labels = f.groupby("shop").y
    return {
        "a": out_of_fold(f, r, "shop"),
        "b": out_of_fold(f, r, "plan").round(2),
        "c": other.groupby("shop").y.transform("mean"),
        "d": other.groupby("plan").y.transform("mean").round(2),
        "e": f.shop.map(earlier.groupby("shop").y.mean()).where(f.n >= f.n.median()),
        "f": (labels.cumsum() - f.y + 0.2) / (labels.cumcount() + 1),
        "g": labels.transform("size"),
    }


# None may be named at all.
SILENT = {
    "lags_empty": lags(lambda lag, f: lag),
    "lags_zero": lags(lambda lag, f: lag.fillna(0)),
    "lags_backfilled": lags(lambda lag, f: lag.fillna(lag.groupby(f.id).transform("first"))),
    "lags_ungrouped": lambda f, r, k: {"a": f.x.shift(k), "b": f.x.rolling(k + 1).mean()},
    "trailing": trailing,
    "running": running,
    "counters": counters,
    "sticky": sticky,
    "fixed": fixed,
    "fair_encodings": fair_encodings,
}

# The same equations as leaks. They may be questioned and never proved.
AMBIGUOUS = {"ledger": ledger, "loan": loan, "capped": capped, "term": term}
