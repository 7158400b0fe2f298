"""Core numbers, for the search for W and for the properties of a study."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel


@kernel
def core_numbers(indptr: Counts, indices: Nodes) -> Nodes:
    """The largest k for which each node is in a subgraph whose degrees are all k or more."""
    n = len(indptr) - 1
    core, alive, peeled = np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    for node in range(n):
        core[node] = indptr[node + 1] - indptr[node]
        alive[node] = node
    level, n_alive = 0, n
    while n_alive:
        kept = n_peeled = 0
        for i in range(n_alive):
            node = alive[i]
            alive[kept] = peeled[n_peeled] = node
            kept += core[node] > level
            n_peeled += core[node] == level
        while n_peeled:
            n_peeled -= 1
            node = peeled[n_peeled]
            for i in range(indptr[node], indptr[node + 1]):
                other = np.uint32(indices[np.uint64(i)])
                peeled[np.uint64(n_peeled)] = other
                n_peeled += core[other] == level + 1
                core[other] -= core[other] > level
        level, n_alive = level + 1, kept
    return core
