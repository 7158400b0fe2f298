from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest
from netsieve.groups.nulls import upper_quantile
from netsieve.groups.random_graphs import gnm, gnm_without_isolated
from scipy.stats import chisquare, expon

import netsieve as ns
from netsieve.groups import rewire
from tests.groups.reference import network_from, network_of, plant, recovers


def assert_uniform(graphs, n, m, allowed):
    possible = [
        links
        for links in combinations(combinations(range(n), 2), m)
        if allowed(np.bincount(np.ravel(links), minlength=n))
    ]
    draws = islice(graphs, 25 * len(possible))
    seen = Counter(tuple(map(tuple, graph.links().tolist())) for graph in draws)
    assert set(seen) == set(possible)
    assert chisquare(list(seen.values()))[1] > 1e-3


def test_gnm_is_uniform():
    rng = np.random.default_rng(0)
    assert_uniform(iter(lambda: gnm(5, 3, rng), None), 5, 3, lambda degrees: True)


@pytest.mark.parametrize(("n", "m"), [(6, 3), (5, 3), (5, 4), (5, 8)])
def test_gnm_without_isolated_is_uniform(n, m):
    assert_uniform(gnm_without_isolated(n, m, np.random.default_rng(0)), n, m, np.all)


def test_rewiring_is_uniform_over_graphs_with_the_same_degrees():
    graph = network_of(6, [(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (4, 5)]).graph
    rng = np.random.default_rng(0)
    rewired = (rewire(graph, rng) for _ in range(10**6))
    assert_uniform(rewired, 6, 6, lambda degrees: (degrees == graph.degrees).all())


def test_upper_quantile_is_unbiased_for_an_exponential_tail():
    draws = np.random.default_rng(0).exponential(size=(2000, 64))
    estimates = [upper_quantile(list(row), 0.01) for row in draws]
    assert np.mean(estimates) == pytest.approx(expon.isf(0.01), rel=0.02)


@pytest.mark.parametrize("degree", [1.5, 4, 12])
def test_random_graphs_rarely_have_a_group(degree):
    rng = np.random.default_rng(1)
    graphs = (network_from(gnm(200, round(100 * degree), rng)) for _ in range(300))
    assert sum(len(ns.extract_groups(graph, max_groups=1, rng=rng)) for graph in graphs) <= 9


@pytest.mark.parametrize("null", ["degrees", "growth"])
def test_hubs_alone_beat_only_the_random_null(null):
    grown = [ns.simulate_growth(0.5, 30, 800, rng=seed) for seed in range(5)]
    assert all(ns.extract_groups(network, max_groups=1, rng=1) for network in grown)
    assert sum(len(ns.extract_groups(network, null=null, rng=1)) for network in grown) <= 1


@pytest.mark.parametrize("null", ["random", "degrees", "growth"])
def test_a_planted_community_beats_every_null(null):
    network, *truth = plant("community", np.random.default_rng(0), n=400, m=800)
    (group,) = ns.extract_groups(network, null=null, rng=1)
    assert recovers(group, *truth)
    assert 2 * group.n_nodes < group.threshold < group.located.W


@pytest.mark.parametrize("null", ["random", "degrees", "growth"])
@pytest.mark.parametrize(
    "links",
    [
        [(0, 1)],
        [(2 * i, 2 * i + 1) for i in range(100)],
        [(0, leaf) for leaf in range(1, 100)],
        list(combinations(range(12), 2)),
    ],
    ids=["link", "matching", "star", "complete"],
)
def test_graphs_without_structure_have_no_group(links, null):
    assert len(ns.extract_groups(links, null=null, rng=1)) == 0
