"""Samplers that follow direction and weights, against their exact laws on tiny networks.

Here a graph maps each node to {neighbour: weight}, and an outcome is a set of nodes.
"""

from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from netsieve.sampling import SAMPLERS, parse_sampler
from netsieve.sampling.routes import Routes
from tests.sampling import definitions as exact
from tests.sampling.definitions import NONE, Done, in_proportion, in_weighted_order, uniformly
from tests.sampling.test_distributions import p_value

# A cycle with a two-way pair, a node with no way out (4), and a trap (5 and 6).
ARCS = [
    (0, 1, 1), (1, 0, 5), (1, 2, 2), (2, 0, 1), (2, 3, 4), (0, 3, 3), (3, 1, 1), (3, 4, 2),
    (1, 5, 1), (5, 6, 2), (6, 5, 1), (0, 1, 2),
]  # fmt: skip
NETWORK = ns.Network(
    range(7),
    ns.Interactions(np.int32(ARCS)[:, :2].ravel(), directed=True, weights=np.float64(ARCS)[:, 2]),
)
SIZE, DRAWS = 4, 3000
WAYS = {"direction": (True, False), "weights": (False, True), "both": (True, True)}


def graph_of(use_direction, use_weights):
    graph = {node: Counter() for node in range(7)}
    for u, v, weight in ARCS:
        for source, target in [(u, v)] if use_direction else [(u, v), (v, u)]:
            graph[source][target] = graph[source][target] + weight if use_weights else 1
    return graph


def as_networkx(graph):
    return nx.DiGraph({u: {v: {"weight": w} for v, w in graph[u].items()} for u in graph})


def fresh(graph, node, nodes):
    return {v: weight for v, weight in graph[node].items() if v not in nodes}


def new_seed(graph, nodes):
    return uniformly((v,) for v in graph if v not in nodes)


def grow(graph, next_nodes):
    """Add what `next_nodes` draws; with nothing to draw, a new uniform seed."""
    return exact.grow(graph, SIZE, lambda nodes: next_nodes(nodes) or new_seed(graph, nodes))


def by_weight(graph, weights):
    return exact.weighted_nodes(graph, SIZE, weights)


def stars(graph):
    orders = [
        (chance / len(graph), (centre, *order))
        for centre in graph
        for chance, order in in_weighted_order(graph[centre], len(graph[centre]))
    ]
    return grow(graph, lambda _: orders)


def links(graph, p):
    strength = {u: graph[u].total() for u in graph if graph[u]}
    total = sum(strength.values())
    weights = {
        (u, v): (1 - p) * w / total + p * w / strength[u] / len(strength)
        for u in graph
        for v, w in graph[u].items()
    }

    def moves(nodes):
        if len(nodes) >= SIZE:
            return [(1, Done(nodes))]
        return [(chance, nodes | set(pair)) for chance, pair in in_proportion(weights)]

    return exact.law(graph, [(1, NONE)], moves)


def search(graph, calls, last_first=False, seed_weights=None):
    def moves(state):
        nodes, queue = state
        if len(nodes) == SIZE:
            yield 1, Done(nodes)
        elif not queue:
            weights = {v: (seed_weights or {}).get(v, 1) for v in graph if v not in nodes}
            yield from ((chance, (nodes | {v}, (v,))) for chance, v in in_proportion(weights))
        else:
            others = fresh(graph, queue[0], nodes)
            for chance, new in in_weighted_order(
                others, min(calls, len(others), SIZE - len(nodes))
            ):
                following = new + queue if last_first and new else queue[1:] + new
                yield chance, (nodes | set(new), following)

    return exact.law(graph, [(1, (NONE, ()))], moves)


def diffusion(graph):
    def next_nodes(nodes):
        rates = Counter()
        for u in nodes:
            rates.update({(v,): w / graph[u].total() for v, w in fresh(graph, u, nodes).items()})
        return in_proportion(rates)

    return grow(graph, next_nodes)


