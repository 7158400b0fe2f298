"""The test of the order in time, and the forecasts for data that reject the model."""

import itertools

import numpy as np
import pytest

import netsieve as ns
from netsieve.growth import history as histories
from netsieve.growth.bounds import new_node_bounds
from netsieve.growth.history import History, compare_with_shuffles, history_of
from netsieve.growth.observed import observe
from netsieve.tails.histogram import Histogram

QUICK = {"simulations": 19, "draws": 500, "rng": 1}


def network(pairs, **values):
    pairs = np.asarray(pairs, np.int32)
    return ns.Network(np.arange(pairs.max() + 1), ns.Interactions(pairs.ravel(), **values))


def joining_log(n, seed=0):
    """One node joins in every tenth interaction, and the latest hundred interact."""
    return np.arange(n)[:, None] // 10 + np.random.default_rng(seed).integers(100, size=(n, 2))


def order_of(net, **options):
    history = history_of(net, observe(net), **options)
    return history and history.order


def test_shuffled_counts_follow_their_exact_law(monkeypatch):
    monkeypatch.setattr(histories, "SHUFFLES", 4000)
    casts, cuts = [[0, 1, 1], [0], [2, 3], [0, 2, 4], [5]], np.array([1, 2, 4])
    record = ns.Interactions(np.int32(np.concatenate(casts)), np.cumsum([0, *map(len, casts)]))
    drawn = histories._shuffled_counts(History.of(record, np.arange(5), "recorded"), cuts, 1)
    exact = [
        [len(set().union(*order[:cut])) for cut in cuts] for order in itertools.permutations(casts)
    ]
    outcomes, counts = np.unique(exact, axis=0, return_counts=True)
    shares = [(drawn == outcome).all(axis=1).mean() for outcome in outcomes]
    assert sum(shares) == pytest.approx(1)
    assert shares == pytest.approx(counts / 120, abs=0.02)


def test_the_order_of_simulated_networks_has_uniform_p_values():
    grown = (ns.simulate_growth(0.5, 10, 300, rng=seed) for seed in range(100))
    p_values = np.array(
        [compare_with_shuffles(history_of(net, observe(net)), 1).order_p_value for net in grown]
    )
    assert 0.35 < (p_values <= 0.5).mean() < 0.65
    assert (p_values <= 0.05).mean() < 0.12


def test_what_gives_the_order():
    pairs = joining_log(2000)
    assert order_of(network(pairs)) == "recorded"
    assert order_of(network(pairs), ordered=False) is None
    for column in 0, 1:
        by_node = network(pairs[np.argsort(pairs[:, column])])
        assert (order_of(by_node), order_of(by_node, ordered=True)) == (None, "recorded")
    assert order_of(ns.simulate_growth(0.5, 30, 500, simple=True, rng=1)) is None
    in_two_runs = np.roll(np.arange(2000.0), 700)
    assert order_of(network(pairs, weights=in_two_runs, weights_declared=False)) == "third column"
    assert order_of(network(pairs, weights=in_two_runs + 1)) == "recorded"


def test_rows_sorted_within_coarse_times_show_no_trend():
    pairs = ns.simulate_growth(0.5, 30, 4000, rng=1).interactions.pairs()
    days = np.arange(4000) // 2000
    net = network(pairs[np.lexsort((pairs[:, 0], days))], times=days)
    assert not ns.check_growth(net, simulations=19, rng=1).order_matters


@pytest.mark.parametrize("ahead", [300, 3000])
def test_the_forecast_follows_steady_joining_whatever_the_order_of_the_rows(ahead):
    pairs, rows = joining_log(3000), np.random.default_rng(1).permutation(3000)
    forecast = ns.forecast_nodes(network(pairs), ahead, **QUICK)
    timed = ns.forecast_nodes(network(pairs[rows], times=rows), ahead, **QUICK)
    assert (forecast.method, timed.order, timed.new_nodes) == ("trend", "time", forecast.new_nodes)
    assert forecast.new_nodes == pytest.approx(ahead / 10, rel=0.25)
    assert forecast.interval[0] < ahead / 10 < forecast.interval[1]
    assert forecast.check.rejected
    assert "recent trend" in forecast.headline()


def test_a_trend_that_cannot_be_tested_gives_no_number():
    net = network(joining_log(3000))
    assert "too short" in ns.forecast_nodes(net, 10**7, **QUICK).withheld
    assert ns.forecast_nodes(net, 0, **QUICK).interval == (0, 0)
    with pytest.raises(ns.InputError, match="in order"):
        ns.forecast_nodes([1, 2, 5], 10, method="trend")


@pytest.mark.parametrize("reach", [0.3, 1, 10])
def test_bounds_hold_for_rates_unlike_the_models(reach):
    rng, hits = np.random.default_rng(2), 0
    for rates in [np.repeat([0.1, 8], [3000, 500]), rng.lognormal(0, 1, 2000)] * 10:
        degrees = rng.poisson(rates)
        low, high = new_node_bounds(Histogram.of(degrees), reach, 1.96)
        hits += low <= ((degrees == 0) & (rng.poisson(reach * rates) > 0)).sum() <= high
    assert hits >= 18


def test_a_rejected_model_gives_no_number_far_ahead():
    degrees = np.random.default_rng(3).poisson(np.repeat([0.1, 8], [3000, 500]))
    near, far = (ns.forecast_nodes(degrees, n, **QUICK) for n in (2000, 200_000))
    assert near.method == far.method == "bounds"
    assert near.new_nodes == pytest.approx(3000 * np.exp(-0.1) * -np.expm1(-0.093), rel=0.2)
    assert far.new_nodes is None
    assert "does not fit" in far.headline()
    summary = ns.fit_growth(degrees).as_summary()
    assert (summary.alpha_interval, summary.population, summary.gamma) == (None, None, None)


@pytest.mark.parametrize("name", ["CollegeMsg", "email-Eu-core-temporal"])
def test_order_matters_in_the_message_logs(data, name):
    check = ns.check_growth(data / f"interactions/{name}.txt.gz", simulations=19, rng=1)
    assert check.order_matters
    assert check.order != "recorded"


@pytest.mark.parametrize(
    "call",
    [
        lambda: ns.check_growth([1, 2], simulations=10**9),
        lambda: ns.fit_process([1, 2], simulations=10**9),
        lambda: ns.fit_growth([1, 2], method="bayes", draws=10**9),
        lambda: ns.forecast_nodes([1, 2], 5, draws=10**9),
        lambda: ns.simulate_growth(0.5, 1, 1, size=10**9),
    ],
)
def test_limits(call):
    with pytest.raises(ns.InputError, match="is limited to"):
        call()
