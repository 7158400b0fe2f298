"""Take groups from a set of local optima, best first, removing the links of each in turn.

Removing one group leaves most other optima intact. So each is climbed again only when its turn
comes, and new climbs start only where links went.
"""

import heapq
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel, subroutine
from netsieve.groups.pairs import IN_T, NEITHER, Pairs, covers
from netsieve.groups.paper.climb import Climber, S, T, climb, new_climber
from netsieve.groups.paper.objective import remove_links
from netsieve.groups.paper.sweep import REACH, Optima
from netsieve.network import Graph

RESTARTS_PER_GROUP = 2
# A call ends after this much work a link end, so that Ctrl-C is heard.
WORK_PER_END = 100
LEAST_WORK = 50_000_000


class Batch(NamedTuple):
    """Pairs in the order taken, and the rows and degrees of the graph that they leave."""

    pairs: Pairs
    indices: Nodes
    degree: Nodes


def harvest(graph: Graph, optima: Optima, most_groups: int) -> Batch:
    """Take pairs while W / n is at least `REACH` times the best of the optima."""
    sizes, nodes, roles, indices, degree = _harvest(*graph, optima, most_groups)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return Batch(Pairs.gathered(len(sizes), owners, nodes, roles), indices, degree)


@kernel
def _harvest(
    indptr: Counts, all_indices: Nodes, optima: Optima, most_groups: int
) -> tuple[Nodes, Nodes, Nodes, Nodes, Nodes]:
    n = n_nodes = len(indptr) - 1
    m = len(all_indices) // 2
    indices = all_indices.copy()
    degree, no_claims = np.zeros(n, np.int32), np.zeros(n, np.int32)
    role, nodes = np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    for node in range(n):
        degree[node] = indptr[node + 1] - indptr[node]
    climber = new_climber(n)
    sizes = np.empty(min(most_groups, m), np.int32)
    members, roles = np.empty(2 * (n + m), np.int32), np.empty(2 * (n + m), np.int32)
    store = np.empty(len(optima.nodes) + 8 * (n + m), np.int32)
    queue, stored = _queued(optima, n, store)
    floor = -REACH * queue[0][0]
    least_support = 2 if floor > 2 else 1

    n_groups = n_members = 0
    budget = LEAST_WORK + WORK_PER_END * len(indices)
    while n_groups < most_groups and m > 0 and len(queue) and -queue[0][0] >= floor and budget > 0:
        if n_members + n_nodes > len(members) or stored + n_nodes > len(store):
            break
        hoped, place, length = heapq.heappop(queue)
        size = _start(indptr, indices, degree, store, place, length, climber.chosen)
        score, s, t, work = climb(
            indptr, indices, degree, n, climber, min(size, n - 1), least_support, no_claims, np.inf
        )
        budget -= work
        if score < floor * n:
            continue

        pair = nodes[: _mark(climber, s, t, role, nodes)]
        pieces = _pieces(indptr, indices, degree, role, pair, store[stored:], climber)
        if pieces > 1 or score < -0.999 * n * queue[0][0]:
            # It waits for its turn. If it has fallen apart, one of its pieces scores higher.
            piece_ends = climber.keys
            for piece in range(pieces):
                first = piece_ends[piece - 1] if piece else 0
                if piece_ends[piece] > first:
                    heapq.heappush(queue, (-score / n, stored + first, piece_ends[piece] - first))
            stored += t
            _unmark(role, pair)
            continue

        for node in pair:
            members[n_members], roles[n_members] = node, role[node]
            n_members += 1
        sizes[n_groups] = len(pair)
        n_groups += 1
        removed, isolated = remove_links(indptr, indices, degree, role, pair)
        m, n = m - removed, n - isolated
        _unmark(role, pair)
        for _ in range(RESTARTS_PER_GROUP):
            busiest = _take_busiest(pair, degree)
            if busiest >= 0 and 2 * degree[busiest] > floor:
                heapq.heappush(queue, (hoped, busiest, 0))
    return sizes[:n_groups], members[:n_members], roles[:n_members], indices, degree


@subroutine
def _queued(optima: Optima, n: int, store: Nodes) -> tuple[list[tuple[float, int, int]], int]:
    """Copy the optima to `store`; return a heap of them, and how much of `store` is used.

    An entry is minus a W / n that it may reach, and the place and size of its T in `store`.
    A size of 0 stands for the neighbourhood of the node in `place`.
    """
    for i in range(len(optima.nodes)):
        store[i] = optima.nodes[i]
    queue, stored = [(0.0, 0, 0)], 0
    for i in range(len(optima.scores)):
        # Adding 0 widens an int32 to the type of the other entries.
        heapq.heappush(queue, (-optima.scores[i] / n, stored, optima.sizes[i] + 0))
        stored += optima.sizes[i]
    return queue, stored


@subroutine
def _start(
    indptr: Counts, indices: Nodes, degree: Nodes, store: Nodes, place: int, length: int, t: Nodes
) -> int:
    """Put those nodes of a heap's entry that still have links in `t`, and count them."""
    start, size = store[place : place + length], 0
    if length == 0:
        start = indices[indptr[place] : indptr[place] + degree[place]]
        t[0] = place
        size += degree[place] > 0
    for node in start:
        t[size] = node
        size += degree[node] > 0
    return size


@subroutine
def _take_busiest(nodes: Nodes, degree: Nodes) -> int:
    """Strike the node with most links left from `nodes`, and return it, or −1 if none is left."""
    busiest = 0
    for i in range(len(nodes)):
        if nodes[i] >= 0 and (nodes[busiest] < 0 or degree[nodes[i]] > degree[nodes[busiest]]):
            busiest = i
    node, nodes[busiest] = nodes[busiest] + 0, -1
    return node


@subroutine
def _mark(climber: Climber, s: int, t: int, role: Nodes, nodes: Nodes) -> int:
    """Give the climber's pair its roles and list it in `nodes`, which has a spare place."""
    size = 0
    for side, count in ((S, s), (T, t)):
        for node in climber.members[side, :count]:
            nodes[size] = node
            size += role[node] == NEITHER
            role[node] |= 1 << side
    return size


@subroutine
def _unmark(role: Nodes, nodes: Nodes) -> None:
    for node in nodes:
        role[node] = NEITHER


@subroutine
def _pieces(
    indptr: Counts,
    indices: Nodes,
    degree: Nodes,
    role: Nodes,
    nodes: Nodes,
    t_nodes: Nodes,
    climber: Climber,
) -> int:
    """Count a pair's connected pieces.

    Their nodes of T go to `t_nodes`, piece after piece, and where each ends to `climber.keys`.
    """
    stack, reached = climber.chosen, climber.inside[S]
    pieces = t = 0
    for root in nodes:
        if reached[root] or role[root] == NEITHER:
            continue
        reached[root], stack[0], depth = 1, root, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if role[node] & IN_T:
                t_nodes[t] = node
                t += 1
            for other in indices[indptr[node] : indptr[node] + degree[node]]:
                if covers(role[node], role[other]) and not reached[other]:
                    reached[other], stack[depth] = 1, other
                    depth += 1
        climber.keys[pieces] = t
        pieces += 1
    for node in nodes:
        reached[node] = 0
    return pieces