def expansion(graph, weigh):
    def next_nodes(nodes):
        covered = nodes.union(*(graph[v] for v in nodes))
        gains = {(v,): len(fresh(graph, v, covered)) for v in covered - nodes}
        weights = {v: weigh(gain, max(gains.values())) for v, gain in gains.items()}
        return in_proportion(weights) or uniformly(list(gains))

    return grow(graph, next_nodes)


def one_link_a_layer(graph):
    def moves(state):
        nodes, node = state
        alive = [v for v in nodes if fresh(graph, v, nodes)]
        if len(nodes) == SIZE:
            return [(1, Done(nodes))]
        if node in alive:
            return [(c, (nodes | {v}, v)) for c, v in in_proportion(fresh(graph, node, nodes))]
        seeds = [(c, (nodes | {v}, v)) for c, (v,) in new_seed(graph, nodes)]
        return uniformly((nodes, v) for v in alive) or seeds

    return exact.law(graph, [(1, (NONE, None))], moves)


def paths(graph):
    other = as_networkx(graph)
    found = [
        (chance / 42, tuple(path))
        for u, v in permutations(graph, 2)
        for chance, path in uniformly(
            map(tuple, nx.all_shortest_paths(other, u, v) if nx.has_path(other, u, v) else [[u]])
        )
    ]
    return grow(graph, lambda _: found)


def is_dead_end(graph, node, nodes):
    traps = nx.attracting_components(as_networkx(graph))
    return any(node in trap and trap <= nodes for trap in traps)


def walk(graph, step, p=0.0, home=False):
    """`step(node, previous)` lists (chance, next node)."""
    other = as_networkx(graph)

    def moves(state):
        nodes, node, previous, seed = state
        if len(nodes) == SIZE:
            yield 1, Done(nodes)
            return
        if node is None or (home and nx.descendants(other, seed) <= nodes):
            yield from ((c, (nodes | {v}, v, None, v * home)) for c, (v,) in new_seed(graph, nodes))
            return
        leaves = 1 if is_dead_end(graph, node, nodes) else p
        targets = [(leaves * c, v) for c, v in uniformly([seed] if home else list(graph))]
        targets += [((1 - leaves) * c, v) for c, v in (step(node, previous) if leaves < 1 else [])]
        yield from ((c, (nodes | {v}, v, node, seed)) for c, v in targets if c)

    return exact.law(graph, [(1, (NONE, None, None, None))], moves)


def simple(graph):
    return lambda u, _: in_proportion(graph[u])


def metropolis(graph):
    def step(u, _):
        for chance, v in in_proportion(graph[u]):
            accept = min(1, graph[u].total() / graph[v].total()) if graph[v] else 1
            yield from [(chance * accept, v), (chance * (1 - accept), u)]

    return step


def onward(graph):
    return lambda u, back: in_proportion(fresh(graph, u, {back}) or graph[u])


def away_from_triangles(graph):
    near = {u: set(others) for u, others in graph_of(False, False).items()}
    return lambda u, _: in_proportion(
        {
            v: w * (1 - len(near[u] & near[v]) / min(len(near[u]), len(near[v])))
            for v, w in graph[u].items()
        }
    )


def frontier(graph):
    def moves(state):
        nodes, last, other = state
        if len(nodes) == SIZE:
            return [(1, Done(nodes))]
        if is_dead_end(graph, last, nodes):
            return uniformly((nodes | {v}, v, other) for v in graph)
        weights = Counter()
        for u, stays in [(last, other), (other, last)]:
            weights.update({(nodes | {v}, v, stays): w for v, w in graph[u].items()})
        return in_proportion(weights)

    return exact.law(graph, uniformly((frozenset(w), *w) for w in permutations(graph, 2)), moves)


