"""The table of every group, and the data in which the page's script finds groups and nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from netsieve.compiled import Nodes
from netsieve.groups import Comparison, Group
from netsieve.groups.given import is_missing
from netsieve.groups.judging.evidence import LEVEL
from netsieve.io.outputs import FORMULA_START
from netsieve.network import Network
from netsieve.report import wording
from netsieve.report.document import Directory, Part, Section
from netsieve.report.sections.structure import Structure
from netsieve.report.tables import Cell, Column, Listing
from netsieve.report.terms import KINDS, sampler_words
from netsieve.report.wording import number, percent, sentences, shortened, whole
from netsieve.results import Row

MOST_GROUPS = 3_000
MOST_ATTRIBUTES = 8
MOST_DATA_BYTES = 2_000_000
# If all nodes do not fit in the data, each group keeps the first of these numbers that does.
FEWER_MEMBERS = (1000, 300, 100, 30, 10, 3, 1, 0)
# The table names about this many members in all, so that it reads without the script.
NAMED_MEMBERS = 4_000
LONGEST_NAME = 1_000


def directory_section(structure: Structure, returns: Sequence[Row] = ()) -> Section:
    """Every group and node. `returns` are the rows of `Study.returns` at one fraction."""
    network, groups = structure.arranged.network, structure.arranged.groups[:MOST_GROUPS]
    degrees, members = network.degrees, [group.nodes for group in groups]
    ranked = [nodes[np.argsort(-degrees[nodes], kind="stable")] for nodes in members]
    data, most_members = _data(network, groups, ranked, returns)
    named = int(np.clip(NAMED_MEMBERS // max(len(groups), 1), 3, 60))
    rows = [
        row | {"members": _first_names(network, nodes, named)}
        for row, nodes in zip(structure.rows, ranked, strict=False)
    ]
    columns = _columns(structure, rows)
    for comparison in structure.comparisons:
        columns.insert(-1, _make_up(comparison, rows))
    raw = [{key: value for key, value in row.items() if key != "members"} for row in rows]
    listing = Listing.of("groups", "Every group", rows, columns, raw)
    left_out = sentences(
        f"It lists the first {len(groups):,} of the {len(structure.rows):,} groups."
        * (len(groups) < len(structure.rows)),
        f"It holds at most {most_members} members of each group, those with most links, and no "
        "other node." * (most_members is not None),
        f"It shows the first {MOST_ATTRIBUTES} of the {len(network.attributes)} node attributes."
        * (len(network.attributes) > MOST_ATTRIBUTES),
    )
    limits = left_out and (
        f"This page leaves some things out to stay small. {left_out} A study's groups.csv, or "
        "netsieve groups -o groups.csv, has every member."
    )
    parts: list[Part] = [
        _key(structure),
        limits,
        Directory(listing, structure.arranged.colours, data, not left_out),
    ]
    headline = "Every group and its members" if groups else "Every node"
    return Section("find", "Find a group" if groups else "Find a node", headline, parts)


def _key(structure: Structure) -> str:
    if not structure.rows:
        return ""
    return sentences(
        "Members with most links come first.",
        "A group inside another stands out even among that group's links."
        * ("nested" in structure.total),
        "The p-value, p, holds however a group was found. Advice says where a boundary could be "
        "better." * ("advice" in structure.rows[0]),
        "Under an attribute stands the group's commonest value, or its mean. A star marks one "
        f"that chance does not explain (corrected p ≤ {LEVEL:g})." * bool(structure.comparisons),
    )


def _first_names(network: Network, nodes: Nodes, count: int) -> str:
    names = ", ".join(shortened(label, 40) for label in network.labels[nodes[:count]].tolist())
    return names + f" and {len(nodes) - count:,} more" * (len(nodes) > count)


def _columns(structure: Structure, rows: Sequence[Row]) -> list[Column]:
    all_real = all(row["verdict"] == "real" for row in rows)
    named = any(row.get("name", row["group"]) != row["group"] for row in rows)
    return [
        Column("Group", "group", str),
        *[Column("Name", "name", shortened)] * named,
        Column("Kind", "kind", lambda kind: KINDS[kind].singular),
        Column("Nodes", "nodes", whole),
        Column("Evidence", "evidence", number),
        Column("p", "p_value", wording.p_value),
        *[Column("Verdict", "verdict", str)] * (not all_real),
        Column("Boundary", "boundary", str),
        *[Column("Came back", "returned", build=_returned)] * (not structure.has_evidence),
        Column("Inside group", "parent" if structure.has_evidence else "inside", str),
        Column("Advice", "advice", lambda advice: shortened(advice, 120)),
        Column("Members", "members", build=lambda row: Cell(row["members"], look="members")),
    ]


def _returned(row: Row) -> Cell:
    by = f"by {sampler_words(row['sampler'])}" if row["sampler"] else ""
    return Cell(f"{row['returned']} of {row['seen']}", by, order=row["rate"])


def _make_up(comparison: Comparison, rows: list[Row]) -> Column:
    """Add each group's commonest value or mean to `rows`, and return the column that shows it."""
    leading = {row["group"]: row for row in reversed(comparison.table)}
    kept = ("mean",) if comparison.ami is None else ("value", "share", "enrichment")
    for row in rows:
        if own := leading.get(row["group"]):
            row |= {f"{comparison.attribute}: {key}": own[key] for key in (*kept, "p_corrected")}

    def cell(row: Row) -> Cell:
        own = leading[row["group"]]
        star = " ★" * (own["p_corrected"] <= LEVEL)
        if comparison.ami is None:
            return Cell(number(own["mean"]), star.strip(), order=own["mean"])
        return Cell(shortened(_as_text(own["value"]), 40), f"({percent(own['share'])}){star}")

    return Column(shortened(comparison.attribute), f"{comparison.attribute}: {kept[0]}", build=cell)


