"""Graphs without structure, and graphs with a known group."""

from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np

import netsieve as ns
from netsieve.groups.paper.random_graphs import gnm

# The kind; the numbers of nodes in S only, in both, and in T only; and the density from S to T.
PLANTED = {
    "community": ("community", 0, 25, 0, 0.6),
    "balanced module": ("module", 15, 0, 15, 0.7),
    "lopsided module": ("module", 5, 0, 40, 0.8),
    "core-periphery": ("core-periphery", 0, 8, 32, 0.8),
    "mixture": ("mixture", 10, 10, 10, 0.7),
}


def network_of(n, links, *, directed=False, weights=None):
    ends = np.array(links, np.int32).ravel()
    return ns.Network(range(n), ns.Interactions(ends, directed=directed, weights=weights))


def network_from(graph):
    return network_of(graph.n_nodes, graph.links())


def activity(n, exponent, rng):
    """Shares of the link ends that follow a power law, in random order."""
    weights = rng.permutation(np.arange(1, n + 1) ** (-1 / (exponent - 1)))
    return weights / weights.sum()


def drawn_links(m, sources, targets, rng):
    """Links whose ends are drawn independently, with these chances."""
    return np.column_stack([rng.choice(len(end), m, p=end) for end in (sources, targets)])


def uniform_links(n, m, rng):
    return gnm(n, m, rng).links()


def heavy_tailed_links(n, m, rng, exponent=2.5):
    shares = activity(n, exponent, rng)
    return drawn_links(m, shares, shares, rng)


def chung_lu(n, m, rng):
    """Each pair linked with probability min(1, w_i w_j / Σw), at an exponent from 2.05 to 3."""
    shares = activity(n, rng.choice([2.05, 2.1, 2.3, 2.5, 3]), rng)
    chances = 2 * m * np.outer(shares, shares)
    return network_of(n, np.argwhere(np.triu(rng.random((n, n)) < chances, 1)))


