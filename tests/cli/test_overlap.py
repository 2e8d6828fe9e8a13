import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

# Labels are arrays of entities by periods; NaN is a row that the table lacks.


def forward(draw, shape, h):
    return sliding_window_view(draw((shape[0], shape[1] + h - 1)), h, axis=1)


def event_within(random, shape, h):
    return forward(random.random, shape, h).min(axis=2) < 0.3 / h


def exit_within(random, shape, h):
    left = random.geometric(1 / shape[1], (shape[0], 1)) - np.arange(shape[1])
    return np.where(left > 0, left <= h, np.nan)


def forward_sum(random, shape, h):
    return forward(random.standard_normal, shape, h).sum(axis=2)


def forward_return(random, shape, h):
    return forward(lambda size: 1 + 0.01 * random.standard_t(3, size), shape, h).prod(axis=2) - 1


def forward_sign(random, shape, h):
    return forward_sum(random, shape, h) > 0


def sum_with_gaps(random, shape, h):
    return np.where(random.random(shape) < 0.1, np.nan, forward_sum(random, shape, h))


def autoregressive(random, shape, *weights):
    noise = random.normal(size=(shape[0], shape[1] + 200))
    return lfilter([1], [1, *-np.array(weights)], noise, axis=1)[:, 200:]


def season(random, shape, noise):
    phase = random.integers(12, size=(shape[0], 1)) * random.integers(2)
    return np.sin((np.arange(shape[1]) + phase) * np.pi / 6 + 0.1) + random.normal(0, noise, shape)


def markov(random, shape):
    return (random.random(shape) < random.uniform(0.02, 0.3)).cumsum(axis=1) % 2


def absorbing(random, shape):
    return np.arange(shape[1]) >= random.geometric(1 / shape[1], (shape[0], 1))


def weekly(random, shape):
    return np.resize(random.normal(size=7), shape[1]) + random.normal(0, 0.3, shape)


HONEST = {
    "independent": lambda r, s: r.random(s) < 0.2,
    "entity_effects": lambda r, s: r.normal(size=s) + r.normal(size=(s[0], 1)) > 0,
    "markov": markov,
    "shared_markov": lambda r, s: markov(r, (1, s[1])).repeat(s[0], axis=0),
    "absorbing": absorbing,
    "absorbing_with_exits": lambda r, s: np.where(absorbing(r, s), np.nan, absorbing(r, s)),
    "ar1": lambda r, s: autoregressive(r, s, r.uniform(0.3, 0.99)),
    "ar1_sign": lambda r, s: autoregressive(r, s, r.uniform(0.3, 0.99)) > 0,
    "shared_ar1": lambda r, s: autoregressive(r, (1, s[1]), 0.9) + r.normal(0, 0.1, s),
    "cycle": lambda r, s: autoregressive(r, s, r.uniform(0.5, 1.4), -0.6),
    "random_walk": lambda r, s: r.standard_t(3, s).cumsum(axis=1),
    "season": lambda r, s: season(r, s, r.uniform(0.05, 1)),
    "season_sign": lambda r, s: season(r, s, r.uniform(0, 0.5)) > r.uniform(0, 0.7),
    "weekly": weekly,
    "constant_per_entity": lambda r, s: (np.arange(s[0])[:, None] % 2).repeat(s[1], axis=1),
}
PANEL = (300, 30)
SERIES = (1, 3000)
OVERLAPPING = [
    (event_within, (500, 8), 3),
    (event_within, PANEL, 2),
    (event_within, PANEL, 12),
    (event_within, SERIES, 20),
    (exit_within, PANEL, 6),
    (forward_sum, PANEL, 2),
    (forward_sum, (1, 500), 10),
    (forward_sum, SERIES, 250),
    (sum_with_gaps, PANEL, 6),
    (forward_return, SERIES, 21),
    (forward_sign, PANEL, 6),
    (forward_sign, SERIES, 5),
    (forward_sign, (40, 1000), 60),
]


def table_of(labels, times=None):
    entities, periods = labels.shape
    index = [range(entities), range(periods) if times is None else times]
    frame = pd.MultiIndex.from_product(index, names=["id", "t"]).to_frame(False)
    noise = np.random.default_rng(0).normal(size=len(frame))
    return frame.assign(x=noise, y=labels.ravel().astype(float)).dropna()


@pytest.fixture
def overlaps(assay, save):
    def run(frame, *flags):
        entity = ["--entity=id"] if frame["id"].nunique() > 1 else []
        path = save(frame.sample(frac=1, random_state=0), "table.parquet")
        done = assay("scan", path, "--target=y", "--time-column=t", *entity, *flags, "--json")
        return done.findings("OVERLAPPING_LABELS")

    return run


