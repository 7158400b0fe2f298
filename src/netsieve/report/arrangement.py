"""Where a network's nodes go in a picture of its groups: their colours, order and positions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError
from netsieve.groups import Groups, Pair, assess_groups
from netsieve.io import NetworkLike, as_network
from netsieve.network import Arcs, Network
from netsieve.report.canvas import GROUP_COLOURS
from netsieve.report.layout import separated, spread

MOST_DISCS = 500
# In a drawing of the nodes, a link within a group pulls this many times as hard as any other.
PULL_WITHIN = 4.0
NOWHERE = -1


class BlockLinks(NamedTuple):
    """The number of links between each two blocks, or within one, the largest first."""

    pairs: Nodes
    counts: Counts


class Discs(NamedTuple):
    """The largest blocks as discs, and the links between them, by their places in `blocks`."""

    blocks: Counts
    centres: Floats
    radii: Floats
    between: BlockLinks


def require_found_in(network: Network, group: Pair) -> None:
    """Refuse a group whose node numbers mean other nodes in this network."""
    for nodes, labels in ((group.s_nodes, group.S), (group.t_nodes, group.T)):
        if nodes[-1] >= network.n_nodes or tuple(network.labels[nodes].tolist()) != labels:
            raise InputError("this group was found in another network; pass that one")


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A network and its groups. Blocks are those of `Groups.membership`, with 0 for no group."""

    network: Network
    groups: Groups

    @classmethod
    def of(cls, network: NetworkLike, groups: Any) -> Arrangement:
        """Check a user's arguments. Groups in any other form are assessed first."""
        network = as_network(network)
        if not network.n_nodes:
            raise InputError("the network has no nodes, so there is nothing to draw")
        if not isinstance(groups, Groups):
            groups = assess_groups(network, groups)
        for group in groups:
            require_found_in(network, group)
        arranged = cls(network, groups)
        if len(arranged.blocks) != network.n_nodes:
            raise InputError("these groups were found in another network; pass that one")
        return arranged

    @cached_property
    def blocks(self) -> Nodes:
        """Each node's block."""
        return self.groups.blocks()

    @cached_property
    def sizes(self) -> Counts:
        """Each block's number of nodes."""
        return np.bincount(self.blocks, minlength=len(self.owners))

    @cached_property
    def owners(self) -> Counts:
        """The place of each block's group. A module owns two blocks, and block 0 has no owner."""
        counts = [(group.parent is None) * (1 + (group.overlap == 0)) for group in self.groups]
        return np.append(NOWHERE, np.repeat(np.arange(len(counts)), np.array(counts, int)))

    @cached_property
    def second_sides(self) -> Any:
        """Flags for the blocks that are the side that a module links to."""
        return np.append(False, np.diff(self.owners) == 0)

    @cached_property
    def lineages(self) -> list[tuple[int, ...]]:
        """For each group, the places of the groups that hold it from the top down, and its own."""
        by_group: dict[Any, tuple[int, ...]] = {None: ()}
        for place, group in enumerate(self.groups):
            by_group[group] = (*by_group[group.parent], place)
        return [by_group[group] for group in self.groups]

    @cached_property
    def colours(self) -> list[str]:
        """Each group's colour, which those inside it share."""
        tops = [place for place, group in enumerate(self.groups) if group.parent is None]
        tops.sort(key=lambda place: -len(self.groups[place].nodes))
        rank = {place: i for i, place in enumerate(tops)}
        return [GROUP_COLOURS[rank[line[0]] % len(GROUP_COLOURS)] for line in self.lineages]

    @cached_property
    def innermost(self) -> Counts:
        """For each node, the place of the innermost group that holds it within its block."""
        home = self.owners[self.blocks]
        for place, (group, line) in enumerate(zip(self.groups, self.lineages, strict=True)):
            if line[1:]:
                nodes = group.nodes
                home[nodes[home[nodes] == line[-2]]] = place
        return home

    @cached_property
    def order(self) -> Counts:
        """The nodes by block, then by the groups inside it, then hubs first. Block 0 comes last."""
        by_lineage = sorted(range(len(self.groups)), key=self.lineages.__getitem__)
        inner = np.append(np.argsort(by_lineage), 0)[self.innermost]
        return np.lexsort((-self.network.degrees, inner, self.blocks, self.blocks == 0))

    def arcs(self) -> Arcs:
        """The links as the groups took them."""
        groups = self.groups
        return self.network.arcs(use_direction=groups.use_direction, use_weights=groups.use_weights)

    @cached_property
    def block_links(self) -> BlockLinks:
        """The links within and between blocks, without their direction."""
        ends = np.sort(self.blocks[self.network.graph.links()], axis=1).astype(np.int64)
        keys, counts = np.unique_counts(ends[:, 0] << 32 | ends[:, 1])
        order = np.argsort(-counts, kind="stable")
        pairs = np.column_stack((keys >> 32, keys & 0xFFFFFFFF)).astype(np.int32)
        return BlockLinks(pairs[order], counts[order])

    @cached_property
    def discs(self) -> Discs:
        """The `MOST_DISCS` largest blocks, with areas in proportion to their nodes."""
        blocks = 1 + np.argsort(-self.sizes[1:], kind="stable")[:MOST_DISCS]
        blocks = blocks[self.sizes[blocks] > 0]
        place = np.full(len(self.sizes), NOWHERE, np.int32)
        place[blocks] = np.arange(len(blocks))
        pairs = place[self.block_links.pairs]
        drawn = (pairs != NOWHERE).all(axis=1) & (pairs[:, 0] != pairs[:, 1])
        between = BlockLinks(pairs[drawn], self.block_links.counts[drawn])
        masses = self.sizes[blocks].astype(float)
        if not len(blocks):
            return Discs(blocks, np.empty((0, 2)), masses, between)
        start = np.random.default_rng(0).normal(0, 0.3, (len(blocks), 2))
        centres = spread(start, masses, between.pairs, between.counts.astype(float))
        radii = np.sqrt(0.22 * masses / masses.sum())
        return Discs(blocks, separated(centres, 1.12 * radii + 0.004), radii, between)

    @cached_property
    def node_radii(self) -> Floats:
        """Each node's radius in `node_positions`. Its area grows with its degree, in steps."""
        areas = np.sqrt(2) ** np.log2(self.network.degrees + 1).round()
        return np.minimum(np.sqrt(0.1 * areas / areas.sum()), 0.05)

    @cached_property
    def node_positions(self) -> Floats:
        """Each node's position, within a square of side about 2."""
        n_nodes, links = self.network.n_nodes, self.network.graph.links()
        start = np.random.default_rng(0).normal(0, 0.1, (n_nodes, 2))
        centres = np.zeros((len(self.sizes), 2))
        centres[self.discs.blocks] = self.discs.centres
        homes = self.owners[self.blocks][links]
        within = (homes[:, 0] == homes[:, 1]) & (homes[:, 0] != NOWHERE)
        inner = np.equal(*self.innermost[links].T)
        pulls = np.where(within, PULL_WITHIN * (1 + inner) / 2, 1.0)
        if self.groups.use_weights and len(links):
            arcs = self.network.arcs(use_weights=True)
            upper = arcs.weights[arcs.sources() < arcs.indices]
            # An unnamed column's zeros are links of the graph, but not of its weighted arcs.
            pulls *= np.sqrt(upper / upper.mean()) if len(upper) == len(links) else 1
        masses = np.sqrt(self.network.degrees) + 0.5
        # Otherwise a dense group would shrink to a point.
        pulls /= np.sqrt(masses[links].prod(axis=1))
        points = spread(start + centres[self.blocks], masses, links, pulls)
        points *= 2 / max(np.ptp(points, axis=0).max(), 1e-9)
        # Nodes that lie on a line could only be pushed along it.
        points += 2 * start * self.node_radii[:, None]
        return separated(points, 1.15 * self.node_radii)
