"""Three separate answers on each group: is it real, is its boundary firm, does a sample keep it?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.groups import Groups
from netsieve.results import Row
from netsieve.studies.compare import rate_columns, where_defined
from netsieve.studies.facts import Cells, GroupOrigin, Measurement
from netsieve.studies.matching import Matcher

VERDICTS = ("real", "chance")
BOUNDARIES = ("firm", "loose")
FIRM = 0.8

DESCRIBING = (
    *("kind", "verdict", "evidence", "p_value", "s", "t", "tau", "W"),
    *("links", "links_out", "links_removed"),
)

# The three answers come first, so that a display of the table has room for them.
LEADING = (
    *("group", "name", "kind", "nodes", "verdict", "evidence", "p_value"),
    *("boundary", "agreement", "sampler", "fraction", "detectable", "rate"),
)

Columns = dict[str, list[Any]]


def as_rows(columns: Mapping[str, Sequence[Any]]) -> list[Row]:
    """A table's columns as its rows."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def reality_columns(groups: Groups, names: Sequence[Any] | None) -> Columns:
    """What each group is, and whether it is real. `names` are those that the user gave them."""
    columns: Columns = {"group": [group.number for group in groups]}
    columns |= {} if names is None else {"name": list(names)}
    for name in DESCRIBING:
        values = (getattr(group, name) for group in groups)
        columns[name] = [None if value != value else value for value in values]
    return columns | {
        "nodes": [group.s + group.t - group.overlap for group in groups],
        "parent": [group.parent and group.parent.number for group in groups],
    }


def boundary_columns(matcher: Matcher, repeats: Sequence[Measurement]) -> Columns:
    """How well other searches of the same network agree on each group's nodes."""
    agreements = [matcher.agreement(search.groups) for search in repeats]
    mean = np.mean(agreements or [np.zeros(len(matcher.real))], axis=0)
    return {
        "boundary": where_defined(np.where(mean >= FIRM, *BOUNDARIES), bool(repeats)),
        "agreement": where_defined(mean, bool(repeats)),
    }


def nesting_columns(overlaps: Sequence[Row], n_groups: int) -> Columns:
    """The first group that holds all of each group's nodes, and how many it overlaps."""
    nested = [row for row in overlaps if row["relation"] == "nested"]
    inside = {row["group"]: row["other"] for row in reversed(nested)}
    counts = Counter(row[end] for row in overlaps for end in ("group", "other"))
    numbers = range(1, n_groups + 1)
    return {"inside": list(map(inside.get, numbers)), "overlaps": [counts[n] for n in numbers]}


def origin_rows(sample: Measurement, groups: Groups) -> list[Row]:
    """What each of the `groups` of a sample is, seen from the original."""
    if sample.matching is None:
        return []
    _, _, support, origin, match = sample.matching
    columns = {
        "group": list(range(1, len(origin) + 1)),
        "kind": [group.kind for group in groups],
        "nodes": sample.groups.pairs.sizes.tolist(),
        "evidence": sample.groups.records["evidence"].tolist(),
        "original_evidence": support.tolist(),
        "origin": [GroupOrigin(number).word for number in origin.tolist()],
        "match": where_defined(match + 1, match >= 0),
    }
    return [sample.draw._asdict() | row for row in as_rows(columns)]


@dataclass(frozen=True, eq=False)
class Returns:
    """What the samples keep of each group. The arrays have a row a cell and a column a group."""

    cells: list[tuple[str, float]]
    samples: Counts
    seen: Counts
    returned: Counts
    tau_shifts: Floats
    searched: bool

    @classmethod
    def count(cls, cells: Cells, original: Measurement, searched: bool) -> Returns:
        """Add up the matchings of every replicate."""
        taus = original.groups.taus()
        # A study that has no sample yet gets one empty row, which keeps nothing.
        samples, seen, returned = np.zeros((3, max(len(cells), 1), len(taus)), np.int64)
        tau_shifts = np.zeros(seen.shape)
        for i, cell in enumerate(cells.values()):
            for sample in cell:
                if matching := sample.matching:
                    back = matching.partner >= 0
                    samples[i] += 1
                    seen[i] += matching.seen
                    returned[i] += back
                    tau_shifts[i, back] += sample.groups.taus()[matching.partner[back]] - taus[back]
        return cls(list(cells), samples, seen, returned, tau_shifts, searched)

    def in_every_cell(self) -> Columns:
        """A row for each group and cell."""
        group, cell = np.indices((self.seen.shape[1], len(self.cells))).reshape(2, -1)
        return {"group": (group + 1).tolist()} | self._at(cell, group)

    def in_cell(self, cell: Counts) -> Columns:
        """A row for each group, from one cell each. A cell that never showed it is not named."""
        group = np.arange(len(cell))
        columns = self._at(cell, group)
        shown = self.seen[cell, group] > 0
        return columns | {
            name: where_defined(np.array(columns[name], object), shown)
            for name in ("sampler", "fraction")
        }

    def best_cells(self) -> Counts:
        """For each group, the cell that most often finds it, or failing that could show it."""
        trials = self.samples.clip(1)
        return np.lexsort((-self.seen / trials, -self.returned / trials), axis=0)[0]

    def _at(self, cell: Counts, group: Counts) -> Columns:
        samples, seen, returned = (x[cell, group] for x in (self.samples, self.seen, self.returned))
        keys = np.array(self.cells or [("", 0.0)], object)[cell]
        shifts = self.tau_shifts[cell, group] / returned.clip(1)
        return (
            {"sampler": keys[:, 0].tolist(), "fraction": keys[:, 1].tolist()}
            | {"samples": samples.tolist(), "seen": seen.tolist()}
            | rate_columns("detectable", seen, samples)
            | {"returned": where_defined(returned, self.searched)}
            | rate_columns("rate", returned * self.searched, seen * self.searched)
            | {"tau_shift": where_defined(shifts, (returned > 0) & self.searched)}
        )
