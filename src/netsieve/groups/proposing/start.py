"""Where the partition search starts: each node with the neighbour that it shares most with.

From single nodes, the members of a small clique are each snapped up by some quieter neighbour.
"""

import math

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel, prefetch
from netsieve.groups.proposing.levels import Amounts

# Of a longer row only so many neighbours are looked at, evenly spaced.
MOST_LOOKED_AT = 16


@kernel
def closest_neighbours(indptr: Counts, indices: Nodes, heft: Amounts) -> Nodes:
    """Blocks in which each node is with its closest neighbour. The lower number breaks a tie."""
    n = len(indptr) - 1
    closest, marked, surprise = np.zeros(n, np.int32), np.zeros(n, np.uint8), np.zeros(n)
    for node in range(n):
        closest[node] = node
    for node in range(n):
        degree = indptr[node + 1] - indptr[node]
        for i in range(indptr[node], indptr[node + 1]):
            marked[np.uint32(indices[i])] = 1
            prefetch(indices, indptr[np.uint32(indices[i])])
        for i in range(indptr[node], indptr[node + 1]):
            other = indices[i]
            fewer = indptr[other + 1] - indptr[other]
            if fewer > degree or (fewer == degree and other > node) or fewer < 2:
                continue
            step, common = (fewer - 1) // MOST_LOOKED_AT + 1, 0
            for j in range(np.uint64(indptr[other]), np.uint64(indptr[other + 1]), np.uint64(step)):
                common += marked[np.uint32(indices[j])]
            if common == 0:
                continue
            found = common * step / math.sqrt(degree * fewer)
            if len(heft):
                found *= math.exp(heft[i])
            for one, another in ((node, np.int64(other)), (np.int64(other), node)):
                if found > surprise[one] or (found == surprise[one] and another < closest[one]):
                    surprise[one], closest[one] = found, another
        for i in range(indptr[node], indptr[node + 1]):
            marked[np.uint32(indices[i])] = 0
    # Following the closest always ends at two nodes that choose each other.
    for node in range(n):
        root = node
        while closest[closest[root]] != root:
            root = closest[root]
        closest[root] = closest[closest[root]] = min(root, closest[root])
        closest[node] = closest[root]
    return closest
