"""Read a user's own groups, in whatever form they have them."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netsieve.compiled import Nodes
from netsieve.errors import InputError
from netsieve.groups.pairs import Sides
from netsieve.network import Network

FORMS = "sets of labels, (S, T) pairs, a mapping or table from label to group, or a clustering"
NODE_COLUMNS = ("node", "id", "vertex", "name", "label")
# Labelled nodes without links are often missing from an edge list. Most being so is a mistake.
LEAST_SHARE_KNOWN = 0.5


class Given(NamedTuple):
    """Groups in the user's order with their names, and how many listed nodes the network lacks."""

    sides: list[Sides]
    names: list[Any]
    n_unknown: int = 0


def as_pairs(network: Network, groups: Any) -> list[Sides]:
    """The node numbers of S and T, for groups in any form that `assess_groups` takes."""
    return read_given(network, groups).sides


def read_given(network: Network, groups: Any) -> Given:
    """Groups in any form that `assess_groups` takes."""
    if isinstance(groups, str) and groups in network.attributes:
        groups = network.attributes[groups]
    if any(groups is values for values in network.attributes.values()):
        return _from_rows(network, zip(network.labels.tolist(), groups.tolist(), strict=True))
    if isinstance(groups, str) and not Path(groups).expanduser().exists():
        known = ", ".join(map(repr, network.attributes)) or "none"
        raise InputError(
            f"{groups!r} is no file, and no attribute of the nodes (they have {known})"
        )
    if isinstance(groups, str | os.PathLike) or hasattr(groups, "columns"):
        return _from_table(network, groups)
    if hasattr(groups, "communities"):  # cdlib
        groups = groups.communities
    elif hasattr(getattr(groups, "graph", None), "vs"):  # igraph
        vertices = groups.graph.vs
        if "name" in vertices.attributes():
            groups = [vertices[members]["name"] for members in groups]
    elif hasattr(groups, "getVector"):  # networkit
        groups = dict(enumerate(groups.getVector()))
    if hasattr(groups, "items") and not hasattr(groups, "S"):
        return _from_mapping(network, dict(groups.items()))
    if not isinstance(groups, Iterable):
        raise InputError(f"groups must be {FORMS}, not {type(groups).__name__}")
    return _from_sequence(network, [groups] if hasattr(groups, "S") else list(groups))


def _from_sequence(network: Network, groups: list[Any]) -> Given:
    if groups and not any(map(_holds_labels, groups)):
        is_numbered = np.array_equal(network.labels, np.arange(network.n_nodes))
        if len(groups) != network.n_nodes or not is_numbered:
            raise InputError(
                "a flat list does not say which node is in which group; "
                "give a list of sets, or dict(zip(nodes, groups))"
            )
        names = (name.item() if isinstance(name, np.generic) else name for name in groups)
        return _from_rows(network, enumerate(names))
    return _from_members(network, dict(enumerate(groups, 1)))


def _from_mapping(network: Network, mapping: dict[Any, Any]) -> Given:
    """Either each group has its members, or each node has its group or, as in cdlib, several."""
    is_by_node = not all(map(_holds_labels, mapping.values())) or (
        len(mapping) > LEAST_SHARE_KNOWN * network.n_nodes
        and mapping.keys() <= _numbers(network).keys()
    )
    if not is_by_node:
        return _from_members(network, mapping)
    rows = (
        (node, name)
        for node, names in mapping.items()
        for name in (names if _holds_labels(names) else [names])
    )
    return _from_rows(network, rows)


def _from_members(network: Network, groups: Mapping[Any, Any]) -> Given:
    numbers = _numbers(network)

    def nodes_of(name: Any, labels: Any) -> Nodes:
        if not _holds_labels(labels):
            raise InputError(f"group {name!r} must be a set of labels or a pair of such sets")
        try:
            return np.unique(np.array([numbers[label] for label in labels], np.int32))
        except KeyError as error:
            raise InputError(f"group {name!r} holds {error.args[0]!r}, which is no node") from None
        except TypeError:
            raise InputError(f"groups must be {FORMS}; group {name!r} is none of these") from None

    def is_side(item: Any) -> bool:
        return _holds_labels(item) and not (isinstance(item, tuple | frozenset) and item in numbers)

    sides = []
    for name, group in groups.items():
        if hasattr(group, "S"):
            group = (list(group.S), list(group.T))
        if isinstance(group, tuple | list) and len(group) == 2 and all(map(is_side, group)):
            sides.append((nodes_of(name, group[0]), nodes_of(name, group[1])))
        else:
            sides.append((nodes := nodes_of(name, group), nodes))
    return Given(sides, list(groups))


def _from_table(network: Network, table: Any) -> Given:
    """A table of node and group, or the table that `write_groups` writes."""
    from netsieve.io import read_columns
    from netsieve.io.outputs import unguarded

    columns = {name.strip().lower(): cells for name, cells in read_columns(table).items()}
    node_column = next((name for name in NODE_COLUMNS if name in columns), None)
    if node_column and "group" in columns:
        nodes, names = columns[node_column], columns["group"]
    elif len(columns) == 2 and "group" in columns:
        names = columns.pop("group")
        (nodes,) = columns.values()
    elif len(columns) == 2:
        nodes = columns.pop(
            node_column if node_column not in (None, "label") else next(iter(columns))
        )
        (names,) = columns.values()
    else:
        raise InputError(
            "a table of groups needs two columns, node and group, or columns with those headers"
        )
    spelled = {str(label): label for label in network.labels.tolist()}
    labels = [spelled.get(unguarded(cell), spelled.get(cell, cell)) for cell in nodes]
    if not {"in_s", "in_t"} <= columns.keys():
        return _from_rows(network, zip(labels, names, strict=True))
    groups: dict[Any, tuple[list[Any], list[Any]]] = {name: ([], []) for name in names}
    for side, column in enumerate(("in_s", "in_t")):
        for label, name, cell in zip(labels, names, columns[column], strict=True):
            if cell.lower() in ("true", "1"):
                groups[name][side].append(label)
    return _from_members(network, groups)


def _from_rows(network: Network, rows: Iterable[tuple[Any, Any]]) -> Given:
    """Groups from (label, group) rows. A missing group is none."""
    numbers = _numbers(network)
    members: dict[Any, list[int]] = {}
    unknown, n_rows = [], 0
    for label, name in rows:
        n_rows += 1
        if label not in numbers:
            unknown.append(label)
        elif not is_missing(name):
            members.setdefault(name, []).append(numbers[label])
    if len(unknown) > (1 - LEAST_SHARE_KNOWN) * n_rows:
        raise InputError(
            f"the network lacks {len(unknown):,} of the {n_rows:,} nodes that are given a group, "
            f"such as {unknown[0]!r}; the node comes first, and then its group"
        )
    sets = [np.unique(np.array(nodes, np.int32)) for nodes in members.values()]
    return Given([(nodes, nodes) for nodes in sets], list(members), len(unknown))


def is_missing(value: Any) -> bool:
    """Whether a cell or attribute has no value: None, NaN, pandas' NA or empty text."""
    is_itself = value == value
    return (
        value is None or not isinstance(is_itself, bool | np.bool_) or not is_itself or value == ""
    )


def _numbers(network: Network) -> dict[Any, int]:
    return {label: number for number, label in enumerate(network.labels.tolist())}


def _holds_labels(thing: Any) -> bool:
    return isinstance(thing, Collection) and not isinstance(thing, str | bytes)
