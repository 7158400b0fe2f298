"""Many pairs (S, T) at once, as the flat arrays that kernels see."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags, Floats, Nodes, subroutine

NEITHER, IN_S, IN_T, IN_BOTH = 0, 1, 2, 3

Sides: TypeAlias = tuple[Nodes, Nodes]
"""The ascending node numbers of S and of T."""


@subroutine
def covers(role: Any, other: Any) -> Any:
    """1 if a link between nodes of these two roles runs between S and T, else 0."""
    return (role & (other >> 1) | (role >> 1) & other) & 1


COVERS = covers(np.arange(4)[:, None], np.arange(4))


class Pairs(NamedTuple):
    """Pair i has the ascending `nodes[offsets[i]:offsets[i + 1]]`, each with its role."""

    offsets: Counts
    nodes: Nodes
    roles: Nodes

    @classmethod
    def gathered(
        cls, count: int, pair: NDArray[Any], nodes: NDArray[Any], roles: NDArray[Any]
    ) -> Pairs:
        """`count` pairs from their members in any order. A repeated member has all its roles."""
        keys = pair.astype(np.int64) << 34 | nodes.astype(np.int64) << 2 | roles
        keys.sort()
        is_new = keys[1:] >> 2 != keys[:-1] >> 2
        if not is_new.all():
            keys = np.bitwise_or.reduceat(keys, np.flatnonzero(np.append(True, is_new)))
        offsets = keys.searchsorted(np.arange(count + 1) << 34)
        return cls(offsets, (keys >> 2).astype(np.int32), (keys & IN_BOTH).astype(np.int32))

    @classmethod
    def of_sides(cls, sides: Sequence[Sides]) -> Pairs:
        """The pairs with these nodes in S and in T."""
        sets = [nodes for pair in sides for nodes in pair]
        side = np.repeat(np.arange(len(sets)), [len(nodes) for nodes in sets])
        nodes = np.concatenate([*sets, np.zeros(0, np.int32)])
        return cls.gathered(len(sides), side >> 1, nodes, IN_S + (side & 1))

    @classmethod
    def joined(cls, batches: Sequence[Pairs]) -> Pairs:
        """The pairs of one or more batches, in their order."""
        if len(batches) == 1:
            return batches[0]
        return cls(
            offsets_of(np.concatenate([batch.sizes for batch in batches])),
            np.concatenate([batch.nodes for batch in batches]),
            np.concatenate([batch.roles for batch in batches]),
        )

    @property
    def n_pairs(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Counts:
        """The number of nodes in S ∪ T."""
        return self.offsets[1:] - self.offsets[:-1]

    def members(self, pair: int | np.integer) -> Nodes:
        """The nodes of one pair."""
        return self.nodes[self.offsets[pair] : self.offsets[pair + 1]]

    def owners(self) -> Counts:
        """The pair of each member."""
        return np.arange(self.n_pairs).repeat(self.sizes)

    def summed(self, values: NDArray[Any]) -> Floats:
        """For each pair, the sum of one value a member."""
        return sums(self.owners(), values, self.n_pairs)

    def role_counts(self) -> Counts:
        """Each pair's number of members of each role, in a row of four."""
        counts = np.bincount(4 * self.owners() + self.roles, minlength=4 * self.n_pairs)
        return counts.reshape(-1, 4)

    def side_sizes(self) -> tuple[Counts, Counts]:
        """The sizes of S and of T."""
        counts = self.role_counts()
        return counts[:, IN_S] + counts[:, IN_BOTH], counts[:, IN_T] + counts[:, IN_BOTH]

    def taken(self, chosen: NDArray[np.integer]) -> Pairs:
        """The pairs with these numbers, in that order."""
        sizes = self.sizes[chosen]
        offsets = offsets_of(sizes)
        places = (self.offsets[chosen] - offsets[:-1]).repeat(sizes) + np.arange(offsets[-1])
        return Pairs(offsets, self.nodes[places], self.roles[places])

    def keeping(self, kept: Flags) -> Pairs:
        """The same pairs with only some of their members."""
        return Pairs(offsets_of(kept)[self.offsets], self.nodes[kept], self.roles[kept])

    def sides(self) -> list[Sides]:
        """The nodes of S and of T, pair by pair."""
        return list(zip(self._side(IN_S), self._side(IN_T), strict=True))

    def _side(self, role: int) -> list[Nodes]:
        offsets, nodes, _ = self.keeping(self.roles & role > 0)
        ends = offsets.tolist()
        return [nodes[start:end] for start, end in pairwise(ends)]


def offsets_of(sizes: NDArray[Any]) -> Counts:
    """Where runs of these sizes start, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=offsets[1:])
    return offsets


def sums(places: NDArray[np.integer], values: NDArray[Any], count: int) -> Floats:
    """The sum of the values at each of `count` places."""
    return np.bincount(places, values, count).astype(np.float64, copy=False)
