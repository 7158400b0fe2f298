"""What `reproduce` returns: both papers' tables, each beside the published numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from netsieve.papers import sampling_paper
from netsieve.results import Result, Row, Table, plain, text_table
from netsieve.studies.result import Study

PRINTED = {
    "groups": "network sampler samples groups paper_groups s paper_s tau paper_tau misses",
    "shifts": "network sampler paper_shift tau_shift tau_shift_low tau_shift_high",
}


@dataclass(frozen=True, repr=False, eq=False)
class Reproduction(Result):
    """The studies of the sampling paper's networks, and the data of the growth paper's figures.

    Get one from `reproduce`. `tables` sets each result beside the published one.

    Attributes
    ----------
    protocol : str
        How the groups of `studies` were found.
    studies : mapping of str to Study
        The study of each network of Blagus et al.
    growth_figure_1, growth_figure_2 : mapping
        The "rows" and "histograms" of Crane and Dempsey's two figures.
    by_search : mapping
        The studies under every protocol that the same folder holds.

    Examples
    --------
    >>> import netsieve as ns
    >>> result = ns.reproduce("papers", networks="pgp", realizations=10, rng=1)  # doctest: +SKIP
    >>> result.tables["groups"].where(sampler="rnd")  # doctest: +SKIP
    """

    protocol: str
    studies: Mapping[str, Study]
    growth_figure_1: Mapping[str, list[Row]]
    growth_figure_2: Mapping[str, list[Row]]
    by_search: Mapping[str, Mapping[str, Study]] = field(default_factory=dict)

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Those with rows of: networks, groups, shifts, searches, growth_fits, growth_merging."""
        tables = {
            "networks": Table(
                "Blagus et al., Table 1. Their links include loops and repeats.",
                sampling_paper.size_rows(self.studies),
            ),
            "groups": Table(
                "Blagus et al., Tables 2 to 5. A miss is over 30% in groups or s, or 0.1 in τ.",
                sampling_paper.group_rows(self.studies),
            ),
            "shifts": Table(
                "The shift in mean τ from the original to its samples, with 95% intervals.",
                sampling_paper.shift_rows(self.studies),
            ),
            "searches": Table(
                "The shift in mean τ under each way of finding groups, with 95% intervals.",
                sampling_paper.search_rows(self.by_search),
            ),
            "growth_fits": Table("Crane and Dempsey, Figure 1.", self.growth_figure_1["rows"]),
            "growth_merging": Table("Crane and Dempsey, Figure 2.", self.growth_figure_2["rows"]),
        }
        return {name: table for name, table in tables.items() if table}

    def headline(self) -> str:
        rows = self.rows()
        if not rows:
            return "No network of Blagus et al. was studied."
        close = sum(not row["misses"] for row in rows)
        return (
            f"Under the {self.protocol} protocol, {close} of {len(rows)} rows of Blagus et al. "
            "come out close to the published figures."
        ) + " Only the published protocol is meant to." * (self.protocol != "published")

    def rows(self) -> list[Row]:
        return self.tables["groups"].rows() if self.studies else []

    def to_dict(self) -> dict[str, Any]:
        tables = {name: table.rows() for name, table in self.tables.items()}
        return plain({"protocol": self.protocol} | tables)

    def __repr__(self) -> str:
        parts = [self.headline()]
        for name, table in self.tables.items():
            columns = PRINTED.get(name, "").split() or list(table[0])
            rows = [{column: row[column] for column in columns} for row in table]
            parts.append(f"{table.caption}\n{text_table(rows)}")
        return "\n\n".join(parts)
