"""From a partition to proposals: its connected blocks, and its background."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel
from netsieve.groups.arena import UNCRAWLED, Arena
from netsieve.groups.pairs import IN_BOTH, IN_T, Pairs, sums
from netsieve.groups.proposing.levels import contracted, first_level, renumbered
from netsieve.groups.proposing.partition import Manner, PartitionSearch
from netsieve.network import Graph

LEAST_SIZE = 3
# A member has at least this many times as many links into its block as an outsider has.
LEAST_PULL = 1.1


class Blocks(NamedTuple):
    """Proposed blocks in the order of their parts, which are background, and each part's score."""

    pairs: Pairs
    is_background: Flags
    scores: Floats
    twins_together: bool


def blocks_of(
    arena: Arena,
    twins_together: bool,
    thorough: bool,
    manner: Manner,
    rng: Callable[[], np.random.Generator],
) -> Blocks:
    """Partition each part of an arena, if asked with each sender in its receiver's block."""
    graph, heft, part = arena.graph, arena.heft, arena.part
    # Unvisited ends of a crawl are like the periphery of a core: never linked to each other.
    roles = np.where((arena.roles == IN_BOTH) & (arena.bans & UNCRAWLED > 0), IN_T, arena.roles)
    node_of = np.arange(graph.n_nodes, dtype=np.int32)
    if twins_together:
        first_twin = np.where(arena.twin >= 0, np.minimum(node_of, arena.twin), node_of)
        level, node_of = contracted(first_level(graph, heft, part, roles, True)[0], first_twin)
        graph, part = Graph(level.indptr, level.indices), level.nodes["part"].copy()
        roles = np.full(len(part), IN_BOTH, np.int32)
        heft = level.heft / level.links if len(heft) else heft
    search = PartitionSearch(graph, heft, part, roles, manner, rng)
    search.run(thorough)

    block, standing = search.block, search.standing()
    count = block.max() + 1
    tallies = standing.blocks[:count]
    background = partial(_is_background, tallies["size"], tallies["part"])
    is_background = np.zeros(len(block), bool)
    is_background[:count] = background(sums(block, graph.degrees, count), 2 * tallies["links"])
    if len(heft):
        is_background[:count] &= background(*_strengths(arena, block[node_of]))
    if thorough:
        search.settle(standing, np.flatnonzero(~is_background[block]).astype(np.int32))

    # The score does not mind a block in pieces, but no piece says anything about another.
    piece = np.where(is_background[block], -1 - block, _pieces(*graph, block))[node_of]
    # In the order of their first nodes, which is that of their parts.
    piece, count = renumbered(piece + count)
    pairs = Pairs.gathered(count, piece, np.arange(len(piece)), arena.roles)
    pairs = pairs.taken(np.flatnonzero(pairs.sizes >= LEAST_SIZE))
    firsts = node_of[pairs.nodes[pairs.offsets[:-1]]]
    return Blocks(pairs, is_background[block[firsts]], search.scores, twins_together)


def _is_background(members: Nodes, part_of: Nodes, ends: Floats, ends_inside: Floats) -> Flags:
    """Which blocks are only what the others leave.

    Given the degrees, the rest of a network is as significant as the group that it surrounds. It
    differs in that outsiders link to it as much as its members do. The more of the network a
    block holds, the clearer its members' preference must be.
    """
    outsiders = np.bincount(part_of, members)[part_of] - members
    leaving = ends - ends_inside
    # One link more, so that a few stray components do not make a group of all else.
    pull = ends_inside / members / (1 + leaving / np.maximum(outsiders, 1))

    # Hubs draw outsiders too. The links between the other blocks say how much chance would give.
    leaving_others = np.bincount(part_of, leaving)[part_of] - leaving
    same_block = (np.bincount(part_of, leaving**2)[part_of] - leaving**2) / (
        leaving_others + 1
    ) ** 2
    among_others = np.maximum(leaving_others - leaving, 0)
    at_least = (among_others - 4 * np.sqrt(among_others)) / np.maximum(1 - same_block, 0.5)
    is_dense = ends_inside * at_least > LEAST_PULL * leaving**2
    return ((pull <= LEAST_PULL) & ~is_dense) | (pull * outsiders <= members)


def _strengths(arena: Arena, block: Nodes) -> tuple[Floats, Floats]:
    """Each block's sum of weights, in all and inside it, where a typical link weighs 1."""
    graph, count = arena.graph, block.max() + 1
    sources = np.repeat(np.arange(graph.n_nodes), graph.degrees)
    weights = np.exp(np.clip(arena.log_weights - arena.log_weights.mean(), -5, 5))
    inside = weights * (block[sources] == block[graph.indices])
    return sums(block[sources], weights, count), sums(block[sources], inside, count)


@kernel
def _pieces(indptr: Counts, indices: Nodes, block: Nodes) -> Nodes:
    """For each node, 1 + the first node that links inside its block connect it with."""
    piece, stack = np.zeros(len(block), np.int32), np.zeros(len(block), np.int32)
    for root in range(len(block)):
        if piece[root]:
            continue
        piece[root], stack[0], depth = root + 1, root, 1
        while depth:
            depth -= 1
            node = stack[depth]
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(indices[i])
                if (piece[other] == 0) & (block[other] == block[root]):
                    piece[other], stack[depth] = root + 1, other
                    depth += 1
    return piece
