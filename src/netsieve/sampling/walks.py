"""Random walks: where they start, how they get out of dead ends, and when they stop."""

from typing import Any, NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel, subroutine
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes
from netsieve.sampling.seeds import choose_seeds
from netsieve.sampling.steps import below, pop_random
from netsieve.sampling.walk_steps import NO_LINK, Step, Terrain, inlined, leave, next_walker

FREE_STEPS = 1_000_000


class Rules(NamedTuple):
    """A walk's kind and options. It leaves the links with chance p."""

    step: int
    p: float
    alpha: float
    patience: int


class Trail(NamedTuple):
    """What a walk has seen: `nodes` as they were found, and the entry that led to each.

    `traps` are those of `Routes`, and `unseen` counts the nodes that each still holds.
    """

    nodes: Nodes
    entered_by: Counts
    sampled: Flags
    crossed: Flags
    traps: Nodes
    unseen: Counts


def walk(
    routes: Routes,
    size: int,
    rng: np.random.Generator,
    *,
    step: Step,
    keep: str,
    patience: int,
    start: Any = None,
    p: float = 0.0,
    alpha: float = 0.0,
    walkers: int = 1,
) -> Picked:
    """Walk until `size` nodes are visited.

    A dead end is a node with no way out, or a trap whose nodes have all been visited. From there
    a walk jumps to a uniform node, and `restart` goes back to its seed.

    A walk may take `FREE_STEPS` steps, and `patience` more for each node that it finds. When they
    run out it is moved along a uniform link that leaves the sample, or with no such link to a
    uniform new node. So it ends in bounded time on any network.
    """
    if step == Step.FRONTIER:
        starts = rng.choice(routes.n_nodes, min(walkers, size), replace=False)
        seeds = np.column_stack((starts, np.append(np.arange(1, len(starts)), size)))
    elif step == Step.JUMP or (routes.directed and step != Step.RESTART):
        # A walk that jumps is not confined to a component.
        seeds = np.array([[choose_seeds(routes, 1, rng, start)[0, 0], size]])
    else:
        seeds = np.asarray(choose_seeds(routes, size, rng, start), np.int64)
    traps = routes.traps()
    trail = Trail(
        np.empty(size, np.int32),
        np.empty(size, np.int64),
        np.zeros(routes.n_nodes, np.bool_),
        np.zeros(len(routes.indices) if keep == "picked" else 0, np.bool_),
        traps,
        np.bincount(traps[traps >= 0]),
    )
    rules = Rules(step.value, p, alpha, patience)
    visits, forced = _walk(_terrain(routes, step), rules, trail, seeds, rng)
    links = None
    if keep == "picked":
        links = routes.pairs(np.flatnonzero(trail.crossed))
    elif keep == "tree":
        links = routes.pairs(trail.entered_by[trail.entered_by != NO_LINK])
    return Picked(trail.nodes, links, in_order=True, visits=visits, forced_moves=forced)


def _terrain(routes: Routes, step: Step) -> Terrain:
    takes_notes = step in (Step.CIRCULATED, Step.COMMON_NEIGHBOUR)
    return Terrain(
        *routes.forward,
        routes.ladder,
        routes.strengths if step in (Step.METROPOLIS, Step.FRONTIER) else np.empty(0),
        *routes.network.graph,
        np.zeros(len(routes.indices) * takes_notes, np.int32),
        np.zeros(routes.n_nodes * takes_notes, np.int32),
    )


@kernel
def _walk(
    terrain: Terrain, rules: Rules, trail: Trail, seeds: Counts, rng: np.random.Generator
) -> tuple[Nodes, int]:
    size, n_nodes = len(trail.nodes), len(trail.sampled)
    visits = np.empty(size, np.int32)
    walkers = np.empty(len(seeds), np.int32)
    exits = np.empty(len(terrain.indices) + 1, np.int32)
    count, n_visits, n_exits, scanned, forced = 0, 0, 0, 0, 0
    piece, walker, credit = -1, 0, FREE_STEPS
    node, previous, home = -1, -1, -1
    while count < size:
        # Growing the array out here keeps reference counting out of the loop of steps.
        visits = np.concatenate((visits, visits))
        while count < size and n_visits < len(visits):
            entry = NO_LINK
            if piece < 0 or count == seeds[piece, 1]:
                piece += 1
                walker, node = piece, -1
                target = home = seeds[piece, 0]
            elif credit <= 0:
                entry, target, n_exits = _way_out(
                    terrain, trail, scanned, count, exits, n_exits, rng
                )
                home, scanned, forced = target, count, forced + 1
            else:
                if rules.step == Step.FRONTIER and not _is_trapped(trail, node):
                    chosen = next_walker(terrain.strengths, walkers, rng)
                    walker = walker if chosen < 0 else chosen
                    node = walkers[walker]
                dead_end = terrain.indptr[node] == terrain.indptr[node + 1]
                if dead_end or _is_trapped(trail, node) or (rules.p > 0 and rng.random() < rules.p):
                    target = home if rules.step == Step.RESTART else below(rng, n_nodes)
                else:
                    entry = leave(terrain, rules.step, node, previous, rules.alpha, rng)
                    target = node if entry == NO_LINK else terrain.indices[entry]
            is_new = _arrive(trail, count, entry, target)
            count += is_new
            credit += is_new * rules.patience - 1
            visits[n_visits] = walkers[walker] = target
            n_visits += 1
            previous, node = node, target
    return visits[:n_visits], forced


@inlined
def _is_trapped(trail: Trail, node: int) -> bool:
    return len(trail.traps) > 0 and trail.traps[node] >= 0 and trail.unseen[trail.traps[node]] == 0


@inlined
def _arrive(trail: Trail, count: int, entry: int, node: int) -> bool:
    """Note a visit to `node` by `entry`, and say whether it is the first."""
    if entry != NO_LINK and len(trail.crossed):
        trail.crossed[entry] = True
    if trail.sampled[node]:
        return False
    trail.sampled[node] = True
    trail.nodes[count], trail.entered_by[count] = node, entry
    if len(trail.traps) and trail.traps[node] >= 0:
        trail.unseen[trail.traps[node]] -= 1
    return True


@subroutine
def _way_out(
    terrain: Terrain,
    trail: Trail,
    scanned: int,
    count: int,
    exits: Nodes,
    n_exits: int,
    rng: np.random.Generator,
) -> tuple[int, int, int]:
    """A uniform entry that leaves the sample, its target, and how many `exits` remain."""
    for member in range(scanned, count):
        node = trail.nodes[member]
        for i in range(terrain.indptr[node], terrain.indptr[node + 1]):
            exits[n_exits] = i
            n_exits += not trail.sampled[terrain.indices[i]]
    while True:
        entry = pop_random(rng, exits, 0, n_exits) if n_exits else NO_LINK
        target = terrain.indices[entry] if n_exits else below(rng, len(trail.sampled))
        n_exits -= n_exits > 0
        if not trail.sampled[target]:
            return entry, target, n_exits
