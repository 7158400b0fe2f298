"""Count triangles, for the clustering of a network and for its estimate from a sample."""

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel, prefetch


@kernel
def link_triangles(indptr: Counts, links: Nodes, weights: Floats) -> Floats:
    """For each link, the sum over its triangles of the `weights` of their three nodes."""
    # Each link is kept at its end of lower degree, which bounds the work at hubs.
    n_nodes = len(weights)
    start, lower = np.zeros(n_nodes + 2, np.int64), np.empty(len(links), np.int32)
    for link in range(len(links)):
        u, v = links[link, 0], links[link, 1]
        lower[link] = u if indptr[u + 1] - indptr[u] <= indptr[v + 1] - indptr[v] else v
        start[lower[link] + 2] += 1
    for u in range(n_nodes):
        start[u + 2] += start[u + 1]
    higher, number = np.empty(len(links), np.int32), np.empty(len(links), np.int64)
    for link in range(len(links)):
        place = start[lower[link] + 1]
        start[lower[link] + 1] += 1
        higher[place], number[place] = links[link, 0] ^ links[link, 1] ^ lower[link], link

    sums = np.zeros(len(links))
    reached_by = np.full(n_nodes, -1, np.int64)
    for u in range(n_nodes):
        for i in range(start[u], start[u + 1]):
            reached_by[higher[i]] = i
            prefetch(higher, start[higher[i]])
        for i in range(start[u], start[u + 1]):
            for j in range(start[higher[i]], start[higher[i] + 1]):
                k = reached_by[higher[j]]
                if k >= start[u]:
                    weight = weights[u] + weights[higher[i]] + weights[higher[j]]
                    sums[number[i]] += weight
                    sums[number[j]] += weight
                    sums[number[k]] += weight
    return sums
