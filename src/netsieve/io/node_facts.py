"""Join what a user says of the nodes: a table of their attributes, and which were crawled."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import CRAWLED, Found, Origin, assemble, settle_labels
from netsieve.io.columns import RawTable, as_text, cell_text
from netsieve.io.labels import normal_spelling, whole_number
from netsieve.io.opening import open_format, read_columns, table_in
from netsieve.io.options import Options
from netsieve.io.outputs import unguarded
from netsieve.io.tables.frames import frame_table, is_a
from netsieve.io.tables.headers import is_value, names_both_ends, names_nodes
from netsieve.io.tables.numbers import parse_attribute
from netsieve.network import Network, attribute_array


def finish(found: Found, origin: Origin, options: Options) -> Network:
    """The network that a reader found, with what `options` say of its nodes."""
    settle_labels(found, options)
    if options.attributes is not None:
        _join_attributes(found, options)
    if options.crawled is not None:
        found.attributes[CRAWLED] = _crawled(found, options)
    if inputs := [o for o in (options.attributes, options.crawled) if _is_path(o)]:
        origin = replace(origin, other_paths=(*origin.other_paths, *inputs))
    return assemble(found, origin, options)


def _is_path(thing: Any) -> bool:
    return isinstance(thing, os.PathLike) or (isinstance(thing, str) and thing != "sources")


def _node_numbers(found: Found, keys: Iterable[Any]) -> NDArray[np.int64]:
    """The node that each key names, or -1. Keys are compared with the labels as text."""
    texts = list(map(cell_text, found.labels.tolist()))
    number = {
        text: i for spell in (normal_spelling, str) for i, text in enumerate(map(spell, texts))
    }

    def find(text: str) -> int:
        if text in number:
            return number[text]
        spellings = (normal_spelling(text), unguarded(text), str(whole_number(text) or text))
        return next((number[other] for other in spellings if other in number), -1)

    return np.fromiter(map(find, map(cell_text, keys)), np.int64)


def _no_match(found: Found, what: str) -> InputError:
    some = ", ".join(f"{label!r:.40}" for label in found.labels[:3].tolist())
    return InputError(f"{what} names no node of the network, whose labels are such as {some}")


def _join_attributes(found: Found, options: Options) -> None:
    given = options.attributes
    if is_a(given, "pandas", "Series"):
        given = {"attribute" if given.name is None else given.name: given}
    if isinstance(given, Mapping):
        for name, values in given.items():
            if not hasattr(values, "items"):
                raise InputError(f"the attribute {name!r} must map labels to values")
            pairs = list(values.items())
            nodes = _node_numbers(found, (label for label, _ in pairs))
            if not (nodes >= 0).any():
                raise _no_match(found, f"the attribute {name!r}")
            by_node = dict(zip(nodes.tolist(), (value for _, value in pairs), strict=True))
            found.attributes[name] = attribute_array(map(by_node.get, range(len(found.labels))))
        return
    table = _node_table(found, options)
    names = table.names or [""] * len(table.columns)
    # The labels are in the first column, or in one that is called id, name or the like.
    keys = [i for i, name in enumerate(names) if i == 0 or names_nodes(name)]
    matches = {i: _node_numbers(found, as_text(table.columns[i])) for i in keys}
    key = max(keys, key=lambda i: (len(set(matches[i].tolist()) - {-1}), bool(names[i])))
    rows, nodes = np.flatnonzero(matches[key] >= 0), matches[key][matches[key] >= 0]
    if not len(rows):
        raise _no_match(found, table.place(None, None))
    if len(names) < 2 or names_both_ends(names):
        raise table.error(None, "a table of nodes has a label and then attributes in each row")
    row_of = np.full(len(found.labels), len(table))
    row_of[nodes] = rows
    for index, name in enumerate(names):
        if index == key or (table.names and not name and not index):  # A frame's index.
            continue
        texts = as_text(table.columns[index])
        if not (name or any(texts)):
            continue
        if len(twice := rows[texts[rows] != texts[row_of[nodes]]]):
            cause = f"another row has the same node, with another value in {table.title(index)}"
            raise table.error(int(twice[0]), cause)
        values = [*parse_attribute(table, index, options.decimal).tolist(), None]
        found.attributes[name or f"column{index + 1}"] = attribute_array(values[r] for r in row_of)
    if absent := np.count_nonzero(row_of == len(table)):
        found.notes.append(f"Nodes without a row in the table of attributes: {absent:,}.")
    if strangers := len(table) - len(rows):
        found.left_out.append(f"the rows of attributes that name no node ({strangers:,} in all)")


def _node_table(found: Found, options: Options) -> RawTable:
    given = options.attributes
    if not _is_path(given):
        indexed = is_a(given, "pandas", "DataFrame") and not is_a(
            given.index, "pandas", "RangeIndex"
        )
        table = frame_table(given.reset_index(allow_duplicates=True) if indexed else given)
        if table is None:
            kinds = "a table's path, a data frame, or a mapping from names to {label: value}"
            raise InputError(f"attributes must be {kinds}, not {type(given).__name__}")
        return table
    own = Options(header=True, encoding=options.encoding, decimal=options.decimal)
    source, format = open_format(given, own)
    table = table_in(source, format, own, of_links=False)
    first = table.names[0] if table.names else ""
    if is_value(first) or (_node_numbers(found, [first])[0] >= 0 and not names_nodes(first)):
        return table_in(source, format, replace(own, header=False), of_links=False)
    # A row that groups the columns may stand above their names.
    second = [str(column[0]) for column in table.columns] if len(table) else [""]
    if names_nodes(second[0]) and _node_numbers(found, second[:1])[0] < 0:
        return replace(table.without(np.arange(len(table)) == 0), names=second)
    return table


def _crawled(found: Found, options: Options) -> NDArray[np.bool_]:
    given, pairs = options.crawled, found.interactions.pairs()
    if _is_path(given):
        lines = read_columns(given, header=False, separator="tab", encoding=options.encoding)
        nodes = _node_numbers(found, lines["1"])
    elif isinstance(given, str):
        nodes = pairs[:, 0].astype(np.int64)
    elif isinstance(given, Iterable):
        nodes = _node_numbers(found, given)
    else:
        raise InputError(f"crawled must be labels, a file of them, or 'sources', not {given!r:.40}")
    crawled = np.bincount(nodes[nodes >= 0], minlength=len(found.labels)) > 0
    if not crawled.any():
        raise _no_match(found, "crawled")
    if len(unseen := pairs[~crawled[pairs].any(axis=1)]):
        ends = " and ".join(f"{label!r:.40}" for label in found.labels[unseen[0]].tolist())
        raise InputError(f"crawled names neither of {ends}, so no crawl could have seen their link")
    return crawled
