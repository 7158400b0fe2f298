"""How much likelier the links are if those that a group covers have their own density.

Nodes fall into sets by their role and kind, and pairs of nodes into cells by their two sets. Both
models scale each set's fitness, which conditions on its volume. The group's model also tilts the
odds of the cells that it covers. This is a small logistic regression, solved by Newton's method.
"""

import math

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats, subroutine

# `one` and `other` number the parameters of the two sets. The terms from `start` to `end` hold
# the cell's pairs, gathered by their odds under the null.
CELL = np.dtype(
    [
        ("links", np.float64),
        ("heft", np.float64),
        ("pairs", np.float64),
        ("expected", np.float64),
        ("one", np.int32),
        ("other", np.int32),
        ("covered", np.int32),
        ("start", np.int32),
        ("end", np.int32),
    ],
    align=True,
)
TERM = np.dtype([("pairs", np.float64), ("odds", np.float64)], align=True)
Records = NDArray[np.void]

NEARLY_NONE = 0.004
MOST_STEPS = 60
LONGEST_STEP = 4.0
TOLERANCE = 5e-3


@subroutine
def ratio_for_denser(cells: Records, terms: Records, n_sets: int, system: Floats) -> float:
    """The log likelihood ratio for denser links, or 0 if the group has fewer than expected.

    Parameter `n_sets` is the tilt. `system` is room for the equations, which have their
    right-hand side in column `n_sets` + 1, and for two more rows. The first of those is left with
    the fitted parameters.
    """
    side, at, step = n_sets + 1, n_sets + 1, n_sets + 2
    for i in range(side):
        system[at, i] = 0
    without_tilt = _maximize(cells, terms, n_sets, n_sets, system)
    excess = 0.0
    for cell in cells:
        excess += cell.covered * (cell.links - cell.expected * (1 + 1e-6))
    if excess <= 0:
        return 0.0

    # Newton's method is slow to leave the null, so it starts from a fit to the cells' log odds.
    _clear(system, side)
    for cell in cells:
        linked, unlinked = cell.links + NEARLY_NONE, max(cell.pairs - cell.links, 0) + NEARLY_NONE
        odds = (cell.expected + 1e-12) / (max(cell.pairs - cell.expected, 0) + 1e-12)
        weight = linked * unlinked / (linked + unlinked)
        _add(system, side, cell, weight, weight * math.log(linked / (unlinked * odds)))
    _solve(system, side, side)
    for i in range(side):
        system[at, i] += system[step, i]
    return max(_maximize(cells, terms, n_sets, side, system) - without_tilt, 0.0)


@subroutine
def _maximize(cells: Records, terms: Records, n_sets: int, n_free: int, system: Floats) -> float:
    """The highest log likelihood over the first `n_free` parameters, from where they are."""
    tilt, side, at, step = n_sets, n_sets + 1, n_sets + 1, n_sets + 2
    best, length = -np.inf, 0.0
    for _ in range(MOST_STEPS):
        _clear(system, side)
        score = 0.0
        for cell in cells:
            shift = system[at, cell.one] + system[at, cell.other] + cell.covered * system[at, tilt]
            factor, pairs, mean, variance = math.exp(shift), 0.0, 0.0, 0.0
            score += cell.links * shift
            for i in range(np.uint32(cell.start), np.uint32(cell.end)):
                odds = terms[i].odds * factor
                score -= terms[i].pairs * (
                    math.log(1 + odds) if odds > 1e-4 else odds - odds**2 / 2
                )
                unlinked = 1 / (1 + odds)
                pairs += terms[i].pairs
                mean += terms[i].pairs * odds * unlinked
                variance += terms[i].pairs * odds * unlinked * unlinked
            cell.pairs, cell.expected = pairs, mean
            _add(system, side, cell, variance, cell.links - mean)
        if not score >= best:
            # The last step overshot, so go half of the way back.
            length /= 2
            for i in range(n_free):
                system[at, i] -= length * system[step, i]
            continue
        best = score
        if _solve(system, side, n_free) < TOLERANCE:
            break
        longest = LONGEST_STEP
        for i in range(n_free):
            longest = max(longest, abs(system[step, i]))
        length = LONGEST_STEP / longest
        for i in range(n_free):
            system[at, i] += length * system[step, i]
    return best


@subroutine
def ratio_for_heavier(cells: Records, n_sets: int, system: Floats) -> float:
    """The ratio for heavier links. Heft is standard normal, so this is least squares."""
    tilt, side, step = n_sets, n_sets + 1, n_sets + 2
    heavier = 0.0
    for n_free in (n_sets, n_sets + 1):
        _clear(system, side)
        for cell in cells:
            _add(system, side, cell, cell.links, cell.heft)
        heavier = _solve(system, side, n_free) - heavier
    return heavier if system[step, tilt] > 0 else 0.0


@subroutine
def _clear(system: Floats, side: int) -> None:
    for row in range(side):
        for column in range(side + 1):
            system[row, column] = 0


@subroutine
def _add(system: Floats, side: int, cell: np.void, curvature: float, slope: float) -> None:
    parameters = (np.int64(cell["one"]), np.int64(cell["other"]), side - 1)
    for i in range(2 + cell["covered"]):
        system[parameters[i], side] += slope
        for j in range(2 + cell["covered"]):
            system[parameters[i], parameters[j]] += curvature


@subroutine
def _solve(system: Floats, side: int, n_free: int) -> float:
    """Put Newton's step in row `side` + 1, and return the rise that it promises.

    A parameter that the others determine, as in a two-mode graph, stays where it is.
    """
    step, rise = side + 1, 0.0
    for row in range(n_free):
        system[step, row] = 1e-11 * system[row, row] + 1e-12
    for row in range(n_free):
        if system[row, row] <= system[step, row]:
            system[row, row] = np.inf
        rise += 0.5 * system[row, side] ** 2 / system[row, row]
        for below in range(row + 1, n_free):
            factor = system[below, row] / system[row, row]
            for column in range(row + 1, side + 1):
                system[below, column] -= factor * system[row, column]
    for row in range(n_free - 1, -1, -1):
        left = system[row, side]
        for column in range(row + 1, n_free):
            left -= system[row, column] * system[step, column]
        system[step, row] = left / system[row, row]
    return rise
