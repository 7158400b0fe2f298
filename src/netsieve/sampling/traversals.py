"""Samplers that spread from a seed along a tree: searches, snowball, fire and diffusion."""

import heapq
import math
from typing import Any

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes, clocks
from netsieve.sampling.seeds import choose_seeds
from netsieve.sampling.steps import below, pop_random

ALL = 2**31


def spread(
    routes: Routes,
    size: int,
    rng: np.random.Generator,
    *,
    keep: str,
    start: Any,
    p: float = 1.0,
    k: int = 0,
    depth_first: bool = False,
) -> Picked:
    """Each node in turn calls on its neighbours, in random order.

    It calls on k of them, sampled or not; or, with k = 0, on a geometric number of those not yet
    sampled, with mean p / (1 − p). When no node has a turn left, a uniform sampled node that can
    still call on one gets another.
    """
    seeds = choose_seeds(routes, size, rng, start)
    return tree(_spread(*routes.in_calling_order(rng), seeds, p, k, depth_first, rng), keep)


def diffuse(
    routes: Routes, size: int, rng: np.random.Generator, *, keep: str, start: Any
) -> Picked:
    """A uniform sampled node passes to a uniform neighbour, again and again."""
    seeds = choose_seeds(routes, size, rng, start)
    if routes.plain:
        return tree(_diffuse(*routes.forward, seeds, rng), keep)
    # A light link could take for ever to come up, so each link's first passing is drawn outright.
    return tree(_first_passages(*routes.forward, clocks(routes.shares, rng), seeds), keep)


def tree(reached: Nodes, keep: str) -> Picked:
    """The pick of rows of (node, the node that reached it). A seed's row is a loop."""
    links = reached[:, ::-1] if keep == "tree" else None
    return Picked(reached[:, 0], links, in_order=True, found_by=reached[:, 1])


@kernel
def _spread(
    indptr: Counts,
    indices: Nodes,
    shuffled: bool,
    seeds: Nodes,
    p: float,
    k: int,
    depth_first: bool,
    rng: np.random.Generator,
) -> Nodes:
    size = seeds[-1, 1]
    sampled = np.zeros(len(indptr) - 1, np.bool_)
    reached = np.empty((size, 2), np.int32)
    # Row r may still call on uncalled[first[r]:][:left[r]], so no neighbour is looked at twice.
    uncalled = np.empty(len(indices) + 1, np.int32)
    first = np.empty(size, np.int64)
    left = np.empty(size, np.int64)
    waiting = np.empty(size, np.int32)
    count, filled = 0, 0
    for piece in range(len(seeds)):
        reached[count, 0] = reached[count, 1] = seeds[piece, 0]
        sampled[seeds[piece, 0]] = True
        turn, n_waiting = count, 0
        count += 1
        while count < seeds[piece, 1]:
            again = turn == count
            if again:
                n_waiting -= 1
                if not depth_first:
                    pop_random(rng, waiting, 0, n_waiting + 1)
                row = waiting[n_waiting]
            else:
                row = turn
                turn += 1
                first[row] = filled
                for i in range(indptr[reached[row, 0]], indptr[reached[row, 0] + 1]):
                    uncalled[filled] = indices[i]
                    filled += k > 0 or not sampled[indices[i]]
                left[row] = filled - first[row]
            calls = 1 if depth_first else k if k else ALL
            if p < 1:
                # A relit node that burns nothing changes nothing, so it burns at least one.
                calls = int(math.log(1 - rng.random()) / math.log(p)) + again
            while calls and left[row] and count < seeds[piece, 1]:
                if shuffled:
                    other = uncalled[first[row]]
                    first[row] += 1
                else:
                    other = pop_random(rng, uncalled, first[row], left[row])
                left[row] -= 1
                calls -= k > 0 or not sampled[other]
                if not sampled[other]:
                    sampled[other] = True
                    reached[count, 0] = other
                    reached[count, 1] = reached[row, 0]
                    count += 1
            if left[row]:
                waiting[n_waiting] = row
                n_waiting += 1
    return reached


@kernel
def _diffuse(indptr: Counts, indices: Nodes, seeds: Nodes, rng: np.random.Generator) -> Nodes:
    # A node that has tried every neighbour can add nothing, so it is no longer drawn.
    sampled = np.zeros(len(indptr) - 1, np.bool_)
    tried = np.zeros(len(indices), np.bool_)
    n_tried = np.zeros(len(indptr) - 1, np.int32)
    reached = np.empty((seeds[-1, 1], 2), np.int32)
    active = np.empty(len(reached), np.int32)
    count = 0
    for piece in range(len(seeds)):
        node = other = seeds[piece, 0]
        n_active = 0
        while True:
            if not sampled[other]:
                sampled[other] = True
                reached[count, 0] = active[n_active] = other
                reached[count, 1] = node
                count += 1
                n_active += 1
                if count == seeds[piece, 1]:
                    break
            place = below(rng, n_active)
            node = active[place]
            degree = indptr[node + 1] - indptr[node]
            entry = indptr[node] + below(rng, degree)
            other = indices[entry]
            n_tried[node] += not tried[entry]
            tried[entry] = True
            if n_tried[node] == degree:
                n_active -= 1
                active[place] = active[n_active]
    return reached


@kernel
def _first_passages(indptr: Counts, indices: Nodes, delays: Floats, seeds: Nodes) -> Nodes:
    sampled = np.zeros(len(indptr) - 1, np.bool_)
    reached = np.empty((seeds[-1, 1], 2), np.int32)
    count = 0
    for piece in range(len(seeds)):
        arrivals = [(0.0, seeds[piece, 0], seeds[piece, 0])]
        while count < seeds[piece, 1]:
            time, node, source = heapq.heappop(arrivals)
            if not sampled[node]:
                sampled[node] = True
                reached[count, 0], reached[count, 1] = node, source
                count += 1
                for i in range(indptr[node], indptr[node + 1]):
                    if not sampled[indices[i]]:
                        heapq.heappush(arrivals, (time + delays[i], indices[i], node))
    return reached
