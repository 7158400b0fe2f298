"""Search for the partition with the best joint score, by moving nodes and then sets of nodes.

The scheme of moving, refining and contracting is that of Traag, Waltman and van Eck, "From Louvain
to Leiden", Scientific Reports 9 (2019). All the parts of a graph are searched at once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from netsieve.compiled import Flags, Floats, Nodes
from netsieve.groups.proposing.levels import (
    Amounts,
    Level,
    Standing,
    contracted,
    first_level,
    renumbered,
    standing_of,
)
from netsieve.groups.proposing.moves import Terms, move_nodes
from netsieve.groups.proposing.score import BY_DEGREE, JOINT, MODULARITY, copied, naming_table
from netsieve.groups.proposing.start import closest_neighbours
from netsieve.network import Graph

# Refining that joins fewer than this share of the nodes is not worth a level.
LEAST_SHARE_JOINED = 0.1
# A block with more of its part than this may have swallowed loose groups before they formed.
LARGE_SHARE = 1 / 3
NO_FENCE = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Manner:
    """How to search: under which null, how hard, and whether always in random order."""

    keep_degrees: bool
    effort: float
    shuffle: bool
    pause: Callable[[], None]


class PartitionSearch:
    """The best partition so far of each part of a graph: each node's `block`, and the `scores`."""

    def __init__(
        self,
        graph: Graph,
        heft: Amounts,
        part: Nodes,
        roles: Nodes,
        manner: Manner,
        rng: Callable[[], np.random.Generator],
    ) -> None:
        self.graph, self.part, self.manner = graph, part, manner
        # Made on first use, since most searches draw nothing.
        self.rng = cache(rng)
        self.first, self.wholes = first_level(graph, heft, part, roles, manner.keep_degrees)
        self.naming = naming_table(int(self.wholes["size"].max()))
        # A part in one block scores 0.
        self.block, self.scores = part.copy(), np.zeros(len(self.wholes))

    def run(self, thorough: bool) -> None:
        """Search. More effort repeats the same steps and adds others, so it never scores lower."""
        block, scores = self._cycle(closest_neighbours(*self.graph, self.first.heft))
        self._keep_the_better(block, scores)
        if thorough and self.manner.effort >= 1:
            self._keep_the_better(*self._cycle(block))
            if np.bincount(self.block).max() > LARGE_SHARE * len(block):
                # Modularity does not favour large blocks, and so lets loose ones form.
                other, _ = self._cycle(None, rule=MODULARITY)
                other, _ = self._cycle(other, rule=MODULARITY)
                self._cross_with(self._cycle(other)[0])
        for _ in range(math.ceil(self.manner.effort) - 1):
            self._cross_with(self._cycle(None, shuffle=True)[0])

    def standing(self) -> Standing:
        """The tallies of the best partition."""
        return standing_of(self.first, self.block, self.wholes, self.naming)

    def settle(self, standing: Standing, movers: Nodes) -> None:
        """Let each of these nodes go where its links lead, however few they are."""
        terms = Terms(BY_DEGREE, standing.rates, standing.largest, self.naming)
        move_nodes(self.first, self.block, standing.blocks, terms, movers, NO_FENCE)

    def _cross_with(self, other: Nodes) -> None:
        """Search among the sets of nodes on which another partition and the best one agree."""
        both = np.unique_inverse(self.block.astype(np.int64) << 32 | other).inverse_indices
        level, new_node = contracted(self.first, both.astype(np.int32))
        found = [self._descend(level, _lifted(start, new_node)) for start in (self.block, other)]
        (one, of_one), (two, of_two) = found
        self._keep_the_better(
            *self._cycle(self._mixed(one[new_node], two[new_node], of_two > of_one))
        )

    def _keep_the_better(self, block: Nodes, scores: Floats) -> None:
        self.block = self._mixed(self.block, block, scores > self.scores)
        self.scores = np.maximum(scores, self.scores)

    def _mixed(self, one: Nodes, other: Nodes, takes_other: Flags) -> Nodes:
        """One of two partitions in each part."""
        return renumbered(np.where(takes_other[self.part], 2 * other + 1, 2 * one))[0]

    def _cycle(
        self, start: Nodes | None, *, shuffle: bool = False, rule: int = JOINT
    ) -> tuple[Nodes, Floats]:
        """Improve a partition of the graph, or else its single nodes."""
        block = np.arange(len(self.part), dtype=np.int32) if start is None else start.copy()
        return self._descend(self.first, block, shuffle, rule)

    def _descend(
        self, level: Level, block: Nodes, shuffle: bool = False, rule: int = JOINT
    ) -> tuple[Nodes, Floats]:
        """Improve a partition at this level and at ever coarser ones; return it and its scores."""
        node_of = np.arange(len(block), dtype=np.int32)
        while True:
            self.manner.pause()
            order = self._order(level, shuffle or self.manner.shuffle)
            blocks, rates, scores, largest = standing_of(level, block, self.wholes, self.naming)
            terms = Terms(rule, rates, largest, self.naming)
            if rule == MODULARITY:
                rates = self.wholes["links"] / np.maximum(self._spreads(), 1)
                terms = Terms(rule, rates, largest, np.zeros(len(self.naming)))
            moved = move_nodes(level, block, blocks, terms, order, NO_FENCE)
            if not moved and np.count_nonzero(blocks["size"]) == len(block):
                return block[node_of], scores
            self.manner.pause()
            finer = np.arange(len(block), dtype=np.int32)
            joined = move_nodes(level, finer, copied(level.nodes), terms, order, block)
            level, new_node = contracted(
                level, finer if joined > LEAST_SHARE_JOINED * len(block) else block
            )
            block, node_of = _lifted(block, new_node), new_node[node_of]

    def _spreads(self) -> Floats:
        volumes = [self.wholes[name] ** 2.0 for name in ("volume", "s_volume", "t_volume")]
        return volumes[0] - volumes[1] - volumes[2]

    def _order(self, level: Level, shuffle: bool) -> Nodes:
        """The nodes at random, or else the largest first, which finds higher scores."""
        if shuffle:
            return self.rng().permutation(len(level.nodes)).astype(np.int32)
        keys = -level.nodes["volume"].astype(np.int64) << 31 | np.arange(len(level.nodes))
        keys.sort()
        return (keys & 2**31 - 1).astype(np.int32)


def _lifted(block: Nodes, new_node: Nodes) -> Nodes:
    """A partition on the nodes of a coarser level, each of which lies within one block."""
    lifted = np.zeros(new_node.max() + 1, np.int32)
    lifted[new_node] = block
    return renumbered(lifted)[0]
