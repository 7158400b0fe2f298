"""The growth process itself, which places each end in constant time."""

from collections.abc import Iterator

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.errors import InputError
from netsieve.growth.model import population_of

MAX_ENDS = 2**31 - 1
BLOCK = 1 << 16
ENDS_A_FOLD = 1 << 25
# The guide names the node of every 2^GUIDE_BITS-th folded return, which shortens the search.
GUIDE_BITS = 9


class Urn:
    """A growing network's state, with room for `capacity` more ends after `degrees`.

    A node's weight D − α is (D − 1) + (1 − α). So an end copies one of the returns, the earlier
    ends that found their node already there, or takes a uniform node, or makes a new one.

    Only the `recent` returns are listed. Older ones are folded into running totals by node, so
    memory grows with the nodes and not with the ends.
    """

    def __init__(
        self, alpha: float, theta: float, capacity: int, degrees: Counts | None = None
    ) -> None:
        degrees = np.empty(0, np.int64) if degrees is None else degrees
        self.alpha, self.theta = alpha, theta
        self.n_nodes, self.n_ends = len(degrees), int(degrees.sum())
        self.room = self.n_ends + capacity
        require_room(self.room)
        self.population = int(min(population_of(alpha, theta), MAX_ENDS))
        if self.n_nodes > self.population:
            raise InputError(
                f"the network has {self.n_nodes:,} linked nodes, "
                f"more than the population of {self.population:,} that alpha and theta give"
            )
        self.recent = np.empty(min(capacity, ENDS_A_FOLD), np.int32)
        self._set_totals(np.cumsum(np.append(0, degrees - 1), dtype=np.int32))

    def fill(self, ends: Nodes, rng: np.random.Generator) -> Nodes:
        """Place the next `len(ends)` ends, and write their nodes into `ends`."""
        if self.n_ends + len(ends) > self.room:
            raise ValueError("the urn has no room for so many ends")
        done = 0
        while done < len(ends):
            # Folds come at fixed counts of ends, so the result does not depend on the pieces.
            block = ends[done : done + min(BLOCK, ENDS_A_FOLD - self.n_ends % ENDS_A_FOLD)]
            self.n_nodes = _place(
                self.alpha,
                self.theta,
                self.population,
                self.n_nodes,
                self.n_ends,
                self.totals,
                self.guide,
                self.recent,
                rng.random(len(block)),
                block,
            )
            self.n_ends += len(block)
            done += len(block)
            if self.n_ends % ENDS_A_FOLD == 0:
                self._fold()
        return ends

    def _fold(self) -> None:
        returns = np.zeros(self.n_nodes + 1, np.int32)
        returns[1 : len(self.totals)] = np.diff(self.totals)
        listed = self.recent[: self.n_ends - self.n_nodes - self.totals[-1]]
        np.add.at(returns[1:], listed, np.int32(1))
        self._set_totals(np.cumsum(returns, out=returns))

    def _set_totals(self, totals: Nodes) -> None:
        """Node i holds the folded returns from `totals[i]` to just before `totals[i + 1]`."""
        self.totals = totals
        marks = np.arange(0, totals[-1], 1 << GUIDE_BITS, dtype=np.int32)
        nodes = np.searchsorted(totals, marks, side="right") - 1
        self.guide = np.append(nodes, len(totals) - 2).astype(np.int32)


def require_room(n_ends: int) -> None:
    """Refuse a network whose ends cannot be numbered in 32 bits."""
    if n_ends > MAX_ENDS:
        raise InputError(f"that makes {n_ends:,} ends; the limit is {MAX_ENDS:,}")


def blocks(ends: Nodes) -> Iterator[Nodes]:
    return (ends[first : first + BLOCK] for first in range(0, len(ends), BLOCK))


@kernel
def _place(
    alpha: float,
    theta: float,
    population: int,
    n_nodes: int,
    n_ends: int,
    totals: Nodes,
    guide: Nodes,
    recent: Nodes,
    uniforms: Floats,
    ends: Nodes,
) -> int:
    n_returns = first_return = n_ends - n_nodes
    per_weight = 1.0 / (1.0 - alpha)
    # The choices do not depend on which nodes the returns are. Noting them first, with a copy as
    # the complement of its place, lets the second loop's cache misses overlap.
    for i in range(len(ends)):
        point = uniforms[i] * (theta + (n_ends + i))
        place = (point - n_returns) * per_weight
        if n_nodes == 0 or (place >= n_nodes and n_nodes < population):
            ends[i] = n_nodes
            n_nodes += 1
        else:
            node = int(place) if place < n_nodes else n_nodes - 1
            ends[i] = ~int(point) if point < n_returns else node
            uniforms[i] = -1.0
            n_returns += 1
    n_folded = totals[-1]
    n_recent = first_return - n_folded
    for i in range(len(ends)):
        if ends[i] < 0:
            copied = ~ends[i]
            if copied >= n_folded:
                ends[i] = recent[copied - n_folded]
            else:
                low, high = guide[copied >> GUIDE_BITS], guide[(copied >> GUIDE_BITS) + 1]
                while low < high:
                    middle = (low + high + 1) >> 1
                    low, high = (middle, high) if totals[middle] <= copied else (low, middle - 1)
                ends[i] = low
        recent[n_recent] = ends[i]
        n_recent += uniforms[i] < 0.0
    return n_nodes
