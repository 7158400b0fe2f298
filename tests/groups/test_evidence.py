"""The test of a group: against a slow version, and against the exact law of tiny graphs."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netsieve as ns
from netsieve.groups import Judge
from netsieve.groups.judging.evidence import naming_cost
from netsieve.groups.modes import two_modes
from netsieve.groups.pairs import Pairs
from tests.groups.graphs import block_links, heavy_tailed_links, network_of, uniform_links
from tests.groups.reference import graphs_with_degrees, naive_ratio

SHAPES = {
    "community": (range(12), range(12)),
    "module": (range(6), range(6, 16)),
    "core-periphery": (range(5), range(16)),
    "mixture": (range(10), range(5, 15)),
    "half": (range(25), range(25)),
}


def ratio_of(network, S, T, **options):
    judge, pairs = Judge(network, **options), Pairs.of_sides([(np.array(S), np.array(T))])
    return (judge.evidence(pairs) + judge.court.naming_costs(judge.arena.placed(pairs)))[0]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", ["plain", "hubs", "two modes", "crawl"])
def test_the_ratio_is_that_of_a_fit_to_every_pair(shape, form):
    rng, n, (S, T) = np.random.default_rng(1), 50, SHAPES[shape]
    noise = (heavy_tailed_links if form == "hubs" else uniform_links)(n, 220, rng)
    is_odd = np.arange(n) % 2 == 1
    can_link = {
        "two modes": np.not_equal.outer(is_odd, is_odd),
        "crawl": np.logical_or.outer(is_odd, is_odd),
    }
    can_link = can_link.get(form, np.ones((n, n), bool))
    links = [link for link in noise.tolist() + block_links(S, T, 0.7, rng) if can_link[*link]]
    interactions = network_of(n, links).interactions
    network = ns.Network(range(n), interactions, crawled=is_odd if form == "crawl" else None)
    adjacency = np.zeros((n, n))
    adjacency[tuple(network.graph.links().T)] = 1
    kinds = is_odd * (form in ("two modes", "crawl"))
    expected = naive_ratio(adjacency + adjacency.T, can_link, S, T, kinds)
    assert expected > 5
    # Nodes of like degree share a fitness, which the slow version does not round.
    assert ratio_of(network, S, T) == pytest.approx(expected, rel=0.03, abs=0.5)


def test_a_flow_is_judged_as_a_module_of_senders_and_receivers():
    rng, n, S, T = np.random.default_rng(1), 30, range(8), range(8, 18)
    arcs = np.argwhere(rng.random((n, n)) < 0.15).tolist() + block_links(S, T, 0.7, rng)
    network = network_of(n, [(u, v) for u, v in arcs if u != v], directed=True)
    adjacency = np.zeros((2 * n, 2 * n))
    adjacency[tuple((network.interactions.pairs() + np.array([0, n])).T)] = 1
    can_link = np.kron([[0, 1], [1, 0]], 1 - np.eye(n))
    expected = naive_ratio(adjacency, can_link, S, np.add(T, n), np.arange(2 * n) // n)
    # The slow version takes no account of two-way arcs, which cost this flow a little.
    assert 0.9 * expected < ratio_of(network, S, T, use_direction=True) < expected
    assert ratio_of(network, T, S, use_direction=True) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "degrees", [[2] * 8, [3] * 8, [4, 4, 2, 2, 2, 2, 1, 1], [5, 3, 2, 2, 1, 1, 1, 1, 1, 1]]
)
@pytest.mark.parametrize(
    ("S", "T"),
    [
        ((0, 1, 2, 3), (0, 1, 2, 3)),
        ((2, 3, 4), (2, 3, 4)),
        ((0, 1), (2, 3, 4)),
        ((0,), (4, 5, 6, 7)),
    ],
)
def test_the_ratio_is_at_most_a_unit_above_the_exact_log_tail_given_the_degrees(degrees, S, T):
    counts, examples = Counter(), {}
    for links in graphs_with_degrees(degrees):
        key = sum((u in S and v in T) or (u in T and v in S) for u, v in links)
        counts[key] += 1
        examples[key] = links
    for covered, links in examples.items():
        tail = sum(count for key, count in counts.items() if key >= covered) / counts.total()
        network = network_of(len(degrees), links)
        if two_modes(network) is None:
            assert ratio_of(network, S, T) <= -math.log(tail) + 1


@pytest.mark.parametrize("size", [3, 4, 5, 8])
def test_a_lone_clique_gets_no_more_than_its_exact_chance_in_a_pairing(size):
    links = uniform_links(5000, 10_000, np.random.default_rng(0)) + size
    network = network_of(5000 + size, [*combinations(range(size), 2), *links])
    ends = 2 * network.n_links
    exact = sum(math.log(ends - 1 - 2 * i) for i in range(math.comb(size, 2)))
    exact -= size * math.lgamma(size)
    assert exact - 1.5 <= ratio_of(network, range(size), range(size)) <= exact + 0.5


@pytest.mark.parametrize("n", [3, 6])
def test_the_prior_over_all_pairs_sums_to_less_than_one(n):
    counts = np.array([np.bincount(roles, minlength=4) for roles in product(range(4), repeat=n)])
    counts = counts[(counts[:, 1] + counts[:, 3] > 0) & (counts[:, 2] + counts[:, 3] > 0)]
    assert 0.5 < np.exp(-naming_cost(np.full(len(counts), n), counts)).sum() < 1


@given(st.integers(0, 1000), st.booleans())
def test_evidence_ignores_the_order_of_sides_nodes_and_batches(seed, heavy):
    rng = np.random.default_rng(seed)
    S, T = (np.unique(rng.choice(40, 12)) for _ in range(2))
    links = np.array(uniform_links(40, 120, rng).tolist() + block_links(S, T, rng.random(), rng))
    weights, new = rng.lognormal(size=len(links)), rng.permutation(40)
    one = Judge(network_of(40, links, weights=weights), use_weights=heavy)
    other = Judge(network_of(40, new[links], weights=1000 * weights), use_weights=heavy)
    evidence = one.evidence([(S, S), (S, T), (T, S)])
    assert evidence[1] == pytest.approx(evidence[2], abs=0.02)
    assert other.evidence([(new[S], new[T])])[0] == pytest.approx(evidence[1], abs=0.02)


def test_sets_without_links_have_no_evidence():
    judge = Judge(network_of(9, list(combinations(range(5), 2))))
    nothing = np.zeros(0, np.int32)
    assert (judge.evidence([(nothing, nothing), (np.arange(5, 9), np.arange(5, 9))]) < 0).all()


def test_heft_is_standard_normal_in_noise_and_the_same_at_both_ends():
    rng = np.random.default_rng(0)
    links = uniform_links(500, 8000, rng)
    weights = rng.pareto(1, 8000) * rng.lognormal(0, 1, 500)[links].prod(1)
    arena = Judge(network_of(500, links, weights=weights), use_weights=True).arena
    matrix = np.zeros((500, 500))
    matrix[np.repeat(range(500), arena.degrees), arena.graph.indices] = arena.heft
    assert (matrix == matrix.T).all()
    assert 0.9 < arena.heft.std() <= 1
    # A node's links are no heavier together than chance has them, though its weights are.
    assert (matrix.sum(1) ** 2 / arena.degrees).mean() < 0.2
