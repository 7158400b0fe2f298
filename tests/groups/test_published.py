from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare, ks_2samp

import netsieve as ns
from netsieve.groups.paper.objective import objective
from netsieve.groups.paper.published import toggle_climbs
from tests.groups.graphs import network_of
from tests.groups.reference import naive_w

LINKS = [(0, 1), (1, 2), (0, 2), (2, 3)]


def exact_ends_of_a_climb(n, steps, window):
    """The probability of each final (S, T), by following every proposal."""

    @cache
    def score(pair):
        valid = all(0 < len(side) < n for side in pair)
        return round(naive_w(n, LINKS, *pair), 9) if valid else -np.inf

    starts = [(frozenset([u]), frozenset([v])) for u in range(n) for v in range(n)]
    running = {(pair, score(pair), False): 1 / n**2 for pair in starts}
    ended = Counter()
    for step in range(1, steps + 1):
        following = Counter()
        for ((S, T), noted, flat), chance in running.items():
            for proposal in [(S ^ {u}, T) for u in range(n)] + [(S, T ^ {u}) for u in range(n)]:
                pair = proposal if score(proposal) > score((S, T)) else (S, T)
                state = (pair, noted, flat)
                if step % window == 0:
                    state = (pair, score(pair), score(pair) == noted)
                if state[2] or step == steps:
                    ended[pair] += chance / (2 * n)
                else:
                    following[state] += chance / (2 * n)
        running = following
    return ended


@pytest.mark.parametrize(("steps", "window"), [(3, 10), (40, 3)])
def test_climbs_end_with_the_exact_distribution(steps, window):
    graph, runs = network_of(4, LINKS).graph, 30_000
    seen = Counter()
    for seed in np.random.default_rng(0).integers(2**62, size=runs).tolist():
        role = toggle_climbs(*graph, steps, window, 1, seed)[1].tolist()
        seen[tuple(frozenset(u for u in range(4) if role[u] & side) for side in (1, 2))] += 1
    exact = exact_ends_of_a_climb(4, steps, window)
    assert set(seen) <= set(exact)
    assert chisquare([seen[pair] for pair in exact], [runs * p for p in exact.values()])[1] > 1e-3


def plain_climb(graph, steps, window, rng):
    """The final W of one climb that makes every proposal."""
    n = graph.n_nodes
    neighbours = [set(row.tolist()) for row in np.split(graph.indices, graph.indptr[1:-1])]

    def score(S, T):
        links = sum(len(neighbours[u] & T) for u in S)
        volume = sum(len(neighbours[u]) for u in S)
        return objective(n, len(S), len(T), links, volume) if S and T else -np.inf

    pair = [{int(node)} for node in rng.integers(n, size=2)]
    notes = [now := score(*pair)]
    for step, slot in enumerate(rng.integers(2 * n, size=steps).tolist(), 1):
        pair[slot // n] ^= {slot % n}
        if (proposed := score(*pair)) > now + 1e-9:
            now = proposed
        else:
            pair[slot // n] ^= {slot % n}
        if step % window == 0:
            notes.append(now)
            if notes[-2] == now:
                break
    return now


def test_skipping_failures_keeps_the_distribution_of_w():
    graph = ns.as_network(nx.connected_caveman_graph(12, 6)).graph
    rng = np.random.default_rng(0)
    plain = [plain_climb(graph, 600, 100, rng) for _ in range(2000)]
    seeds = rng.integers(2**62, size=20_000).tolist()
    skipping = [toggle_climbs(*graph, 600, 100, 1, seed)[0] for seed in seeds]
    assert ks_2samp(np.round(plain, 6), np.round(skipping, 6)).pvalue > 0.01


def test_football(data):
    network = ns.read(data / "networks/football.gml")
    first, *rest = ns.extract_groups(network, protocol="published", rng=1)
    assert (round(first.W, 6), first.s, first.t, first.links, first.links_out) == (
        823,
        9,
        9,
        72,
        25,
    )
    assert network.n_links - first.links_removed == 577
    assert 10 <= len(rest) <= 14


def test_only_the_largest_component_is_searched():
    clique = [(u, v) for u in range(5) for v in range(u)]
    path = [(u, u + 1) for u in range(10, 20)]
    (group,) = ns.extract_groups(
        clique + path, protocol="published", max_groups=1, null=None, rng=1
    )
    assert min(group.S + group.T) >= 10
    assert group.n_nodes == 11


@pytest.mark.parametrize(
    "setting",
    [
        {"restarts": 0},
        {"steps": 1.5},
        {"percentile": 101},
        {"steps": 10**30},
        {"restarts": 10**9},
        {"random_graphs": 10**9},
    ],
)
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(ns.InputError, match=next(iter(setting))):
        ns.PublishedSettings(**setting)
