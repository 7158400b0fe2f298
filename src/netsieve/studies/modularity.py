"""Modularity, as the Louvain method finds it."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.network import Graph


def louvain(graph: Graph, rng: np.random.Generator) -> tuple[float, Nodes]:
    """The modularity of a good partition of a graph with links, and each node's part.

    Nodes move between parts while that raises modularity, then parts become nodes, and so on.
    See Blondel, Guillaume, Lambiotte and Lefebvre, "Fast unfolding of communities in large
    networks", J. Stat. Mech. P10008 (2008).
    """
    indptr, indices = graph
    weights, strengths = np.ones(len(indices), np.int32), graph.degrees
    part_of_node = np.arange(graph.n_nodes, dtype=np.int32)
    while True:
        order = rng.permutation(len(strengths)).astype(np.int32)
        names, parts = np.unique(
            _move_nodes(indptr, indices, weights, strengths, order), return_inverse=True
        )
        if len(names) == len(strengths):
            break
        part_of_node = parts[part_of_node].astype(np.int32)
        by_part = np.argsort(parts, kind="stable")
        indptr, indices, weights = _merge(indptr, indices, weights, parts, by_part, len(names))
        strengths = np.bincount(parts, strengths).astype(np.int64)
    ends = len(graph.indices)
    return float(1 - weights.sum() / ends - ((strengths / ends) ** 2).sum()), part_of_node


@kernel
def _move_nodes(
    indptr: Counts, indices: Nodes, weights: Nodes, strengths: Counts, queue: Nodes
) -> Nodes:
    """Move each node to its best part, and again whenever a neighbour leaves for another."""
    n_nodes = len(strengths)
    part = np.empty(n_nodes, np.int32)
    volume = np.empty(n_nodes, np.int64)
    ends = 0
    for u in range(n_nodes):
        part[u], volume[u] = u, strengths[u]
        ends += strengths[u]
    settled = np.zeros(n_nodes, np.int64)
    pull = np.zeros(n_nodes, np.int64)
    head, tail = 0, n_nodes
    while head < tail:
        u = queue[head % n_nodes]
        head += 1
        settled[u] = 1
        for i in range(indptr[u], indptr[u + 1]):
            pull[part[indices[i]]] += weights[i]
        best = old = part[u]
        volume[old] -= strengths[u]
        # Gains are whole numbers, so that rounding cannot move a node back and forth for ever.
        most = ends * pull[old] - strengths[u] * volume[old]
        for i in range(indptr[u], indptr[u + 1]):
            other = part[indices[i]]
            if pull[other]:
                gain = ends * pull[other] - strengths[u] * volume[other]
                pull[other] = 0
                if gain > most:
                    best, most = other, gain
        part[u] = best
        volume[best] += strengths[u]
        if best != old:
            for i in range(indptr[u], indptr[u + 1]):
                v = indices[i]
                if settled[v] and part[v] != best:
                    settled[v] = 0
                    queue[tail % n_nodes] = v
                    tail += 1
    return part


@kernel
def _merge(
    indptr: Counts, indices: Nodes, weights: Nodes, parts: Counts, by_part: Counts, n_parts: int
) -> tuple[Counts, Nodes, Nodes]:
    """The weighted graph of the links between parts."""
    new_indptr = np.zeros(n_parts + 1, np.int64)
    new_indices = np.empty(len(indices), np.int32)
    new_weights = np.empty(len(indices), np.int32)
    slot_end = np.zeros(n_parts, np.int64)
    count = 0
    for u in by_part:
        part = parts[u]
        for i in range(indptr[u], indptr[u + 1]):
            other = parts[indices[i]]
            if other == part:
                continue
            if slot_end[other] <= new_indptr[part]:
                new_indices[count], new_weights[count] = other, 0
                count += 1
                slot_end[other] = count
            new_weights[slot_end[other] - 1] += weights[i]
        new_indptr[part + 1] = count
    return new_indptr, new_indices[:count], new_weights[:count]
