from collections import Counter
from itertools import combinations, islice

import numpy as np
from scipy.stats import chisquare

from netsieve.groups import rewire
from netsieve.groups.paper.random_graphs import gnm
from tests.groups.graphs import network_of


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


def test_rewiring_is_uniform_over_graphs_with_the_same_degrees():
    graph = network_of(6, [(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (4, 5)]).graph
    rng = np.random.default_rng(0)
    rewired = (rewire(graph, rng) for _ in range(10**6))
    assert_uniform(rewired, 6, 6, lambda degrees: (degrees == graph.degrees).all())
