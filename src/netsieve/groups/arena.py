"""The graph in which groups are proposed and judged.

Direction, two modes, crawls and nesting all come to one form: an undirected graph in separate
parts, some of whose pairs cannot be linked. With direction, each node is a sender and a receiver.
Inside groups, each group's own links are one part.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel
from netsieve.errors import InputError
from netsieve.groups.heft import heft_of
from netsieve.groups.modes import two_modes
from netsieve.groups.ordering import reordered, structural_order
from netsieve.groups.pairs import IN_BOTH, IN_S, IN_T, Pairs, covers, offsets_of
from netsieve.network import Graph, Network

# Two nodes that share one of these bits cannot be linked.
FIRST_MODE, SECOND_MODE, UNCRAWLED = 1, 2, 4


class Ties(NamedTuple):
    """What kernels see of an arena. `nodes` is just their numbers in order."""

    indptr: Counts
    indices: Nodes
    heft: NDArray[np.float32]
    two_way: Flags
    twin: Nodes
    roles: Nodes
    nodes: Nodes
    starts: Counts


@dataclass(frozen=True)
class Arena:
    """Part i has the nodes from `starts[i]` to `starts[i + 1]`, which stand for those in `origin`.

    Two nodes can be linked if their `roles` cover the link, they share no bit of `bans`, and they
    are not each other's `twin`: the sender and receiver of one node. `log_weights` and `two_way`
    have a value for each entry of the graph, or are empty.
    """

    graph: Graph
    starts: Counts
    origin: Nodes
    roles: Nodes
    bans: Nodes
    twin: Nodes
    log_weights: Floats
    two_way: Flags
    directed: bool
    n_labels: int

    @classmethod
    def of(cls, network: Network, use_direction: bool, use_weights: bool) -> Arena:
        """The whole of a network, as one part without its unlinked nodes."""
        graph, origin = network.graph, structural_order(network.graph)
        order, n = origin, len(origin)
        log_weights, two_way = np.zeros(0), np.zeros(0, bool)
        if use_direction or use_weights:
            arcs = network.arcs(use_direction=use_direction, use_weights=use_weights)
            graph = Graph(arcs.indptr, arcs.indices)
            log_weights = np.log(arcs.weights) if use_weights else log_weights
        _check_declarations(network)
        modes = two_modes(network)
        roles, twin = np.full(n, IN_BOTH, np.int32), np.full(n, -1, np.int32)
        bans = np.zeros(n, np.int32)
        if network.crawled is not None:
            bans[~network.crawled[origin]] = UNCRAWLED
        if use_direction:
            if modes is not None:
                bans |= np.where(modes[origin], SECOND_MODE, FIRST_MODE).astype(np.int32)
            graph, arc_of_entry, two_way = _senders_and_receivers(graph)
            log_weights = _at(log_weights, arc_of_entry)
            order = _both_copies(2 * origin)
            origin, bans = np.repeat(origin, 2), np.repeat(bans, 2)
            roles, twin = (
                np.tile(np.array([IN_S, IN_T], np.int32), n),
                np.arange(2 * n, dtype=np.int32) ^ 1,
            )
        elif modes is not None:
            roles = np.where(modes[origin], IN_T, IN_S).astype(np.int32)
        graph, entries = reordered(graph, order, use_direction or use_weights)
        values = _at(log_weights, entries), _at(two_way, entries)
        return cls(
            graph,
            np.array([0, len(origin)]),
            origin,
            roles,
            bans,
            twin,
            *values,
            use_direction,
            network.n_nodes,
        )

    @property
    def n_parts(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def part(self) -> Nodes:
        """The part of each node."""
        return np.repeat(np.arange(self.n_parts, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def degrees(self) -> Counts:
        return self.graph.degrees

    @cached_property
    def role_counts(self) -> Counts:
        """Each part's number of nodes of each role, in a row of four."""
        return np.bincount(4 * self.part + self.roles, minlength=4 * self.n_parts).reshape(-1, 4)

    @cached_property
    def heft(self) -> NDArray[np.float32]:
        """For each entry, how heavy its link is for its two ends. Empty without weights."""
        if not len(self.log_weights):
            return np.zeros(0, np.float32)
        return heft_of(self.graph, self.part, self.log_weights)

    @cached_property
    def ties(self) -> Ties:
        of_nodes = self.twin, self.roles, np.arange(len(self.roles), dtype=np.int32)
        return Ties(*self.graph, self.heft, self.two_way, *of_nodes, self.starts)

    def parts_of(self, pairs: Pairs) -> Nodes:
        """The part that holds each pair; the first for an empty one."""
        parts, held = np.zeros(pairs.n_pairs, np.int32), pairs.sizes > 0
        parts[held] = self.part[pairs.nodes[pairs.offsets[:-1][held]]]
        return parts

    def inside(self, pairs: Pairs) -> Arena:
        """The arena whose parts are these pairs, with the links that each covers."""
        has_values = bool(self.directed or len(self.log_weights))
        indptr, indices, entries, twin = _inside(
            self.graph.indptr, self.graph.indices, self.twin, *pairs, has_values
        )
        return Arena(
            Graph(indptr, indices),
            pairs.offsets,
            self.origin[pairs.nodes],
            pairs.roles,
            self.bans[pairs.nodes],
            twin,
            _at(self.log_weights, entries),
            _at(self.two_way, entries),
            self.directed,
            self.n_labels,
        )

    def with_twins(self, pairs: Pairs) -> Pairs:
        """The same pairs, in which each node that sends or receives does both if it can."""
        twins = np.where(self.twin[pairs.nodes] >= 0, self.twin[pairs.nodes], pairs.nodes)
        nodes = np.append(pairs.nodes, twins)
        return Pairs.gathered(pairs.n_pairs, np.tile(pairs.owners(), 2), nodes, self.roles[nodes])

    def placed(self, pairs: Pairs) -> Pairs:
        """Pairs of the network's nodes, as pairs of the nodes of its whole arena."""
        nodes = self._number[pairs.nodes]
        is_linked = nodes >= 0
        pairs = Pairs.gathered(
            pairs.n_pairs, pairs.owners()[is_linked], nodes[is_linked], pairs.roles[is_linked]
        )
        if self.directed:
            nodes = _both_copies(pairs.nodes)
            roles = np.repeat(pairs.roles, 2) & self.roles[nodes]
            return Pairs(2 * pairs.offsets, nodes, roles).keeping(roles > 0)
        own = self.roles[pairs.nodes]
        if (own == IN_BOTH).all():
            return pairs
        # With two modes a set of nodes is one group, whichever way round it is written.
        is_set = (pairs.summed(pairs.roles & own == 0) == 0) | (
            pairs.summed(pairs.roles == own) == 0
        )
        return pairs._replace(roles=np.where(is_set[pairs.owners()], own, pairs.roles))

    def in_network(self, pairs: Pairs) -> Pairs:
        """Pairs of this arena's nodes, as pairs of the network's."""
        return Pairs.gathered(pairs.n_pairs, pairs.owners(), self.origin[pairs.nodes], pairs.roles)

    @cached_property
    def _number(self) -> Nodes:
        """For each of the network's nodes, its node or its sender here, or −1 if it has no link."""
        number, step = np.full(self.n_labels, -1, np.int32), 1 + self.directed
        number[self.origin[::step]] = np.arange(0, len(self.origin), step)
        return number


