"""Samplers that pick nodes, and keep the links among them."""

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel, prefetch
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes, clocks
from netsieve.sampling.steps import any_entry, below, pop_random

SURFERS = 256


def uniform(routes: Routes, size: int, rng: np.random.Generator) -> Picked:
    """Every set of `size` nodes is equally likely."""
    return Picked(rng.choice(routes.n_nodes, size, replace=False, shuffle=False).astype(np.int32))


def by_degree(routes: Routes, size: int, rng: np.random.Generator) -> Picked:
    """Nodes in proportion to degree, without replacement. Those with no link come last."""
    ends = routes.strengths
    if routes.directed:
        ends = ends + np.bincount(routes.indices, routes.weights, routes.n_nodes)
    return Picked(np.argpartition(clocks(ends, rng), size - 1)[:size].astype(np.int32))


def by_pagerank(routes: Routes, size: int, rng: np.random.Generator, *, damping: float) -> Picked:
    """Nodes in proportion to PageRank, without replacement."""
    return Picked(_surf(*routes.forward, routes.ladder, size, damping, rng))


def with_neighbours(routes: Routes, size: int, rng: np.random.Generator, *, unit: str) -> Picked:
    """Uniform centres, each followed by its neighbours in random order."""
    limits = (size, routes.n_nodes) if unit == "centres" else (routes.n_nodes, size)
    return Picked(_stars(*routes.in_calling_order(rng), *limits, rng))


@kernel
def _surf(
    indptr: Counts,
    indices: Nodes,
    ladder: Floats,
    size: int,
    damping: float,
    rng: np.random.Generator,
) -> Nodes:
    # PageRank is the law of where a surfer stops, so it can be drawn from without computing it.
    # Many surf at once, so that their cache misses overlap.
    n_nodes = len(indptr) - 1
    sampled = np.zeros(n_nodes, np.bool_)
    nodes = np.empty(size, np.int32)
    places, moving, entries = np.empty((3, SURFERS), np.int64)
    count = 0
    while count < size:
        for surfer in range(SURFERS):
            places[surfer], moving[surfer] = below(rng, n_nodes), surfer
        n_moving = SURFERS
        while n_moving:
            before, n_moving = n_moving, 0
            for i in range(before):
                surfer = moving[n_moving] = moving[i]
                n_moving += rng.random() < damping
                prefetch(indptr, places[surfer])
            for i in range(n_moving):
                first, stop = indptr[places[moving[i]]], indptr[places[moving[i]] + 1]
                entries[i] = any_entry(rng, ladder, first, stop) if stop > first else -1
                prefetch(indices, entries[i])
            for i in range(n_moving):
                places[moving[i]] = indices[entries[i]] if entries[i] >= 0 else below(rng, n_nodes)
        for node in places:
            if count < size and not sampled[node]:
                sampled[node] = True
                nodes[count] = node
                count += 1
    return nodes


@kernel
def _stars(
    indptr: Counts,
    indices: Nodes,
    shuffled: bool,
    most_centres: int,
    most_nodes: int,
    rng: np.random.Generator,
) -> Nodes:
    n_nodes = len(indptr) - 1
    centres = np.arange(n_nodes, dtype=np.int32)
    sampled = np.zeros(n_nodes, np.bool_)
    nodes = np.empty(n_nodes + 1, np.int32)
    count = 0
    for used in range(most_centres):
        centre = pop_random(rng, centres, 0, n_nodes - used)
        nodes[count] = centre
        count += not sampled[centre]
        sampled[centre] = True
        first = count
        for i in range(indptr[centre], indptr[centre + 1]):
            nodes[count] = indices[i]
            count += not sampled[indices[i]]
            sampled[indices[i]] = True
        while count > most_nodes:
            if not shuffled:
                pop_random(rng, nodes, first, count - first)
            count -= 1
        if count == most_nodes:
            break
    return nodes[:count]
