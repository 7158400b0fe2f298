"""A network's interactions, as they were recorded."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Flags, Floats, Nodes

MAX_CAST_PAIRS = 500_000_000
_PAIRS_AT_ONCE = 1 << 18
TWO_MODE_REMEDY = "read the casts as a two-mode network with --two-mode (two_mode=True)"


@dataclass(frozen=True, eq=False)
class Interactions:
    """Interactions as they were recorded: in order, with their loops and repeats.

    Parameters
    ----------
    ends
        Node numbers as int32, one interaction after another.
    offsets
        Without it, each interaction has two ends. With it, interaction i is
        ``ends[offsets[i]:offsets[i + 1]]``, such as a film's cast.
    directed
        Whether each interaction runs from its first end to its second.
    weights, times
        One value an interaction.
    weights_declared
        False where `weights` is a column that nothing names. It might hold times or classes, so
        a value of 0 or less then removes no link.
    undirected_rows
        Where `directed` interactions are mixed with others, True for those without direction.

    Examples
    --------
    >>> import numpy as np, netsieve as ns
    >>> cast = ns.Interactions(np.int32([0, 1, 2]), offsets=np.array([0, 3]))
    >>> cast.pairs().tolist()
    [[0, 1], [0, 2], [1, 2]]
    """

    ends: Nodes
    offsets: Counts | None = None
    directed: bool = False
    weights: Floats | None = None
    times: NDArray[Any] | None = None
    weights_declared: bool = True
    undirected_rows: Flags | None = None

    def __len__(self) -> int:
        return len(self.ends) // 2 if self.offsets is None else len(self.offsets) - 1

    def pairs(self) -> Nodes:
        """An (m, 2) array of node numbers. A cast gives every pair of its members."""
        if self.offsets is None:
            return self.ends.reshape(-1, 2)
        # Each member is paired with those that follow it in its cast.
        following = np.repeat(self.offsets[1:], np.diff(self.offsets)) - np.arange(len(self.ends))
        following -= 1
        starts = np.append(0, np.cumsum(following))
        pairs = _room_for_pairs(int(starts[-1]))
        first = 0
        while first < len(following):
            last = min(int(np.searchsorted(starts, starts[first] + _PAIRS_AT_ONCE)), len(following))
            counts, rows = following[first:last], slice(starts[first], starts[last])
            shifts = np.repeat(np.arange(first, last) + 1 - starts[first:last], counts)
            pairs[rows, 0] = np.repeat(self.ends[first:last], counts)
            pairs[rows, 1] = self.ends[shifts + np.arange(rows.start, rows.stop)]
            first = last
        return pairs

    def as_pairs(self) -> Interactions:
        """Interactions of two ends each. A cast gives its weight and time to each of its pairs."""
        if self.offsets is None:
            return self
        ends, sizes = self.pairs().ravel(), np.diff(self.offsets)
        weights, times = (
            None if values is None else np.repeat(values, sizes * (sizes - 1) // 2)
            for values in (self.weights, self.times)
        )
        return replace(self, ends=ends, offsets=None, weights=weights, times=times)

    def as_arcs(self) -> Interactions:
        """As `as_pairs`, with each of the `undirected_rows` once in each direction."""
        if self.undirected_rows is None:
            return self.as_pairs()
        sources, targets = self.pairs().T
        rows = np.repeat(np.arange(len(self)), 1 + (self.undirected_rows & (sources != targets)))
        arcs, copies = self.select(rows), np.flatnonzero(np.diff(rows) == 0) + 1
        arcs.pairs()[copies] = arcs.pairs()[copies, ::-1]
        return replace(arcs, undirected_rows=None)

    def select(self, rows: Counts | Flags) -> Interactions:
        """The interactions that `rows` flags or numbers, in that order, with all their values."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        held = {name: getattr(self, name) for name in ("weights", "times", "undirected_rows")}
        values = {name: column[rows] for name, column in held.items() if column is not None}
        if self.offsets is None:
            ends, offsets = self.pairs().take(rows, axis=0).ravel(), None
        else:
            sizes = self.offsets[rows + 1] - self.offsets[rows]
            offsets = np.append(0, np.cumsum(sizes))
            shifts = np.repeat(self.offsets[rows] - offsets[:-1], sizes)
            ends = self.ends[shifts + np.arange(offsets[-1])]
        return replace(self, ends=ends, offsets=offsets, **values)

    def positive(self) -> Interactions:
        """The interactions that support a link: all but those of a declared weight of 0 or less."""
        if self.weights is None or not self.weights_declared or self.weights.min(initial=1) > 0:
            return self
        return self.select(self.weights > 0)

    def may_hold_times(self) -> bool:
        """Whether undeclared `weights` all look like Unix times from 1990 to 2040, in s or ms."""
        if self.weights is None or self.weights_declared or not len(self):
            return False
        low, high = self.weights.min(), self.weights.max()
        return any(6.3e8 * unit < low and high < 2.2e9 * unit for unit in (1, 1000))

    def link_keys(self, *, directed: bool | None = None) -> Counts:
        """One number for each of `pairs`, source · 2³² + target, which its repeats share.

        Without direction, by default that of the interactions, the smaller node is the source.
        """
        sources, targets = self.pairs().T
        if not (self.directed if directed is None else directed):
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        return sources.astype(np.int64) << 32 | targets


def _room_for_pairs(n_pairs: int) -> Nodes:
    cause = f"the limit is {MAX_CAST_PAIRS:,}"
    if n_pairs <= MAX_CAST_PAIRS:
        try:
            return np.empty((n_pairs, 2), np.int32)
        except MemoryError:
            cause = "they do not fit in memory"
    raise InputError(f"the casts join {n_pairs:,} pairs of nodes, and {cause}; {TWO_MODE_REMEDY}")
