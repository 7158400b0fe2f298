"""The tree of who led to whom in a crawl or survey, which makes its nodes resemble each other."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel
from netsieve.estimates.intervals import sums_by
from netsieve.network import Graph


@dataclass(frozen=True, eq=False)
class Tree:
    """Node i was found by `parents[i]`, itself for a seed. In `order` each follows its parent."""

    parents: Nodes
    order: Nodes

    @classmethod
    def of_crawl(cls, graph: Graph, degrees: Counts, order: Nodes | None) -> Tree:
        """Each node hangs from its earliest neighbour.

        With no order, the seed is taken to be the node farthest from any link that leaves the
        sample, which the true `degrees` show.
        """
        if order is None:
            links = (np.ones(len(graph.indices)), graph.indices, graph.indptr)
            depth = scipy.sparse.csgraph.dijkstra(
                scipy.sparse.csr_array(links, (graph.n_nodes,) * 2),
                indices=np.flatnonzero(graph.degrees < degrees),
                min_only=True,
            )
            order = _breadth_first(*graph, np.lexsort((-graph.degrees, -depth)))
        place = np.argsort(order)
        earliest = place.copy()
        np.minimum.at(
            earliest, np.repeat(np.arange(graph.n_nodes), graph.degrees), place[graph.indices]
        )
        return cls(order[earliest], order)

    @property
    def is_child(self) -> Flags:
        return self.parents != np.arange(len(self.parents))

    @property
    def degrees(self) -> Counts:
        """Each node's links in the tree."""
        return np.bincount(self.parents[self.is_child], minlength=len(self.parents)) + self.is_child

    def blocks(self, size: float) -> Nodes:
        """Cut off each branch that has `size` nodes, and give the root of every node's block."""
        return _blocks(self.parents, self.order, size)

    def correlation(self, scores: Floats) -> float:
        """The correlation across the tree's links of values with mean 0 and variance 1."""
        return float(scores @ (scores[self.parents] * self.is_child)) / max(self.is_child.sum(), 1)

    def likeness(self, values: Floats) -> float:
        """The correlation of values that have mean 0 across one link, judged from one or two."""
        spread = float(np.square(values).mean())
        children, parents = values[self.is_child], self.parents[self.is_child]
        if not spread or not len(children):
            return 0.0
        direct = self.correlation(values / np.sqrt(spread))
        n_children = np.bincount(parents)
        products = np.square(sums_by(parents, children, 1)).sum() - children @ children
        siblings = products / max(n_children @ (n_children - 1), 1) / spread
        return min(max(direct, np.sqrt(max(siblings, 0))), 1.0)

    def inflation(self, likeness: float) -> float:
        """The factor on the variance of a mean, if likeness fades by that factor at each link."""
        reach = _fading_sums(self.parents, self.order, likeness)
        return float(reach**2 @ (1 - likeness**2 * self.is_child)) / len(reach)


@kernel
def _breadth_first(indptr: Counts, indices: Nodes, seeds: Counts) -> Nodes:
    order, seen = np.empty(len(seeds) + 1, np.int32), np.zeros(len(seeds), np.bool_)
    turn, count = 0, 0
    for seed in seeds:
        order[count] = seed
        count += not seen[seed]
        seen[seed] = True
        while turn < count:
            for i in range(indptr[order[turn]], indptr[order[turn] + 1]):
                order[count] = indices[i]
                count += not seen[indices[i]]
                seen[indices[i]] = True
            turn += 1
    return order[:count]


@kernel
def _fading_sums(parents: Nodes, order: Nodes, fading: float) -> Floats:
    sums = np.ones(len(order))
    for node in order[::-1]:
        if parents[node] != node:
            sums[parents[node]] += fading * sums[node]
    return sums


@kernel
def _blocks(parents: Nodes, order: Nodes, size: float) -> Nodes:
    below, roots = np.ones(len(order), np.int64), np.empty(len(order), np.int32)
    for node in order[::-1]:
        if parents[node] != node and below[node] < size:
            below[parents[node]] += below[node]
    for node in order:
        roots[node] = node if parents[node] == node or below[node] >= size else roots[parents[node]]
    return roots
