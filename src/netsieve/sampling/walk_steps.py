"""How each kind of walk chooses the entry (the link) by which it leaves a node."""

from enum import IntEnum
from typing import NamedTuple

import numba
import numpy as np

from netsieve.compiled import Counts, Floats, Function, Nodes
from netsieve.sampling.steps import any_entry, below, common_neighbours

NO_LINK = -1


class Step(IntEnum):
    SIMPLE = 0
    RESTART = 1
    JUMP = 2
    METROPOLIS = 3
    NON_BACKTRACKING = 4
    CIRCULATED = 5
    COMMON_NEIGHBOUR = 6
    FRONTIER = 7


class Terrain(NamedTuple):
    """What steps read: the arrays of `Routes`, the simple graph, and two notebooks of their own."""

    indptr: Counts
    indices: Nodes
    ladder: Floats
    strengths: Floats
    simple_indptr: Counts
    simple_indices: Nodes
    of_entry: Nodes
    of_node: Nodes


def inlined(function: Function) -> Function:
    """A subroutine that allocates nothing. Counting references would cost more than a step."""
    return numba.extending.register_jitable(error_model="numpy", _nrt=False, forceinline=True)(
        function
    )


@inlined
def leave(
    terrain: Terrain, step: int, node: int, previous: int, alpha: float, rng: np.random.Generator
) -> int:
    """The entry by which a walk leaves `node`, which must have one, or `NO_LINK` if it stays."""
    if step == Step.METROPOLIS:
        return _metropolis(terrain, node, alpha, rng)
    if step == Step.NON_BACKTRACKING:
        return _onward(terrain, node, previous, rng)
    if step == Step.CIRCULATED:
        return _next_in_lap(terrain, node, rng)
    if step == Step.COMMON_NEIGHBOUR:
        return _away_from_triangles(terrain, node, rng)
    return _simple(terrain, node, rng)


@inlined
def next_walker(strengths: Floats, walkers: Nodes, rng: np.random.Generator) -> int:
    """One of the frontier's walkers in proportion to its degree, or −1 if none can move."""
    total = 0.0
    for walker in range(len(walkers)):
        total += strengths[walkers[walker]]
    rank, chosen = rng.random() * total, -1
    for walker in range(len(walkers)):
        if strengths[walkers[walker]]:
            rank, chosen = rank - strengths[walkers[walker]], walker
            if rank < 0:
                break
    return chosen


@inlined
def _simple(terrain: Terrain, node: int, rng: np.random.Generator) -> int:
    return any_entry(rng, terrain.ladder, terrain.indptr[node], terrain.indptr[node + 1])


@inlined
def _metropolis(terrain: Terrain, node: int, alpha: float, rng: np.random.Generator) -> int:
    entry = _simple(terrain, node, rng)
    ratio = terrain.strengths[node] / terrain.strengths[terrain.indices[entry]]
    refused = ratio < 1 and rng.random() >= (ratio if alpha == 1 else ratio**alpha)
    return NO_LINK if refused else entry


@inlined
def _onward(terrain: Terrain, node: int, previous: int, rng: np.random.Generator) -> int:
    first, stop, ladder = terrain.indptr[node], terrain.indptr[node + 1], terrain.ladder
    back = _simple(terrain, node, rng)
    if terrain.indices[back] != previous or stop - first == 1:
        return back
    # The second draw leaves the way back out, since it may be far heavier than all others.
    if not len(ladder):
        entry = first + below(rng, stop - first - 1)
        return entry + (entry >= back)
    before, after = ladder[back] - ladder[first], ladder[stop] - ladder[back + 1]
    if back == stop - 1 or rng.random() * (before + after) < before:
        return any_entry(rng, ladder, first, back)
    return any_entry(rng, ladder, back + 1, stop)


@inlined
def _next_in_lap(terrain: Terrain, node: int, rng: np.random.Generator) -> int:
    # The notebooks count departures. A link is used once in each lap.
    first, degree = terrain.indptr[node], terrain.indptr[node + 1] - terrain.indptr[node]
    entry = first + below(rng, degree)
    while terrain.of_entry[entry] * degree > terrain.of_node[node]:
        entry = first + below(rng, degree)
    terrain.of_entry[entry] += 1
    terrain.of_node[node] += 1
    return entry


@inlined
def _away_from_triangles(terrain: Terrain, node: int, rng: np.random.Generator) -> int:
    # An entry's note is one more than its common neighbours, once they are counted.
    indptr, indices = terrain.simple_indptr, terrain.simple_indices
    while True:
        entry = _simple(terrain, node, rng)
        target = terrain.indices[entry]
        if not terrain.of_entry[entry]:
            shared = common_neighbours(indptr, indices, node, target, terrain.of_node)
            terrain.of_entry[entry] = 1 + shared
        fewer = min(indptr[node + 1] - indptr[node], indptr[target + 1] - indptr[target])
        if rng.random() * fewer >= terrain.of_entry[entry] - 1:
            return entry
