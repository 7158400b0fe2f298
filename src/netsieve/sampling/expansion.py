"""Expansion sampling: grow towards the nodes that bring the most new neighbours."""

from typing import Any

import numpy as np

from netsieve.compiled import Flags, Floats, Nodes, kernel, prefetch, subroutine
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Lists, Routes
from netsieve.sampling.seeds import choose_seeds
from netsieve.sampling.steps import below, pop_random


def expand(
    routes: Routes, size: int, rng: np.random.Generator, *, beta: float, start: Any
) -> Picked:
    """Add a neighbour of the sample with weight 1 − β^x, where it brings x new neighbours."""
    seeds = choose_seeds(routes, size, rng, start)
    gains = routes.degrees.astype(np.int32)
    weights = 1 - beta ** np.arange(gains.max() + 1)
    nodes = _expand(routes.forward, routes.backward, seeds, gains, weights, rng)
    return Picked(nodes, in_order=True)


def expand_greedily(routes: Routes, size: int, rng: np.random.Generator, *, start: Any) -> Picked:
    """Add the neighbour of the sample that brings the most new neighbours; ties are uniform."""
    seeds = choose_seeds(routes, size, rng, start)
    gains = routes.degrees.astype(np.int32)
    nodes = _expand_greedily(routes.forward, routes.backward, seeds, gains, rng)
    return Picked(nodes, in_order=True)


@subroutine
def _cover_seed(backward: Lists, seed: int, covered: Flags, gains: Nodes) -> None:
    indptr, indices = backward
    covered[seed] = True
    for i in range(indptr[seed], indptr[seed + 1]):
        gains[indices[i]] -= 1


@subroutine
def _cover_around(
    forward: Lists,
    backward: Lists,
    node: int,
    covered: Flags,
    gains: Nodes,
    found: Nodes,
    size: int,
) -> int:
    """Cover the neighbours of `node`, add those that were new to `found`, and return its size.

    A covered node is in the sample or next to it, so it is new to none that lead to it.
    """
    indptr, indices = forward
    first = size
    for i in range(indptr[node], indptr[node + 1]):
        found[size] = indices[i]
        size += not covered[indices[i]]
        covered[indices[i]] = True
    indptr, indices = backward
    # Each row is a cache miss, so all are asked for before any is read.
    for k in range(first, size):
        prefetch(indices, indptr[found[k]])
    for k in range(first, size):
        for i in range(indptr[found[k]], indptr[found[k] + 1]):
            gains[indices[i]] -= 1
    return size


@kernel
def _expand(
    forward: Lists,
    backward: Lists,
    seeds: Nodes,
    gains: Nodes,
    weights: Floats,
    rng: np.random.Generator,
) -> Nodes:
    covered = np.zeros(len(gains), np.bool_)
    nodes = np.empty(seeds[-1, 1], np.int32)
    # The frontier is drawn from by rejection. Weights only fall, so one at 0 is put aside for good.
    frontier = np.empty(len(gains), np.int32)
    spent = np.empty(len(gains), np.int32)
    count = 0
    for piece in range(len(seeds)):
        node = nodes[count] = seeds[piece, 0]
        _cover_seed(backward, node, covered, gains)
        count += 1
        n_frontier, n_spent = 0, 0
        while count < seeds[piece, 1]:
            n_frontier = _cover_around(
                forward, backward, node, covered, gains, frontier, n_frontier
            )
            while n_frontier:
                node = pop_random(rng, frontier, 0, n_frontier)
                if weights[gains[node]] == 0:
                    spent[n_spent] = node
                    n_spent += 1
                    n_frontier -= 1
                elif rng.random() * weights[-1] < weights[gains[node]]:
                    n_frontier -= 1
                    break
            else:
                node = pop_random(rng, spent, 0, n_spent)
                n_spent -= 1
            nodes[count] = node
            count += 1
    return nodes


@kernel
def _expand_greedily(
    forward: Lists, backward: Lists, seeds: Nodes, gains: Nodes, rng: np.random.Generator
) -> Nodes:
    # A tournament tree over the frontier: each place holds the best gain below it, and its ties.
    n_nodes = len(gains)
    covered = np.zeros(n_nodes, np.bool_)
    found = np.empty(n_nodes, np.int32)
    best = np.full(2 * n_nodes, -1, np.int32)
    ties = np.ones(2 * n_nodes, np.int32)
    nodes = np.empty(seeds[-1, 1], np.int32)
    count = 0
    for piece in range(len(seeds)):
        node = nodes[count] = seeds[piece, 0]
        _cover_seed(backward, node, covered, gains)
        count += 1
        while count < seeds[piece, 1]:
            for k in range(_cover_around(forward, backward, node, covered, gains, found, 0)):
                _enter(best, ties, n_nodes + found[k], gains[found[k]])
            while True:
                place, rank = 1, below(rng, ties[1])
                while place < n_nodes:
                    place *= 2
                    on_left = ties[place] if best[place] == best[1] else 0
                    if rank >= on_left:
                        place, rank = place + 1, rank - on_left
                node = place - n_nodes
                if gains[node] == best[place]:
                    break
                _enter(best, ties, place, gains[node])
            _enter(best, ties, place, -1)
            nodes[count] = node
            count += 1
    return nodes


@subroutine
def _enter(best: Nodes, ties: Nodes, place: int, gain: int) -> None:
    best[place] = gain
    while place > 1:
        left, right = place & ~1, place | 1
        place >>= 1
        top = max(best[left], best[right])
        tied = ties[left] * (best[left] == top) + ties[right] * (best[right] == top)
        if top == best[place] and tied == ties[place]:
            break
        best[place], ties[place] = top, tied
