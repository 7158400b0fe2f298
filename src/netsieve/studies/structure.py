"""Clustering, assortativity, distances and cores of a simple graph."""

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.network import Graph
from netsieve.network.cores import core_numbers
from netsieve.network.triangles import link_triangles

WORD = 64


def local_clustering(graph: Graph) -> Floats:
    """The share of each node's pairs of neighbours that are linked; 0 for a node with none."""
    degrees = graph.degrees
    pairs = np.maximum(degrees * (degrees - 1) // 2, 1)
    links = graph.links()
    # A triangle gives 3 to each of its links, and each of its nodes has two of them.
    on_links = link_triangles(graph.indptr, links, np.ones(graph.n_nodes))
    return np.bincount(links.ravel(), on_links.repeat(2), graph.n_nodes) / 6 / pairs


def assortativity(graph: Graph, values: Floats | Counts) -> float | None:
    """Pearson's correlation of the nodes' `values` across links, unless all are equal."""
    degrees = graph.degrees
    if not graph.n_links or not np.ptp(values[degrees > 0]):
        return None
    centred = values - (degrees * values).sum() / degrees.sum()
    products = np.repeat(centred, degrees) * centred[graph.indices]
    return float(products.sum() / (degrees * centred**2).sum())


def distance_counts(connected: Graph, most_steps: int, rng: np.random.Generator) -> Counts:
    """How many pairs lie at each distance, from random nodes of a connected graph to all others.

    Sources are taken 64 at a time, until there are no more or the search has followed
    `most_steps` links. A count of sources would not bound the time: on a long chain, the searches
    share none of their work.
    """
    counts = np.zeros(connected.n_nodes + 1, np.int64)
    sources = rng.permutation(connected.n_nodes).astype(np.int32)
    for start in range(0, len(sources), WORD):
        most_steps -= _count_distances(*connected, sources[start : start + WORD], counts)
        if most_steps <= 0:
            break
    return counts[: np.count_nonzero(counts) + 1]


@kernel
def _count_distances(indptr: Counts, indices: Nodes, sources: Nodes, counts: Counts) -> int:
    """Search from up to 64 sources together, with one bit each. Returns the links followed."""
    n_nodes = len(indptr) - 1
    reached = np.zeros(n_nodes, np.int64)
    arriving = np.zeros(n_nodes, np.int64)
    frontier = np.empty(n_nodes + 1, np.int32)
    carried = np.empty(n_nodes, np.int64)
    following = np.empty(n_nodes + 1, np.int32)
    size = len(sources)
    for bit in range(size):
        frontier[bit] = sources[bit]
        carried[bit] = reached[sources[bit]] = 1 << bit
    steps = distance = 0
    while size:
        distance += 1
        count = pairs = 0
        for k in range(size):
            steps += indptr[frontier[k] + 1] - indptr[frontier[k]]
            for i in range(indptr[frontier[k]], indptr[frontier[k] + 1]):
                v = following[count] = indices[i]
                new = carried[k] & ~reached[v]
                count += (new != 0) & (arriving[v] == 0)
                arriving[v] |= new
        for k in range(count):
            v = frontier[k] = following[k]
            bits = carried[k] = arriving[v]
            reached[v] |= bits
            arriving[v] = 0
            while bits:
                bits &= bits - 1
                pairs += 1
        counts[distance] += pairs
        size = count
    return steps


def max_core(graph: Graph) -> int:
    """The largest k for which some nodes each have k neighbours among themselves."""
    return int(core_numbers(*graph).max(initial=-1))
