"""Shortest-path sampling, as a traceroute survey does it."""

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Lists, Routes
from netsieve.sampling.steps import below

LINKS_PER_CALL = 20_000_000


def shortest_paths(routes: Routes, size: int, rng: np.random.Generator) -> Picked:
    """The nodes of uniform shortest paths, from a uniform node to another of its component.

    Where direction leaves no path between the two, the first is taken alone.
    """
    graph = routes.network.graph
    component = graph.components()
    members = np.argsort(component, kind="stable").astype(np.int32)
    bounds = np.append(0, np.cumsum(np.bincount(component)))
    sampled = np.zeros(graph.n_nodes, np.bool_)
    missing = size
    lists = routes.forward, routes.backward
    while missing:
        missing = _add_paths(lists, component, members, bounds, sampled, missing, rng)
    return Picked(np.flatnonzero(sampled).astype(np.int32))


@kernel
def _add_paths(
    lists: tuple[Lists, Lists],
    component: Nodes,
    members: Nodes,
    bounds: Counts,
    sampled: Flags,
    missing: int,
    rng: np.random.Generator,
) -> int:
    # Two searches run towards each other, a level at a time, the cheaper one first. Each node
    # counts its shortest paths and keeps a predecessor drawn in proportion to theirs.
    n_nodes = len(sampled)
    level = np.zeros(n_nodes, np.int32)  # positive from the source, negative from the target
    n_paths = np.empty(n_nodes)
    before = np.empty(n_nodes, np.int32)
    queues = np.empty((2, n_nodes), np.int32)
    path = np.empty(n_nodes, np.int32)
    head, tail, cost, meeting = np.zeros((4, 2), np.int64)
    work = 0
    while missing and work < LINKS_PER_CALL:
        source = below(rng, n_nodes)
        first, stop = bounds[component[source]], bounds[component[source] + 1]
        target = source
        while target == source and stop - first > 1:
            target = members[first + below(rng, stop - first)]
        for side, node in enumerate((source, target)):
            indptr = lists[side][0]
            queues[side, 0] = meeting[side] = node
            head[side], tail[side], cost[side] = 0, 1, indptr[node + 1] - indptr[node]
            level[node], n_paths[node], before[node] = 1 - 2 * side, 1.0, -1
        crossing = 0.0
        while source != target and not crossing and cost[0] and cost[1]:
            side = int(cost[1] < cost[0])
            indptr, indices = lists[side]
            queue, start, end = queues[side], head[side], tail[side]
            next_level = level[queue[start]] + 1 - 2 * side
            work += cost[side]
            # Counts are scaled level by level, since on a grid they outgrow a float.
            scale = 0.0
            for node in queue[start:end]:
                scale += n_paths[node]
            grown, volume = end, 0
            for node in queue[start:end]:
                share = max(n_paths[node] / scale, 1e-150)
                for i in range(indptr[node], indptr[node + 1]):
                    other = indices[i]
                    if level[other] == 0:
                        if not crossing:
                            level[other], n_paths[other], before[other] = next_level, share, node
                            queue[grown] = other
                            grown += 1
                            volume += indptr[other + 1] - indptr[other]
                    elif level[other] == next_level:
                        n_paths[other] += share
                        if not crossing and rng.random() * n_paths[other] < share:
                            before[other] = node
                    elif (level[other] < 0) != (next_level < 0):
                        crossing += share * n_paths[other]
                        if rng.random() * crossing < share * n_paths[other]:
                            meeting[side], meeting[1 - side] = node, other
            head[side], tail[side], cost[side] = end, grown, volume

        length = 0
        for side in range(2):
            node = meeting[side] if crossing or side == 0 else -1
            while node >= 0:
                path[length] = node
                length += 1
                node = before[node]
            if side == 0:
                path[:length] = path[:length][::-1].copy()
            for node in queues[side, : tail[side]]:
                level[node] = 0
        work += 1
        for node in path[:length]:
            if missing and not sampled[node]:
                sampled[node] = True
                missing -= 1
    return missing
