"""Which of the original's groups come back in samples, and which groups sampling made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import bdtr, bdtrc, betaincinv

from netsieve.compiled import Counts, Flags, Floats
from netsieve.results import Row
from netsieve.studies.compare import CONFIDENCE, Mean
from netsieve.studies.facts import Measurement, PackedGroups
from netsieve.studies.summary import Cells

if TYPE_CHECKING:
    from scipy.sparse import csr_array

VERDICTS = ("real", "fragile", "undecided", "unseen")

# Enough of a group is sampled with half of its nodes or PLENTY, and never with fewer than FEWEST.
FEWEST = 4
PLENTY = 10
# A real group comes back more often than this under some sampler, a fragile one less often.
RETURN_RATE = 0.25
LEVEL = 1 - CONFIDENCE
OVERLAP_BLOCK = 256


class Matching(NamedTuple):
    """One sample's groups against the original's.

    `seen` says of which original groups enough was sampled, and `partner` gives the sample's
    group that each came back as, or −1. `made` marks the sample's groups with no counterpart.
    """

    seen: Flags
    partner: Counts
    made: Flags


class Matcher:
    """Matches groups by their nodes, S ∪ T, so that a group may come back in another shape."""

    def __init__(self, original: Measurement) -> None:
        self.n_nodes = len(original.nodes)
        self.sides = [membership(original.groups, self.n_nodes, (side,)) for side in (0, 1)]
        self.groups = membership(original.groups, self.n_nodes)
        self.groups_of_node = self.groups.T.tocsr()
        self.needed = np.clip(np.diff(self.groups.indptr) / 2, FEWEST, PLENTY)

    def match(self, sample: Measurement) -> Matching:
        """Match a sample's groups to the original's, restricted to the sampled nodes."""
        sampled = np.zeros(self.n_nodes, np.int32)
        sampled[sample.nodes] = 1
        kept, in_s, in_t = (np.asarray(sets @ sampled) for sets in (self.groups, *self.sides))
        seen = (kept >= self.needed) & (in_s > 0) & (in_t > 0)

        found = membership(sample.groups, self.n_nodes)
        shared = (found @ self.groups_of_node).tocoo()
        own, theirs = np.diff(found.indptr)[shared.row].astype(float), kept[shared.col]
        jaccard = shared.data / (own + theirs - shared.data)
        by_chance = own * theirs / len(sample.nodes)
        # Large sets overlap whatever they hold, so a match lies halfway from chance to identity.
        alike = np.flatnonzero(2 * jaccard >= 1 + by_chance / (own + theirs - by_chance))
        alike = alike[np.lexsort((shared.row[alike], shared.col[alike], -jaccard[alike]))]

        # One to one, best first: a fragment of a real group must not come back on its credit.
        partner, made = np.full(len(kept), -1), np.ones(len(sample.groups), bool)
        taken = set()
        for new, old in zip(shared.row[alike].tolist(), shared.col[alike].tolist(), strict=True):
            made[new] = False
            if new not in taken and partner[old] < 0:
                partner[old] = new
                taken.add(new)
        return Matching(seen, np.where(seen, partner, -1), made)


@dataclass(frozen=True, eq=False)
class Returns:
    """The matches of a whole study. The arrays have a row a cell and a column a group."""

    cells: list[tuple[str, float]]
    seen: Counts
    returned: Counts
    tau_shifts: Floats
    made: list[Mean]

    @classmethod
    def count(cls, cells: Cells, original: Measurement) -> Returns:
        """Match every replicate to the original."""
        matcher, taus = Matcher(original), original.groups.taus()
        seen, returned = np.zeros((2, len(cells), len(taus)), np.int64)
        tau_shifts, made = np.zeros(seen.shape), []
        for i, cell in enumerate(cells.values()):
            shares = []
            for sample in cell:
                matching = matcher.match(sample)
                back = matching.partner >= 0
                seen[i] += matching.seen
                returned[i] += back
                tau_shifts[i, back] += sample.groups.taus()[matching.partner[back]] - taus[back]
                shares.append(float(matching.made.mean()) if len(sample.groups) else None)
            made.append(Mean.of(shares))
        return cls(list(cells), seen, returned, tau_shifts, made)

    def rows(self) -> list[Row]:
        """How often each group comes back in each cell."""
        group, cell = np.indices(self.seen.T.shape).reshape(2, -1)
        return [
            {"group": g + 1} | row
            for g, row in zip(group.tolist(), self._at(cell, group), strict=True)
        ]

    def verdict_rows(self, tested: Flags) -> list[Row]:
        """A verdict on each group, with the cell that speaks most strongly for it.

        Only a group that was `tested` against a null can be real, for noise too comes back in
        samples that are large enough.
        """
        if not self.cells:
            empty = np.zeros((1, len(tested)), np.int64)
            return Returns([("", 0.0)], empty, empty, np.zeros(empty.shape), []).verdict_rows(
                tested
            )
        groups = np.arange(len(tested))
        trials = np.count_nonzero(self.seen, axis=0)
        p_values = bdtrc(self.returned - 1, self.seen, RETURN_RATE)
        rates = self.returned / np.maximum(self.seen, 1)
        best = np.lexsort((-self.seen, -rates, p_values), axis=0)[0]
        q_values = false_discovery_rates(np.minimum(p_values[best, groups] * trials.clip(1), 1))
        rare = bdtr(self.returned, self.seen, RETURN_RATE) <= LEVEL
        verdicts = np.select(
            [
                (q_values <= LEVEL) & tested,
                rare[best, groups] & (rates <= RETURN_RATE).all(axis=0),
                trials > 0,
            ],
            VERDICTS[:3],
            VERDICTS[3],
        )
        return [
            {"verdict": verdict, "q_value": q_value}
            | row
            | ({} if row["seen"] else {"sampler": None, "fraction": None})
            for verdict, q_value, row in zip(
                verdicts.tolist(), q_values.tolist(), self._at(best, groups), strict=True
            )
        ]

    def _at(self, cell: Counts, group: Counts) -> Iterator[Row]:
        seen, returned = self.seen[cell, group], self.returned[cell, group]
        # Clopper and Pearson's exact interval.
        low = np.where(returned > 0, betaincinv(returned, seen - returned + 1, LEVEL / 2), 0)
        high = np.where(
            returned < seen, betaincinv(returned + 1, seen - returned, 1 - LEVEL / 2), 1
        )
        columns = (cell, seen, returned, low, high, self.tau_shifts[cell, group])
        for i, n, k, least, most, shift in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            yield {
                "sampler": self.cells[i][0],
                "fraction": self.cells[i][1],
                "seen": n,
                "returned": k,
                "rate": k / n if n else None,
                "rate_low": least if n else None,
                "rate_high": most if n else None,
                "tau_shift": shift / k if k else None,
            }


def false_discovery_rates(p_values: Floats) -> Floats:
    """The q-values of Benjamini and Hochberg. (Importing scipy.stats would cost a second.)"""
    order = np.argsort(p_values)[::-1]
    q_values = np.empty_like(p_values)
    q_values[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return q_values


def overlap_rows(original: Measurement) -> list[Row]:
    """The pairs of groups in which one shares at least half of its nodes with a larger one."""
    groups = membership(original.groups, len(original.nodes))
    groups_of_node, sizes = groups.T.tocsr(), np.diff(groups.indptr)
    pairs = []
    # In blocks, because a few hubs make nearly every pair of groups share some node.
    for start in range(0, len(sizes), OVERLAP_BLOCK):
        shared = (groups[start : start + OVERLAP_BLOCK] @ groups_of_node).tocoo()
        one, other = shared.row + start, shared.col
        smaller = (sizes[one] < sizes[other]) | ((sizes[one] == sizes[other]) & (one > other))
        wanted = smaller & (2 * shared.data >= sizes[one])
        pairs += np.column_stack((one, other, shared.data, sizes[one]))[wanted].tolist()
    return [
        {"group": one + 1, "other": other + 1, "shared": count, "share": count / size}
        | {"relation": "nested" if count == size else "overlapping"}
        for one, other, count, size in sorted(pairs)
    ]


def membership(
    groups: PackedGroups, n_nodes: int, sides: tuple[int, ...] = (0, 1)
) -> csr_array[np.int32]:
    """A row for each group, with a 1 for each of its nodes in S (side 0) or T (side 1)."""
    from scipy.sparse import csr_array

    sizes = groups.set_sizes()
    wanted = np.repeat(np.tile([side in sides for side in range(4)], len(groups)), sizes.ravel())
    indptr = np.concatenate(([0], np.cumsum(sizes[:, sides].sum(axis=1))))
    nodes = groups.members[wanted]
    matrix = csr_array((np.ones(len(nodes), np.int32), nodes, indptr), (len(groups), n_nodes))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
