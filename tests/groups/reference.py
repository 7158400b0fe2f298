"""Slow, obvious versions of the group kernels, and graphs with a planted group."""

from itertools import combinations

import numpy as np

from netsieve.groups.paper.random_graphs import gnm
from netsieve.network import Interactions, Network

# The numbers of nodes in S only, in both, and in T only, and the density of links between S and T.
PLANTED = {
    "community": ("community", 0, 25, 0, 0.6),
    "balanced module": ("module", 15, 0, 15, 0.7),
    "lopsided module": ("module", 5, 0, 40, 0.8),
    "core-periphery": ("core-periphery", 0, 8, 32, 0.8),
    "mixture": ("mixture", 10, 10, 10, 0.7),
}


def network_of(n, links):
    return Network(range(n), Interactions(np.array(links, np.int32).ravel()))


def network_from(graph):
    return network_of(graph.n_nodes, graph.links())


def naive_w(n, links, S, T):
    """W as it is defined, from a set of pairs."""
    arcs = {(u, v) for u, v in links} | {(v, u) for u, v in links}
    inside = sum(u in S and v in T for u, v in arcs)
    outside = sum(u in S and v not in T for u, v in arcs)
    s, t = len(S), len(T)
    mu = 2 * s * t / (s + t)
    return mu * (n - mu) * (inside / (s * t) - outside / (s * (n - t)))


def best_w_by_enumeration(graph):
    """The highest W over every S and every T."""
    n = graph.n_nodes
    adjacency = np.zeros((n, n))
    adjacency[tuple(graph.links().T)] = 1
    adjacency += adjacency.T
    subsets = (np.arange(1, 2**n - 1)[:, None] >> np.arange(n)) & 1
    inside = subsets @ adjacency @ subsets.T
    outside = (subsets @ adjacency.sum(1))[:, None] - inside
    s, t = subsets.sum(1)[:, None], subsets.sum(1)[None, :]
    mu = 2 * s * t / (s + t)
    return (mu * (n - mu) * (inside / (s * t) - outside / (s * (n - t)))).max()


def plant(shape, rng, n=1500, m=3000):
    """G(n, m) with one group added: the network, the kind, S and T."""
    kind, only_s, both, only_t, density = PLANTED[shape]
    nodes = rng.permutation(n)[: only_s + both + only_t].tolist()
    S, T = set(nodes[: only_s + both]), set(nodes[only_s:])
    block = [
        (u, v)
        for u, v in combinations(nodes, 2)
        if ((u in S and v in T) or (u in T and v in S)) and rng.random() < density
    ]
    return network_of(n, gnm(n, m, rng).links().tolist() + block), kind, S, T


def recovers(group, kind, S, T):
    """Whether a group has the planted kind, and a Jaccard index of 0.9 on both S and T."""

    def jaccard(found, planted):
        return len(set(found) & planted) / len(set(found) | planted)

    either_way = ((group.S, group.T), (group.T, group.S))
    return group.kind == kind and any(
        min(jaccard(a, S), jaccard(b, T)) >= 0.9 for a, b in either_way
    )
