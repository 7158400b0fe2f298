"""What a study returns: the facts that it recorded, and the tables derived from them."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.groups import KINDS, Groups
from netsieve.network import Network
from netsieve.results import Result, Row, Table, plain
from netsieve.sampling import DEFAULT_FRACTION
from netsieve.studies import curve, printing, summary, verdicts
from netsieve.studies.distortions import CLOSE, FITTED, distortion_rows, fit_row
from netsieve.studies.facts import (
    ORIGINAL,
    Cells,
    GroupOrigin,
    Ladder,
    Measurement,
    Measurements,
    Settings,
)
from netsieve.studies.matching import Matcher
from netsieve.studies.properties import PROPERTIES, titles_of
from netsieve.studies.verdicts import Columns, Returns, as_rows


@dataclass(frozen=True, repr=False, eq=False)
class Study(Result):
    """A network and its samples, measured alike. Get one from `study` or `load_study`.

    The answers are in tables: `verdicts` for the network's groups, `summary` and `distortions` for
    what each sampler does, and `curve` and `enough` for the size of sample. In every table, None
    marks what is undefined, shares run from 0 to 1, and `x_low` and `x_high` bound the 95%
    interval of `x`.

    Attributes
    ----------
    name, network, settings, version
        What was studied and how, and the release of netsieve that computed it.
    original : Measurement
        The first search of the whole network. Every table compares samples with this one.
    repeats : tuple of Measurement
        Its searches from other seeds, which show how firm its groups are.
    replicates : tuple of Measurement
        The samples, realization by realization.
    ladders : tuple
        The samples of rising size behind `curve`.
    control : Study or None
        The same study of a random graph with the same degrees, if one was asked for.

    Examples
    --------
    >>> import netsieve as ns
    >>> result = ns.study(samplers="rnd", realizations=2, rng=1)
    >>> set(result.verdicts["verdict"]), result.summary["sampler"]
    ({'real'}, ['original', 'rnd'])
    """

    name: str
    network: Network
    settings: Settings
    original: Measurement
    replicates: tuple[Measurement, ...]
    version: str
    control: Study | None = None
    repeats: tuple[Measurement, ...] = ()
    ladders: tuple[Ladder, ...] = ()

    format: ClassVar[int] = 2
    verdict_names: ClassVar[tuple[str, ...]] = verdicts.VERDICTS

    @classmethod
    def of(
        cls,
        name: str,
        network: Network,
        settings: Settings,
        measured: Sequence[Measurement],
        ladders: Iterable[Ladder],
        version: str,
    ) -> Self:
        """The study of measurements that start with the original."""
        original, *others = measured
        repeats = Measurements(one for one in others if one.draw.sampler == ORIGINAL)
        samples = Measurements(one for one in others if one.draw.sampler != ORIGINAL)
        return cls(
            name, network, settings, original, samples, version, None, repeats, tuple(ladders)
        )

    @property
    def note(self) -> str | None:
        """What a reader must know of a study from an earlier release."""
        return None

    @property
    def searches(self) -> tuple[Measurement, ...]:
        """`original`, and its `repeats`."""
        return Measurements((self.original, *self.repeats))

    @cached_property
    def cells(self) -> Cells:
        """The replicates of each (sampler, fraction)."""
        cells: dict[tuple[str, float], list[Measurement]] = {}
        for replicate in self.replicates:
            cells.setdefault(replicate.draw[:2], []).append(replicate)
        return {key: Measurements(cell) for key, cell in cells.items()}

    @property
    def samplers(self) -> tuple[str, ...]:
        """The samplers' names, in the order asked for."""
        return tuple(dict.fromkeys(sampler for sampler, _ in self.cells))

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of nodes sampled, ascending."""
        return tuple(sorted({fraction for _, fraction in self.cells}))

    @property
    def main_fraction(self) -> float | None:
        """The fraction that is shown first: of those with most samplers, the nearest to 15%."""
        samplers = Counter(fraction for _, fraction in self.cells)
        return min(
            self.fractions,
            key=lambda one: (-samplers[one], abs(one - DEFAULT_FRACTION)),
            default=None,
        )

    @property
    def titles(self) -> dict[str, str]:
        """Each property that is compared, with its name in words."""
        return titles_of(self.settings.properties)

    @property
    def distances(self) -> set[str]:
        """The properties that are distances from the original, which itself has 0."""
        return {name for name in self.titles if name in PROPERTIES and PROPERTIES[name].distance}

    @property
    def attribute_properties(self) -> dict[str, list[str]]:
        """The properties that describe each tracked attribute."""
        return {
            attribute: [name for name in self.titles if name.startswith(f"{attribute}: ")]
            for attribute in self.settings.tracked
        }

    @cached_property
    def groups(self) -> Groups:
        """The original's groups."""
        return self.groups_of(self.original)

    def groups_of(self, measurement: Measurement) -> Groups:
        """The groups of one of the `replicates`, with the original's labels and node numbers."""
        return measurement.groups.unpack(self.network)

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
    def verdicts(self) -> Table:
        """Three answers on each group of the original, which are numbered from 1.

        Is it real? `verdict` is "real" if its `evidence` passes the test, and otherwise "chance".
        Is its boundary firm? `agreement` is its mean best Jaccard index with the groups of the
        other searches, and `boundary` is "firm" from 0.8, and otherwise "loose". Does a sample keep
        it? The columns of `returns` are those of the sampler and fraction that keep it best.
        """
        columns = self._verdict_columns()
        columns = {name: columns[name] for name in verdicts.LEADING if name in columns} | columns
        return self._table("Each group of the original.", as_rows(columns), columns)

    @cached_property
    def returns(self) -> Table:
        """What samples keep of each group of the original, under each sampler and fraction.

        `seen` counts the `samples` that hold enough evidence of it, and `detectable` is their
        share. `returned` counts those of them in which the search found it again, `rate` is their
        share of `seen`, and `tau_shift` is the mean change in its τ.
        """
        columns = self._returns.in_every_cell()
        return self._table("What samples keep of each group.", as_rows(columns), columns)

    @cached_property
    def summary(self) -> Table:
        """The groups of the original (first row) and of each sampler and fraction.

        `groups`, `real_groups`, `s`, `t`, `tau`, `located_tau` and `median_tau` are means over
        samples, each with its `_sd`. `communities`, `mixtures` and `modules` are shares of the
        groups, and with `_by_links` of their links. `detectable` and `recovered` are the shares of
        the original's real groups that a sample can show, and that the search finds there.
        `same`, `piece`, `merger`, `missed` and `made` divide a sample's real groups by `origins`.
        """
        first = summary.original_row(self.searches)
        rows = [
            summary.sample_row(cell, self.original, first, self.settings.searched)
            for cell in self.cells.values()
        ]
        return self._table("Groups of the original and of its samples.", [first, *rows])

    @cached_property
    def origins(self) -> Table:
        """Each group of each sample, with its `evidence` there and its `original_evidence`.

        Its `origin` is "chance" if it fails the test in the sample. Otherwise it is the "same" as
        a real group of the original, a "piece" of one or a "merger" of several; or it was "missed"
        in the original, which supports it; or it was "made" by sampling. `match` is the original's
        group that it is most like.
        """
        rows = [
            row for one in self.replicates for row in verdicts.origin_rows(one, self.groups_of(one))
        ]
        return self._table("Where each group of each sample comes from.", rows)

    @cached_property
    def curve(self) -> Table:
        """The share of the real groups, and of their links, that a sample of each size can show."""
        rows = curve.curve_rows(self.samplers, self.cells, self.ladders, self.original.groups)
        tried = sorted({row["fraction"] for row in rows} | {*self.fractions})
        return self._table("What a sample of each size can show.", rows, fraction=tried)

    @cached_property
    def enough(self) -> Table:
        """The least `fraction`, and number of `nodes`, at which each sampler reaches each `goal`.

        The goal is to show a share `level` of the real "groups" or of their "links", or to come
        within `level` of a property. It is None if no size up to `largest_tried` is enough.
        """
        nodes = {
            (row["sampler"], row["fraction"]): row["nodes"] for row in (*self.summary, *self.curve)
        }
        rows = curve.enough_rows(self.samplers, self.curve, self.distortions, nodes)
        return self._table("The least size that is enough.", rows, fraction=None)

    @cached_property
    def measurements(self) -> Table:
        """A row for the original and for each sample: its size, groups and properties."""
        rows = []
        for one in (self.original, *self.replicates):
            row = one.draw._asdict() | {"nodes": len(one.nodes), "links": one.n_links}
            row |= summary.group_measures(one)
            rows.append(
                row
                | {
                    name + " (property)" * (name in row): one.properties[name]
                    for name in one.properties
                }
            )
        return self._table("The original and each sample.", rows)

    @cached_property
    def distortions(self) -> Table:
        """Each `property` under each sampler and fraction; empty if properties were skipped.

        `samples` counts the replicates in which it is defined, with their `mean` and `sd`. `shift`
        is their mean difference from the `original` and `error` the mean absolute one. A sampler
        is `close` if its `relative_error` is at most 0.1. `rank` 1 is the least error at that
        fraction, and `among_best` says that no other sampler's error is significantly less. The
        last four are None where the property is undefined in most samples.
        """
        rows = distortion_rows(self.titles, self.distances, self.cells, self.original)
        return self._table("How far samples are from the original.", rows)

    @cached_property
    def fits(self) -> Table:
        """The tail and growth fits of the original (first row) and of each sampler and fraction.

        `gamma` and `alpha` are means with intervals, over the `gamma_samples` and `alpha_samples`
        in which they are finite. `xmin` and `theta` are medians. `power_law` is the share of
        samples with α > 0. Empty unless those four properties were measured.
        """
        measured = all(name in self.settings.properties for pair in FITTED for name in pair)
        cells = [[self.original], *self.cells.values()] if measured else []
        return self._table("Tail and growth fits.", [fit_row(cell) for cell in cells])

    @cached_property
    def residuals(self) -> Table:
        """Studentized residuals of each `measure` (groups, tau) at each fraction.

        The `comparison` "samplers" sets them against each other. The comparison "original" adds
        the original and, as Blagus et al. do, leaves out `rls` and `ffs`.
        """
        rows = summary.residual_rows(self.summary)
        return self._table("Externally studentized residuals, tested two-tailed at 0.1.", rows)

    @cached_property
    def overlaps(self) -> Table:
        """Each `group` that has at least half of its nodes in an `other`, no smaller group.

        `shared` counts those nodes and `share` is their share of the group. The `relation` is
        "nested" where that is all of them, and otherwise "overlapping".
        """
        return self._table("Groups that overlap or nest.", self._matcher.overlap_rows())

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.original.groups, self.network.n_nodes)

    @cached_property
    def _returns(self) -> Returns:
        return Returns.count(self.cells, self.original, self.settings.searched)

    def _verdict_columns(self) -> Columns:
        return (
            verdicts.reality_columns(self.groups, self.original.names)
            | verdicts.boundary_columns(self._matcher, self.repeats)
            | self._returns.in_cell(self._returns.best_cells())
            | verdicts.nesting_columns(self.overlaps, len(self.original.groups))
        )

    def _table(
        self, caption: str, rows: list[Row], columns: Iterable[str] = (), **own: Any
    ) -> Table:
        """A table that knows which values its columns can hold, unless `own` says otherwise."""
        choices = {
            "sampler": (ORIGINAL, *self.samplers),
            "fraction": sorted({*self.fractions, 1.0}),
            "property": self.titles,
            "goal": (*curve.GOALS, *self.titles),
            "level": (*curve.LEVELS, CLOSE),
            "kind": KINDS,
            "verdict": self.verdict_names,
            "boundary": verdicts.BOUNDARIES,
            "origin": [origin.word for origin in GroupOrigin],
            "relation": ("nested", "overlapping"),
            "comparison": ("samplers", ORIGINAL),
            "measure": ("groups", "tau"),
        } | own
        known = {name: values for name, values in choices.items() if values is not None}
        return Table(caption, rows, columns=columns, choices=known)

    def headline(self) -> str:
        title = (
            f"{self.name}: {self.network.n_nodes:,} nodes, {self.network.n_links:,} links, "
            f"{len(self.replicates):,} samples, seed {self.settings.seed}."
        )
        main = self.main_fraction
        others = ", ".join(f"{100 * one:g}%" for one in self.fractions if one != main)
        return printing.paragraphs(
            title,
            self.note,
            printing.groups_sentence(self.verdicts, self.settings),
            *printing.sampler_sentences(
                self.summary[1:].where(fraction=main), self.enough, self.network.n_nodes
            ),
            printing.properties_sentence(self.distortions.where(fraction=main), self.titles),
            printing.control_sentence(self.control.summary) if self.control else None,
            others and f"The tables and the report also have samples of {others}.",
        )

    def rows(self) -> list[Row]:
        return self.summary.rows()

    def to_dict(self) -> dict[str, Any]:
        about = {
            "name": self.name,
            "version": self.version,
            "format": self.format,
            "note": self.note,
            "n_nodes": self.network.n_nodes,
            "n_links": self.network.n_links,
            "settings": self.settings,
            "properties": self.original.properties,
        }
        names = ("summary", "curve", "enough", "distortions", "fits", "residuals", "verdicts")
        tables = {name: getattr(self, name).rows() for name in names}
        return plain(about | tables | {"control": self.control})

    def __repr__(self) -> str:
        if not self.replicates:
            return self.headline()
        rows = [self.summary[0], *self.summary[1:].where(fraction=self.main_fraction)]
        distortions = self.distortions.where(fraction=self.main_fraction)
        tables = printing.study_tables(rows, self.enough, distortions, self.titles)
        return "\n\n".join([self.headline(), *tables])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
