import json
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import optimize, stats

import netsieve as ns
from netsieve.growth.likelihood import Likelihood
from netsieve.growth.posterior import log_prior
from netsieve.papers.growth_paper import figure_1, figure_2


def grown(alpha, theta, n=2000, **options):
    return ns.simulate_growth(alpha, theta, n, rng=1, **options)


@given(st.lists(st.integers(1, 3) | st.integers(1, 300), min_size=2, max_size=30))
def test_no_point_of_a_grid_beats_the_maximum(degrees):
    assume(len(set(degrees)) > 1)
    fit, n = ns.fit_growth(degrees), len(degrees)
    likelihood = Likelihood(fit.histogram)
    points = [(a, x - a) for a in np.linspace(0, 0.99, 15) for x in np.geomspace(0.01, 1e3, 15)]
    points += [(-a, a * k) for a in np.geomspace(0.01, 1e4, 20) for k in (n, n + 1, n + 3, 3 * n)]
    assert max(likelihood(*point) for point in points) <= fit.log_likelihood + 1e-6
    if math.isnan(fit.alpha):
        return
    assert fit.alpha_interval[0] <= fit.alpha <= fit.alpha_interval[1]
    assert ns.growth_log_likelihood(*fit.parameters, degrees) == fit.log_likelihood


@pytest.mark.parametrize("parameters", [(0.6, 3), (0.2, 200), (-0.5, 400)])
def test_profile_intervals_end_where_the_likelihood_has_fallen(parameters):
    fit = ns.fit_growth(grown(*parameters))
    likelihood = Likelihood(fit.histogram)

    def fall(function, bounds):
        best = optimize.minimize_scalar(lambda x: -function(x), bounds=bounds, method="bounded")
        return 2 * (fit.log_likelihood + best.fun)

    for alpha, theta in zip(fit.alpha_interval, fit.theta_interval, strict=True):
        least = max(-theta if theta < 0 else -theta / fit.n_nodes, -5)
        falls = (
            fall(lambda x, a=alpha: likelihood(a, x), (likelihood.least_theta(alpha), 2000)),
            fall(lambda x, t=theta: likelihood(x, t), (least, 1)),
        )
        assert falls == pytest.approx([stats.chi2.ppf(0.95, 1)] * 2, abs=0.01)


def test_posterior_against_a_plain_grid():
    fit = ns.fit_growth(grown(0.6, 3, 300), method="bayes", draws=50_000, rng=1)
    likelihood = Likelihood(fit.histogram)
    alphas, thetas = np.meshgrid(np.arange(0.201, 0.9, 0.002), np.arange(-0.9, 40, 0.1))
    alphas, thetas = alphas[thetas > -alphas], thetas[thetas > -alphas]
    returns = {alpha: likelihood.of_returns(alpha) for alpha in set(alphas)}
    logs = [
        likelihood.of_arrivals(a, t) + returns[a] + log_prior(a, t)
        for a, t in zip(alphas.tolist(), thetas.tolist(), strict=True)
    ]
    weights, levels = np.exp(logs - np.max(logs)) / (2 - alphas) ** 2, [0.025, 0.5, 0.975]
    for grid, row, draws, error in zip(
        (alphas, thetas), fit.rows(), fit.draws.T, (0.003, 0.2), strict=True
    ):
        exact = np.quantile(grid, levels, weights=weights, method="inverted_cdf")
        assert [row["low"], row["estimate"], row["high"]] == pytest.approx(exact, abs=error)
        assert np.quantile(draws, levels) == pytest.approx(exact, abs=error)


def test_moment_method_solves_equation_2():
    network = grown(0.6, 3)
    fit = ns.fit_growth(network, method="moments", gamma=1.5)
    assert ns.expected_nodes(0.5, fit.theta, 2000, asymptotic=True) == pytest.approx(fit.n_nodes)
    assert ns.fit_growth(network, method="moments").gamma == pytest.approx(
        ns.fit_tail(network).gamma
    )


def test_finite_population_and_its_limit():
    fit = ns.fit_growth(grown(-2, 100, 5000))
    assert (fit.regime, fit.population, fit.gamma) == ("finite population", 50, None)
    assert "no exponent between 1 and 2" in fit.headline()
    even = ns.fit_growth([10, 11, 12, 11, 11, 9])
    assert (even.regime, even.population, even.alpha_interval) == ("finite population", 6, None)
    assert math.isnan(even.alpha)
    for fit in even, ns.fit_growth([1, 2, 4, 9, 9, 9]):
        assert not any(word in repr(fit) for word in ("inf", "∞", "nan"))
    assert "α has no estimate" in json.loads(json.dumps(even.to_dict(), allow_nan=False))["summary"]
    assert ns.forecast_nodes([10, 11, 12, 11, 11, 9], 1000, rng=1).new_nodes < 0.5