def preferential_attachment(n, m, rng):
    return ns.as_network(nx.barabasi_albert_graph(n, max(m // n, 1), int(rng.integers(2**31))))


def edge_growth(n, m, rng):
    return ns.simulate_growth(rng.uniform(0.1, 0.8), n * rng.uniform(0.01, 0.2), m, rng=rng)


def giant_hub(n, m, rng):
    spokes = [(0, node) for node in np.flatnonzero(rng.random(n) < rng.choice([0.3, 0.7, 1]))]
    return network_of(n, uniform_links(n, m, rng).tolist() + spokes)


def two_mode_with_hubs(n, m, rng):
    links = drawn_links(m, activity(n // 3, 2.2, rng), activity(n - n // 3, 2.6, rng), rng)
    return network_of(n, links + np.array([0, n // 3]))


def unrelated_in_and_out(n, m, rng):
    links = drawn_links(m, activity(n, 2.2, rng), activity(n, 2.4, rng), rng)
    return network_of(n, links, directed=True)


def many_two_way_pairs(n, m, rng):
    links = rng.permuted(rng.choice([uniform_links, heavy_tailed_links])(n, m, rng), axis=1)
    returned = links[rng.random(m) < rng.choice([0.3, 0.6, 0.9, 1])]
    return network_of(n, np.concatenate((links, returned[:, ::-1])), directed=True)


def lognormal_weights(n, m, rng):
    links = network_of(n, rng.choice([uniform_links, heavy_tailed_links])(n, m, rng)).graph.links()
    return network_of(n, links, weights=rng.lognormal(0, rng.uniform(0.5, 3), len(links)))


def weights_by_degree(n, m, rng):
    graph = network_of(n, heavy_tailed_links(n, m, rng, 2.3)).graph
    ends = graph.degrees[graph.links()]
    rule = rng.choice([np.prod, np.sum, np.min, np.max])(ends, axis=1) ** rng.uniform(0.3, 1)
    weights = rule * rng.lognormal(0, rng.choice([0, 0.1, 1]), len(ends))
    return network_of(n, graph.links(), weights=weights)


def repeats_as_weights(n, m, rng):
    return network_of(n, heavy_tailed_links(n, 4 * m, rng, 2.2))


PLAIN_NOISE = {
    "G(n, m)": lambda n, m, rng: network_from(gnm(n, m, rng)),
    "Chung-Lu": chung_lu,
    "preferential attachment": preferential_attachment,
    "edge growth": edge_growth,
    "one giant hub": giant_hub,
}
# Each with the options that use what it has.
NOISE = {name: (make, {}) for name, make in PLAIN_NOISE.items()} | {
    "two modes with hubs": (two_mode_with_hubs, {}),
    "unrelated in- and out-degrees": (unrelated_in_and_out, {"use_direction": True}),
    "many two-way pairs": (many_two_way_pairs, {"use_direction": True}),
    "lognormal weights": (lognormal_weights, {"use_weights": True}),
    "weights that grow with degree": (weights_by_degree, {"use_weights": True}),
    "repeats as weights": (repeats_as_weights, {"use_weights": True}),
}


def any_size(make, rng, most_nodes=2000):
    """A graph of 100 or more nodes, at a mean degree from 2 to 24."""
    n = round(np.exp(rng.uniform(np.log(100), np.log(most_nodes))))
    return make(n, round(n * np.exp(rng.uniform(0, np.log(12)))), rng)


def any_small_network(rng):
    """Nested blocks of any density, with or without direction, two modes and unvisited nodes."""
    n = int(rng.integers(2, 80))
    coarse, fine = (np.arange(n) // rng.integers(1, size) for size in (40, 12))
    density = rng.random(3) ** [6, 2, 0.5]
    chance = density[1 * np.equal.outer(coarse, coarse) + np.equal.outer(fine, fine)]
    modes, crawled = (rng.random(n) < 0.6 if rng.random() < 0.3 else None for _ in range(2))
    if modes is not None:
        chance *= np.not_equal.outer(modes, modes)
    if crawled is not None:
        chance *= np.logical_or.outer(crawled, crawled)
    links = np.argwhere(rng.random((n, n)) < chance).astype(np.int32)
    weights = rng.lognormal(size=len(links))
    interactions = ns.Interactions(links.ravel(), directed=rng.random() < 0.4, weights=weights)
    return ns.Network(range(n), interactions, modes=modes, crawled=crawled)


def block_links(S, T, density, rng):
    """Each pair that S × T covers, with this probability."""
    pairs = {(min(u, v), max(u, v)) for u in S for v in T if u != v}
    return [pair for pair in sorted(pairs) if rng.random() < density]


def plant(shape, rng, n=1500, m=3000, background=uniform_links):
    """A random graph with one group added: the network, and the kind, S and T in a list."""
    kind, only_s, both, only_t, density = PLANTED[shape]
    nodes = rng.permutation(n)[: only_s + both + only_t].tolist()
    S, T = set(nodes[: only_s + both]), set(nodes[only_s:])
    links = background(n, m, rng).tolist() + block_links(S, T, density, rng)
    return network_of(n, links), [(kind, S, T)]


def cliques_among_hubs(rng, n=3000, m=10_000):
    sizes = rng.integers(8, 21, 10)
    cliques = np.split(rng.permutation(n)[: sizes.sum()], np.cumsum(sizes)[:-1])
    links = heavy_tailed_links(n, m, rng, rng.choice([2.1, 2.3, 2.5])).tolist()
    links += [pair for clique in cliques for pair in combinations(clique, 2)]
    return network_of(n, links), [("community", set(c.tolist()), set(c.tolist())) for c in cliques]


def loose_blocks(rng, count=4, size=500, degree=10, mixing=0.2):
    n = count * size
    sources = rng.integers(n, size=n * degree // 2)
    shift = (rng.random(len(sources)) < mixing) * rng.integers(1, count, len(sources))
    targets = (sources // size + shift) % count * size + rng.integers(size, size=len(sources))
    blocks = [set(range(i * size, (i + 1) * size)) for i in range(count)]
    return network_of(n, np.column_stack((sources, targets))), [("community", b, b) for b in blocks]


def flow(rng, hidden, n=1000, m=4000):
    """Arcs from S to T. If `hidden`, they are as dense as all links, and only their way shows."""
    if hidden:
        n, size = 200, 40
        links = rng.permuted(uniform_links(n, n * n * 2 // 5, rng), axis=1)
        backward = (links[:, 1] < size) & (links[:, 0] // size == 1)
        links[backward] = links[backward, ::-1]
    else:
        size = 20
        forward = block_links(range(size), range(size, 2 * size), 0.5, rng)
        links = np.concatenate((rng.permuted(heavy_tailed_links(n, m, rng), axis=1), forward))
    truth = ("module", set(range(size)), set(range(size, 2 * size)))
    return network_of(n, links, directed=True), [truth]


def heavy_blocks(rng, n=200, m=3000, count=4):
    """A random graph whose links are four times as heavy, on average, inside some blocks."""
    links, size = uniform_links(n, m, rng), n // count
    weights = rng.lognormal(0, 0.5, m) * np.where(np.ptp(links // size, axis=1), 1, 4)
    blocks = [set(range(i * size, (i + 1) * size)) for i in range(count)]
    return network_of(n, links, weights=weights), [("community", b, b) for b in blocks]


def two_mode_blocks(rng, n=900, m=3000):
    sides = [
        (range(15 * i, 15 * i + 15), range(n // 3 + 25 * i, n // 3 + 25 * i + 25)) for i in range(3)
    ]
    links = two_mode_with_hubs(n, m, rng).graph.links().tolist()
    links += [pair for S, T in sides for pair in block_links(S, T, 0.6, rng)]
    return network_of(n, links), [("module", set(S), set(T)) for S, T in sides]


def recovers(group, kind, S, T, *, directed=False):
    """Whether a group has a Jaccard index of 0.9 on both S and T, and the planted kind.

    With direction it must be the right way round instead.
    """

    def matches(one, other):
        return all(len(set(a) & b) >= 0.9 * len(set(a) | b) for a, b in ((one, S), (other, T)))

    if directed:
        return matches(group.S, group.T)
    return group.kind == kind and (matches(group.S, group.T) or matches(group.T, group.S))


# Each makes a network and its truth, and comes with the options that use what it has.
KNOWN = (
    {shape: (partial(plant, shape), {}) for shape in PLANTED}
    | {
        f"{shape} among hubs": (partial(plant, shape, background=heavy_tailed_links), {})
        for shape in PLANTED
    }
    | {
        "cliques among hubs": (cliques_among_hubs, {}),
        "four blocks of 500": (loose_blocks, {}),
        "flow": (partial(flow, hidden=False), {"use_direction": True}),
        "hidden flow": (partial(flow, hidden=True), {"use_direction": True}),
        "heavy blocks": (heavy_blocks, {"use_weights": True}),
        "two-mode blocks": (two_mode_blocks, {}),
    }
)


def recovery(name, rng):
    """In one graph of a known kind: whether each group came back, and how many more did."""
    make, options = KNOWN[name]
    network, truth = make(rng)
    found = ns.extract_groups(network, **options)
    hits = [any(recovers(g, *one, directed=network.directed) for g in found) for one in truth]
    return hits, max(len(found) - len(truth), 0)
