"""Where the strong search for W starts its climbs, and the local optima that they reach.

A pair with score W reaches into the (W / 2n)-core, so only nodes of that core start a climb.
Local climbs, from every such node, find pairs that are rich in short cycles. Wide climbs, which
may spread along trees, find the large loose pairs that win in random graphs. Polishing climbs
then start from parts of the best pair, and from its unions with the others.
"""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel, subroutine
from netsieve.groups.paper.climb import Climber, S, T, climb, new_climber
from netsieve.groups.paper.draws import draw_below, kernel_seed
from netsieve.network import Graph
from netsieve.network.cores import core_numbers
from netsieve.workers import Mapper

LOCAL, WIDE, POLISH = range(3)
# Where a polishing climb starts: from part of the core's top, of the neighbours of a core node or
# of a member, or of the best pair; or from the best pair joined with a rival.
TOP_OF_CORE, AROUND_CORE_NODE, AROUND_MEMBER, PART_OF_BEST, WITH_RIVAL = range(5)
VARIATIONS = (TOP_OF_CORE, AROUND_CORE_NODE, AROUND_MEMBER, PART_OF_BEST, WITH_RIVAL, WITH_RIVAL)

# Optima are kept if they reach this share of the best W.
REACH = 0.85
PILOT_STARTS = 4
CLAIMS_PER_NODE = 2
STARTS_PER_NODE = 8
# Work is counted in nodes and link ends visited.
WORK_PER_CLIMB = 20
WORK_PER_END = 14
LEAST_WORK = 15_000
# Tasks are cut by the graph alone, so that the number of workers changes nothing.
TASK_VOLUME = 200_000
LEAST_VOLUME_FOR_THREADS = 10_000


class Optima(NamedTuple):
    """Local optima: the W of each, and the size and the nodes of its T, one after another."""

    scores: Floats
    sizes: Nodes
    nodes: Nodes


class Ground(NamedTuple):
    """The graph that is searched, with each node's degree and core number."""

    indptr: Counts
    indices: Nodes
    degree: Nodes
    core: Nodes


class Task(NamedTuple):
    """Climbs of one mode from these starts, until the budget of work is spent."""

    mode: int
    starts: Nodes
    budget: float


def sweep(graph: Graph, effort: float, rng: np.random.Generator, run: Mapper) -> Optima:
    """Search a graph that has no isolated node for its best local optima."""
    degree = graph.degrees.astype(np.int32)
    core = core_numbers(*graph)
    jitter = np.exp(0.25 * rng.standard_normal(len(core)))
    order = np.argsort(1 / (1 + degree * jitter) - core).astype(np.int32)

    ground = Ground(*graph, degree, core)

    def extend(optima: Optima, tasks: list[Task], run: Mapper) -> Optima:
        seeded = [(task, kernel_seed(rng)) for task in tasks]
        found = run(lambda work: _climb_from(ground, effort, optima, *work), seeded)
        return Optima(*map(np.concatenate, zip(optima, *found, strict=True)))

    optima = Optima(np.zeros(0), order[:0], order[:0])
    optima = extend(optima, [Task(LOCAL, order[:PILOT_STARTS], np.inf)], map)
    floor = REACH * optima.scores.max(initial=0.0)
    starts = order[: np.count_nonzero(2.0 * graph.n_nodes * core > floor)]
    volume = int(degree[starts].sum())
    n_local = math.ceil(volume / TASK_VOLUME)
    n_wide = math.ceil(effort) * min(n_local, 2)
    budget = effort * (WORK_PER_END * (volume + graph.n_links) + LEAST_WORK) / n_wide
    run = run if volume > LEAST_VOLUME_FOR_THREADS else map

    tasks = [Task(LOCAL, starts[task::n_local].copy(), np.inf) for task in range(n_local)]
    tasks += [Task(WIDE, np.roll(starts, -task), budget / 2) for task in range(n_wide)]
    optima = extend(optima, tasks, run)
    # A large core holds more clusters to combine, so it is polished again from the new best.
    for _ in range(min(n_local, 2)):
        optima = extend(optima, [Task(POLISH, starts, budget)] * n_wide, run)
    return optima


