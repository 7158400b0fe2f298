"""Tell whether a network has two kinds of node that link only to each other."""

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel
from netsieve.network import Network


def two_modes(network: Network) -> Flags | None:
    """Which nodes are of the second kind: as declared, or as the links of a bipartite graph say."""
    if network.modes is not None:
        return network.modes
    graph = network.graph
    colour = _two_colours(*graph)
    if not len(colour) or not graph.n_links:
        return None
    # Each component could be taken either way round. Its smaller side is taken as the second.
    component = graph.components()
    surplus = np.bincount(component, colour)
    return colour * np.where(surplus > 0, -1, 1)[component] > 0


@kernel
def _two_colours(indptr: Counts, indices: Nodes) -> Nodes:
    """−1 or 1 for each node, with every link between the two; or nothing if that cannot be."""
    n = len(indptr) - 1
    colour, queue = np.zeros(n, np.int32), np.zeros(n, np.int32)
    head = tail = 0
    for root in range(n):
        if not colour[root]:
            colour[root], queue[tail] = -1, root
            tail += 1
        while head < tail:
            node = queue[head]
            head += 1
            for i in range(indptr[node], indptr[node + 1]):
                if colour[indices[i]] == colour[node]:
                    return colour[:0]
                if not colour[indices[i]]:
                    colour[indices[i]], queue[tail] = -colour[node], indices[i]
                    tail += 1
    return colour
