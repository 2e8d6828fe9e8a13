import numpy as np
import pandas as pd
import pytest

# Each maker returns a table whose terms, if it has any, are named t0, t1, ...


def table_of(random, y, terms=(), noise=12):
    columns = {f"x{i}": random.lognormal(size=len(y)).round(3) for i in range(noise)}
    columns |= {f"t{i}": term for i, term in enumerate(terms)}
    order = random.permutation(list(columns)).tolist()
    return pd.DataFrame({name: columns[name] for name in order} | {"y": y})


def amounts(random, count, rows=2000):
    return random.lognormal(3, 1, (count, rows))


def plain_sum(random, count=3, rows=2000, noise=12):
    terms = amounts(random, count, rows).round(2)
    return table_of(random, terms.sum(axis=0).round(2), terms, noise)


def rounded_weights(random):
    terms = amounts(random, 4)
    return table_of(random, (random.uniform(0.2, 3, 4) @ terms + 7).round(2), terms.round(2))


def single_precision(random):
    terms = random.normal(1000, 100, (3, 2000))
    return table_of(random, terms[0] + terms[1] - terms[2], terms).astype("float32")


def large_difference(random, noise=12):
    start, y = random.uniform(1e6, 1e9, 2000).round(2), amounts(random, 1)[0].round(2)
    return table_of(random, y, [start, start + y], noise)


def three_that_cancel(random, noise=12):
    a, b = random.uniform(1e5, 1e6, (2, 2000)).round()
    y = random.normal(0, 50, 2000).round()
    return table_of(random, y, [a, b, a + b - y], noise)


def days_between(random):
    start = pd.to_datetime(random.integers(1.4e9, 1.7e9, 2000), unit="s")
    end = start + pd.to_timedelta(random.integers(3e6, size=2000), unit="s")
    return table_of(random, (end - start).days, [start, end.where(random.random(2000) > 0.2)])


def empty_terms(random):
    frame = plain_sum(random, 4)
    return frame.mask(random.random(frame.shape) < 0.1).assign(y=frame["y"])


def empty_is_zero(random):
    terms = np.where(random.random((4, 2000)) < 0.6, np.nan, amounts(random, 4).round(2))
    return table_of(random, np.nansum(terms, axis=0).round(2), terms)


def rare_term(random):
    terms = amounts(random, 3, 20_000).round(2)
    terms[2, 10:] = 0
    return table_of(random, terms.sum(axis=0), terms, noise=3)


def product(random):
    price, count = amounts(random, 1)[0].round(2), random.poisson(3, 2000)
    return table_of(random, (price * count).round(2), [price, count])


def ratio(random):
    gain, base = random.normal(0, 40, 2000).round(2), amounts(random, 1)[0].round(2)
    return table_of(random, (gain / base).round(3), [gain, base])


def powers(random):
    mass, height = random.normal(75, 12, 2000).round(1), random.normal(1.7, 0.1, 2000).round(2)
    return table_of(random, (mass / height**2).round(1), [mass, height])


def siblings(random):
    kind = random.choice(6, 2000, p=[0.3, 0.4, 0.2, 0.05, 0.04, 0.01])
    return table_of(random, kind == 0, [np.where(kind == k, "yes", "no") for k in range(1, 6)])


def one_hot(random):
    kind = random.choice(list("abcd"), 2000)
    return table_of(random, kind, [(kind == k).astype(int) for k in "bcd"])


def beside_copies(random):
    frame = plain_sum(random)
    return frame.assign(copy=frame["y"], near=frame["y"] + random.normal(0, 0.5, len(frame)))


def any_of(random):
    flags = random.random((3, 2000)) < 0.15
    return table_of(random, flags.any(axis=0), flags)


def some_siblings(random):
    kind = random.integers(5, size=2000)
    return table_of(random, kind == 0, [kind == k for k in (1, 2, 3)])


def in_most_rows(random, make=plain_sum):
    frame = make(random)
    other = random.permutation(frame["y"])
    return frame.assign(y=frame["y"].mask(random.random(len(frame)) < 0.06, other))


def with_sentinels(random):
    frame = plain_sum(random)
    return frame.assign(y=frame["y"].mask(random.random(len(frame)) < 0.04, 99999))


def nearly(random):
    frame = plain_sum(random)
    return frame.assign(y=frame["y"] + random.normal(0, 0.015 * frame["y"].std(), len(frame)))


def good_model(random):
    x = random.normal(size=(4, 2000))
    return table_of(random, x.sum(axis=0) + random.normal(0, 0.2, 2000), x)


def few_rows(random):
    return table_of(random, random.normal(size=random.integers(8, 40)).round(1), noise=300)


def rare_class(random):
    return table_of(random, np.arange(300) < 3, random.random((300, 300)) < 0.006, noise=2)


def coarse_scores(random):
    items = random.integers(1, 6, (3, 2000))
    return table_of(random, items.sum(axis=0) + random.integers(-1, 2, 2000), items)


def entity_attributes(random):
    entity = np.arange(1200) % 12
    return table_of(random, random.normal(size=12)[entity], random.normal(size=(30, 12))[:, entity])


def dummies_of_a_category(random):
    kind = random.integers(12, size=2000)
    y = random.random(2000) < np.linspace(0.01, 0.6, 12)[kind]
    return table_of(random, y, [kind == k for k in range(12)])


