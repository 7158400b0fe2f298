"""Improve one reading of a block, under one density for the pairs that S × T covers and another
for the rest."""

import math

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, subroutine
from netsieve.groups.pairs import IN_BOTH, IN_S, IN_T, NEITHER, covers

# TRIMMED is the block less its strays. LOOSE_MODULE may leave nodes out at any density.
TRIMMED, MODULE, CORE, MIXTURE, LOOSE_MODULE = range(5)
N_READINGS = 5
# The role that each reading does without, if any.
CLOSED_ROLE = (-1, IN_BOTH, IN_S, -1, IN_BOTH)
MOST_PASSES = 8
# Below this density a member with few links may just have a low degree, and is not dropped.
DENSE = 0.25
# A stray has under this many times as many links to its block as an outsider has.
STRAY_LINKS = 2


@subroutine
def relabel(
    indptr: Counts,
    indices: Nodes,
    first: int,
    end: int,
    reading: int,
    label: Nodes,
    sizes: Floats,
    n_outside: int,
    outside: float,
) -> tuple[float, float]:
    """Give each node its likeliest label, pass after pass; return the first score and the last.

    `outside` is the density from the block to the other nodes. `sizes` is left with the number
    of nodes of each role.
    """
    all_pairs, all_links = (end - first) * (end - first - 1) / 2, (indptr[end] - indptr[first]) / 2
    for role in range(4):
        sizes[role] = 0
    for node in range(first, end):
        sizes[label[node]] += 1
    links = all_links
    if reading != TRIMMED:
        ends = 0
        for node in range(first, end):
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                ends += covers(label[node], label[np.uint32(indices[i])])
        links = ends / 2

    start = score = -np.inf
    for passes in range(MOST_PASSES + 1):
        only_s, only_t, both = sizes[IN_S], sizes[IN_T], sizes[IN_BOTH]
        pairs = only_s * only_t + (only_s + only_t) * both + both * (both - 1) / 2
        all_pairs = pairs if reading == TRIMMED and passes == 0 else all_pairs
        other_pairs, other_links = all_pairs - pairs, all_links - links
        density = (links + 0.5) / (pairs + 1)
        # The density outside the block counts as one more link of those that are not covered.
        elsewhere = (
            outside if reading == TRIMMED else (other_links + 1) / (other_pairs + 1 / outside)
        )
        if links == 0 or (density <= elsewhere and passes > 0):
            return start, -np.inf
        rest = n_outside + sizes[NEITHER] + 1
        before, score = score, links * math.log(density) + (pairs - links) * math.log1p(-density)
        score += other_links * math.log(elsewhere)
        score += (other_pairs - other_links) * math.log1p(-elsewhere)
        for size in (rest - 1, only_s, only_t, both):
            score += math.lgamma(size + 1)
        start = score if passes == 0 else start
        trims = density >= DENSE or reading == LOOSE_MODULE
        if passes == MOST_PASSES or score < before + 0.5 or (reading == TRIMMED and not trims):
            break

        per_pair = math.log((1 - density) / (1 - elsewhere))
        per_link = math.log(density / elsewhere) - per_pair
        priors = (
            math.log(rest),
            math.log(only_s + 0.5),
            math.log(only_t + 0.5),
            math.log(both + 0.5),
        )
        moves = 0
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
                if reading == TRIMMED:
                    is_open = role == NEITHER and found[old] < STRAY_LINKS * partners[old] * outside
                else:
                    is_open = trims if role == NEITHER else role != CLOSED_ROLE[reading]
                gain = found[role] * per_link + partners[role] * per_pair + priors[role]
                if (is_open or role == old) and gain > best:
                    best, new = gain, role
            links += found[new] - found[old]
            sizes[new] += 1
            label[node] = new
            moves += new != old
        if not moves:
            break
    return start, score
