"""Number nodes by their links, so that a search does not depend on their labels."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.network import Graph

# Nodes whose surroundings look alike this many links deep keep the order of their labels.
DEPTH = 3


def structural_order(graph: Graph) -> Nodes:
    """The linked nodes by falling degree, and then by a hash of their surroundings."""
    degrees = graph.degrees
    keys = -degrees << 32 | _surroundings(*graph)
    return np.argsort(keys, kind="stable")[: np.count_nonzero(degrees)].astype(np.int32)


def reordered(graph: Graph, order: Nodes, with_entries: bool) -> tuple[Graph, Counts]:
    """The graph whose node i is `order[i]`, and if asked an old entry for the link of each new one.

    Only nodes without links may be left out.
    """
    indptr, indices, entries = _reorder(*graph, order, with_entries)
    return Graph(indptr, indices), entries


@kernel
def _surroundings(indptr: Counts, indices: Nodes) -> Counts:
    n = len(indptr) - 1
    mark, scrambled = np.zeros(n, np.int64), np.zeros(n, np.int32)
    for node in range(n):
        mark[node] = indptr[node + 1] - indptr[node]
    for _ in range(DEPTH):
        for node in range(n):
            bits = mark[node] * 0x5851F42D4C957F2D
            scrambled[node] = (bits ^ bits >> 29) * 0x2545F4914F6CDD1D >> 32
        for node in range(n):
            total = mark[node]
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                total += scrambled[np.uint32(indices[i])]
            mark[node] = total & 0xFFFFFFFF
    return mark


@kernel
def _reorder(
    indptr: Counts, indices: Nodes, order: Nodes, with_entries: bool
) -> tuple[Counts, Nodes, Counts]:
    new_indptr, free = np.zeros(len(order) + 1, np.int64), np.zeros(len(indptr), np.int64)
    for new in range(len(order)):
        free[order[new]] = new_indptr[new]
        new_indptr[new + 1] = new_indptr[new] + indptr[order[new] + 1] - indptr[order[new]]
    new_indices = np.empty(len(indices), np.int32)
    entries = np.empty(len(indices) * with_entries, np.int64)
    # Each node in turn is added to its neighbours' rows, which leaves every row sorted.
    for new in range(len(order)):
        for i in range(np.uint64(indptr[order[new]]), np.uint64(indptr[order[new] + 1])):
            other = np.uint32(indices[i])
            new_indices[np.uint64(free[other])] = new
            if with_entries:
                entries[free[other]] = i
            free[other] += 1
    return new_indptr, new_indices, entries
