"""Propose shapes for a block: which of its nodes are in S, in T, in both or in neither.

A block that is dense as a whole may be a module, a core with its periphery, or a mixture. Each
reading starts from a guess, and relabels nodes under one density for the pairs that S × T covers
and another for the rest.
"""

import math

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena
from netsieve.groups.pairs import IN_BOTH, IN_S, IN_T, NEITHER, Pairs, covers

TRIMMED, MODULE, CORE, MIXTURE = range(4)
N_READINGS = 4
COVERS = covers(np.arange(4)[:, None], np.arange(4))
MOST_PASSES = 6
POWER_STEPS = 24
# In a looser group, a member with few links may just have a low degree.
LEAST_DENSITY_TO_TRIM = 0.25
# A stray has under twice an outsider's links to its block. If more than a tenth of the block seem
# to be strays, they are its quiet members.
STRAY_LINKS, MOST_STRAYS = 2, 0.1
# Where the bipartite direction, whose mean square is 1, is this near 0, a node may be in both sets.
NEAR_ZERO = 0.6
# A core's nodes start as those with this many times the mean number of links in the block.
CORE_DEGREE = 1.3


def shapes_of(arena: Arena, blocks: Pairs) -> tuple[Pairs, Counts]:
    """The readings that explain a block's links better than it does, and the block of each."""
    inner, parts = arena.inside(blocks).graph, arena.parts_of(blocks)
    n_nodes = np.diff(arena.starts)[parts]
    leaving = blocks.summed(arena.graph.degrees[blocks.nodes] - inner.degrees)
    # For each part and role, the nodes that it could link to.
    reachable = (
        np.bincount(4 * arena.part + arena.roles, minlength=4 * arena.n_parts).reshape(-1, 4)
        @ COVERS
    )
    held = blocks.role_counts()
    outside = (leaving + 1) / ((held * (reachable[parts] - held @ COVERS + 1)).sum(1) + 2)
    labels, is_better = _read(*inner, blocks.offsets, blocks.roles, n_nodes, outside)
    readings = Pairs.joined([blocks._replace(roles=row) for row in labels])
    chosen = np.flatnonzero(is_better)
    readings = readings.taken(chosen)
    return readings.keeping(readings.roles != NEITHER), chosen % max(blocks.n_pairs, 1)


@kernel
def _read(
    indptr: Counts, indices: Nodes, offsets: Counts, roles: Nodes, n_nodes: Counts, outside: Floats
) -> tuple[Nodes, Nodes]:
    labels = np.zeros((N_READINGS, len(roles)), np.int32)
    is_better = np.zeros((N_READINGS, len(n_nodes)), np.int32)
    direction, sizes = np.zeros(len(roles)), np.zeros(4)
    for block in range(len(n_nodes)):
        first, end = offsets[block], offsets[block + 1]
        mean_degree = (indptr[end] - indptr[first]) / (end - first)
        # Where the arena has set the roles, all that is left is to trim.
        is_free = mean_degree < end - first - 1
        for node in range(first, end):
            is_free &= roles[node] == IN_BOTH
        if is_free:
            _bipartite_direction(indptr, indices, first, end, direction)
        to_beat = of_core = 0.0
        for reading in range(N_READINGS if is_free else 1):
            label = labels[reading]
            for node in range(first, end):
                if reading == TRIMMED:
                    label[node] = roles[node]
                elif reading == CORE:
                    is_core = indptr[node + 1] - indptr[node] > CORE_DEGREE * mean_degree
                    label[node] = IN_BOTH if is_core else IN_T
                elif reading == MIXTURE and abs(direction[node]) < NEAR_ZERO:
                    label[node] = IN_BOTH
                else:
                    label[node] = IN_S if direction[node] > 0 else IN_T
            start, score = _relabel(
                indptr, indices, first, end, reading, label, sizes, n_nodes[block], outside[block]
            )
            if reading == TRIMMED:
                to_beat = start
                score = score if sizes[NEITHER] <= MOST_STRAYS * (end - first) else start
            elif sizes[IN_S] + sizes[IN_T] == 0:
                score = -np.inf
            # A mixture must also beat the core, and pay for stating one more size.
            if reading == MIXTURE:
                to_beat = max(to_beat, of_core) + math.log(end - first)
            is_better[reading, block], of_core = score > to_beat + 1e-6, score
    return labels, is_better


