"""Count a group's links and pairs cell by cell, for its likelihood ratio."""

import math

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena
from netsieve.groups.judging.null import MOST_STEPS, STEP, Null
from netsieve.groups.judging.tilt import CELL, TERM, Records, ratio_for_denser, ratio_for_heavier
from netsieve.groups.pairs import Pairs, covers

# What is counted between two sets, as ordered pairs of nodes.
LINKS, HEFT, TWINS = range(3)
# Outside the group, pairs with odds under 1 in 50 differ only in their mean, and share a term.
LEAST_STEP = round(math.log(0.02) / STEP)
N_SLOTS = 4 * MOST_STEPS + 1
# The nodes of one class that hold one role, with the mean and variance of their degree.
HELD = np.dtype(
    [(name, np.float64) for name in ("size", "fitness", "mean", "variance")]
    + [(name, np.int32) for name in ("role", "kind", "origin")],
    align=True,
)


def likelihood_ratios(
    arena: Arena, null: Null, pairs: Pairs, keep_degrees: bool
) -> tuple[Floats, Floats]:
    """Each pair's log likelihood ratio, and the share of its arcs whose reverse it holds too."""
    n_cells = (4 * len(null.can_link)) ** 2
    room = (
        np.zeros(n_cells, CELL),
        np.empty(n_cells * N_SLOTS, TERM),
        np.empty(4 * np.diff(null.first_class).max(), HELD),
    )
    graph = (*arena.graph, arena.heft, arena.two_way, arena.twin, arena.starts)
    return _ratios(*graph, *null, *pairs, arena.parts_of(pairs), keep_degrees, *room)


@kernel
def _ratios(
    indptr: Counts,
    indices: Nodes,
    heft: NDArray[np.float32],
    two_way: Flags,
    twin: Nodes,
    starts: Counts,
    kind: Nodes,
    class_of: Nodes,
    can_link: Flags,
    classes: Records,
    first_class: Counts,
    offsets: Counts,
    nodes: Nodes,
    roles: Nodes,
    parts: Nodes,
    keep_degrees: bool,
    cells: Records,
    terms: Records,
    held: Records,
) -> tuple[Floats, Floats]:
    # Set 4·kind + role holds the nodes of that kind and role; role 0 is the rest of the part.
    n_sets = 4 * len(can_link)
    set_of = np.zeros(len(kind), np.int32)
    for node in range(len(kind)):
        set_of[node] = 4 * kind[node]
    whole, between = np.zeros((3, n_sets * n_sets)), np.zeros((3, n_sets * n_sets))
    in_class, parameter = np.zeros((4, len(classes))), np.zeros(n_sets, np.int64)
    slots, system = np.zeros((2, N_SLOTS)), np.zeros((n_sets + 3, n_sets + 2))
    scale = np.zeros(n_sets)
    ratios, returned = np.zeros(len(parts)), np.zeros(len(parts))

    counted_part = -1
    for pair in range(len(parts)):
        part, members = parts[pair], range(offsets[pair], offsets[pair + 1])
        if part != counted_part:
            counted_part = part
            whole.fill(0)
            for node in range(starts[part], starts[part + 1]):
                _count(indptr, indices, heft, twin, set_of, n_sets, node, whole)
        first, end = first_class[part], first_class[part + 1]
        for i in range(first, end):
            in_class[0, i] = classes[i].size
            in_class[1, i] = in_class[2, i] = in_class[3, i] = 0
        for member in members:
            node = nodes[member]
            set_of[node] += roles[member]
            if class_of[node] >= 0:
                in_class[0, class_of[node]] -= 1
                in_class[roles[member], class_of[node]] += 1
        between.fill(0)
        arcs = 0
        for member in members:
            node = nodes[member] + 0
            _count(indptr, indices, heft, twin, set_of, n_sets, node, between)
            for i in range(indptr[node], indptr[node + 1] if len(two_way) else 0):
                if set_of[indices[i]] & 3:
                    arcs += 1
                    if two_way[i] and min(twin[node], twin[indices[i]]) >= 0:
                        returned[pair] += covers(
                            set_of[twin[node]] & 3, set_of[twin[indices[i]]] & 3
                        )
        returned[pair] /= max(arcs, 1)
        for member in members:
            set_of[nodes[member]] -= roles[member]
        _count_the_rest(whole, between, n_sets)

        parameter.fill(0)
        for i in range(first, end):
            for role in range(4):
                if in_class[role, i]:
                    parameter[4 * classes[i].kind + role] = 1
        n_parameters = n_cells = n_terms = 0
        for one in range(n_sets):
            if parameter[one]:
                n_parameters += keep_degrees or n_parameters == 0
                parameter[one] = n_parameters
        for one in range(n_sets):
            for other in range(one + 1):
                if not (parameter[one] and parameter[other] and can_link[one >> 2, other >> 2]):
                    continue
                cell, place = cells[n_cells], one * n_sets + other
                cell.one, cell.other = parameter[one] - 1, parameter[other] - 1
                cell.covered = covers(one & 3, other & 3)
                cell.links = between[LINKS, place] / (1 + (one == other))
                cell.heft = between[HEFT, place] / (1 + (one == other))
                cell.start = n_terms
                cell.end = n_terms = _gather_pairs(
                    classes,
                    first,
                    end,
                    in_class,
                    one,
                    other,
                    between[TWINS, place],
                    slots,
                    terms,
                    n_terms,
                )
                n_cells += 1
        ratio = ratio_for_denser(cells[:n_cells], terms, n_parameters, system)
        if ratio > 0 and keep_degrees:
            for one in range(n_sets):
                scale[one] = math.exp(system[n_parameters + 1, max(parameter[one] - 1, 0)])
            tilt = math.exp(system[n_parameters + 1, n_parameters])
            ratio -= _surer_degrees(classes, first, end, in_class, can_link, scale, tilt, held)
        ratios[pair] = max(ratio, 0.0)
        if len(heft):
            ratios[pair] += ratio_for_heavier(cells[:n_cells], n_parameters, system)
    return ratios, returned