@pytest.mark.parametrize(("make", "shape", "h"), OVERLAPPING)
def test_the_window_is_found(overlaps, make, shape, h):
    [finding] = overlaps(table_of(make(np.random.default_rng(1), shape, h)))
    assert (finding["basis"], finding["columns"]) == ("suspected", [])
    assert f"--horizon {h}." in finding["message"]


@pytest.mark.parametrize("name", HONEST)
def test_persistence_and_seasons_are_not_windows(overlaps, name):
    for shape in (PANEL, (2, 3000)):
        assert overlaps(table_of(HONEST[name](np.random.default_rng(1), shape))) == []


def test_the_echo_is_numpys(overlaps):
    y = forward_sum(np.random.default_rng(0), SERIES, 10)
    changes = np.diff(y[0])
    [finding] = overlaps(table_of(y))
    expected = np.corrcoef(changes[10:], changes[:-10])[0, 1]
    assert finding["evidence"]["correlation"] == pytest.approx(expected, abs=0.02)


def test_a_horizon_that_is_too_short_is_reported(overlaps):
    frame = table_of(forward_sum(np.random.default_rng(0), PANEL, 6))
    assert "longer than the horizon of 5 periods" in overlaps(frame, "--horizon=5")[0]["message"]
    assert overlaps(frame, "--horizon=6") == []


def test_a_duration_is_suggested_where_entities_keep_their_own_days(overlaps):
    times = pd.date_range("2020-01-01", periods=PANEL[1], freq="28D")
    frame = table_of(forward_sum(np.random.default_rng(0), PANEL, 3), times)
    frame["t"] += pd.to_timedelta(frame["id"] % 28, unit="D")
    assert overlaps(frame)[0]["evidence"]["suggested_horizon"] == "84d"
    assert overlaps(frame, "--horizon=84d") == []


def with_lags(frame, *lags):
    return frame.assign(**{f"lag{k}": frame.groupby("id")["y"].shift(k) for k in lags})


def accused(findings):
    proved = [each for each in findings if each["basis"] == "proved"]
    return {column for each in proved for column in each["columns"]}


@pytest.mark.parametrize(
    ("start", "step", "horizon", "periods"),
    [
        ("2019-01-31", "ME", "6", 6),
        ("2019-01-31", "ME", "6 months", 6),
        ("2019-01-31", "ME", "P6M", 6),
        ("2019-01-31", "BME", "6m", 6),
        ("2019-01-01", "MS", "1 quarter", 3),
        ("2019-01-01", "QS", "1y 6mo", 6),
        ("2019-01-01", "D", "2 weeks", 14),
        ("2019-01-01", "W", "90d", 13),
        ("2019-01-01", "h", "PT12H", 12),
        ("2019-01-01", "10min", "30min", 3),
    ],
)
def test_only_a_lag_shorter_than_the_horizon_is_proved(overlaps, start, step, horizon, periods):
    labels = np.random.default_rng(0).random((40, 30)) < 0.3
    frame = table_of(labels, pd.date_range(start, periods=30, freq=step))
    found = overlaps(with_lags(frame, 1, periods - 1, periods, periods + 1), "--horizon", horizon)
    assert accused(found) == {"lag1", f"lag{periods - 1}"}


def test_the_unripe_rows_are_those_that_pandas_counts(overlaps):
    random = np.random.default_rng(0)
    frame = with_lags(table_of(random.normal(size=(40, 30))), 2)
    frame["known"] = frame["t"] + random.integers(1, 5, len(frame))
    unripe = frame.groupby("id")["known"].shift(2) > frame["t"]
    frame["waited"] = frame["lag2"].mask(unripe, 0)
    [finding] = overlaps(frame, "--horizon=known")
    assert (finding["columns"], finding["evidence"]["rows"]) == (["lag2"], unripe.sum())


@pytest.mark.parametrize("name", ["markov", "absorbing", "constant_per_entity"])
def test_an_honest_lag_of_a_sticky_label_is_not_proved(overlaps, name):
    frame = with_lags(table_of(HONEST[name](np.random.default_rng(0), PANEL)), 6, 7)
    assert overlaps(frame, "--horizon=6") == []


def test_a_label_that_the_calendar_decides_proves_nothing(overlaps):
    frame = table_of(np.arange(600)[None] % 4 < 1)
    assert overlaps(frame.assign(x=frame["t"] % 4 == 1), "--horizon=3") == []