LAWS = {
    "rnd": lambda g: by_weight(g, dict(as_networkx(g).degree(weight="weight"))),
    "pagerank": lambda g: by_weight(g, nx.pagerank(as_networkx(g))),
    "neighbours": stars,
    "rli": lambda g: links(g, 0),
    "hybrid:p=0.5": lambda g: links(g, 0.5),
    "node-link": lambda g: links(g, 1),
    "bfs": lambda g: search(g, SIZE),
    "ffs:p=1": lambda g: search(g, SIZE),
    "snowball": lambda g: search(g, SIZE),
    "dfs": lambda g: search(g, 1, last_first=True),
    "rds:seeds=1:coupons=1": lambda g: search(g, 1, False, {v: g[v].total() for v in g}),
    "diffusion": diffusion,
    "spiky:p=0.01": one_link_a_layer,
    "exs:beta=0.5": lambda g: expansion(g, lambda x, _: 1 - 0.5**x),
    "greedy-expansion": lambda g: expansion(g, lambda x, best: x == best),
    "paths": paths,
    "walk": lambda g: walk(g, simple(g)),
    "jump:p=0.3": lambda g: walk(g, simple(g), 0.3),
    "restart:p=0.3": lambda g: walk(g, simple(g), 0.3, home=True),
    "metropolis": lambda g: walk(g, metropolis(g)),
    "non-backtracking": lambda g: walk(g, onward(g)),
    "common-neighbour": lambda g: walk(g, away_from_triangles(g)),
    "frontier:walkers=2": frontier,
}
CASES = [
    (spec, way)
    for spec in LAWS
    for way in WAYS
    if way == "direction" or "weights" in SAMPLERS[parse_sampler(spec).name].follows
]


def drawn_nodes(spec, way):
    name, options = parse_sampler(spec)
    routes = Routes(NETWORK, use_direction=WAYS[way][0], use_weights=WAYS[way][1])
    rng = np.random.default_rng(1)
    draws = (SAMPLERS[name].draw(routes, SIZE, rng, **options) for _ in range(DRAWS))
    return Counter(frozenset(picked.nodes.tolist()) for picked in draws)


def law_of_nodes(spec, way):
    law = Counter()
    for (nodes, _), chance in LAWS[spec](graph_of(*WAYS[way])).items():
        law[nodes] += chance
    assert law.total() == pytest.approx(1)
    return law


@pytest.mark.parametrize(("spec", "way"), CASES)
def test_sampler_follows_its_definition(spec, way):
    assert p_value(drawn_nodes(spec, way), law_of_nodes(spec, way)) > 1e-4


@pytest.mark.parametrize("spec", ["rli", "bfs", "walk", "diffusion"])
def test_the_comparison_sees_the_weights(spec):
    assert p_value(drawn_nodes(spec, "direction"), law_of_nodes(spec, "both")) < 1e-4


def test_interactions_are_drawn_by_weight():
    routes, rng = Routes(NETWORK, use_weights=True), np.random.default_rng(1)
    draw = SAMPLERS["interactions"].draw
    rows = Counter(draw(routes, 1, rng, unit="interactions").rows[0] for _ in range(DRAWS))
    assert p_value(rows, {row: arc[2] / 25 for row, arc in enumerate(ARCS)}) > 1e-4


def test_a_circulated_walk_uses_each_way_out_in_turn():
    wheel = nx.DiGraph([(0, v) for v in range(1, 9)] + [(v, 0) for v in range(1, 9)])
    part = ns.sample(wheel, "circulated", size=9, start=0, use_direction=True, rng=1)
    assert sorted(part.visits[1::2]) == list(range(1, 9))


def arcs_of(network):
    return set(map(tuple, network.labels[network.interactions.pairs()].tolist()))


def test_picked_arcs_keep_their_direction_alone():
    for seed in range(20):
        part = ns.sample(NETWORK, "rls:unit=links", size=5, use_direction=True, rng=seed)
        assert len(arcs_of(part)) == 5
        part = ns.sample(NETWORK, "walk:keep=picked", size=4, use_direction=True, rng=seed)
        steps = set(zip(*[part.labels[part.visits][i:].tolist() for i in (0, 1)], strict=False))
        assert arcs_of(part) <= steps


