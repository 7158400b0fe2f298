"""Every sampler against the exact law of its definition, on a tiny graph."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.special import chdtrc

from netsieve.network import Interactions, Network
from netsieve.sampling import SAMPLERS, parse_sampler, sample
from netsieve.sampling.routes import Routes
from tests.sampling import definitions as exact

# A triangle, a square and a leaf, with no symmetry.
LINKS = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 4), (1, 5)]
GRAPH = {node: set(others) for node, others in nx.Graph(LINKS).adj.items()}
NETWORK = Network(range(6), Interactions(np.int32(LINKS).ravel()))
DRAWS = 20_000

LAWS = {
    "nodes": lambda g, k: exact.weighted_nodes(g, k, dict.fromkeys(g, 1)),
    "rnd": lambda g, k: exact.weighted_nodes(g, k, {v: len(g[v]) for v in g}),
    "pagerank:damping=0.6": lambda g, k: exact.weighted_nodes(g, k, nx.pagerank(nx.Graph(g), 0.6)),
    "neighbours": exact.with_neighbours,
    "rls": exact.picked_links,
    "rli": lambda g, k: exact.picked_links(g, k, keep="induced"),
    "rlp": lambda g, k: exact.picked_links(g, k, keep="partial"),
    "node-link": lambda g, k: exact.picked_links(g, k, p=1),
    "hybrid:p=0.5:unit=links": lambda g, k: exact.picked_links(g, k, p=0.5, unit="links"),
    "interactions": lambda g, k: exact.picked_links(g, k, unit="links"),
    "interactions:unit=nodes": exact.picked_links,
    "bfs": lambda g, k: exact.fire(g, k, 1, keep_tree=False),
    "bfs:keep=tree": lambda g, k: exact.fire(g, k, 1),
    "dfs": exact.depth_first,
    "snowball:k=2": lambda g, k: exact.snowball(g, k, 2),
    "ffs": lambda g, k: exact.fire(g, k, 0.7),
    "ffs:p=0.2": lambda g, k: exact.fire(g, k, 0.2),
    "rds:seeds=1:coupons=2": lambda g, k: exact.referrals(g, k, 1, 2, 1),
    "rds:seeds=2:coupons=1:p=0.6": lambda g, k: exact.referrals(g, k, 2, 1, 0.6),
    "spiky": lambda g, k: exact.spiky_ball(g, k, 0.2, 1, -1, 0),
    "spiky:initial=0.5": lambda g, k: exact.spiky_ball(g, k, 0.2, 2, -1, 0),
    "spiky:mode=edgeball:p=0.7": lambda g, k: exact.spiky_ball(g, k, 0.7, 1, 0, 0),
    "spiky:mode=hubball:power=2:initial=0.5": lambda g, k: exact.spiky_ball(g, k, 0.2, 2, 2, 0),
    "spiky:mode=coreball:p=0.7:initial=0.5": lambda g, k: exact.spiky_ball(g, k, 0.7, 2, 0, 1),
    "spiky:mode=firecoreball:initial=0.5": lambda g, k: exact.spiky_ball(g, k, 0.2, 2, -1, 1),
    "exs": lambda g, k: exact.expansion(g, k, lambda x, _: 1 - 0.9**x),
    "exs:beta=0.1": lambda g, k: exact.expansion(g, k, lambda x, _: 1 - 0.1**x),
    "greedy-expansion": lambda g, k: exact.expansion(g, k, lambda x, best: x == best),
    "diffusion": lambda g, k: exact.diffusion(g, k, keep_tree=False),
    "diffusion-tree": lambda g, k: exact.diffusion(g, k, keep_tree=True),
    "paths": exact.shortest_paths,
    "walk": exact.simple_walk,
    "restart:p=0.5": lambda g, k: exact.teleporting_walk(g, k, 0.5, home=True),
    "jump:p=0.3": lambda g, k: exact.teleporting_walk(g, k, 0.3, home=False),
    "metropolis": lambda g, k: exact.metropolis_walk(g, k, 1),
    "metropolis:alpha=2": lambda g, k: exact.metropolis_walk(g, k, 2),
    "non-backtracking": exact.non_backtracking_walk,
    "loop-erased": lambda g, k: exact.simple_walk(g, k, keep_tree=True),
    "circulated": exact.circulated_walk,
    "common-neighbour": exact.common_neighbour_walk,
    "frontier:walkers=2": exact.frontier_walk,
}


def outcomes(spec, size):
    """Counts of (nodes, links), from the sampler's own draw: a `Sample` each would be slow."""
    name, options = parse_sampler(spec)
    rng = np.random.default_rng(1)
    counts, routes = Counter(), Routes(NETWORK)
    for _ in range(DRAWS):
        picked = SAMPLERS[name].draw(routes, size, rng, **options)
        nodes = frozenset(picked.nodes.tolist())
        if picked.rows is not None:
            pairs = [LINKS[row] for row in picked.rows]
        elif picked.links is not None:
            pairs = picked.links.tolist()
        else:
            pairs = [pair for pair in LINKS if nodes.issuperset(pair)]
        counts[nodes, frozenset(exact.link(u, v) for u, v in pairs if u != v)] += 1
    return counts


def p_value(counts, law):
    if not counts.keys() <= law.keys():
        return 0.0
    expected = {outcome: chance * counts.total() for outcome, chance in law.items()}
    statistic = sum((counts[outcome] - mean) ** 2 / mean for outcome, mean in expected.items())
    return chdtrc(len(law) - 1, statistic)


def test_every_sampler_has_a_law():
    assert {parse_sampler(spec).name for spec in LAWS} == set(SAMPLERS)


@pytest.mark.parametrize("spec", LAWS)
def test_sampler_follows_its_definition(spec):
    law = LAWS[spec](GRAPH, 4)
    assert sum(law.values()) == pytest.approx(1)
    assert p_value(outcomes(spec, 4), law) > 1e-4


@pytest.mark.parametrize(
    ("spec", "other"),
    [
        ("walk", "circulated"),
        ("walk", "common-neighbour"),
        ("ffs:p=0.5", "ffs"),
        ("nodes", "pagerank:damping=0.6"),
        ("exs:beta=0", "exs"),
    ],
)
def test_the_comparison_tells_near_samplers_apart(spec, other):
    assert p_value(outcomes(spec, 4), LAWS[other](GRAPH, 4)) < 1e-4


@pytest.mark.parametrize(("spec", "power"), [("metropolis", 0), ("walk", 1), ("circulated", 1)])
def test_walks_visit_nodes_as_their_stationary_law_says(spec, power):
    graph = nx.barabasi_albert_graph(2000, 2, seed=1)
    network = Network(range(2000), Interactions(np.int32(graph.edges).ravel()))
    walks = [sample(network, spec, fraction=1, rng=seed) for seed in range(10)]
    visits = sum(np.bincount(walk.visits) for walk in walks)
    weights = network.degrees**power
    for low, high in [(2, 2), (3, 5), (6, 20), (21, 2000)]:
        kind = (low <= network.degrees) & (network.degrees <= high)
        assert visits[kind].sum() / visits.sum() == pytest.approx(
            weights[kind].sum() / weights.sum(), rel=0.06
        )
