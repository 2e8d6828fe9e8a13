import csv

import numpy as np
import pandas as pd
import pytest


def nameless_panel(random, effect, entities=300, periods=8):
    entity = np.repeat(random.permutation(10**5)[:entities], periods)
    own = random.normal(size=(3, entities)).repeat(periods, axis=1)
    noise = random.normal(size=(2, len(entity)))
    months = np.tile(202301 + np.arange(periods), entities)
    frame = pd.DataFrame({"a": entity, "b": months, "c": own[0], "d": own[1] > 0, "e": noise[0]})
    return frame.assign(y=effect * own[2] + noise[1] > 0).sample(frac=1, random_state=0)


def suggested(run):
    reasons = [entry["reason"] for entry in run.report["not_checked"]]
    return [reason.split("pass ")[1] for reason in reasons if "none was named. If so" in reason]


@pytest.fixture
def scan(assay, save):
    return lambda frame, *flags: assay("scan", save(frame), "--target=y", "--json", *flags)


@pytest.mark.parametrize(("effect", "accused"), [(0, []), (1.5, [["a"]])])
def test_roles_are_seen_in_the_values_and_only_clustering_is_a_finding(scan, effect, accused):
    run = scan(nameless_panel(np.random.default_rng(0), effect))
    assert suggested(run) == ["--entity 'a'.", "--time-column 'b'."]
    assert [finding["columns"] for finding in run.findings("UNDECLARED_ENTITY")] == accused


def test_a_role_that_was_given_is_not_suggested(scan):
    frame = nameless_panel(np.random.default_rng(0), 1.5)
    assert suggested(scan(frame, "--entity=a")) == ["--time-column 'b'."]
    assert suggested(scan(frame, "--entity=a", "--time-column=b")) == []


def test_a_split_that_keeps_entities_apart_inflates_nothing(scan):
    frame = nameless_panel(np.random.default_rng(0), 1.5)
    frame["part"] = np.where(frame["a"] % 4, "train", "test")
    assert scan(frame, "--split=part").findings("UNDECLARED_ENTITY") == []


def test_an_amount_that_drives_the_target_is_no_entity(scan):
    random = np.random.default_rng(0)
    score = random.integers(300, 850, 5000)
    frame = pd.DataFrame({"score": score, "band": score // 100, "high": score > 700})
    frame["birth_year"] = random.integers(1950, 2000, 5000)
    run = scan(frame.assign(y=score + random.normal(0, 90, 5000) > 600))
    assert (suggested(run), run.findings("UNDECLARED_ENTITY")) == ([], [])


def test_the_public_panels_are_recognised_and_clean_tables_left_alone(assay, public_data):
    with (public_data / "MANIFEST.tsv").open() as file:
        tables = list(csv.DictReader(file, delimiter="\t"))
    for table in tables:
        roles = {"--entity": table["entity"], "--time-column": table["time"]}
        roles = {flag: name for flag, name in roles.items() if name != "-"}
        if not roles and table["known_leaks"] != "-":
            continue
        command = ["scan", public_data / table["file"], "--target", table["target"], "--json"]
        run = assay(*command)
        assert suggested(run) == [f"{flag} '{name}'." for flag, name in roles.items()]
        if not roles:
            assert run.findings("UNDECLARED_ENTITY") + run.findings("TARGET_IDENTITY") == []
        else:
            flags = [f"{flag}={name}" for flag, name in roles.items()]
            assert assay(*command, *flags).findings("OVERLAPPING_LABELS") == []