@pytest.mark.parametrize("use_direction", [False, True])
@pytest.mark.parametrize("name", sorted(set(SAMPLERS) - {"interactions"}))
def test_keep_all_holds_every_link_of_the_same_nodes(name, use_direction):
    options = {"size": 3, "use_direction": use_direction, "rng": 3}
    drawn = set(ns.sample(NETWORK, name, **options).labels.tolist())
    part = ns.sample(NETWORK, name, keep="all", **options)
    expected = {(u, v) for u, v, _ in ARCS if u in drawn or (v in drawn and not use_direction)}
    assert set(part.labels[part.crawled].tolist()) == drawn
    assert arcs_of(part) == expected
    assert set(part.labels.tolist()) == drawn.union(*expected)


@pytest.mark.parametrize("name", SAMPLERS)
def test_the_unit_of_weights_changes_nothing_and_no_weight_hangs(name):
    def ring(weights):
        ends = np.roll(np.arange(30, dtype=np.int32).repeat(2), -1)
        return ns.Network(range(30), ns.Interactions(ends, weights=weights))

    weights = 10.0 ** np.random.default_rng(1).integers(-30, 30, 30)
    parts = [
        ns.sample(ring(weights * unit), name, size=20, use_weights=True, rng=1)
        for unit in (1, 2.0**-800)
    ]
    assert parts[0].labels.tolist() == parts[1].labels.tolist()


def test_what_cannot_be_followed_is_refused():
    with pytest.raises(ns.InputError, match="needs a directed network"):
        ns.sample(nx.path_graph(9), "nodes", use_direction=True)
    signed = ns.Network("abc", ns.Interactions(np.int32([0, 1, 1, 2]), weights=np.float64([1, -1])))
    with pytest.raises(ns.InputError, match="negative weights"):
        ns.sample(signed, "walk", size=2, use_weights=True)


def test_attributes_and_modes_are_kept():
    ages, modes = np.arange(7) * 10, np.arange(7) > 3
    network = ns.Network(range(7), NETWORK.interactions, attributes={"age": ages}, modes=modes)
    part = ns.sample(network, "bfs", size=4, rng=1)
    assert part.attributes["age"].tolist() == (10 * part.labels).tolist()
    assert part.modes.tolist() == (part.labels > 3).tolist()


def test_a_function_of_the_user_gets_the_options_that_it_names():
    def heavy(network, size, rng, use_weights=False):
        return [int(use_weights)]

    assert ns.sample(NETWORK, heavy, use_direction=True, use_weights=True).labels.tolist() == [1]


@pytest.mark.parametrize("casts", [False, True])
def test_the_order_of_rows_does_not_change_a_sample_of_interactions(casts):
    rng = np.random.default_rng(1)
    ends, weights = rng.integers(9, size=(200, 2 + casts), dtype=np.int32), rng.random(200)
    kept = []
    for order in (np.arange(200), rng.permutation(200)):
        offsets = 3 * np.arange(201) if casts else None
        rows = ns.Interactions(ends[order].ravel(), offsets, weights=weights[order])
        kept.append(ns.sample(ns.Network(range(9), rows), "interactions", rng=1).interactions)
    assert sorted(kept[0].weights) == sorted(kept[1].weights)


def test_a_link_without_direction_is_kept_when_picked_against_its_written_order(tmp_path):
    (tmp_path / "mixed.net").write_text("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n")
    network = ns.read(tmp_path / "mixed.net")
    start = network.labels[2]
    part = ns.sample(network, "bfs:keep=tree", size=2, start=start, use_direction=True, rng=1)
    assert part.nodes[part.interactions.pairs()].tolist() == [[2, 1]]