@subroutine
def _count(
    indptr: Counts,
    indices: Nodes,
    heft: NDArray[np.float32],
    twin: Nodes,
    set_of: Nodes,
    n_sets: int,
    node: int,
    between: Floats,
) -> None:
    """Add a node's links, their heft and its twin to the counts from its set."""
    row = set_of[node] * n_sets
    for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
        place = np.uint64(row + set_of[np.uint32(indices[i])])
        between[LINKS, place] += 1
        if len(heft):
            between[HEFT, place] += heft[i]
    other = twin[node]
    if other >= 0 and indptr[node + 1] > indptr[node] and indptr[other + 1] > indptr[other]:
        between[TWINS, row + set_of[other]] += 1


@subroutine
def _count_the_rest(whole: Floats, between: Floats, n_sets: int) -> None:
    """Fill in the counts from the rest, given those from the members and those of the whole."""
    for what in range(3):
        for one in range(0, n_sets, 4):
            for other in range(n_sets):
                if other & 3:
                    between[what, one * n_sets + other] = between[what, other * n_sets + one]
            for other in range(0, n_sets, 4):
                left = whole[what, one * n_sets + other]
                for both in range(1, 16):
                    left -= between[what, (one + (both >> 2)) * n_sets + other + (both & 3)]
                between[what, one * n_sets + other] = left


@subroutine
def _gather_pairs(
    classes: Records,
    first: int,
    end: int,
    in_class: Floats,
    one: int,
    other: int,
    twins: float,
    slots: Floats,
    terms: Records,
    n_terms: int,
) -> int:
    """Append the pairs between two sets to `terms`, by their odds; return the new length."""
    least = -2 * MOST_STEPS if covers(one & 3, other & 3) else LEAST_STEP
    low, high, total = N_SLOTS, 0, 0.0
    for i in range(first, end):
        size = in_class[one & 3, i]
        if size == 0 or classes[i].kind != one >> 2:
            continue
        for j in range(first, i + 1 if one == other else end):
            pairs = size * ((size - 1) / 2 if one == other and i == j else in_class[other & 3, j])
            if pairs > 0 and classes[j].kind == other >> 2:
                slot = max(classes[i].step + classes[j].step, least) + 2 * MOST_STEPS
                slots[0, slot] += pairs
                slots[1, slot] += pairs * classes[i].fitness * classes[j].fitness
                low, high, total = min(low, slot), max(high, slot), total + pairs
    for slot in range(low, high + 1):
        if slots[0, slot]:
            terms[n_terms].pairs = slots[0, slot] * (1 - twins / total)
            terms[n_terms].odds = slots[1, slot] / slots[0, slot]
            slots[0, slot] = slots[1, slot] = 0
            n_terms += 1
    return n_terms


@subroutine
def _surer_degrees(
    classes: Records,
    first: int,
    end: int,
    in_class: Floats,
    can_link: Flags,
    scale: Floats,
    tilt: float,
    held: Records,
) -> float:
    """How much of a ratio comes from predicting the degrees, which are given and prove nothing.

    A nearly full group fixes its members' degrees more tightly than the null does. A degree of
    variance v takes its mean value with a probability of about 1 / √(1 + 2πv).
    """
    n_held = 0
    for i in range(first, end):
        for role in range(4):
            if in_class[role, i]:
                one = held[n_held]
                one.size, one.role, one.kind, one.origin = (
                    in_class[role, i],
                    role,
                    classes[i].kind,
                    i,
                )
                one.fitness = classes[i].fitness * scale[4 * one.kind + role]
                one.mean = one.variance = 0.0
                n_held += 1
    surer = 0.0
    for i in range(n_held):
        one = held[i]
        for j in range(i, n_held):
            other = held[j]
            if can_link[one.kind, other.kind]:
                odds = one.fitness * other.fitness * (tilt if covers(one.role, other.role) else 1.0)
                unlinked = 1 / (1 + odds)
                linked = odds * unlinked
                # A class meets itself twice here, and has one partner less than its size.
                of_one, of_other = (other.size, one.size) if i < j else (one.size, -1.0)
                one.mean += of_one * linked
                one.variance += of_one * linked * unlinked
                other.mean += of_other * linked
                other.variance += of_other * linked * unlinked
        before = classes[one.origin]
        variance = before.degree * one.variance / max(one.mean, 1e-300)
        ratio = (1 + 2 * math.pi * before.variance) / (1 + 2 * math.pi * variance)
        surer += 0.5 * one.size * math.log(ratio)
    return max(surer, 0.0)
