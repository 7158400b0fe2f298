from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from netsieve.errors import InputError
from netsieve.tails import fit_tail
from netsieve.tails.bootstrap import Resampler
from netsieve.tails.histogram import Histogram
from netsieve.tails.search import _zeta_moments, best_power_law


def slow_discrete(values, xmin):
    tail = values[values >= xmin]
    gamma = optimize.minimize_scalar(
        lambda g: g * np.log(tail).mean() + np.log(special.zeta(g, xmin)),
        bounds=(1.001, 90),
        method="bounded",
        options={"xatol": 1e-9},
    ).x
    k = np.arange(xmin, tail.max() + 2)
    model = special.zeta(gamma, k) / special.zeta(gamma, xmin)
    return np.abs((tail >= k[:, None]).mean(axis=1) - model).max(), gamma


def slow_continuous(values, xmin):
    tail = values[values >= xmin]
    shape = 1 / np.log(tail / xmin).mean()
    return stats.ks_1samp(tail, stats.pareto(shape, scale=xmin).cdf, method="asymp")[0], 1 + shape


@pytest.mark.parametrize(
    ("name", "gamma", "xmin", "n"),
    [("mostly_ones", 2.605, 1, 300), ("steep", 4.410, 6, 300), ("with_zeros", 2.201, 2, 200)],
)
def test_known_exponents(name, gamma, xmin, n):
    values = np.loadtxt(Path(__file__).with_name(f"degrees_{name}.txt"))
    for fit in fit_tail(values), fit_tail(values, xmin=xmin):
        assert (fit.gamma, fit.xmin, fit.n_tail) == (pytest.approx(gamma, abs=1e-3), xmin, n)


def test_values_of_clauset_shalizi_and_newman(data):
    words = fit_tail(np.loadtxt(data / "tails/words.txt"), bootstrap=1000, rng=1)
    assert (words.xmin, round(words.gamma, 4)) == (7, 1.9527)
    assert 0.6 < words.p_value < 0.8
    attacks = fit_tail(np.loadtxt(data / "tails/terrorism.txt"))
    assert (attacks.xmin, round(attacks.gamma, 4)) == (12, 2.3699)


@given(st.lists(st.integers(1, 12) | st.integers(1, 200), min_size=5, max_size=40))
def test_discrete_search_is_exact(values):
    values = np.array([1, 300, 400, *values])
    distance = min(slow_discrete(values, xmin)[0] for xmin in np.unique(values)[:-2])
    fit = fit_tail(values)
    assert fit.distance == pytest.approx(distance, abs=1e-6)
    assert fit.gamma == pytest.approx(slow_discrete(values, fit.xmin)[1], rel=1e-6)


@pytest.mark.parametrize("decimals", [1, 9])
def test_continuous_search_is_exact(decimals):
    values = np.random.default_rng(1).lognormal(3, 1, 600).round(decimals)
    best = min((*slow_continuous(values, xmin), xmin) for xmin in np.unique(values)[:-2])
    fit = fit_tail(values)
    assert not fit.discrete
    assert (fit.distance, fit.gamma, fit.xmin) == pytest.approx(best)


def test_xmin_need_not_be_a_value():
    values = np.array([1, 5, 5, 6, 9, 30])
    fit = fit_tail(values, xmin=3)
    assert (fit.distance, fit.gamma) == pytest.approx(slow_discrete(values, 3))


@pytest.mark.parametrize("gamma", [1.001, 2.5, 30, 150])
@pytest.mark.parametrize("start", [1, 7, 40, 10**9])
def test_zeta_in_high_precision(gamma, start):
    with mpmath.workdps(400):
        exact = mpmath.zeta(gamma, start) * mpmath.mpf(start) ** gamma
    assert _zeta_moments(gamma, float(start))[0] == pytest.approx(float(exact), rel=1e-10)


def test_standard_error_is_the_spread_of_estimates():
    rng = np.random.default_rng(2)
    fits = [fit_tail(rng.zipf(3.0, 1000), xmin=1) for _ in range(600)]
    spread = np.std([fit.gamma for fit in fits])
    assert np.mean([fit.standard_error for fit in fits]) == pytest.approx(spread, rel=0.1)


