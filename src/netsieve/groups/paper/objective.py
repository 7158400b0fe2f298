"""The objective W of a pair (S, T), and the removal of a pair's links.

Kernels see a pair as `role`, one entry a node, and `nodes`, which lists those with a role. They
see a graph that loses links as CSR arrays whose row u is cut to its first `degree[u]` entries.
"""

from typing import Any

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel, subroutine
from netsieve.groups.pairs import IN_S, IN_T, covers
from netsieve.network import Graph


@subroutine
def objective(n: Any, s: Any, t: Any, links: Any, volume: Any) -> Any:
    """W, given L(S, T) and the sum of the degrees in S, as numbers or as arrays.

    >>> round(objective(115, 13, 14, 104, 104 + 31), 4)
    749.7554
    """
    return size_factor(n, s, t) * (n * links - t * volume)


@subroutine
def size_factor(n: Any, s: Any, t: Any) -> Any:
    """W is this times the surplus n·L(S, T) − t·volume(S), which is a sum over the nodes of S."""
    size = 1.0 * (s + t)
    return 2.0 * (n * size - 2.0 * s * t) / (size * size * (n - t))


def is_better_turned(n: Any, s: Any, t: Any, links: Any, s_volume: Any, t_volume: Any) -> Any:
    """Whether (T, S) has the higher W. On a tie T is the smaller set, as in hub and spokes."""
    gain = (objective(n, t, s, links, t_volume) - objective(n, s, t, links, s_volume)) / n
    return (gain > 1e-11) | ((gain > -1e-11) & (s < t))


@kernel
def count_pair(
    indptr: Counts, indices: Nodes, degree: Nodes, role: Nodes, nodes: Nodes
) -> tuple[int, int, int, int, int]:
    """s, t, L(S, T), and the sums of the degrees in S and in T."""
    s = t = links = s_volume = t_volume = 0
    for node in nodes:
        if role[node] & IN_T:
            t += 1
            t_volume += degree[node]
        if role[node] & IN_S:
            s += 1
            s_volume += degree[node]
            for i in range(indptr[node], indptr[node] + degree[node]):
                links += role[indices[i]] >> 1
    return s, t, links, s_volume, t_volume


@kernel
def remove_links(
    indptr: Counts, indices: Nodes, degree: Nodes, role: Nodes, nodes: Nodes
) -> tuple[int, int]:
    """Remove the links between S and T in place; count them, and the nodes left with none."""
    ends_removed = isolated = 0
    for node in nodes:
        first = kept = indptr[node]
        for i in range(first, first + degree[node]):
            indices[kept] = indices[i]
            kept += not covers(role[node], role[indices[i]])
        ends_removed += first + degree[node] - kept
        degree[node] = kept - first
        isolated += kept == first
    return ends_removed // 2, isolated


def remaining_graph(indptr: Counts, indices: Nodes, degree: Nodes) -> Graph:
    """The graph that `remove_links` left."""
    new_indptr = np.concatenate(([0], np.cumsum(degree, dtype=np.int64)))
    shift = np.repeat(indptr[:-1] - new_indptr[:-1], degree)
    return Graph(new_indptr, indices[np.arange(len(shift)) + shift])


def linked_part(graph: Graph) -> tuple[Graph, Nodes]:
    """The graph without its isolated nodes, and the old numbers of those kept."""
    linked = np.flatnonzero(graph.degrees).astype(np.int32)
    return graph.induced(linked), linked