def mostly_zero(random):
    x = amounts(random, 4) * (random.random((4, 2000)) < 0.02)
    return table_of(random, x[0] + x[1] * random.random(2000), x[1:])


def running_totals(random):
    totals = random.poisson(5, (5, 2000)).cumsum(axis=1)
    return table_of(random, totals[0], totals[1:])


PROVED = {
    "sum": plain_sum,
    "thirty_rows": lambda random: plain_sum(random, 2, rows=30),
    "twenty_among_many": lambda random: plain_sum(random, 20, noise=500),
    "difference_among_many": lambda random: large_difference(random, noise=500),
    "three_among_many": lambda random: three_that_cancel(random, noise=500),
} | {
    make.__name__: make
    for make in (
        *(rounded_weights, single_precision, large_difference, three_that_cancel, days_between),
        *(empty_terms, empty_is_zero, rare_term, product, ratio, powers, siblings, one_hot),
        beside_copies,
    )
}
SUSPECTED = {
    make.__name__: make for make in (any_of, some_siblings, in_most_rows, with_sentinels, nearly)
} | {
    "difference_in_most_rows": lambda random: in_most_rows(random, large_difference),
    "product_in_most_rows": lambda random: in_most_rows(random, product),
}
HONEST = {
    make.__name__: make
    for make in (
        *(good_model, few_rows, rare_class, coarse_scores, entity_attributes),
        *(dummies_of_a_category, mostly_zero, running_totals),
    )
}


def terms_of(frame):
    return [name for name in frame if name.startswith("t")]


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def scan(assay, save):
    def run(frame, *flags, config="", command="scan"):
        path = save(frame, "table.parquet")
        if config:
            flags = (*flags, "--config", save(config, "assay.yml"))
        return assay(command, path, "--target=y", "--json", *flags)

    return run


@pytest.mark.parametrize("name", PROVED | SUSPECTED)
def test_an_identity_is_found_with_just_its_terms(scan, random, name):
    frame = (PROVED | SUSPECTED)[name](random)
    [finding] = scan(frame).findings("TARGET_IDENTITY")
    assert finding["columns"] == terms_of(frame)
    assert finding["basis"] == ("proved" if name in PROVED else "suspected")


@pytest.mark.parametrize("name", HONEST)
def test_a_look_alike_is_no_identity(scan, random, name):
    assert scan(HONEST[name](random)).findings("TARGET_IDENTITY") == []


def test_the_counts_are_those_of_pandas(scan, random):
    frame = in_most_rows(random)
    misses = (frame["y"] - frame[terms_of(frame)].sum(axis=1)).abs() > 0.03
    [finding] = scan(frame).findings("TARGET_IDENTITY")
    assert finding["evidence"]["exceptions"] == misses.sum()


def test_dummies_of_an_id_prove_nothing(scan, random):
    entity = np.arange(1500) % 30
    frame = table_of(random, entity % 3 == 0, [entity == k for k in range(30)])
    assert {each["basis"] for each in scan(frame).findings("TARGET_IDENTITY")} == {"suspected"}
    assert scan(frame.assign(id=entity), "--entity=id").findings("TARGET_IDENTITY") == []


def test_two_identities_stay_two_findings_on_any_threads(scan, random):
    frame = plain_sum(random, 5, noise=200)
    a = random.normal(0, 1000, len(frame))
    frame = frame.assign(a=a.round(2), b=(frame["y"] - a).round(2))
    one, two = (scan(frame, "--jobs", jobs) for jobs in (1, 2))
    found = [finding["columns"] for finding in one.findings("TARGET_IDENTITY")]
    assert sorted(found) == [["a", "b"], terms_of(frame)]
    assert one.out == two.out


def known(*columns):
    entries = "".join(f"    - {{column: {name}, reason: Set in advance.}}\n" for name in columns)
    return f"contract:\n  known_before_prediction:\n{entries}"


def test_vouching_narrows_a_proof_and_never_removes_it(scan, random):
    frame = plain_sum(random, 2)
    assert scan(frame, config=known("t0")).findings("TARGET_IDENTITY")[0]["columns"] == ["t1"]
    assert scan(frame, config=known("t0", "t1")).report["outcome"] == "block"


def test_vouching_for_every_column_sets_a_suspicion_aside(scan, random):
    run = scan(nearly(random), config=known("t0", "t1", "t2"))
    assert run.report["findings"] == []
    assert {(each["column"], each["reason"]) for each in run.report["ignored"]} == {
        (name, "Set in advance.") for name in ("t0", "t1", "t2")
    }


@pytest.mark.parametrize(("columns", "left"), [("t0", 1), ("t1", 1), ("[t0, t1]", 0)])
def test_ignoring_needs_every_term(scan, random, columns, left):
    config = f"ignore:\n  - {{code: TARGET_IDENTITY, column: {columns}, reason: Meant.}}\n"
    assert len(scan(plain_sum(random, 2), config=config).findings("TARGET_IDENTITY")) == left


def test_an_audit_leaves_a_forbidden_term_to_the_measured_damage(scan, random):
    run = scan(siblings(random), "--forbid=t0,t1", command="audit")
    assert run.findings("TARGET_IDENTITY") == []
