"""The links that a sampler may follow, with their direction and weights where those are used."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.network import Graph, Network

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Lists = tuple[Counts, Nodes]


class Routes:
    """Each node's ways out, as CSR arrays. A place in `indices` is called an entry.

    Every sampler sees a network through this, so two rules hold for all of them. With direction,
    a node's neighbours are those that it points to. With weights, a uniform choice among links
    becomes a choice in proportion to weight, and a link of weight 0 is never followed.
    """

    def __init__(
        self, network: Network, *, use_direction: bool = False, use_weights: bool = False
    ) -> None:
        self.network = network
        self.n_nodes = network.n_nodes
        self.directed, self.weighted = bool(use_direction), bool(use_weights)
        self.plain = not (use_direction or use_weights)
        if self.plain:
            return
        arcs = network.arcs(use_direction=use_direction, use_weights=use_weights)
        self.indptr, self.indices = arcs.indptr, arcs.indices
        self.weights = arcs.weights / arcs.weights.max(initial=0)

    @cached_property
    def indptr(self) -> Counts:
        return self.network.graph.indptr

    @cached_property
    def indices(self) -> Nodes:
        return self.network.graph.indices

    @cached_property
    def weights(self) -> Floats:
        """Each entry's weight, as a share of the largest, so that their unit changes nothing."""
        return np.ones(len(self.indices))

    @property
    def forward(self) -> Lists:
        return self.indptr, self.indices

    @cached_property
    def backward(self) -> Lists:
        """The nodes that lead to each node."""
        if not self.directed:
            return self.forward
        reverse = self._matrix().tocsc()
        return reverse.indptr.astype(np.int64), reverse.indices.astype(np.int32)

    @property
    def degrees(self) -> Counts:
        return np.diff(self.indptr)

    @property
    def n_links(self) -> int:
        return len(self.indices) // (1 if self.directed else 2)

    @cached_property
    def sources(self) -> Nodes:
        """The node that each entry leaves."""
        return np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)

    @cached_property
    def strengths(self) -> Floats:
        """The summed weight of each node's ways out."""
        if not self.weighted:
            return self.degrees.astype(np.float64)
        return np.bincount(self.sources, self.weights, self.n_nodes).astype(np.float64)

    @property
    def shares(self) -> Floats:
        """Each entry's chance of being chosen among those of its node."""
        return self.weights / self.strengths[self.sources]

    @property
    def ladder(self) -> Floats:
        """The running sum of `shares`, to draw entries from. It is empty if all are as likely."""
        return np.append(0, np.cumsum(self.shares)) if self.weighted else np.empty(0)

    def pairs(self, entries: Counts) -> Nodes:
        """The two ends of each of `entries`, as an (m, 2) array."""
        sources = np.searchsorted(self.indptr, entries, "right") - 1
        return np.column_stack((sources.astype(np.int32), self.indices[entries]))

    def links_among(self, nodes: Nodes) -> Nodes:
        """Each link between two of `nodes`, which must ascend, once."""
        among = Graph(*self.forward).induced(nodes)
        sources = nodes.repeat(among.degrees)
        links = np.column_stack((sources, nodes[among.indices]))
        return links if self.directed else links.compress(links[:, 0] < links[:, 1], axis=0)

    def links_from(self, nodes: Nodes) -> Nodes:
        """Every way out of `nodes`, as an (m, 2) array."""
        counts = self.indptr[nodes + 1] - self.indptr[nodes]
        offsets = np.repeat(self.indptr[nodes] - (np.cumsum(counts) - counts), counts)
        targets = self.indices[offsets + np.arange(len(offsets))]
        return np.column_stack((nodes.repeat(counts), targets))

    def in_calling_order(self, rng: np.random.Generator) -> tuple[Counts, Nodes, bool]:
        """The lists, and whether each is already in the order of a draw without replacement.

        Kernels shuffle a list as they go. That is slow with weights, so it is done here at once.
        """
        if not self.weighted:
            return *self.forward, False
        order = np.lexsort((clocks(self.weights, rng), self.sources))
        return self.indptr, self.indices[order], True

    def traps(self) -> Nodes:
        """For each node, the number of the set that a walk from it can never leave, or −1.

        A node with no way out is such a set by itself. Without direction the array is empty.
        """
        if not self.directed:
            return np.empty(0, np.int32)
        count, part = scipy.sparse.csgraph.connected_components(self._matrix(), connection="strong")
        can_leave = np.zeros(count, np.bool_)
        can_leave[part[self.sources][part[self.sources] != part[self.indices]]] = True
        return np.where(can_leave[part], -1, part).astype(np.int32)

    def _matrix(self) -> csr_array[np.float64]:
        shape = (self.n_nodes, self.n_nodes)
        return scipy.sparse.csr_array((self.weights, self.indices, self.indptr), shape)


def clocks(rates: Floats | Counts, rng: np.random.Generator) -> Floats:
    """Times whose order is a draw without replacement in proportion to `rates`; 0 comes last."""
    return rng.standard_exponential(len(rates)) / (rates + 1e-200)
