"""Gather the pairs of nodes between two sets into a cell, by their odds under the null."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, subroutine
from netsieve.groups.judging.census import HEFT, LINKS, TWINS
from netsieve.groups.judging.null import MOST_STEPS, STEP
from netsieve.groups.judging.tilt import CELL, TERM, Records
from netsieve.groups.pairs import covers

# Outside the group, pairs with odds under 1 in 50 differ only in their mean, and share a term.
LEAST_STEP = round(math.log(0.02) / STEP)
N_SLOTS = 4 * MOST_STEPS + 1
# The nodes of one class that hold one role. `mean` and `variance` are of their degree under the
# group's model, and `origin` is the class.
HOLDERS = np.dtype(
    [(name, np.float64) for name in ("size", "fitness", "mean", "variance")]
    + [(name, np.int32) for name in ("set", "step", "origin")],
    align=True,
)


class Room(NamedTuple):
    """Working arrays. Those of set i among the `holders` start at `first_holder[i]`."""

    holders: Records
    first_holder: Counts
    parameter: Counts
    cells: Records
    terms: Records
    slots: Records

    @classmethod
    def made_for(cls, n_sets: int, most_classes: int) -> "Room":
        holders = np.empty(4 * most_classes, HOLDERS)
        places = np.zeros(n_sets + 1, np.int64), np.zeros(n_sets, np.int64)
        terms, slots = np.empty(n_sets**2 * N_SLOTS, TERM), np.zeros(N_SLOTS, TERM)
        return cls(holders, *places, np.zeros(n_sets**2, CELL), terms, slots)


@subroutine
def list_holders(classes: Records, in_class: Floats, keep_degrees: bool, room: Room) -> int:
    """List the holders set by set, and give each set its parameter; count the parameters."""
    holders, first_holder, parameter = room.holders, room.first_holder, room.parameter
    n_holders = n_parameters = 0
    for one in range(len(parameter)):
        for i in range(len(classes)):
            if in_class[one & 3, i] and classes[i].kind == one >> 2:
                these = holders[n_holders]
                these.size, these.fitness = in_class[one & 3, i], classes[i].fitness
                these.set, these.step, these.origin = one, classes[i].step, i
                n_holders += 1
        first_holder[one + 1] = n_holders
        # Without degrees to keep, all sets share one parameter.
        n_parameters += n_holders > first_holder[one] and (keep_degrees or n_parameters == 0)
        parameter[one] = n_parameters - 1
    return n_parameters


@subroutine
def list_cells(census: Floats, can_link: Flags, room: Room) -> int:
    """List a cell for each two sets that have holders and can link; count them."""
    first, n_cells, n_terms = room.first_holder, 0, 0
    for one in range(len(room.parameter)):
        for other in range(one + 1 if first[one + 1] > first[one] else 0):
            if first[other + 1] > first[other] and can_link[one >> 2, other >> 2]:
                cell, ends = room.cells[n_cells], 1 + (one == other)
                cell.one, cell.other = room.parameter[one], room.parameter[other]
                cell.covered, cell.start = covers(one & 3, other & 3), n_terms
                cell.links = census[LINKS, one, other] / ends
                cell.heft = census[HEFT, one, other] / ends
                cell.end = n_terms = _add_terms(
                    one, other, census[TWINS, one, other], room, n_terms
                )
                n_cells += 1
    return n_cells


@subroutine
def _add_terms(one: int, other: int, twins: float, room: Room, n_terms: int) -> int:
    """Append the pairs between two sets to the terms; return their new number."""
    holders, first, slots, terms = room.holders, room.first_holder, room.slots, room.terms
    least = -2 * MOST_STEPS if covers(one & 3, other & 3) else LEAST_STEP
    low, high, total = N_SLOTS, 0, 0.0
    for i in range(first[one], first[one + 1]):
        these = holders[i]
        for j in range(first[other], i + 1 if one == other else first[other + 1]):
            those = holders[np.uint64(j)]
            pairs = these.size * ((these.size - 1) / 2 if i == j else those.size)
            slot = max(these.step + those.step, least) + 2 * MOST_STEPS
            slots[np.uint64(slot)].pairs += pairs
            slots[np.uint64(slot)].odds += pairs * these.fitness * those.fitness
            low, high, total = min(low, slot), max(high, slot), total + pairs
    for slot in range(low, high + 1):
        summed = slots[slot]
        if summed.pairs:
            terms[n_terms].pairs = summed.pairs * (1 - twins / total)
            terms[n_terms].odds = summed.odds / summed.pairs
            summed.pairs = summed.odds = 0
            n_terms += 1
    return n_terms
