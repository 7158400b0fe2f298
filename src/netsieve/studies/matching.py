"""Set the groups of a sample, or of another search, against those of the original.

Groups are compared by their nodes, S ∪ T, so that a group may come back in another shape. Large
sets overlap whatever they hold, so "most" always means halfway from chance to all.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, Nodes
from netsieve.groups import REAL_EVIDENCE
from netsieve.results import Row
from netsieve.studies.facts import GroupOrigin, Matching
from netsieve.studies.packed import PackedGroups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Groups have merged unless one alone supplies this share of the nodes that they all do.
DOMINANT = 2 / 3
OVERLAP_BLOCK = 256


class SharedNodes(NamedTuple):
    """Each pair of a `new` and an `old` group that share nodes. Sizes are sums of weights."""

    new: Nodes
    old: Nodes
    common: Floats
    new_size: Floats
    old_size: Floats
    total: float

    def jaccard(self) -> Floats:
        return self.common / (self.new_size + self.old_size - self.common)

    def alike(self) -> Flags:
        """Whether the two share most of the nodes that either has."""
        by_chance = self._replace(common=self.new_size * self.old_size / self.total)
        return is_most(self.jaccard(), by_chance.jaccard())

    def within(self) -> Flags:
        """Whether most of the new group lies in the old."""
        return is_most(self.common / self.new_size, self.old_size / self.total)

    def around(self) -> Flags:
        """Whether most of the old group lies in the new."""
        return is_most(self.common / self.old_size, self.new_size / self.total)

    def best_first(self, wanted: Flags) -> Counts:
        """The places of the wanted pairs, by falling Jaccard index."""
        places = np.flatnonzero(wanted)
        return places[np.lexsort((self.new[places], self.old[places], -self.jaccard()[places]))]

    def partners(self, wanted: Flags, n_old: int) -> Nodes:
        """Each old group's partner, or −1. One to one, so that none returns on another's credit."""
        partner, taken = np.full(n_old, -1, np.int32), set()
        places = self.best_first(wanted)
        for new, old in zip(self.new[places].tolist(), self.old[places].tolist(), strict=True):
            if new not in taken and partner[old] < 0:
                partner[old] = new
                taken.add(new)
        return partner


def is_most(share: Floats, by_chance: Floats) -> Flags:
    """Whether a share is at least halfway from its chance value to 1."""
    return 2 * share >= 1 + by_chance


class Matcher:
    """The original's groups, ready to be set against others."""

    def __init__(self, groups: PackedGroups, n_nodes: int) -> None:
        self.n_nodes, self.real = n_nodes, groups.real
        self.members = groups.membership(n_nodes)
        self.groups_of_node = self.members.T.tocsr()
        self._in_real_group = _totals(self.groups_of_node, self.real.astype(float)) > 0

    def shared(self, found: csr_array[np.int32], weights: Floats) -> SharedNodes:
        """What the rows of `found` share with the original's groups, each node at its weight."""
        counts = _weighted(found, weights) @ self.groups_of_node
        new = np.repeat(np.arange(found.shape[0], dtype=np.int32), np.diff(counts.indptr))
        sizes = _totals(found, weights)[new], _totals(self.members, weights)[counts.indices]
        return SharedNodes(new, counts.indices, counts.data, *sizes, weights.sum())

    def agreement(self, other: PackedGroups) -> Floats:
        """Each group's best Jaccard index with a group of another search of the original."""
        shared = self.shared(other.membership(self.n_nodes), np.ones(self.n_nodes))
        return _largest(shared.jaccard(), shared.old, len(self.real))

    def compare(
        self, found: PackedGroups, degrees: Floats, seen: Flags, support: Floats
    ) -> Matching:
        """Say what each group `found` in a sample is.

        Each node of the original counts by its `degrees` in the sample, so that a group is not
        changed by the loose ends that a crawl leaves around it. A small piece of a real group may
        have little `support` of its own, so a group is made by sampling only if the original's
        real groups do not account for it either.
        """
        members = found.membership(self.n_nodes)
        shared = self.shared(members, degrees)
        of_real = self.real[shared.old]
        merged = self._merged(members, shared, of_real & shared.around(), degrees)
        alike = shared.alike() & ~merged[shared.new] & found.real[shared.new]

        def any_of(pairs: Flags) -> Flags:
            return np.bincount(shared.new[pairs & of_real], minlength=len(found)) > 0

        in_real_groups = _totals(members, self._in_real_group * degrees)
        supported = support >= REAL_EVIDENCE
        rules = [
            (~found.real, GroupOrigin.CHANCE),
            (merged, GroupOrigin.MERGER),
            (any_of(alike), GroupOrigin.SAME),
            (any_of(shared.within()), GroupOrigin.PIECE),
            (supported & (2 * in_real_groups > _totals(members, degrees)), GroupOrigin.MERGER),
            (supported, GroupOrigin.MISSED),
        ]
        origin = np.select(
            [rule for rule, _ in rules], [kind for _, kind in rules], GroupOrigin.MADE
        )
        match = np.full(len(found), -1, np.int32)
        places = shared.best_first(of_real)
        matched, first = np.unique(shared.new[places], return_index=True)
        match[matched] = shared.old[places[first]]
        partner = shared.partners(alike & seen[shared.old], len(seen))
        return Matching(seen, partner, support, origin.astype(np.int8), match)

    def _merged(
        self, found: csr_array[np.int32], shared: SharedNodes, swallowed: Flags, weights: Floats
    ) -> Flags:
        """Which groups consist mostly of several that they have swallowed."""
        from scipy.sparse import csr_array

        n_found, pairs = found.shape[0], (shared.new[swallowed], shared.old[swallowed])
        sources = csr_array((np.ones(len(pairs[0]), np.int32), pairs), (n_found, len(self.real)))
        union = (sources @ self.members).sign()
        together = _totals(union.multiply(found), weights)
        share = together / _totals(found, weights).clip(1)
        by_chance = _totals(union, weights) / max(shared.total, 1)
        largest = _largest(shared.common[swallowed], pairs[0], n_found)
        return is_most(share, by_chance) & (largest < DOMINANT * together)

    def overlap_rows(self) -> list[Row]:
        """The pairs of groups in which one shares at least half of its nodes with a larger one."""
        sizes, pairs = np.diff(self.members.indptr), []
        # In blocks, because a few hubs make nearly every pair of groups share some node.
        for start in range(0, len(sizes), OVERLAP_BLOCK):
            shared = (self.members[start : start + OVERLAP_BLOCK] @ self.groups_of_node).tocoo()
            one, other = shared.row + start, shared.col
            smaller = (sizes[one] < sizes[other]) | ((sizes[one] == sizes[other]) & (one > other))
            wanted = smaller & (2 * shared.data >= sizes[one])
            pairs += np.column_stack((one, other, shared.data, sizes[one]))[wanted].tolist()
        return [
            {"group": one + 1, "other": other + 1, "shared": count, "share": count / size}
            | {"relation": "nested" if count == size else "overlapping"}
            for one, other, count, size in sorted(pairs)
        ]


def _largest(values: Floats, owners: Nodes, n_owners: int) -> Floats:
    largest = np.zeros(n_owners)
    np.maximum.at(largest, owners, values)
    return largest


def _totals(sets: Any, weights: Floats) -> Floats:
    """The weight of the nodes in each row of a sparse matrix."""
    return sets @ weights


def _weighted(sets: csr_array[np.int32], weights: Floats) -> csr_array[np.float64]:
    return type(sets)((weights[sets.indices], sets.indices, sets.indptr), sets.shape)