def test_resampler_draws_the_body_and_the_law():
    data = Histogram.of([1] * 10 + [2, 2, 2, 3, 3, 5, 9, 14])
    law, rng = best_power_law(data, True, 2.0), np.random.default_rng(3)
    resampler = Resampler(data, law)
    drawn = np.concatenate([np.repeat(*resampler.draw(rng)) for _ in range(3000)])
    chances = np.append(10, 8 * np.arange(2, 20) ** -law.gamma / special.zeta(law.gamma, 2)) / 18
    seen = np.bincount(np.minimum(drawn, 20).astype(int))[1:]
    assert stats.chisquare(seen, len(drawn) * np.append(chances, 1 - chances.sum()))[1] > 1e-3


def test_bootstrap_rejects_a_geometric_law_with_any_number_of_workers():
    values = np.random.default_rng(4).geometric(0.2, 3000)
    one, two = (fit_tail(values, xmin=1, bootstrap=99, rng=1, workers=n) for n in (1, 2))
    assert one.p_value == 0.01
    assert one.to_dict() == two.to_dict()


def test_lognormal_rival_is_its_maximum_likelihood():
    values = np.random.default_rng(5).lognormal(1, 0.8, 3000)
    fit, tail = fit_tail(values, xmin=2, rivals=True), values[values >= 2]

    def loss(x):
        law = stats.lognorm(x[1], scale=np.exp(x[0]))
        return -(law.logpdf(tail) - law.logsf(2)).sum()

    best = optimize.minimize(loss, [1, 1], method="Nelder-Mead")
    own = stats.pareto(fit.gamma - 1, scale=2).logpdf(tail).sum()
    assert fit.rivals[0].log_ratio == pytest.approx(own + best.fun, abs=1e-3)
    assert list(fit.rivals[0].parameters.values()) == pytest.approx(best.x, abs=1e-3)
    assert fit.rivals[0].favoured == "lognormal"


def test_discrete_rivals_are_normalized():
    values = np.random.default_rng(6).geometric(0.002, 2000)
    fit, k = fit_tail(values, xmin=1, rivals=True), np.arange(1, 10**5)
    own = stats.zipf(fit.gamma).logpmf(values).sum()
    _, exponential, cut_off = fit.rivals
    geometric = stats.geom(1 / values.mean()).logpmf(values).sum()
    assert exponential.log_ratio == pytest.approx(own - geometric)
    weights = -cut_off.parameters["gamma"] * np.log(k) - cut_off.parameters["rate"] * k
    assert cut_off.log_ratio == pytest.approx(own - special.log_softmax(weights)[values - 1].sum())
    assert cut_off.log_ratio <= exponential.log_ratio


@pytest.mark.parametrize(
    "values",
    [
        [1, 2, 3],
        [1] * 999 + [2, 3],
        [10**9] * 50 + [10**9 + 1, 10**9 + 2],
        [1e-90, 1.0, 1e90],
        [0.1, 0.1000001, 0.1000002],
    ],
)
@pytest.mark.parametrize("bounded", [False, True])
def test_extreme_data_gives_numbers(values, bounded):
    ends = {"xmin": values[0], "xmax": values[-1] if bounded else None}
    fit = fit_tail(values, **ends, bootstrap=20, rivals=True, rng=1)
    ratios = [rival.log_ratio for rival in fit.rivals]
    assert np.isfinite([fit.gamma, fit.standard_error, fit.p_value, *ratios]).all()


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([], {}, "no values above 0"),
        ([0, 0], {}, "no values above 0"),
        ([3, 3, 0], {}, "every value above 0 is 3"),
        ([1, -2], {}, "not negative"),
        ([1, 2, np.nan], {}, "finite"),
        (["a"], {}, "sequence of numbers"),
        ([1, 2, 4], {"xmin": 2}, "largest value is 4"),
        ([1] * 50 + [9] * 5, {}, "three different values, but every value above 0 is 1 or 9"),
        ([7, 8, 9, 10, 11, 12], {}, "too narrow"),
        ([1, 2, 4], {"xmax": 3}, "xmax = 3 leaves fewer"),
        ([1, 2, 4], {"xmax": -1}, "xmax must be"),
        ([1, 2, 4], {"direction": "in"}, "directed"),
        ([1, 2, 4], {"bootstrap": 10**9}, "limited to 100,000"),
        ([1, 2], {"xmin": 0}, "xmin must be"),
        ([1.5, 2], {"discrete": True}, "whole numbers"),
    ],
)
def test_refusals(values, options, message):
    with pytest.raises(InputError, match=message):
        fit_tail(values, **options)
