"""Search for the partition with the best joint score, by moving nodes and then sets of nodes.

The scheme of moving, refining and contracting is that of Traag, Waltman and van Eck, "From Louvain
to Leiden", Scientific Reports 9 (2019). All the parts of a graph are searched at once.
"""

import math
from collections.abc import Callable

import numpy as np

from netsieve.compiled import Floats, Nodes
from netsieve.groups.proposing.levels import (
    Amounts,
    Level,
    Standing,
    contracted,
    first_level,
    renumbered,
    standing_of,
)
from netsieve.groups.proposing.moves import move_nodes
from netsieve.groups.proposing.score import naming_table
from netsieve.groups.proposing.start import closest_neighbours
from netsieve.network import Graph

# Refining that joins fewer than this share of the nodes is not worth a level.
LEAST_SHARE_JOINED = 0.1
NO_FENCE = np.zeros(0, np.int32)


class PartitionSearch:
    """The best partition so far of each part of a graph: each node's `block`, and their `scores`."""

    def __init__(
        self,
        graph: Graph,
        heft: Amounts,
        part: Nodes,
        keep_degrees: bool,
        rng: np.random.Generator,
        pause: Callable[[], None],
    ) -> None:
        self.graph, self.part, self.rng, self.pause = graph, part, rng, pause
        self.first, self.wholes = first_level(graph, heft, part, keep_degrees)
        self.naming = naming_table(int(self.wholes["size"].max()))
        # A part in one block scores 0.
        self.block, self.scores = part.copy(), np.zeros(len(self.wholes))

    def run(self, effort: float) -> None:
        """Search. More effort repeats the same steps and adds others, so it never scores lower."""
        priority = self.rng.permutation(len(self.part)).astype(np.int32)
        block = closest_neighbours(*self.graph, priority)
        for _ in range(1 if effort < 1 else 2):
            block, scores = self._cycle(self.first, block)
            self._keep_the_better(block, scores)
        for _ in range(math.ceil(effort) - 1):
            self._cross_with_another_search()

    def _cross_with_another_search(self) -> None:
        """Search afresh, and then among the sets of nodes on which both searches agree."""
        alone = np.arange(len(self.part), dtype=np.int32)
        other, _ = self._cycle(self.first, alone, shuffled=True)
        both = np.unique_inverse(self.block.astype(np.int64) << 32 | other).inverse_indices
        level, new_node = contracted(self.first, both.astype(np.int32))
        for start in (self.block, other):
            block, _ = self._cycle(level, _lifted(start, new_node), shuffled=True)
            self._keep_the_better(*self._cycle(self.first, block[new_node]))

    def _keep_the_better(self, block: Nodes, scores: Floats) -> None:
        is_better = (scores > self.scores)[self.part]
        self.block = renumbered(np.where(is_better, 2 * block + 1, 2 * self.block))[0]
        self.scores = np.maximum(scores, self.scores)

    def _cycle(self, level: Level, block: Nodes, shuffled: bool = False) -> tuple[Nodes, Floats]:
        """Improve a partition at this level and at ever coarser ones; return it and its scores."""
        block = block.copy()
        node_of = np.arange(len(block), dtype=np.int32)
        while True:
            self.pause()
            order = self.rng.permutation(len(block)).astype(np.int32)
            if not shuffled:
                # Hubs first, with the seed for ties alone, makes searches agree far more often.
                order = order[np.argsort(-level.nodes["volume"][order], kind="stable")]
            blocks, rates, _, largest = self._standing(level, block)
            move_nodes(*level, block, blocks, rates, largest, self.naming, order, NO_FENCE)
            self.pause()
            finer, alone = np.arange(len(block), dtype=np.int32), level.nodes.copy()
            joined = move_nodes(*level, finer, alone, rates, largest, self.naming, order, block)
            if joined < LEAST_SHARE_JOINED * len(block):
                if np.count_nonzero(blocks["size"]) == len(block):
                    return block[node_of], self._standing(level, block).scores
                finer = block
            level, new_node = contracted(level, finer)
            block, node_of = _lifted(block, new_node), new_node[node_of]

    def _standing(self, level: Level, block: Nodes) -> Standing:
        return standing_of(level, block, self.wholes, self.naming)


def _lifted(block: Nodes, new_node: Nodes) -> Nodes:
    """A partition on the nodes of a coarser level, each of which lies within one block."""
    lifted = np.zeros(new_node.max() + 1, np.int32)
    lifted[new_node] = block
    return renumbered(lifted)[0]
