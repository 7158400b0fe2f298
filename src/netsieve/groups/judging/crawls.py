"""Find the nodes that could be the unvisited ends of a crawl: many, with no links among them."""

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel

PASSES = 5
# The odds that a node is unvisited, if all of its neighbours were visited.
ODDS_UNVISITED = 4.0


@kernel
def unlinked_set(indptr: Counts, indices: Nodes) -> Flags:
    """A large set of nodes with no links among them, in a graph numbered by falling degree."""
    n = len(indptr) - 1
    outside, is_held = np.zeros(n), np.zeros(n, np.bool_)
    for node in range(n):
        outside[node] = 1 - 1 / (1 + indptr[node + 1] - indptr[node])
    # Each node is in the set with odds that need all of its neighbours to be outside it.
    for _ in range(PASSES):
        for node in range(n - 1, -1, -1):
            odds = ODDS_UNVISITED
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                odds *= outside[np.uint32(indices[i])]
                if odds < 1e-9:
                    break
            outside[node] = 1 / (1 + odds)
    for most_outside in (0.5, 1.0):
        for node in range(n - 1, -1, -1):
            is_held[node] |= outside[node] <= most_outside
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                if not is_held[node] or is_held[np.uint32(indices[i])]:
                    is_held[node] = False
                    break
    return is_held
