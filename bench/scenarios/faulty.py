"""Each function plants one fault in an honest table."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from scenarios.personal import FORMS
from scenarios.tables import (
    PANEL,
    SPLIT,
    Random,
    Scenario,
    days_after,
    honest,
    honest_panel,
    shuffled,
    split_at_random,
    split_by_time,
)


def planted(frame: pd.DataFrame, values: object, code: str, severity: str = "high") -> Scenario:
    return Scenario(frame.assign(extra=values), (), code, severity, "extra")


def target_copy(random: Random, target: str) -> Scenario:
    frame = honest(random, target)
    y = frame["y"]
    forms = [y, "kind " + (y.rank(method="dense") * 7 % 11).astype(str)]
    if target == "numeric":
        forms = [y, -y, 1.8 * y + 32, np.log(y).round(6)]
    elif target == "binary":
        forms += [1 - y, y.where(random.random(len(y)) < 0.8)]
    return planted(frame, forms[random.integers(len(forms))], "TARGET_COPY", "critical")


def noisy_copy(random: Random, target: str) -> Scenario:
    frame = honest(random, target)
    y = frame["y"] if target == "numeric" else frame["y"].rank(method="dense")
    noise = random.uniform(0.03, 0.1) * (y.std() if target == "numeric" else 2)
    return planted(frame, y + random.normal(0, noise, len(y)), "NEAR_PERFECT_ASSOCIATION")


def status_code(random: Random, target: str) -> Scenario:
    frame = honest(random, target)
    y = frame["y"]
    group = (pd.qcut(y, 15).cat.codes if target == "numeric" else y).astype(str)
    status = group + random.choice(["-a", "-b", "-c"], len(y))
    if target != "numeric":
        status = status.where(random.random(len(y)) > 0.02, random.permutation(status))
    return planted(frame, "s" + status, "CATEGORY_DETERMINES_TARGET")


def filled_for_one_outcome(random: Random, target: str) -> Scenario:
    frame = honest(random, target)
    y = frame["y"]
    filled = y > y.median() if target == "numeric" else y == y.iloc[0]
    filled ^= random.random(len(y)) < 0.004
    values = pd.Series(random.normal(size=len(y))).where(filled)
    return planted(frame, values, "MISSINGNESS_REVEALS_TARGET")


def forbidden_column(random: Random) -> Scenario:
    return Scenario(honest(random), ["--forbid", "x1"], "FORBIDDEN_COLUMN_PRESENT", "high", "x1")


def outcome_name(random: Random) -> Scenario:
    frame = honest(random)
    name = str(random.choice(["refund_amount", "FinalScore", "days until resolution"]))
    frame[name] = 1.6 * frame["y"] + random.normal(size=len(frame))
    return Scenario(frame, (), "OUTCOME_LIKE_NAME", "medium", name)


def entities_on_both_sides(random: Random) -> Scenario:
    frame = split_at_random(honest_panel(random), random)
    return Scenario(frame, PANEL + SPLIT, "ENTITY_OVERLAP", "critical", "entity")


def random_split_in_time(random: Random) -> Scenario:
    frame = split_at_random(honest_panel(random).drop(columns="entity"), random)
    return Scenario(frame, PANEL[2:] + SPLIT, "RANDOM_SPLIT_IN_TIME", "high")


def late_training_rows(random: Random) -> Scenario:
    frame = split_by_time(honest_panel(random))
    frame.loc[random.random(len(frame)) < random.uniform(0.05, 0.3), "part"] = "train"
    return Scenario(frame, PANEL + SPLIT, "TRAIN_AFTER_TEST", "critical")


def copied_test_rows(random: Random) -> Scenario:
    frame = honest(random)
    train, test = frame.iloc[100:], frame.iloc[:100]
    copies = train.iloc[: random.integers(5, 50)]
    code = "DUPLICATE_ROWS_ACROSS_SPLIT"
    return Scenario(train, (), code, "critical", test=pd.concat([test, copies]))


def oversampled_before_split(random: Random) -> Scenario:
    frame = honest(random).round(int(random.integers(1, 4)))
    frame = shuffled(pd.concat([frame, frame[frame["y"] == 1]]), random)
    code = "DUPLICATE_ROWS_ACROSS_SPLIT"
    return Scenario(split_at_random(frame, random), SPLIT, code, "critical")


def nearly_copied_rows(random: Random, before_split: bool) -> Scenario:
    frame = honest(random)
    variants = frame.iloc[100 : 100 + len(frame) // 3].copy()
    if random.random() < 0.5:
        numbers = variants.filter(like="x")
        variants[numbers.columns] = numbers + random.normal(0, 0.005, numbers.shape)
    else:
        variants["x2"] = random.normal(size=len(variants))
    code = "NEAR_DUPLICATE_ROWS_ACROSS_SPLIT"
    if before_split:
        both = shuffled(pd.concat([frame, variants]), random)
        return Scenario(split_at_random(both, random), SPLIT, code, "high")
    return Scenario(frame.iloc[100:], (), code, "high", test=pd.concat([frame[:100], variants]))


def column_not_in_test(random: Random) -> Scenario:
    frame = honest(random)
    test = frame[:150].drop(columns=["x3", "y"])
    return Scenario(frame[150:], (), "COLUMN_MISSING_FROM_PART", "high", "x3", test)


def class_not_in_training(random: Random) -> Scenario:
    frame = split_at_random(honest(random, "multiclass"), random)
    frame.loc[frame["y"] == "storm", "part"] = "test"
    return Scenario(frame, SPLIT, "CLASS_MISSING_FROM_PART", "high")


def shifted_feature(random: Random) -> Scenario:
    frame = split_at_random(honest(random), random)
    frame["x4"] += random.uniform(1, 3) * (frame["part"] == "test")
    return Scenario(frame, SPLIT, "SPLIT_SHIFT", "medium", "x4")


def later_date(random: Random, tracks: bool) -> Scenario:
    frame = honest_panel(random)
    days = random.integers(-40, 20, len(frame)) + (45 * frame["y"].to_numpy() if tracks else 0)
    frame["seen"] = days_after(frame["month"], days)
    return Scenario(frame, PANEL, "DATE_AFTER_PREDICTION", "high" if tracks else "medium", "seen")


def repeated_keys(random: Random) -> Scenario:
    frame = honest_panel(random)
    again = frame.iloc[random.choice(len(frame), 30)].assign(x0=0.5)
    return Scenario(pd.concat([frame, again]), PANEL, "REPEATED_ENTITY_TIME", "medium")


def id_as_feature(random: Random) -> Scenario:
    frame = honest(random)
    tokens = [random.bytes(8).hex() for _ in range(len(frame))]
    counter = 5000 + random.permutation(len(frame))
    return planted(frame, tokens if random.random() < 0.5 else counter, "ID_AS_FEATURE", "medium")


def id_given_out_by_outcome(random: Random) -> Scenario:
    frame = honest(random)
    number = (frame["y"] + random.normal(0, 0.7, len(frame))).rank().astype(int)
    return planted(frame, number.map("case{:05}".format), "ID_PREDICTS_TARGET")


def sorted_by_target(random: Random) -> Scenario:
    frame = honest(random, random.choice(["binary", "multiclass", "numeric"]))
    return Scenario(frame.sort_values("y"), (), "ROW_ORDER_PREDICTS_TARGET", "high")


def personal_values(random: Random, kind: str) -> Scenario:
    frame = honest(random, rows=400)
    form = FORMS[kind][random.integers(len(FORMS[kind]))]
    values = pd.Series([form(random) for _ in range(len(frame))])
    if random.random() < 0.5:
        values = ("They gave " + values + ", twice.").where(random.random(400) < 0.1, "No answer")
    return planted(frame, values, "PERSONAL_DATA_VALUES")


def personal_name(random: Random) -> Scenario:
    frame = honest(random)
    name = str(random.choice(["last_name", "HomeAddress", "passport no"]))
    frame[name] = [f"synthetic {number}" for number in random.integers(0, 50, len(frame))]
    return Scenario(frame, (), "PERSONAL_DATA_NAME", "medium", name)


def rare_class(random: Random, positives: int, code: str) -> Scenario:
    frame = honest(random, rows=2000)
    return Scenario(frame.assign(y=(random.permutation(2000) < positives).astype(int)), (), code)


KINDS: list[Callable[[Random], Scenario]] = [
    *(
        partial(plant, target=target)
        for plant in (target_copy, noisy_copy, status_code, filled_for_one_outcome)
        for target in ("binary", "multiclass", "numeric")
    ),
    forbidden_column,
    outcome_name,
    entities_on_both_sides,
    random_split_in_time,
    late_training_rows,
    copied_test_rows,
    oversampled_before_split,
    *(partial(nearly_copied_rows, before_split=before) for before in (False, True)),
    column_not_in_test,
    class_not_in_training,
    shifted_feature,
    *(partial(later_date, tracks=tracks) for tracks in (False, True)),
    repeated_keys,
    id_as_feature,
    id_given_out_by_outcome,
    sorted_by_target,
    *(partial(personal_values, kind=kind) for kind in FORMS),
    personal_name,
    partial(rare_class, positives=80, code="CLASS_IMBALANCE"),
    partial(rare_class, positives=9, code="TOO_FEW_POSITIVES"),
    lambda random: planted(honest(random), "same", "CONSTANT_COLUMN", "low"),
    lambda random: planted(honest(random), np.nan, "EMPTY_COLUMN", "low"),
]