@subroutine
def _bipartite_direction(
    indptr: Counts, indices: Nodes, first: int, end: int, vector: Floats
) -> None:
    """Roughly the random walk's most negative eigenvector, scaled to a mean square of 1.

    It is positive on one side of a module, negative on the other, and near 0 where they overlap.
    """
    for node in range(first, end):
        vector[node] = ((node - first) * 0.6180339887) % 1 - 0.49
    is_dense = indptr[end] - indptr[first] > LEAST_DENSITY_TO_TRIM * (end - first) ** 2
    for _ in range(min(end - first, POWER_STEPS) if is_dense else POWER_STEPS // 2):
        square = 1e-300
        # Updating in place converges several times faster than a plain power iteration.
        for node in range(first, end):
            around = 0.0
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                around += vector[np.uint32(indices[i])]
            degree = max(indptr[node + 1] - indptr[node], 1)
            vector[node] = 0.25 * vector[node] - around / degree
            square += vector[node] * vector[node]
        scale = math.sqrt((end - first) / square)
        for node in range(first, end):
            vector[node] *= scale


@subroutine
def _relabel(
    indptr: Counts,
    indices: Nodes,
    first: int,
    end: int,
    reading: int,
    label: Nodes,
    sizes: Floats,
    n_nodes: int,
    outside: float,
) -> tuple[float, float]:
    """Give each node its likeliest label, pass after pass; return the first score and the last."""
    size, all_links = end - first, (indptr[end] - indptr[first]) / 2
    sizes.fill(0)
    links = 0.0
    for node in range(first, end):
        sizes[label[node]] += 1
        ends = 0
        for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            ends += covers(label[node], label[np.uint32(indices[i])])
        links += ends / 2

    start = score = -np.inf
    all_pairs = size * (size - 1) / 2
    for passes in range(MOST_PASSES + 1):
        only_s, only_t, both = sizes[IN_S], sizes[IN_T], sizes[IN_BOTH]
        pairs = only_s * only_t + (only_s + only_t) * both + both * (both - 1) / 2
        all_pairs = pairs if reading == TRIMMED and passes == 0 else all_pairs
        other_pairs, other_links = all_pairs - pairs, all_links - links
        density = (links + 0.5) / (pairs + 1)
        # The density outside the block counts as one more link of those that are not covered.
        elsewhere = (other_links + 1) / (other_pairs + 1 / outside)
        if reading == TRIMMED:
            elsewhere = outside
        if links == 0 or (density <= elsewhere and passes > 0):
            return start, -np.inf
        before, score = score, sizes[NEITHER] * math.log(n_nodes)
        score += links * math.log(density) + (pairs - links) * math.log1p(-density)
        score += other_links * math.log(elsewhere)
        score += (other_pairs - other_links) * math.log1p(-elsewhere)
        score += math.lgamma(only_s + 1) + math.lgamma(only_t + 1) + math.lgamma(both + 1)
        start = score if passes == 0 else start
        trims = density >= LEAST_DENSITY_TO_TRIM
        if passes == MOST_PASSES or score < before + 0.5 or (reading == TRIMMED and not trims):
            break

        per_pair = math.log((1 - density) / (1 - elsewhere))
        per_link = math.log(density / elsewhere) - per_pair
        priors = (
            math.log(n_nodes),
            math.log(only_s + 0.5),
            math.log(only_t + 0.5),
            math.log(both + 0.5),
        )
        for node in range(first, end):
            to_s = to_t = to_any = 0
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = label[np.uint32(indices[i])]
                to_s, to_t, to_any = to_s + (other & 1), to_t + (other >> 1), to_any + (other > 0)
            old = new = label[node] + 0
            sizes[old] -= 1
            found = (0, to_t, to_s, to_any)
            in_s, in_t = sizes[IN_S] + sizes[IN_BOTH], sizes[IN_T] + sizes[IN_BOTH]
            partners = (0.0, in_t, in_s, in_s + sizes[IN_T])
            best = -np.inf
            for role in range(4):
                if role == NEITHER:
                    is_stray = found[old] < STRAY_LINKS * partners[old] * outside
                    is_open = trims and (reading != TRIMMED or is_stray)
                elif reading == TRIMMED:
                    is_open = False
                else:
                    is_open = reading == MIXTURE or role != (IN_BOTH if reading == MODULE else IN_S)
                gain = found[role] * per_link + partners[role] * per_pair + priors[role]
                if (is_open or role == old) and gain > best:
                    best, new = gain, role
            links += found[new] - found[old]
            sizes[new] += 1
            label[node] = new
    return start, score
