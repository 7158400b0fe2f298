"""What structure a network has, and how much of it is real."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from netsieve.groups import REAL_EVIDENCE, Comparison
from netsieve.report.arrangement import Arrangement
from netsieve.report.document import Answer, Charts, Part, Section
from netsieve.report.embedding import Chart
from netsieve.report.group_figures import evidence_plot
from netsieve.report.sections import pictures
from netsieve.report.tables import Column, Listing
from netsieve.report.terms import KINDS
from netsieve.report.wording import (
    counted,
    listed,
    percent,
    sentence_case,
    sentences,
    shortened,
    whole,
)
from netsieve.results import Row
from netsieve.studies.format1 import VERDICTS as FORMAT_1_VERDICTS

# The headline names the kinds that together hold this share of the groups' links.
MAIN_KINDS = 0.8
ALL, CHANCE = "all that pass", "chance"
AGREEMENT = (
    "That is the adjusted mutual information of the groups and the attribute: 0 for no relation, "
    "and 1 for the same division of the nodes."
)
TALLIES = {"firm": "Firm", "nested": "Inside another"} | {
    verdict: verdict.capitalize() for verdict in FORMAT_1_VERDICTS
}


@dataclass(frozen=True, eq=False)
class Structure:
    """A network's groups, with a row of `Study.verdicts` for each.

    `keeps_degrees` says whether their test allowed for the degrees.
    """

    arranged: Arrangement
    rows: Sequence[Row]
    keeps_degrees: bool
    comparisons: Sequence[Comparison] = ()

    @cached_property
    def has_evidence(self) -> bool:
        """False only for the groups of a study of format 1."""
        return all(row["evidence"] is not None for row in self.rows)

    @cached_property
    def standing(self) -> list[Row]:
        """The rows of the groups that chance is not shown to explain."""
        return [row for row in self.rows if row["verdict"] != CHANCE]

    @cached_property
    def kinds(self) -> list[Row]:
        """A row for each kind among the `standing` groups, the one with most links first."""
        kinds = dict.fromkeys(row["kind"] for row in self.standing)
        rows = [
            self._tally(kind, [row for row in self.standing if row["kind"] == kind])
            for kind in kinds
        ]
        return sorted(rows, key=lambda row: -row["share_of_links"])

    @cached_property
    def total(self) -> Row:
        """The same for all the `standing` groups."""
        return self._tally(ALL, self.standing)

    def _tally(self, kind: str, rows: Sequence[Row]) -> Row:
        network, groups = self.arranged.network, self.arranged.groups
        held = np.zeros(network.n_nodes, bool)
        for row in rows:
            held[groups[row["group"] - 1].nodes] = True
        covered = sum(row["links_removed"] for row in rows)
        tally = {
            "kind": kind,
            "meaning": KINDS[kind].meaning if kind in KINDS else "",
            "groups": len(rows),
            "share_of_nodes": float(held.mean()),
            "share_of_links": covered / max(network.graph.n_links, 1),
        }
        if any(row.get("boundary") for row in self.rows):
            tally["firm"] = sum(row["boundary"] == "firm" for row in rows)
        if any(row["parent"] for row in self.rows):
            tally["nested"] = sum(row["parent"] is not None for row in rows)
        if not self.has_evidence:
            counts = Counter(row["verdict"] for row in rows)
            tally |= {verdict: counts[verdict] for verdict in FORMAT_1_VERDICTS}
        return tally


def structure_answer(structure: Structure) -> Answer:
    """Which kinds of group there are, weighed by their links, and how much they hold."""
    question, total = "What structure is there?", structure.total
    if not structure.standing:
        stopped = f"The search stopped because {structure.arranged.groups.stopped}."
        text = "Chance could give each of the groups that were tested."
        caution = "Groups that are small or faint may exist and still not pass the test."
        text = sentences(text if structure.rows else stopped, caution)
        return Answer(question, "No group stands out from chance", text, "groups")
    shares = np.cumsum([row["share_of_links"] for row in structure.kinds])
    main = structure.kinds[: np.searchsorted(shares, MAIN_KINDS * shares[-1]) + 1]
    nested = total.get("nested", 0)
    holding = f"{percent(total['share_of_nodes'])} of the nodes"
    if total["groups"] == 1:
        headline = f"One {KINDS[main[0]['kind']].singular} holds {holding}"
    elif len(structure.kinds) == 1:
        headline = f"{total['groups']:,} {KINDS[main[0]['kind']].plural} hold {holding}"
    else:
        names = f"chiefly {listed(KINDS[row['kind']].plural for row in main)}"
        headline = f"{total['groups']:,} groups, {names}, hold {holding}"
    text = sentences(
        *(
            f"{sentence_case(KINDS[row['kind']].plural)} ({row['meaning']}) hold "
            f"{percent(row['share_of_links'])} of the links."
            for row in main
        ),
        f"Of the groups, {nested:,} {'lies' if nested == 1 else 'lie'} inside another."
        * bool(nested),
    )
    return Answer(question, headline, text, "groups")


def reality_answer(structure: Structure) -> Answer | None:
    """How many groups pass the test, and how many have a firm boundary."""
    question, total, count = "How much of it is real?", structure.total, len(structure.rows)
    if not count:
        return None
    if not structure.has_evidence:
        headline = f"{total['real']:,} of {counted(count, 'group')} passed as real at the time"
        return Answer(question, headline, f"That meant {FORMAT_1_VERDICTS['real']}.", "groups")
    real = total["groups"]
    if real == count:
        headline = {1: "It is", 2: "Both groups are"}.get(count, f"All {count:,} groups are")
    else:
        headline = f"{real:,} of the {count:,} groups {'is' if real == 1 else 'are'}"
    headline += " real"
    text = (
        f"A group is real if {_chance(structure)} would give one as strong less than once in 100."
    )
    if structure.arranged.groups.protocol == "calibrated" and structure.arranged.groups.null:
        text += " The search keeps no others."
    if real and "firm" in total:
        headline += f", and {total['firm']:,} {'is' if total['firm'] == 1 else 'are'} firm"
        text += " A group is firm if repeated searches agree on its members."
    return Answer(question, headline, text, "groups")


def attribute_answer(structure: Structure) -> Answer | None:
    """How well the groups agree with the attribute that they agree with best."""
    best = max(structure.comparisons, key=lambda one: one.ami or 0, default=None)
    headline = best and _agreement(best)
    return (
        Answer("Do they match an attribute?", headline, AGREEMENT, "groups") if headline else None
    )


def structure_section(structure: Structure, more: Sequence[Chart] = ()) -> Section:
    """The table of kinds, the adjacency matrix and the evidence. `more` charts follow them."""
    arranged = structure.arranged
    charts = [pictures.matrix_chart(arranged)]
    parts: list[Part] = []
    if structure.rows:
        parts = [_explanation(structure), _kinds_listing(structure)]
    if agreements := list(filter(None, map(_agreement, structure.comparisons))):
        parts.append(f"{'. '.join(agreements)}. {AGREEMENT}")
    if structure.rows and structure.has_evidence:
        keys = ("group", "kind", "nodes", "evidence", "p_value", "verdict")
        caption = (
            "Evidence is the log of how much likelier the links are with a group than by chance, "
            f"less an allowance for having searched. A group is real from {REAL_EVIDENCE:.1f} up, "
            "where its p-value is 0.01."
        )
        draw = partial(evidence_plot, arranged.groups)
        data = [{key: row[key] for key in keys} for row in structure.rows]
        charts.append(Chart.of("evidence", "Evidence for each group", caption, draw, data, 5))
    headline = "What kinds of group there are" if structure.rows else "No group stands out"
    return Section("groups", "Groups", headline, [*parts, Charts([*charts, *more])])


def _chance(structure: Structure) -> str:
    if structure.keeps_degrees:
        return "random links among nodes with the same degrees"
    return "the same number of uniformly random links"


def _explanation(structure: Structure) -> str:
    text = (
        "A group is a set of nodes together with the set that they link to. How far the two sets "
        "overlap decides its kind. A link counts for the first group that covers it, and a node "
        "may be in several groups or in none."
    )
    if structure.has_evidence:
        hubs = "Hubs alone can pass the test that was used here."
        return sentences(text, None if structure.keeps_degrees else hubs)
    meanings = (f"{word.capitalize()}: {meaning}." for word, meaning in FORMAT_1_VERDICTS.items())
    return sentences(text, *meanings)


def _kinds_listing(structure: Structure) -> Listing | None:
    rows = [*structure.kinds, *[structure.total] * (len(structure.kinds) != 1)]
    if by_chance := [row for row in structure.rows if row["verdict"] == CHANCE]:
        rows.append({"kind": CHANCE, "meaning": "fail the test", "groups": len(by_chance)})
        rows.append({"kind": "all tested", "meaning": "", "groups": len(structure.rows)})
    names = {kind: words.plural for kind, words in KINDS.items()}
    names[ALL] = "all real groups" if by_chance else "all groups"
    columns = [
        Column("Kind", "kind", lambda kind: sentence_case(names.get(kind, kind))),
        Column("What it is", "meaning", str),
        Column("Groups", "groups", whole),
        *(Column(title, key, whole) for key, title in TALLIES.items()),
        Column("Share of the nodes", "share_of_nodes", percent),
        Column("Share of the links", "share_of_links", percent),
    ]
    return Listing.of("kinds", "The groups by kind", rows, columns)


def _agreement(comparison: Comparison) -> str | None:
    if comparison.ami is None:
        return None
    return f"The groups agree with “{shortened(comparison.attribute)}” at {comparison.ami:z.2f}"
