"""The network in a table with a link a row."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import Found, read_marks
from netsieve.io.columns import Column, RawTable, as_text, cell_column, cells_equal, holds_numbers
from netsieve.io.labels import (
    are_texts,
    merge_numerals,
    merge_spellings,
    number_nodes,
    relabelled,
    typed_labels,
)
from netsieve.io.options import ROLES, Options, option
from netsieve.io.outputs import unguarded
from netsieve.io.tables import strays
from netsieve.io.tables.headers import names_both_ends, names_no_node, names_two_kinds
from netsieve.io.tables.numbers import parse_attribute, parse_numbers, parse_times
from netsieve.io.tables.roles import choose_roles
from netsieve.network import Interactions

if TYPE_CHECKING:
    from netsieve.compiled import Floats, Nodes


def table_links(
    table: RawTable, options: Options, lone: Sequence[str] = (), known: Iterable[str] = ()
) -> Found:
    """The network in a table's columns, with the further nodes `lone` and the marks `known`."""
    roles, marks, notes = choose_roles(table, options.columns), set(known), list(table.notes)
    ends = [roles["source"], roles["target"]]
    names = (table.names[ends[0]], table.names[ends[1]]) if table.names else None
    if "marks" in roles and len(table):
        marks |= read_marks(f"netsieve:{table.columns[roles['marks']][0]}")
    ours = bool(marks)
    if names and names_both_ends(names) and not ours:
        table = _without_repeated_header(table, ends, notes)
    whole, is_node = table, np.zeros(len(table), bool)
    if "type" in roles:
        kinds = table.columns[roles["type"]]
        stated = [kind for kind in ("directed", "undirected") if cells_equal(kinds, kind).any()]
        marks |= set(stated[:1])
        no_source, no_target = (cells_equal(table.columns[index], "") for index in ends)
        is_node = cells_equal(kinds, "node") & no_target & ~no_source
        ours |= bool(stated and kinds[len(table) - 1])
        if is_node.any():
            lone, table = as_text(table.columns[ends[0]])[is_node].tolist(), table.without(is_node)
        elif not stated:
            del roles["type"]

    strays.refuse_missing_ends(table, roles, options.footer)
    if not table.separator and not any(holds_numbers(table.columns[index]) for index in ends):
        marks.add("text")  # A frame has types, so its text stays text.
    labels, numbers = _numbered(table, ends, lone, marks, notes)
    pairs = numbers[: 2 * len(table)]
    if options.header is None and "text" not in marks:
        if table.separator and not ours:
            strays.refuse_doubtful_header(table, names, labels, pairs)
        strays.refuse_stray_labels(table, ends, labels, pairs)
    if names and options.two_mode is None and names_two_kinds(names):
        _refuse_shared_ids(table, names, labels, pairs)
    left_out: list[str] = []
    declared = "weight" not in roles or bool(table.names) or options.columns is not None
    weights = _weights(table, roles["weight"], options, left_out) if "weight" in roles else None
    times = parse_times(table.columns[roles["time"]]) if "time" in roles else None
    if times is not None and times.dtype == object:
        notes.append("The times are neither numbers nor year-first dates, and are kept as text.")
    links = Interactions(pairs, weights=weights, times=times, weights_declared=declared)
    if "type" in roles:
        undirected = cells_equal(table.columns[roles["type"]], "undirected")
        links = replace(links, undirected_rows=undirected)
    if options.footer != 0 and not ours:
        strays.refuse_footer(table, labels, links, options.footer or 0)

    found = Found(labels, links, marks, notes=notes, end_names=names, listed=True, ordered=True)
    found.left_out = left_out
    found.columns = {role: table.title(roles[role]) for role in (*ROLES, "type") if role in roles}
    used = [*roles.values(), *_take_attributes(found, whole, is_node, numbers, options)]
    used += [i for i, name in enumerate(table.names or ()) if names_no_node(name) or name == "Id"]
    unused = [i for i, column in enumerate(table.columns) if i not in used and _is_filled(column)]
    if unused and options.columns is None:
        titles = ", ".join(map(table.title, unused[:5])) + ", …" * (len(unused) > 5)
        found.left_out.append(f"{titles} (--columns names a weight or a time)")
    return found


