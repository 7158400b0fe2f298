"""The simple undirected graph of a network, as the arrays that kernels see."""

from __future__ import annotations

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Nodes

KERNEL_SIZE = 6_000_000


class Graph(NamedTuple):
    """A simple undirected graph on nodes 0 to n − 1, as CSR arrays with sorted neighbours."""

    indptr: Counts
    indices: Nodes

    @classmethod
    def from_links(cls, n_nodes: int, links: NDArray[np.integer]) -> Graph:
        """The graph of an (m, 2) array of node numbers, without loops, repeats or direction."""
        if not worth_a_kernel(2 * links.size):
            u, v = links[links[:, 0] != links[:, 1]].astype(np.int64).T
            keys = np.sort(np.concatenate((u << 32 | v, v << 32 | u)))
            keys = keys[np.diff(keys, prepend=-1) != 0]
            return cls(np.searchsorted(keys, np.arange(n_nodes + 1) << 32), keys.astype(np.int32))
        keys = _kernels().arc_keys(np.ascontiguousarray(links, np.int32).ravel())
        # NumPy's vectorized sort beats a counting sort, which misses the cache on large graphs.
        keys.sort()
        return cls(*_kernels().rows_of_keys(n_nodes, keys))

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_links(self) -> int:
        return len(self.indices) // 2

    @property
    def degrees(self) -> Counts:
        return np.diff(self.indptr)

    def links(self) -> Nodes:
        """Each link once, as a sorted (m, 2) array with the smaller node first."""
        sources = np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)
        upper = sources < self.indices
        return np.column_stack((sources[upper], self.indices[upper]))

    def components(self) -> Nodes:
        """Each node's connected component, numbered in the order of their first nodes."""
        if worth_a_kernel(len(self.indices)):
            return _kernels().components(self.indptr, self.indices)
        # Each round hangs every tree on its lowest neighbouring tree, and then flattens them all.
        root, ends = np.arange(self.n_nodes), self.links().T
        while (ends := ends[:, ends[0] != ends[1]]).size:
            np.minimum.at(root, ends.max(axis=0), ends.min(axis=0))
            while (root[root] != root).any():
                root = root[root]
            ends = root[ends].astype(np.int32)
        return np.unique(root, return_inverse=True)[1].astype(np.int32)

    def largest_component(self) -> Nodes:
        """The nodes of the largest connected component, in order."""
        component = self.components()
        largest = np.bincount(component, minlength=1).argmax()
        return np.flatnonzero(component == largest).astype(np.int32)

    def induced(self, nodes: Nodes) -> Graph:
        """The subgraph on `nodes`, which must be ascending, renumbered in that order."""
        return Graph(*_kernels().induced(self.indptr, self.indices, nodes))


def worth_a_kernel(size: int) -> bool:
    """Whether to run a kernel on so many items. NumPy does millions while Numba loads."""
    return size > KERNEL_SIZE or "numba" in sys.modules


def _kernels() -> ModuleType:
    return import_module("netsieve.network.graph_kernels")