def _data(
    network: Network, groups: Sequence[Group], ranked: Sequence[Nodes], returns: Sequence[Row]
) -> tuple[Markup, int | None]:
    """The script's JSON, and the most members that it holds of a group if that is not all."""
    for most in (None, *FEWER_MEMBERS):
        members = [nodes[:most] for nodes in ranked]
        listed = np.concatenate([np.arange(network.n_nodes if most is None else 0), *members])
        if 4 * len(listed) <= MOST_DATA_BYTES:
            data = _contents(network, groups, members, np.unique(listed)) | _kept(returns)
            text = htmlsafe_json_dumps(data, separators=(",", ":"), allow_nan=False)
            if len(text) <= MOST_DATA_BYTES:
                break
    return text, most


def _contents(
    network: Network, groups: Sequence[Group], members: Sequence[Nodes], nodes: Nodes
) -> dict[str, Any]:
    attributes = list(network.attributes.items())[:MOST_ATTRIBUTES]
    return {
        "formula": FORMULA_START,
        "nowhere": "none" if len(groups) < MOST_GROUPS else "none on this page",
        "whole": len(nodes) == network.n_nodes,
        "labels": [str(label)[:LONGEST_NAME] for label in network.labels[nodes].tolist()],
        "degrees": network.degrees[nodes].tolist(),
        "attributes": [
            {"name": str(name), "values": [_as_text(value) for value in values[nodes].tolist()]}
            for name, values in attributes
        ],
        "groups": [
            _group_contents(group, own) | {"members": np.searchsorted(nodes, own).tolist()}
            for group, own in zip(groups, members, strict=True)
        ],
    }


def _group_contents(group: Group, members: Nodes) -> dict[str, Any]:
    nodes = group.nodes
    contents: dict[str, Any] = {"size": len(nodes), "parent": group.parent and group.parent.number}
    if group.kind != "community":
        sides = np.isin(members, group.s_nodes) + 2 * np.isin(members, group.t_nodes)
        contents["sides"] = "".join(map(str, sides.tolist()))
    if group.log_odds is not None:
        firmness = np.fromiter(group.firmness.values(), float)[np.searchsorted(nodes, members)]
        contents["firmness"] = np.nan_to_num(100 * firmness).round().astype(int).tolist()
    return contents


def _kept(returns: Sequence[Row]) -> dict[str, Any]:
    """For each sampler, in how many samples each group could be seen, and was found."""
    by_sampler: dict[str, list[Row]] = {}
    for row in returns:
        if row["group"] <= MOST_GROUPS:
            by_sampler.setdefault(row["sampler"], []).append(row)
    return {"kept": [_of_sampler(rows[0], rows) for rows in by_sampler.values()]}


def _of_sampler(first: Mapping[str, Any], rows: Sequence[Row]) -> dict[str, Any]:
    return {
        "sampler": sampler_words(first["sampler"]),
        "size": wording.size(first["fraction"]),
        "samples": first["samples"],
        "seen": [row["seen"] for row in rows],
        "returned": None if first["returned"] is None else [row["returned"] for row in rows],
    }


def _as_text(value: Any) -> str:
    if is_missing(value):
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)[:LONGEST_NAME]