def _check_declarations(network: Network) -> None:
    """Refuse a link that the network's own modes, or its crawl, say cannot be there."""
    modes, crawled = network.modes, network.crawled
    if modes is None and crawled is None:
        return
    links = network.graph.links()
    faults = {
        "are of the same mode": modes is not None and modes[links[:, 0]] == modes[links[:, 1]],
        "are both marked as not crawled": crawled is not None and ~crawled[links].any(1),
    }
    for fault, at_fault in faults.items():
        if np.any(at_fault):
            one, other = network.labels[links[np.argmax(at_fault)]].tolist()
            raise InputError(f"{one!r} and {other!r} are linked, but {fault}")


def _at(values: NDArray[Any], entries: Counts) -> NDArray[Any]:
    return values[entries] if len(values) else values


def _both_copies(senders: Nodes) -> Nodes:
    return np.column_stack((senders, senders + 1)).ravel()


def _senders_and_receivers(arcs: Graph) -> tuple[Graph, Counts, Flags]:
    """The graph of senders 2i and receivers 2i + 1, each entry's arc, and if it is returned."""
    from scipy.sparse import csr_array

    n, m = arcs.n_nodes, len(arcs.indices)
    leaving = csr_array((np.arange(1, m + 1), arcs.indices, arcs.indptr), shape=(n, n))
    arriving = leaving.T.tocsr()
    returned = np.zeros(m, bool)
    returned[leaving.multiply(arriving.astype(bool)).data - 1] = True
    degrees = np.column_stack((arcs.degrees, np.diff(arriving.indptr))).ravel()
    sends = np.repeat(np.tile([True, False], n), degrees)
    indices, arc = np.empty(2 * m, np.int32), np.empty(2 * m, np.int64)
    indices[sends], indices[~sends] = 2 * arcs.indices + 1, 2 * arriving.indices
    arc[sends], arc[~sends] = np.arange(m), arriving.data - 1
    return Graph(offsets_of(degrees), indices), arc, returned[arc]


@kernel
def _inside(
    indptr: Counts,
    indices: Nodes,
    twin: Nodes,
    offsets: Counts,
    nodes: Nodes,
    roles: Nodes,
    with_entries: bool,
) -> tuple[Counts, Nodes, Counts, Nodes]:
    volume = 1
    for node in nodes:
        volume += indptr[node + 1] - indptr[node]
    new_indptr, new_twin = np.zeros(len(nodes) + 1, np.int64), np.zeros(len(nodes), np.int32)
    new_indices, entries = np.empty(volume, np.int32), np.empty(volume * with_entries, np.int64)
    # The spare last place is that of twin −1.
    role, number = np.zeros(len(indptr), np.int32), np.zeros(len(indptr), np.int32)
    kept = 0
    for pair in range(len(offsets) - 1):
        members = range(offsets[pair], offsets[pair + 1])
        for member in members:
            role[nodes[member]], number[nodes[member]] = roles[member], member
        for member in members:
            node = nodes[member]
            new_twin[member] = number[twin[node]] if role[twin[node]] else -1
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(indices[i])
                new_indices[np.uint64(kept)] = number[other]
                if with_entries:
                    entries[kept] = i
                kept += covers(roles[member], role[other])
            new_indptr[member + 1] = kept
        for member in members:
            role[nodes[member]] = 0
    return new_indptr, new_indices[:kept], entries[:kept], new_twin