def _is_filled(column: Column) -> bool:
    return not cells_equal(column, "").all()


def _without_repeated_header(table: RawTable, ends: list[int], notes: list[str]) -> RawTable:
    """Files that were joined end to end repeat their header."""
    repeats = np.ones(len(table), bool)
    for index in [*ends, *range(len(table.columns))]:
        repeats &= cells_equal(table.columns[index], (table.names or [])[index])
        if not repeats.any():
            return table
    notes.append(f"Skipped the rows that repeat the header, {repeats.sum():,} in all.")
    return table.without(repeats)


def _numbered(
    table: RawTable, ends: list[int], lone: Sequence[str], marks: set[str], notes: list[str]
) -> tuple[NDArray[Any], Nodes]:
    """The labels, and as node numbers each link's two ends and then the `lone` nodes."""
    columns = [table.columns[index] for index in ends] + [typed_labels(lone)] * bool(lone)
    labels, (sources, targets, *others) = number_nodes(columns)
    numbers = np.empty(2 * len(table) + len(lone), np.int32)
    numbers[: 2 * len(table) : 2], numbers[1 : 2 * len(table) : 2] = sources, targets
    numbers[2 * len(table) :] = others[0] if others else 0
    # Labels are in order, so one with an apostrophe in front would stand before "(".
    early = are_texts(labels) and labels[0].rstrip("0123456789") < "("
    if early and table.separator in (",", ";") and any(label[:1] == "'" for label in labels):
        labels, numbers = relabelled(typed_labels(list(map(unguarded, labels))).tolist(), numbers)
    if "text" not in marks:
        labels, numbers = merge_numerals(labels, numbers)
    if "escaped" not in marks and table.separator:
        count, (labels, numbers) = len(labels), merge_spellings(labels, numbers)
        notes += ["Names that differ only in how they are encoded are one node."] * (
            len(labels) < count
        )
    return labels, numbers


def _refuse_shared_ids(
    table: RawTable, names: tuple[str, str], labels: NDArray[Any], pairs: Nodes
) -> None:
    first, second = (np.bincount(pairs[side::2], minlength=len(labels)) > 0 for side in (0, 1))
    if len(shared := labels[first & second]):
        raise table.error(
            None,
            f"{shared.tolist()[0]!r:.40} stands under both {names[0]!r} and {names[1]!r}; give "
            f"{option('two_mode', True)} if these are two nodes, or {option('two_mode', False)}",
        )


def _weights(table: RawTable, index: int, options: Options, left_out: list[str]) -> Floats | None:
    weights = parse_numbers(table, index, options.decimal).astype(np.float64)
    if (empty := np.isnan(weights)).all():
        return None
    if empty.any() and not table.separator:
        raise table.error(
            int(empty.argmax()),
            f"the weight in {table.title(index)} is missing; fill it, drop the row, "
            "or leave the column out with columns=",
        )
    if empty.any():
        left_out.append(f"empty weights, which count as 1 ({empty.sum():,} in all)")
    return np.where(empty, 1.0, weights)


def _take_attributes(
    found: Found, table: RawTable, is_node: NDArray[np.bool_], numbers: Nodes, options: Options
) -> list[int]:
    """Read the pairs of columns "Source: X" and "Target: X" as the attribute X, and list them."""
    names, used, n_ends = table.names or [], [], len(found.interactions.ends)
    for left, title in enumerate(names):
        name = re.sub("^Source: ?", "", title)
        if name != title and (twin := title.replace("Source", "Target", 1)) in names:
            used += [left, names.index(twin)]
            sources, targets = (as_text(table.columns[index]) for index in used[-2:])
            cells = cell_column([""] * len(found.labels))
            cells[numbers[:n_ends:2]] = sources[~is_node]
            cells[numbers[1:n_ends:2]] = targets[~is_node]
            cells[numbers[n_ends:][: is_node.sum()]] = sources[is_node]
            values = RawTable(None, [cells], lambda row, column: "", table.separator)
            found.attributes[name] = parse_attribute(values, 0, options.decimal)
    return used
