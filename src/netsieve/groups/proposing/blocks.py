"""From a partition to proposals: its connected blocks, and its background."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, Nodes
from netsieve.groups.arena import Arena
from netsieve.groups.pairs import Pairs, offsets_of
from netsieve.groups.proposing.levels import contracted, first_level, renumbered
from netsieve.groups.proposing.partition import PartitionSearch
from netsieve.network import Graph

LEAST_SIZE = 3
# A member has at least this many times as many links into its block as an outsider has.
LEAST_PULL = 1.1


class Blocks(NamedTuple):
    """Proposed blocks in the order of their parts, which are background, and each part's score."""

    pairs: Pairs
    is_background: Flags
    scores: Floats


def blocks_of(
    arena: Arena,
    twins_together: bool,
    keep_degrees: bool,
    effort: float,
    rng: np.random.Generator,
    pause: Callable[[], None],
) -> Blocks:
    """Partition each part of an arena, if asked with each sender in its receiver's block."""
    graph, heft, part = arena.graph, arena.heft, arena.part
    node_of = np.arange(graph.n_nodes, dtype=np.int32)
    if twins_together:
        first_twin = np.where(arena.twin >= 0, np.minimum(node_of, arena.twin), node_of)
        level, node_of = contracted(first_level(graph, heft, part, True)[0], first_twin)
        graph, part = Graph(level.indptr, level.indices), level.nodes["part"].copy()
        heft = level.heft / level.links if len(heft) else heft
    search = PartitionSearch(graph, heft, part, keep_degrees, rng, pause)
    search.run(effort)

    block = search.block
    is_inside = np.repeat(block, graph.degrees) == block[graph.indices]
    inner = Graph(offsets_of(is_inside)[graph.indptr], graph.indices[is_inside])
    is_background = _is_background(block, part, graph.degrees, inner.degrees)
    if len(heft):
        is_background &= _is_background(
            block[node_of], arena.part, *_strengths(arena, block[node_of])
        )
    # The score does not mind a block in pieces, but no piece says anything about another.
    piece = np.where(is_background[block], graph.n_nodes + block, inner.components())[node_of]
    # In the order of their first nodes, which is that of their parts.
    piece, count = renumbered(piece.astype(np.int32))
    pairs = Pairs.gathered(count, piece, np.arange(len(piece)), arena.roles)
    pairs = pairs.taken(np.flatnonzero(pairs.sizes >= LEAST_SIZE))
    firsts = node_of[pairs.nodes[pairs.offsets[:-1]]]
    return Blocks(pairs, is_background[block[firsts]], search.scores)


def _is_background(
    block: Nodes, part: Nodes, total: Counts | Floats, inside: Counts | Floats
) -> Flags:
    """Which blocks are only what the others leave.

    Given the degrees, the rest of a network is as significant as the group that it surrounds. It
    differs in that outsiders link to it as much as its members do. The more of the network a
    block holds, the clearer its members' preference must be.
    """
    members = np.bincount(block)
    outsiders = np.bincount(block, np.bincount(part)[part]) / members - members
    of_member = np.bincount(block, inside) / members
    # One link more, so that a few stray components do not make a group of all else.
    of_outsider = 1 + np.bincount(block, total - inside) / np.maximum(outsiders, 1)
    pull = of_member / of_outsider
    return (pull <= LEAST_PULL) | (pull * outsiders <= members)


def _strengths(arena: Arena, block: Nodes) -> tuple[Floats, Floats]:
    """Each node's sum of weights, in all and inside its block, where a typical link weighs 1."""
    graph = arena.graph
    sources = np.repeat(np.arange(graph.n_nodes), graph.degrees)
    weights = np.exp(np.clip(arena.log_weights - arena.log_weights.mean(), -5, 5))
    inside = weights * (block[sources] == block[graph.indices])
    return np.bincount(sources, weights, len(block)), np.bincount(sources, inside, len(block))