@kernel
def _climb_from(
    ground: Ground, effort: float, known: Optima, task: Task, state: int
) -> tuple[Floats, Nodes, Nodes]:
    """Climb until `budget` is spent or no start is unclaimed; return the new `Optima`."""
    indptr, indices, degree, core = ground
    known_scores, known_sizes, known_nodes = known
    mode, starts, budget = task
    n = len(degree)
    climber = new_climber(n)
    claims, uses = np.zeros(n, np.int32), np.zeros(n, np.int32)
    most_claims = max(CLAIMS_PER_NODE * effort, 1.0) if mode == LOCAL else 1.0
    # Twice the claims, so that a climb from a free start may cross claimed ground.
    give_up = 2 * most_claims if mode == LOCAL else np.inf
    least_support = 2 if mode == LOCAL else 1

    best, best_t = 0.0, known_nodes[:0]
    offsets = np.zeros(len(known_scores) + 1, np.int64)
    for i in range(len(known_scores)):
        offsets[i + 1] = offsets[i] + known_sizes[i]
        if known_scores[i] > best:
            best, best_t = known_scores[i], known_nodes[offsets[i] : offsets[i + 1]]

    scores, sizes = np.zeros(len(starts)), np.zeros(len(starts), np.int32)
    nodes = np.zeros(n, np.int32)
    found = stored = turn = 0
    while budget > 0 and turn < len(starts):
        if mode == POLISH:
            state, rival = draw_below(state, len(known_scores))
            rival_t = known_nodes[offsets[rival] : offsets[rival + 1]]
            state, size = _variation(indptr, indices, starts, best_t, rival_t, climber, state)
        else:
            start = starts[turn]
            turn += 1
            least_core = max(REACH * best / (2 * n), least_support - 1)
            if core[start] <= least_core or claims[start] >= most_claims:
                continue
            climber.chosen[0] = start
            size = 1
            for node in indices[indptr[start] : indptr[start + 1]]:
                # Leaving out much-used nodes keeps the work near a hub linear.
                if core[node] > least_core and uses[node] < STARTS_PER_NODE * effort:
                    uses[node] += 1
                    climber.chosen[size] = node
                    size += 1

        score, s, t, work = climb(
            indptr, indices, degree, n, climber, min(size, n - 1), least_support, claims, give_up
        )
        budget -= work + WORK_PER_CLIMB
        # A local climb that finds no cycle ends under n, and leaves its nodes free.
        if mode == WIDE or score > n:
            for i in range(s):
                claims[climber.members[S, i]] += 1
            for i in range(t):
                claims[climber.members[T, i]] += 1
        if score <= (best if mode == POLISH else REACH * best):
            continue

        if mode == POLISH:
            found = stored = 0
        if stored + t > len(nodes):
            longer = np.zeros(2 * len(nodes), np.int32)
            for i in range(stored):
                longer[i] = nodes[i]
            nodes = longer
        for i in range(t):
            nodes[stored + i] = climber.members[T, i]
        if score > best:
            best, best_t = score, nodes[stored : stored + t]
        scores[found], sizes[found] = score, t
        found += 1
        stored += t
    return scores[:found], sizes[:found], nodes[:stored]


@subroutine
def _variation(
    indptr: Counts,
    indices: Nodes,
    starts: Nodes,
    best_t: Nodes,
    rival_t: Nodes,
    climber: Climber,
    state: int,
) -> tuple[int, int]:
    """Choose a T for a polishing climb; return the next state and the size of T."""
    chosen, marked = climber.chosen, climber.inside[T]
    state, drawn = draw_below(state, len(VARIATIONS))
    move = VARIATIONS[drawn]
    state, eighths = draw_below(state, 8)
    state, rank = draw_below(state, min(len(starts), 2 * len(best_t) + 16))
    whole, partly = best_t[:0], best_t
    if move == TOP_OF_CORE:
        partly = starts[: rank + 1]
    elif move in (AROUND_CORE_NODE, AROUND_MEMBER):
        node = starts[rank] if move == AROUND_CORE_NODE else best_t[rank % len(best_t)]
        partly = indices[indptr[node] : indptr[node + 1]]
    elif move == WITH_RIVAL:
        whole, partly, eighths = best_t, rival_t, 7

    size = 0
    for i in range(len(whole) + len(partly)):
        node = whole[i] if i < len(whole) else partly[i - len(whole)]
        state, ticket = draw_below(state, 8)
        if ticket <= eighths and not marked[node]:
            marked[node] = 1
            chosen[size] = node
            size += 1
    for i in range(size):
        marked[chosen[i]] = 0
    return state, size
