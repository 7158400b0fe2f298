"""Count the links that pairs cover, and those that earlier pairs have not."""

from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.groups.pairs import IN_S, Pairs, covers
from netsieve.network import Graph


class Claims(NamedTuple):
    """For each pair: L(S, T), and the distinct links that it took."""

    links: Counts
    taken: Counts


def claims_of(graph: Graph, pairs: Pairs, least_new_share: float = 0.0) -> Claims:
    """Let each pair in turn take its links that are still free, if they are so large a share."""
    return Claims(*_claim(graph.indptr, graph.indices, *pairs, least_new_share))


@kernel
def _claim(
    indptr: Counts,
    indices: Nodes,
    offsets: Counts,
    nodes: Nodes,
    roles: Nodes,
    least_new_share: float,
) -> tuple[Counts, Counts]:
    count = len(offsets) - 1
    links, taken = np.zeros(count, np.int64), np.zeros(count, np.int64)
    role, is_taken = np.zeros(len(indptr), np.int32), np.zeros(len(indices), np.uint8)
    for pair in range(count):
        members = nodes[offsets[pair] : offsets[pair + 1]]
        for j in range(len(members)):
            role[members[j]] = roles[offsets[pair] + j]
        ends = new_ends = 0
        for node in members:
            to_t = 0
            for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = role[np.uint32(indices[i])]
                to_t += other >> 1
                ends += covers(role[node], other)
                new_ends += covers(role[node], other) > is_taken[i]
            if role[node] & IN_S:
                links[pair] += to_t
        if new_ends >= least_new_share * ends:
            taken[pair] = new_ends // 2
            for node in members:
                for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    is_taken[i] |= covers(role[node], role[np.uint32(indices[i])])
        for node in members:
            role[node] = 0
    return links, taken