def test_every_form_of_the_data_gives_one_fit():
    pairs = [("a", "b"), ("a", "b"), ("a", "a"), ("a", "c"), ("d", "a"), ("a", "e")]
    weighted = [("a", "b", 2), *((*pair, 1) for pair in pairs[2:])]
    fits = [
        ns.fit_growth(pairs),
        ns.fit_growth(pairs[::-1]),
        ns.fit_growth(nx.MultiGraph(pairs)),
        ns.fit_growth(weighted, weighted=True),
        ns.fit_growth([list("aaaaab"), ["b"], list("aacde")]),
        ns.fit_growth([list("aaa"), list("aab"), list("baa"), list("cde")], casts=True),
        ns.fit_growth(np.array([7, 2, 0, 1, 1, 1])),
    ]
    assert len({(fit.alpha, fit.theta) for fit in fits}) == 1
    assert [fit.describes for fit in fits] == ["process"] * 6 + ["degrees"]
    assert ns.fit_growth(weighted).ignored == ("weights",)


def test_process_fit_undoes_the_bias_of_merging():
    graph = grown(0.4, 30, 100_000, simple=True)
    plain, process = ns.fit_growth(graph), ns.fit_process(graph, simulations=200, rng=1)
    assert plain.describes == "simple graph"
    assert plain.alpha_interval[1] < 0.4
    assert process.alpha_interval[0] < 0.4 < process.alpha_interval[1]
    assert process.interactions_interval[0] < 100_000 < process.interactions_interval[1]


def test_process_fit_admits_when_nothing_matches():
    one, two = (
        ns.fit_process(nx.path_graph(500), simulations=200, rng=1, workers=n) for n in (1, 2)
    )
    assert (one.matched, one.alpha_interval) == (False, None)
    assert one.to_dict() == two.to_dict()


def test_check_tells_the_model_from_preferential_attachment():
    assert not ns.check_growth(grown(0.6, 3), simulations=39, rng=1).rejected
    assert ns.check_growth(nx.barabasi_albert_graph(1000, 3, 1), simulations=39, rng=1).rejected


def test_forecast_counts_the_ends_of_casts():
    network = grown(0.5, 50, 2000, size=5)
    fit, ahead = ns.fit_growth(network), ns.forecast_nodes(network, 2000, rng=1)
    steps = fit.theta + 10_000 + np.arange(10_000)
    exact = (fit.n_nodes + fit.theta / fit.alpha) * (np.prod(1 + fit.alpha / steps) - 1)
    assert ahead.new_nodes == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize(
    ("degrees", "options", "message"),
    [
        ([], {}, "no degrees"),
        ([8], {}, "single linked node"),
        ([1, 1, 1], {}, "has degree 1"),
        ([1.5, 2], {}, "whole numbers"),
        ([1, 2], {"method": "guess"}, "method must be"),
        ([1, 2], {"level": 95}, "level must"),
        ([1, 2], {"gamma": 1.5}, "gamma is for"),
        ([1, 2], {"method": "moments", "gamma": 2.5}, "between 1 and 2"),
        ([1] * 99 + [2] + [3], {"method": "moments"}, "fitted tail"),
        ([1, 2], {"weighted": True}, "no weights"),
    ],
)
def test_refusals(degrees, options, message):
    with pytest.raises(ns.InputError, match=message):
        ns.fit_growth(degrees, **options)


def test_figure_1(data):
    files = {
        "enron": "email-Enron.txt.gz",
        "wiki-vote": "wiki-Vote.txt.gz",
        "facebook": "facebook_combined.txt.gz",
        "actors": "actor.dat.gz",
    }
    rows = figure_1(
        {name: ns.read(data / "networks" / f, casts=name == "actors") for name, f in files.items()}
    )["rows"]
    thetas = [row["equation_2_theta"] for row in rows]
    assert thetas == pytest.approx([-0.629, 421.05, 143.16, -0.304], rel=1e-4, abs=1e-3)
    assert rows.pop(2)["regime"] == "finite population"
    fits = [row[name] for row in rows for name in ("mle_alpha", "mle_theta")]
    assert fits == pytest.approx([0.2055, 5451, 0.1545, 810.0, 0.5963, 17239], rel=3e-4)


def test_figure_2_shows_that_merging_steepens_the_tail():
    multigraph, simple, *_ = figure_2(n_interactions=10**6, rng=1)["rows"]
    assert multigraph["tail_gamma"] == pytest.approx(1.67, abs=0.06)
    assert simple["tail_gamma"] > multigraph["tail_gamma"] + 0.1


@pytest.mark.parametrize("method", ["mle", "bayes"])
def test_without_a_level_the_estimate_is_the_same(method):
    full, bare = (ns.fit_growth(grown(0.5, 9), method=method, level=x) for x in (0.95, None))
    assert (bare.alpha, bare.theta, bare.alpha_interval) == (full.alpha, full.theta, None)
    assert "Intervals" not in repr(bare)
