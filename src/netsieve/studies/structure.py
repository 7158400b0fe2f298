"""Clustering, assortativity and path length of a simple graph."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.network import Graph
from netsieve.network.triangles import link_triangles

WORD = 64


def clustering(graph: Graph) -> float:
    """The mean share of a node's pairs of neighbours that are linked; 0 for a node with none."""
    degrees = graph.degrees
    pairs = np.maximum(degrees * (degrees - 1) // 2, 1)
    links = graph.links()
    # A triangle gives 3 to each of its links, and each of its nodes has two of them.
    on_links = link_triangles(graph.indptr, links, np.ones(graph.n_nodes))
    triangles = np.bincount(links.ravel(), on_links.repeat(2), graph.n_nodes) / 6
    return float((triangles / pairs).mean())


def assortativity(graph: Graph) -> float | None:
    """Pearson's correlation of the degrees at the two ends of a link, unless all are equal."""
    degrees = graph.degrees
    if not graph.n_links or degrees.max() == degrees[degrees > 0].min():
        return None
    centred = degrees - (degrees * degrees).sum() / degrees.sum()
    products = np.repeat(centred, degrees) * centred[graph.indices]
    return float(products.sum() / (degrees * centred**2).sum())


def path_length(connected: Graph, n_sources: int, rng: np.random.Generator) -> float | None:
    """The mean distance in a connected graph, from `n_sources` random nodes or else from all."""
    if connected.n_nodes < 2:
        return None
    sources = rng.permutation(connected.n_nodes)[:n_sources].astype(np.int32)
    total = sum(
        _distance_sum(*connected, sources[start : start + WORD])
        for start in range(0, len(sources), WORD)
    )
    return total / (len(sources) * (connected.n_nodes - 1))


@kernel
def _distance_sum(indptr: Counts, indices: Nodes, sources: Nodes) -> int:
    """The distances from up to 64 sources to all nodes, searched together with one bit each."""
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
    total = distance = 0
    while size:
        distance += 1
        count = 0
        for k in range(size):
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
                total += distance
        size = count
    return total
