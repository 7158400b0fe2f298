"""The null: the most random simple graph with the given degrees.

Each node has a fitness x, and a pair that can be linked is, with odds x_i · x_j. Nodes of one kind
and of like degree form a class that shares a fitness. The test refits what that rounds away.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags, Nodes, kernel
from netsieve.groups.arena import Arena
from netsieve.groups.pairs import covers

# `variance` is that of a node's degree. `step` is the log fitness in the steps of the classes.
CLASS = np.dtype(
    [
        ("fitness", np.float64),
        ("degree", np.float64),
        ("size", np.float64),
        ("variance", np.float64),
        ("kind", np.int32),
        ("step", np.int32),
    ],
    align=True,
)
STEP = math.log(2) / 2
# Fitness and the odds of a degree stay within this many steps of 1.
MOST_STEPS = 64
# The fit ends when each expected degree is within this many standard deviations of the true one.
TOLERANCE = 0.01
MOST_PASSES, DAMPING = 60, 0.7


class Null(NamedTuple):
    """Each node's kind and class, which kinds can link, and where each part's classes start.

    A node with no link has class −1.
    """

    kind: Nodes
    class_of: Nodes
    can_link: Flags
    classes: NDArray[np.void]
    first_class: Counts
    most_classes: int
    keeps_degrees: bool


def fit_null(arena: Arena, keep_degrees: bool) -> Null:
    """Fit each part. Without `keep_degrees` only the number of links is kept."""
    codes = arena.bans << 2 | arena.roles
    is_used = np.bincount(codes, minlength=1) > 0
    kind, used = (np.cumsum(is_used, dtype=np.int32) - 1)[codes], np.flatnonzero(is_used)
    can_link = (covers(used[:, None] & 3, used & 3) > 0) & (used[:, None] >> 2 & used >> 2 == 0)
    classes = np.zeros(len(kind), CLASS)
    class_of, first_class = _fit(arena.degrees, arena.starts, kind, can_link, keep_degrees, classes)
    most = int(np.diff(first_class).max())
    return Null(
        kind, class_of, can_link, classes[: first_class[-1]], first_class, most, keep_degrees
    )


@kernel
def _fit(
    degrees: Counts,
    starts: Counts,
    kind: Nodes,
    can_link: Flags,
    keep_degrees: bool,
    classes: NDArray[np.void],
) -> tuple[Nodes, Counts]:
    n_kinds, width = len(can_link), 2 * MOST_STEPS + 1
    class_of, first_class = np.zeros(len(kind), np.int32), np.zeros(len(starts), np.int64)
    partners, known = np.zeros(n_kinds), np.zeros(n_kinds * width, np.int64)
    end = 0
    for part in range(len(starts) - 1):
        nodes, first = range(starts[part], starts[part + 1]), end
        for one in range(n_kinds):
            # A half more than the most links keeps the odds of a degree finite.
            partners[one] = 0.5 - can_link[one, one]
        for node in nodes:
            for one in range(n_kinds):
                partners[one] += can_link[one, kind[node]] and degrees[node] > 0
        for node in nodes:
            class_of[node] = -1
            if degrees[node] == 0:
                continue
            odds = degrees[node] / (partners[kind[node]] - degrees[node]) if keep_degrees else 1.0
            slot = kind[node] * width + MOST_STEPS + math.floor(math.log(odds) / STEP)
            if known[slot] <= first:
                classes[end].kind, known[slot] = kind[node], end + 1
                end += 1
            class_of[node] = known[slot] - 1
            classes[class_of[node]].size += 1
            classes[class_of[node]].degree += degrees[node]
        first_class[part + 1] = end

        volume = 0.0
        for i in range(first, end):
            volume += classes[i].degree
            classes[i].degree /= classes[i].size
        for i in range(first, end):
            classes[i].fitness = classes[i].degree / math.sqrt(volume)
        for _ in range(MOST_PASSES):
            worst = 0.0
            for i in range(first, end):
                this, expected, variance = classes[i], 0.0, 0.0
                for j in range(first, end):
                    if can_link[this.kind, classes[j].kind]:
                        odds = this.fitness * classes[j].fitness
                        links = (classes[j].size - (i == j)) * odds / (1 + odds)
                        expected, variance = expected + links, variance + links / (1 + odds)
                this.variance = this.degree * variance / expected
                most = partners[this.kind]
                error = math.log(
                    this.degree * (most - expected) / (expected * (most - this.degree))
                )
                steps = (math.log(this.fitness) + DAMPING * error) / STEP
                steps = min(max(steps, -MOST_STEPS), MOST_STEPS)
                this.fitness, this.step = math.exp(steps * STEP), math.floor(steps + 0.5)
                worst = max(worst, abs(this.degree - expected) / (1 + math.sqrt(variance)))
            if worst < TOLERANCE:
                break
    return class_of, first_class
