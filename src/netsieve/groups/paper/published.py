"""The search of Blagus et al.: short climbs that toggle one random node at a time."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel, subroutine
from netsieve.errors import InputError, require_count
from netsieve.groups.paper.draws import draw_below, kernel_seed
from netsieve.groups.paper.objective import size_factor
from netsieve.groups.paper.random_graphs import gnm
from netsieve.network import Graph
from netsieve.streams import stream
from netsieve.workers import Mapper

CLIMBS_PER_TASK = 125
# Long climbs come in smaller tasks, so that Ctrl-C is heard.
MOST_STEPS_PER_TASK = 10**8
LIMITS = {
    "restarts": 10**6,
    "steps": MOST_STEPS_PER_TASK,
    "stop_window": MOST_STEPS_PER_TASK,
    "random_graphs": 10**5,
    "random_restarts": 10**6,
}
# A threshold falls as links go. It serves while pairs clear it by this margin, until this share
# of the links is left.
MARGIN, FRESH_SHARE = 1.1, 0.8
# A skip costs a logarithm, so it pays only while less than this share of the slots is listed.
MOST_LISTED = 0.25
# What a slot holds: its neighbours in the other set; its degree, or 0 in T; its move, which is
# 2·side + whether it is inside; and whether it is on the list.
SUPPORT, DEGREE, MOVE, LISTED = range(4)


@dataclass(frozen=True)
class PublishedSettings:
    """The settings of the `published` protocol. The defaults are those of the authors' program.

    Parameters
    ----------
    restarts : int
        The climbs in each round, at most a million.
    steps : int
        The most proposals in a climb, at most 100 million.
    stop_window : int
        A climb notes W after every so many proposals, and ends when two notes in a row are equal.
    random_graphs : int
        The graphs in the null, at most 100,000.
    random_restarts : int
        The climbs on each of them.
    percentile : float
        The percentile of their best W that a group must beat.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.PublishedSettings(restarts=200).random_graphs
    500

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", arXiv:1504.03097.
    """

    restarts: int = 2000
    steps: int = 100_000
    stop_window: int = 1000
    random_graphs: int = 500
    random_restarts: int = 10
    percentile: float = 99.0

    def __post_init__(self) -> None:
        for name, most in LIMITS.items():
            require_count(name, getattr(self, name), most=most)
        if not 0 < self.percentile <= 100:
            raise InputError(f"percentile must be above 0 and at most 100, not {self.percentile!r}")


class PublishedNull:
    """The W to beat: a percentile of a few short climbs on the largest component of G(n, m)."""

    def __init__(self, settings: PublishedSettings, seed: int, run: Mapper) -> None:
        self.settings, self.seed, self.run = settings, seed, run
        self._per_node, self._links = np.inf, 0

    def threshold(self, score: float, n: int, m: int) -> float:
        """The threshold for a pair of W = `score` in a graph of n nodes and m links."""
        if score <= MARGIN * self._per_node * n or m < FRESH_SHARE * self._links:
            draws = self.run(partial(self._draw, n, m), range(self.settings.random_graphs))
            self._per_node = float(np.percentile(list(draws), self.settings.percentile)) / n
            self._links = m
        return self._per_node * n

    def _draw(self, n: int, m: int, number: int) -> float:
        rng = stream(self.seed, "null", m, number)
        whole = gnm(n, m, rng)
        component = whole.induced(whole.largest_component())
        return best_of_climbs(component, self.settings.random_restarts, self.settings, rng, map)[0]


def best_of_climbs(
    graph: Graph, restarts: int, settings: PublishedSettings, rng: np.random.Generator, run: Mapper
) -> tuple[float, Nodes]:
    """The best W of `restarts` climbs, and the role of each node in its pair."""
    search = partial(toggle_climbs, *graph, settings.steps, settings.stop_window)
    per_task = min(CLIMBS_PER_TASK, MOST_STEPS_PER_TASK // settings.steps)
    tasks = (
        (min(per_task, restarts - done), kernel_seed(rng)) for done in range(0, restarts, per_task)
    )
    return max(run(lambda task: search(*task), tasks), key=lambda found: found[0])


@kernel
def toggle_climbs(
    indptr: Counts, indices: Nodes, steps: int, window: int, climbs: int, state: int
) -> tuple[float, Nodes]:
    """Run `climbs` climbs; return the best W and the role of each node in its pair.

    Slot u stands for node u in S, and slot n + u for it in T. A slot's toggle raises W if its key
    clears a bar that depends only on its move, so a proposal costs one comparison. A short list
    holds the members and every slot with `least` neighbours in the other set. While no other slot
    can clear its bar, the proposals between those on the list are skipped as a geometric gap.
    """
    n = len(indptr) - 1
    slots = np.zeros((2 * n, 4), np.int32)
    for node in range(n):
        slots[node, DEGREE] = indptr[node + 1] - indptr[node]
        slots[n + node, MOVE] = 2
    listed, bars = np.zeros(2 * n + 1, np.int32), np.zeros(4, np.int64)
    best, best_role = -np.inf, np.zeros(n, np.int32)

    for _ in range(climbs):
        s = t = links = volume = n_listed = proposals = 0
        least, next_note = 1, min(window, steps)
        score = noted = -np.inf
        while True:
            if t == 0:
                state, slot = draw_below(state, n)
                slot += s * n
            else:
                state, proposals, slot = _next_rise(
                    slots, listed[:n_listed], least, bars, t, state, proposals, next_note
                )
            if slot < 0:
                if score == noted or proposals == steps:
                    break
                noted, next_note = score, min(next_note + window, steps)
                # The bars wobble as the sets change, so leave some slack.
                needed = 1 + int(0.9 * min(bars[0], bars[2], n * n) / n)
                if needed > least:
                    least = needed
                    n_listed = _shorten(slots, listed, n_listed, least)
                continue

            sign = 1 - 2 * (slots[slot, MOVE] & 1)
            links += sign * slots[slot, SUPPORT]
            volume += sign * slots[slot, DEGREE]
            n_listed = _toggle(indptr, indices, slots, listed, n_listed, least, slot)
            s += sign * (slot < n)
            t += sign * (slot >= n)
            if t:
                score = _set_bars(n, s, t, links, volume, bars)
                if proposals == 0:
                    noted = score

        if score > best:
            best = score
            for node in range(n):
                best_role[node] = (slots[node, MOVE] & 1) + 2 * (slots[n + node, MOVE] & 1)
        for i in range(n_listed):
            slot = listed[i]
            if slots[slot, MOVE] & 1:
                _toggle(indptr, indices, slots, listed, n_listed, n, slot)
        _shorten(slots, listed, n_listed, n)
    return best, best_role


@subroutine
def _next_rise(
    slots: Nodes,
    listed: Nodes,
    least: int,
    bars: Counts,
    t: int,
    state: int,
    proposals: int,
    last: int,
) -> tuple[int, int, int]:
    """Propose until W would rise; return the state, the proposals so far, and the slot or −1."""
    n = len(slots) // 2
    skipping = n * (least - 1) <= min(bars[0], bars[2]) and len(listed) < MOST_LISTED * 2 * n
    scale = 1 / math.log1p(-len(listed) / (2 * n)) if skipping else 0.0
    while True:
        if skipping:
            state, ticket = draw_below(state, 2**31)
            proposals += int(scale * math.log((ticket + 0.5) / 2**31))
        proposals += 1
        if proposals > last:
            return state, last, -1
        state, slot = draw_below(state, len(listed) if skipping else 2 * n)
        if skipping:
            slot = listed[np.uint64(slot)]
        at = np.uint64(slot)
        move = np.uint32(slots[at, MOVE])
        key = n * slots[at, SUPPORT] - t * slots[at, DEGREE]
        if (-key if move & 1 else key) > bars[move]:
            return state, proposals, slot


@subroutine
def _toggle(
    indptr: Counts, indices: Nodes, slots: Nodes, listed: Nodes, size: int, least: int, slot: int
) -> int:
    """Toggle a slot and update its neighbours; return the new size of the list."""
    n = len(indptr) - 1
    slots[slot, MOVE] ^= 1
    change = 2 * (slots[slot, MOVE] & 1) - 1
    listed[size] = slot
    size += 1 - slots[slot, LISTED]
    slots[slot, LISTED] = 1
    node, other_side = (slot, n) if slot < n else (slot - n, 0)
    for i in range(indptr[node], indptr[node + 1]):
        other = np.uint64(other_side + indices[np.uint64(i)])
        slots[other, SUPPORT] += change
        joins = (slots[other, SUPPORT] >= least) > slots[other, LISTED]
        slots[other, LISTED] |= joins
        listed[np.uint64(size)] = other
        size += joins
    return size


@subroutine
def _shorten(slots: Nodes, listed: Nodes, size: int, least: int) -> int:
    """Keep on the list only members and slots with `least` support; return its new size."""
    kept = 0
    for i in range(size):
        slot = np.uint32(listed[i])
        slots[slot, LISTED] = slots[slot, MOVE] & 1 | (slots[slot, SUPPORT] >= least)
        listed[np.uint64(kept)] = slot
        kept += slots[slot, LISTED]
    return kept


@subroutine
def _set_bars(n: int, s: int, t: int, links: int, volume: int, bars: Counts) -> float:
    """Set the signed key that each of the four moves must exceed; return the present W."""
    surplus = n * links - t * volume
    score = size_factor(n, s, t) * surplus
    for move in range(4):
        sign = 1 - 2 * (move & 1)
        new_s, new_t = (s + sign, t) if move < 2 else (s, t + sign)
        if min(new_s, new_t) > 0 and max(new_s, new_t) < n:
            # The margin keeps rounding from passing a tie off as a rise.
            needed = (score + 1e-13 * abs(score)) / size_factor(n, new_s, new_t)
            bars[move] = np.floor(needed) - (n * links - new_t * volume)
        else:
            bars[move] = 2**62
    return score
