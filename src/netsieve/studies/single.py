"""The study of one collected sample: what it says of an original that nobody has seen."""

from __future__ import annotations

import html
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from netsieve.estimates import Estimate, SurveyDetails
from netsieve.groups import Groups
from netsieve.network import Network, label_array
from netsieve.results import Result, Row, Table, plain
from netsieve.studies import printing, verdicts
from netsieve.studies.facts import Settings
from netsieve.studies.result import Study


@dataclass(frozen=True, repr=False, eq=False)
class SampleStudy(Result):
    """What one sample says of its original. Get one from `study` with `sampled_by`.

    Attributes
    ----------
    as_whole : Study
        The sample's own groups and properties.
    findings : dict
        What follows from its design, as the folder keeps it. The other attributes present it.

    Examples
    --------
    >>> import netsieve as ns
    >>> crawl = ns.sample(ns.planted_network(rng=1), "rli", fraction=0.3, rng=1)
    >>> result = ns.study(crawl, sampled_by="rli", rng=1)
    >>> row = result.properties.where(property="mean_degree")[0]
    >>> row["low"] < crawl.parent.degrees.mean() < row["high"] < row["sample"]
    True
    """

    as_whole: Study
    findings: dict[str, Any]

    @property
    def name(self) -> str:
        """The title of the study."""
        return self.as_whole.name

    @property
    def version(self) -> str:
        """The release of netsieve that computed it."""
        return self.as_whole.version

    @property
    def network(self) -> Network:
        """The sample."""
        return self.as_whole.network

    @property
    def settings(self) -> Settings:
        """How it was measured."""
        return self.as_whole.settings

    @property
    def sampler(self) -> str:
        """The design, with its options."""
        return str(self.settings.sampled_by)

    @property
    def given(self) -> tuple[str, ...]:
        """The facts about the original that the estimates rest on."""
        return tuple(self.findings["given"])

    @property
    def advice(self) -> tuple[str, ...]:
        """What to record next time."""
        return tuple(self.findings["advice"])

    @property
    def notes(self) -> tuple[str, ...]:
        """What was mended in the data, or assumed."""
        return tuple(self.findings["notes"])

    @cached_property
    def survey(self) -> SurveyDetails | None:
        """More on a respondent-driven survey, as in `Estimates`."""
        stored = self.findings["survey"]
        if stored is None:
            return None
        estimates = (
            {name: Estimate(**one) for name, one in stored[field].items()}
            for field in ("volz_heckathorn", "successive")
        )
        traces = (
            {name: np.array(values, float) for name, values in stored[field].items()}
            for field in ("convergence", "bottleneck")
        )
        fields: list[Any] = [
            *estimates,
            label_array(stored["seeds"]),
            np.array(stored["chains"]),
            *traces,
        ]
        return SurveyDetails(*fields)

    @property
    def group_note(self) -> str:
        """What the test of the groups allows for under this design."""
        return self.findings["group_note"]

    @property
    def groups(self) -> Groups:
        """The sample's groups, with their evidence given the design."""
        return self.as_whole.groups

    @cached_property
    def verdicts(self) -> Table:
        """Whether each group is real and its boundary firm, as in `Study.verdicts`."""
        whole = self.as_whole.verdicts
        of_samples = set(self.as_whole.returns.columns) - {"group"}
        columns = [name for name in whole.columns if name not in of_samples]
        rows = [{name: row[name] for name in columns} for row in whole]
        choices = {"verdict": verdicts.VERDICTS, "boundary": verdicts.BOUNDARIES}
        return Table("Each group of the sample.", rows, columns=columns, choices=choices)

    @cached_property
    def properties(self) -> Table:
        """Each `property` in the `sample`, and its `estimate` for the original with a 95% interval.

        `bias` says which way the sample's own figure errs, and `basis` how that is known.
        """
        rows = self.findings["properties"]
        choices = {"property": [row["property"] for row in rows]}
        return Table("The sample's figures, and the original's.", rows, choices=choices)

    def headline(self) -> str:
        known = "; ".join(self.given) or "nothing"
        return printing.paragraphs(
            f"{self.name}: a sample by {self.sampler} of {self.network.n_nodes:,} nodes and "
            f"{self.network.n_links:,} links.",
            printing.groups_sentence(self.verdicts, self.settings)
            if self.verdicts or self.settings.searched
            else None,
            self.group_note,
            f"Beside the sample, the estimates use {known}."
            if any(row["estimate"] is not None for row in self.properties)
            else "No figure of the original can be estimated.",
            *self.notes,
        )

    def rows(self) -> list[Row]:
        return self.properties.rows()

    def to_dict(self) -> dict[str, Any]:
        about = {"name": self.name, "version": self.version, "settings": self.settings}
        return plain(about | self.findings | {"verdicts": self.verdicts.rows()})

    def __repr__(self) -> str:
        return "\n\n".join([self.headline(), *printing.sample_tables(self.properties, self.advice)])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
