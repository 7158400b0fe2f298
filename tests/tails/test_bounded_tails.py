"""Power laws with an upper bound, against sums and integrals taken the slow way."""

from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

from netsieve.tails import fit_tail
from netsieve.tails.bootstrap import Resampler
from netsieve.tails.histogram import Histogram
from netsieve.tails.search import best_power_law


def draw_whole(gamma, xmax, size, seed):
    k = np.arange(1, xmax + 1)
    return np.random.default_rng(seed).choice(k, size, p=special.softmax(-gamma * np.log(k)))


def slow_fit(values, xmin, xmax):
    tail, k = values[values >= xmin], np.arange(xmin, xmax + 1)
    gamma = optimize.brentq(
        lambda g: special.softmax(-g * np.log(k)) @ np.log(k) - np.log(tail).mean(), -90, 90
    )
    model = np.cumsum(special.softmax(-gamma * np.log(k)))
    return np.abs((tail <= k[:, None]).mean(axis=1) - model).max(), gamma


def test_the_known_bounded_exponent():
    file = Path(__file__).with_name("bounded_tail.txt")
    fit = fit_tail(file, xmin=1, xmax=50)
    assert fit.gamma == pytest.approx(1.488, abs=1e-3)
    law = stats.truncpareto(fit.gamma - 1, 50)
    assert fit.distance == pytest.approx(stats.ks_1samp(np.loadtxt(file), law.cdf).statistic)
    assert fit.survival([1, 7, 50, 60]) == pytest.approx(law.sf([1, 7, 50, 60]))
    assert fit_tail(file, xmax=50).gamma == pytest.approx(1.488, abs=0.03)


@pytest.mark.parametrize("gamma", [-1.5, 0, 0.6, 1, 1.5, 3])
def test_the_bounded_search_is_exact(gamma):
    values = draw_whole(gamma, 60, 500, 1)
    starts = [xmin for xmin in np.unique(values)[:-2] if xmin <= 30]
    fit = fit_tail(np.append(values, 1000), xmax=60)
    assert fit.distance == pytest.approx(min(slow_fit(values, x, 60)[0] for x in starts), abs=1e-5)
    assert fit.gamma == pytest.approx(slow_fit(values, fit.xmin, 60)[1], abs=2e-4)
    assert (fit.n_values, fit.n_above) == (500, 1)


def test_an_exponent_of_exactly_one():
    fit = fit_tail(np.geomspace(1, 100, 999), xmin=1, xmax=100)
    assert fit.gamma == pytest.approx(1, abs=2e-4)
    assert fit.standard_error == pytest.approx((12 / 999) ** 0.5 / np.log(100), rel=0.01)


@pytest.mark.parametrize("gamma", [-1, 0.5, 2])
def test_replicates_follow_the_bounded_law(gamma):
    data = Histogram.of(draw_whole(gamma, 12, 20, 2))
    law, rng = best_power_law(data, True, 1.0, 12.0), np.random.default_rng(3)
    resampler = Resampler(data, law)
    drawn = np.concatenate([np.repeat(*resampler.draw(rng)) for _ in range(2000)]).astype(int)
    chances = special.softmax(-law.gamma * np.log(np.arange(1, 13)))
    assert stats.chisquare(np.bincount(drawn)[1:], len(drawn) * chances)[1] > 1e-3


def test_rivals_share_the_bound():
    values, k = draw_whole(1.2, 40, 2000, 4), np.arange(1, 41)
    fit = fit_tail(values, xmin=1, xmax=40, rivals=True)
    own = special.log_softmax(-fit.gamma * np.log(k))[values - 1].sum()
    best = optimize.minimize_scalar(lambda rate: -special.log_softmax(-rate * k)[values - 1].sum())
    assert fit.rivals[1].log_ratio == pytest.approx(own + best.fun)
    assert [rival.favoured for rival in fit.rivals] == ["neither", "power law", "neither"]
