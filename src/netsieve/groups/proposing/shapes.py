"""Propose shapes for a block: which of its nodes are in S, in T, in both or in neither.

A block that is dense as a whole may be a module, a core with its periphery, or a mixture. Each
reading starts from a guess, which `relabel` improves.
"""

import math

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena
from netsieve.groups.pairs import COVERS, IN_BOTH, IN_S, IN_T, NEITHER, Pairs
from netsieve.groups.proposing.readings import (
    CORE,
    DENSE,
    LOOSE_MODULE,
    MIXTURE,
    MODULE,
    N_READINGS,
    TRIMMED,
    relabel,
)

# Shapes are faint in dense blocks and in the background, which get more steps.
POWER_STEPS, MORE_POWER_STEPS = 8, 24
# If more than this share of a block seem to be strays, they are its quiet members.
MOST_STRAYS = 0.1
# Where the bipartite direction, whose mean square is 1, is this near 0, a node is on neither side.
NEAR_ZERO = 0.6
MOST_LEFT_OUT = 0.75
# A core's nodes start as those with this many times the mean number of links in the block.
CORE_DEGREE = 1.3


def shapes_of(arena: Arena, blocks: Pairs, is_background: Flags) -> tuple[Pairs, Counts]:
    """The readings that explain a block's links better than it does, and the block of each."""
    inner, parts = arena.inside(blocks).graph, arena.parts_of(blocks)
    n_outside = np.diff(arena.starts)[parts] - blocks.sizes
    leaving = blocks.summed(arena.degrees[blocks.nodes] - inner.degrees)
    held = blocks.role_counts()
    pairs_out = (held * ((arena.role_counts[parts] - held) @ COVERS + 1)).sum(1)
    outside = (leaving + 1) / (pairs_out + 2)
    labels, is_better = _read(
        *inner, blocks.offsets, blocks.roles, is_background, n_outside, outside
    )
    reading, block = np.nonzero(is_better)
    places = blocks._replace(nodes=np.arange(len(blocks.nodes), dtype=np.int32)).taken(block)
    roles = labels[reading[places.owners()], places.nodes]
    return Pairs(places.offsets, blocks.nodes[places.nodes], roles).keeping(roles != NEITHER), block


@kernel
def _read(
    indptr: Counts,
    indices: Nodes,
    offsets: Counts,
    roles: Nodes,
    is_background: Flags,
    n_outside: Counts,
    outside: Floats,
) -> tuple[Nodes, Nodes]:
    labels = np.zeros((N_READINGS, len(roles)), np.int32)
    is_better = np.zeros((N_READINGS, len(outside)), np.int32)
    direction, sizes = np.zeros(len(roles)), np.zeros(4)
    for block in range(len(outside)):
        first, end = offsets[block], offsets[block + 1]
        size = end - first
        mean_degree = (indptr[end] - indptr[first]) / size
        # A clique has no other shape. Where the arena has set the roles, one can only trim.
        is_free = mean_degree < size - 1
        for node in range(first, end):
            is_free &= roles[node] == IN_BOTH
        if is_free:
            is_faint = mean_degree > DENSE * size or is_background[block]
            steps = min(size, MORE_POWER_STEPS if is_faint else POWER_STEPS)
            _bipartite_direction(indptr, indices, first, end, steps, direction)
        plain = of_core = 0.0
        for reading in range(N_READINGS if is_free else 1):
            if reading == LOOSE_MODULE and not (
                is_background[block] or is_better[MODULE, block] > 0
            ):
                continue
            label = labels[reading]
            for node in range(first, end):
                if reading == TRIMMED:
                    label[node] = roles[node]
                elif reading == CORE:
                    is_core = indptr[node + 1] - indptr[node] > CORE_DEGREE * mean_degree
                    label[node] = IN_BOTH if is_core else IN_T
                elif reading in (MIXTURE, LOOSE_MODULE) and abs(direction[node]) < NEAR_ZERO:
                    label[node] = IN_BOTH if reading == MIXTURE else NEITHER
                else:
                    label[node] = IN_S if direction[node] > 0 else IN_T
            start, score = relabel(
                indptr, indices, first, end, reading, label, sizes, n_outside[block], outside[block]
            )
            if reading == TRIMMED:
                plain = start
                is_better[reading, block] = (
                    score > start + 1e-6 and sizes[NEITHER] <= MOST_STRAYS * size
                )
            else:
                # A mixture must also beat the core, and pay for stating one more size.
                to_beat = max(plain, of_core) + math.log(size) if reading == MIXTURE else plain
                is_better[reading, block] = score > to_beat and _has_gap(
                    indptr, indices, first, end, label
                )
                of_core = score
    return labels, is_better


@subroutine
def _has_gap(indptr: Counts, indices: Nodes, first: int, end: int, label: Nodes) -> bool:
    """Whether the pairs that a shape leaves out have clearly fewer links than their degrees give.

    Uneven degrees alone make most communities look like cores, and judging those would be slow.
    """
    volume = s_volume = t_volume = ends_left_out = 0
    for node in range(first, end):
        volume += (label[node] != NEITHER) * (indptr[node + 1] - indptr[node])
        if label[node] == IN_S or label[node] == IN_T:
            s_volume += (label[node] == IN_S) * (indptr[node + 1] - indptr[node])
            t_volume += (label[node] == IN_T) * (indptr[node + 1] - indptr[node])
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                ends_left_out += label[np.uint32(indices[i])] == label[node]
    expected = (s_volume**2 + t_volume**2) / volume
    return ends_left_out < MOST_LEFT_OUT * expected and expected > 2


@subroutine
def _bipartite_direction(
    indptr: Counts, indices: Nodes, first: int, end: int, steps: int, vector: Floats
) -> None:
    """Roughly the random walk's most negative eigenvector, scaled to a mean square of 1.

    It is positive on one side of a module, negative on the other, and near 0 where they overlap.
    """
    # Adding the mean degree to each keeps the vector from gathering on dangling trees.
    mean_degree = (indptr[end] - indptr[first] + 1) / (end - first)
    for node in range(first, end):
        vector[node] = ((node - first) * 0.6180339887) % 1 - 0.49
    square = 1.0
    for _ in range(steps):
        square = 1e-300
        # Updating in place converges several times faster than a plain power iteration.
        for node in range(np.uint64(first), np.uint64(end)):
            around = 0.0
            start, stop = indptr[node], indptr[node + np.uint64(1)]
            for i in range(np.uint64(start), np.uint64(stop)):
                around += vector[np.uint32(indices[i])]
            vector[node] = 0.25 * vector[node] - 2 * around / (stop - start + mean_degree)
            square += vector[node] * vector[node]
    scale = math.sqrt((end - first) / square)
    for node in range(first, end):
        vector[node] *= scale
