"""What a study returns: the facts that it recorded, and the tables derived from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.groups.result import Groups
from netsieve.network import Network
from netsieve.results import Result, Row, Table, plain, printable
from netsieve.studies.compare import Mean
from netsieve.studies.facts import ORIGINAL, Measurement, Settings
from netsieve.studies.printing import printed_tables
from netsieve.studies.summary import (
    Cells,
    distortion_rows,
    fit_row,
    group_measures,
    residual_rows,
    summary_row,
)
from netsieve.studies.verdicts import VERDICTS, Returns, overlap_rows


@dataclass(frozen=True, repr=False, eq=False)
class Study(Result):
    """A network and its samples, measured alike.

    `replicates` run realization by realization. `control` is the same study of a rewiring of the
    network, if one was asked for. In every table, None marks what is undefined, shares run from
    0 to 1, and `x_low` and `x_high` bound the 95% interval of `x`.
    """

    name: str
    network: Network
    settings: Settings
    original: Measurement
    replicates: tuple[Measurement, ...]
    version: str
    control: Study | None = None
    repeats: tuple[Measurement, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        network: Network,
        settings: Settings,
        measured: Sequence[Measurement],
        version: str,
        control: Study | None = None,
    ) -> Study:
        """The study of measurements that start with the original."""
        original, *others = measured
        repeats = tuple(one for one in others if one.draw.sampler == ORIGINAL)
        replicates = tuple(one for one in others if one.draw.sampler != ORIGINAL)
        return cls(name, network, settings, original, replicates, version, control, repeats)

    @property
    def searches(self) -> tuple[Measurement, ...]:
        """`original`, and its `repeats`: its groups found again from other seeds."""
        return (self.original, *self.repeats)

    @cached_property
    def cells(self) -> Cells:
        """The replicates of each (sampler, fraction)."""
        cells: dict[tuple[str, float], list[Measurement]] = {}
        for replicate in self.replicates:
            cells.setdefault(replicate.draw[:2], []).append(replicate)
        return cells

    @property
    def samplers(self) -> tuple[str, ...]:
        """The samplers' names, in the order asked for."""
        return tuple(dict.fromkeys(sampler for sampler, _ in self.cells))

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of nodes sampled, ascending."""
        return tuple(sorted({fraction for _, fraction in self.cells}))

    @cached_property
    def groups(self) -> Groups:
        """The original's groups."""
        return self.groups_of(self.original)

    def groups_of(self, measurement: Measurement) -> Groups:
        """The groups of one of the `replicates`, with the original's labels and node numbers."""
        packed, settings = measurement.groups, self.settings
        groups, ignored = packed.unpack(self.network.labels), self.network.ignored_by_graph
        return Groups(
            groups, settings.protocol, settings.null, packed.seed, packed.stopped, ignored
        )

    def taus(
        self, sampler: str = ORIGINAL, fraction: float | None = None, *, located: bool = False
    ) -> Floats:
        """The τ of every group in a sampler's replicates, by default at the least fraction."""
        if sampler == ORIGINAL:
            return self.original.groups.taus(located=located)
        key = (sampler, min(self.fractions, default=0.0) if fraction is None else fraction)
        if key not in self.cells:
            raise InputError(f"this study has no samples of {key}; it has {list(self.cells)}")
        return np.concatenate([one.groups.taus(located=located) for one in self.cells[key]])

    @cached_property
    def summary(self) -> Table:
        """The groups of the original (first row) and of each sampler and fraction.

        `groups`, `s`, `t`, `tau`, `located_tau` and `median_tau` are means over replicates, each
        with its `_sd`; a sample with no group counts in `groups` and `no_group` alone.
        `communities`, `mixtures` and `modules` are shares of all groups found, and `links_kept` of
        the original's links. `tau_shift` and `located_tau_shift` are from the original, and `made`
        is the share of a sample's groups with no counterpart there; these have intervals.
        The shifts start from `original_tau` and `original_located_tau`, the means over the
        original's `searches`, and their intervals include the spread of those.
        """
        cells = [[self.original], *self.cells.values()]
        made = [Mean(0), *self._returns.made]
        rows = [
            summary_row(cell, self.searches) | share.columns("made", least=0.0, most=1.0)
            for cell, share in zip(cells, made, strict=True)
        ]
        return Table("Groups of the original and of its samples.", rows)

    @cached_property
    def measurements(self) -> Table:
        """A row for the original and for each sample: its size, groups and properties."""
        rows = [
            one.draw._asdict()
            | {"nodes": len(one.nodes), "links": one.n_links}
            | group_measures(one)
            | dict(one.properties)
            for one in (self.original, *self.replicates)
        ]
        return Table("The original and each sample.", rows)

    @cached_property
    def distortions(self) -> Table:
        """Each `property` under each sampler and fraction; empty if properties were skipped.

        `samples` counts the replicates in which it is defined, with their `mean` and `sd`. `shift`
        is their mean difference from the `original` and `error` the mean absolute one; both have
        intervals. `rank` 1 is the least error at that fraction, and `among_best` says that no
        other sampler's error is significantly less. Both are None where the property is undefined
        in most samples.
        """
        rows = distortion_rows(self.cells, self.original)
        return Table("How far samples are from the original.", rows)

    @cached_property
    def fits(self) -> Table:
        """The tail and growth fits of the original (first row) and of each sampler and fraction.

        `gamma` and `alpha` are means with intervals, over the `gamma_samples` and `alpha_samples`
        in which they are finite. `xmin` and `theta` are medians. `power_law` is the share of
        samples with α > 0. Empty if properties were skipped.
        """
        cells = [[self.original], *self.cells.values()] if self.settings.properties else []
        return Table("Tail and growth fits.", [fit_row(cell) for cell in cells])

    @cached_property
    def residuals(self) -> Table:
        """Studentized residuals of each `measure` (groups, tau) at each fraction.

        The `comparison` "samplers" sets them against each other. The comparison "original" adds
        the original and, as Blagus et al. do, leaves out `rls` and `ffs`.
        """
        rows = residual_rows(self.summary.rows())
        return Table("Externally studentized residuals, tested two-tailed at 0.1.", rows)

    @cached_property
    def returns(self) -> Table:
        """For each of the original's groups, numbered from 1, under each sampler and fraction:

        in how many samples enough of it was `seen`, in how many it `returned`, that `rate` with
        its interval, and the mean `tau_shift` of the group that it came back as.
        """
        return Table("How often each group comes back.", self._returns.rows())

    @cached_property
    def verdicts(self) -> Table:
        """Each of the original's groups with its `verdict`: real, fragile, undecided or unseen.

        The columns of `returns` are those of the sampler that speaks most strongly for the group.
        `inside` is the first group that holds all its nodes; `overlaps` counts its rows in the
        table of that name.
        """
        tested = ~np.isnan(self.original.groups.evidence["threshold"])
        nested = reversed(self.overlaps.where(relation="nested").rows())
        inside = {row["group"]: row["other"] for row in nested}
        overlaps = Counter(row[end] for row in self.overlaps for end in ("group", "other"))
        rows = [
            row | verdict | {"inside": inside.get(row["group"]), "overlaps": overlaps[row["group"]]}
            for row, verdict in zip(
                self.groups.rows(), self._returns.verdict_rows(tested), strict=True
            )
        ]
        return Table("A verdict on each group of the original.", rows)

    @cached_property
    def overlaps(self) -> Table:
        """Each `group` that has at least half of its nodes in an `other`, no smaller group.

        `shared` counts those nodes and `share` is their share of the group. The `relation` is
        "nested" where that is all of them, and otherwise "overlapping".
        """
        return Table("Groups that overlap or nest.", overlap_rows(self.original))

    @cached_property
    def _returns(self) -> Returns:
        return Returns.count(self.cells, self.original)

    def headline(self) -> str:
        text = (
            f"{printable(self.name)}: {self.network.n_nodes:,} nodes, "
            f"{self.network.n_links:,} links, {len(self.replicates):,} samples, "
            f"seed {self.settings.seed}.\n{self.groups.headline()}"
        )
        tally = Counter(row["verdict"] for row in self.verdicts)
        counts = [f"{tally[verdict]:,} {verdict}" for verdict in VERDICTS if tally[verdict]]
        return text + (f"\nVerdicts on them: {', '.join(counts)}." if counts else "")

    def rows(self) -> list[Row]:
        return self.summary.rows()

    def to_dict(self) -> dict[str, Any]:
        about = {
            "name": self.name,
            "version": self.version,
            "n_nodes": self.network.n_nodes,
            "n_links": self.network.n_links,
            "settings": self.settings,
            "properties": self.original.properties,
        }
        names = ("summary", "distortions", "fits", "residuals", "verdicts")
        tables = {name: getattr(self, name).rows() for name in names}
        return plain(about | tables | {"control": self.control})

    def __repr__(self) -> str:
        parts = [self.headline(), *printed_tables(self.summary, self.distortions, self.residuals)]
        return "\n\n".join(parts + ([repr(self.control)] if self.control else []))
