import numpy as np
import pandas as pd
import pytest
from proof_shapes import ROLES, each, make_panel

CODE = "OVERWRITTEN_CELLS"


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def then(random):
    return make_panel(random, layout="ragged", holes=0.05)


@pytest.fixture
def compare(assay, save):
    def run(now, then, roles=ROLES, name="then.csv"):
        return assay("scan", save(now), *roles, "--earlier", save(then, name), "--json")

    return run


def named(run):
    return {column: f["severity"] for f in run.findings(CODE) for column in f["columns"]}


def test_changes_that_track_the_target_are_proved(compare, then, random):
    hit = (then.y == 1) & (random.random(len(then)) < 0.3)
    now = then.assign(plan=then.plan.mask(hit, "closed"), x=then.x + 3 * then.y - 1.5)
    run = compare(now, then[then.n < 15])
    assert named(run) == {"plan": "critical", "x": "critical"}
    evidence = next(f["evidence"] for f in run.findings(CODE) if f["columns"] == ["plan"])
    assert (evidence["changed_rows"], evidence["rows"]) == (
        hit[then.n < 15].sum(),
        (then.n < 15).sum(),
    )
    assert "closed" not in run.out


def test_a_new_value_that_tracks_the_target_is_proved(compare, then, random):
    now = then.assign(flag=(10 + then.y + random.random(len(then))).round(3))
    now["y"] = now.y.mask(now.n > 17)
    assert named(compare(now, then.assign(flag=0))) == {"flag": "critical"}


def test_changes_that_say_nothing_new_are_only_suspected(compare, then, random):
    # The gaps, the zeros and the late periods all predict the target by themselves.
    then["y"] = (random.random(len(then)) < 0.1 + 0.5 * (then.n > 14) + 0.05 * then.calls).astype(
        int
    )
    then["x"] = then.x.mask((then.y == 1) & (random.random(len(then)) < 0.4))
    now = then.assign(x=then.x.fillna(50), calls=then.calls * 100, flag=then.flag + (then.n > 14))
    assert named(compare(now, then)) == dict.fromkeys(["x", "calls", "flag"], "low")


def test_an_entity_counts_once(compare, random):
    then = make_panel(random, entities=12, months=200)
    then["y"] = then.id % 2
    assert named(compare(then.assign(x=then.x + then.id.isin([1, 3])), then)) == {"x": "low"}


def test_changed_labels_are_no_leak(compare, then):
    assert named(compare(then, then.assign(y=0))) == {}


@pytest.mark.parametrize("name", ["then.csv", "then.parquet"])
def test_another_export_of_the_same_cells_is_no_change(compare, then, random, name):
    now = then.assign(ratio=random.random(len(then)), amount=then.x, start=each(then, "t", "min"))
    other = now.assign(
        id=now.id.map("{:05}".format),
        t=now.t.dt.strftime("%Y%m%d").astype(int),
        start=now.start.dt.strftime("%d %b %Y"),
        x=now.x.astype("float32"),
        ratio=now.ratio.round(2),
        amount=now.amount.round(),
        calls=now.calls.astype(str),
        flag=now.flag.map({0: "N", 1: "Y"}),
        plan=now.plan.map({"basic": 1, "plus": 2, "pro": 3}),
        shop=now.shop.str.upper() + " ",
    )
    run = compare(now, other.iloc[::-1, ::-1], name=name)
    assert (named(run), run.findings("CHECK_NOT_RUN")) == ({}, [])


@pytest.mark.parametrize(
    ("spoil", "roles", "reason"),
    [
        (lambda f: f, ["--target=y"], "matched by entity and time"),
        (lambda f: f, ["--target=y", "--time-column=t"], "No row is singled out"),
        (lambda f: f.drop(columns="t"), ROLES, "has no 't'"),
        (lambda f: f.assign(id=f.id + 1000), ROLES, "No row has the same"),
        (lambda f: pd.concat([f, f.head(3)]), ROLES, "in 3 rows"),
        (lambda f: f.assign(x=f.x.astype(str) + " kg"), ROLES, "different kinds"),
        (lambda f: f[["id", "t"]], ROLES, "no such column"),
    ],
)
def test_what_cannot_be_compared_is_not_a_pass(compare, then, spoil, roles, reason):
    run = compare(then, spoil(then), roles)
    assert (run.code, named(run)) == (2, {})
    assert reason in str(run.report["not_checked"])


def test_true_values_that_fill_gaps_are_not_proved(compare, then, random):
    now = then.assign(x=(then.y + random.normal(size=len(then))).round(2))
    late = now.assign(x=now.x.mask(random.random(len(now)) < 0.3))
    assert named(compare(now, late)) == {"x": "medium"}


def test_an_audit_prices_the_overwriting_against_the_earlier_values(assay, save, then, random):
    now = then.assign(x=then.x + 20 * then.y * (random.random(len(then)) < 0.5))
    run = assay("audit", save(now), *ROLES, "--earlier", save(then, "then.csv"), "--json")
    evidence = run.findings(CODE)[0]["evidence"]
    honest = assay("audit", save(then), *ROLES, "--json").report["summary"]["deployable_score"]
    assert evidence["score_with_earlier_values"] == pytest.approx(honest, abs=0.005)
    assert evidence["cost_of_overwriting"] > 0.05
