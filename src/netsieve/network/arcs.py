"""A network's distinct links with their direction and weights, as the arrays that kernels see."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Floats, Nodes


class Arcs(NamedTuple):
    """Each node's sorted out-neighbours as CSR arrays, with one weight an arc and no loops.

    A link without direction is held as two opposite arcs.
    """

    indptr: Counts
    indices: Nodes
    weights: Floats

    @classmethod
    def from_pairs(cls, n_nodes: int, pairs: Nodes, weights: Floats) -> Arcs:
        """The arcs of an (m, 2) array of node numbers. The weights of repeats add up."""
        proper = pairs[:, 0] != pairs[:, 1]
        keys = (pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1])[proper]
        distinct, place = np.unique(keys, return_inverse=True)
        indptr = np.searchsorted(distinct, np.arange(n_nodes + 1) << 32)
        summed = np.bincount(place, weights[proper], len(distinct)).astype(np.float64)
        return cls(indptr, distinct.astype(np.int32), summed)

    @property
    def degrees(self) -> Counts:
        return np.diff(self.indptr)

    def sources(self) -> Nodes:
        """The node that each arc leaves."""
        return np.repeat(np.arange(len(self.indptr) - 1, dtype=np.int32), self.degrees)

    def reversed(self) -> Arcs:
        """Each node's in-neighbours."""
        pairs = np.column_stack((self.indices, self.sources()))
        return Arcs.from_pairs(len(self.indptr) - 1, pairs, self.weights)
