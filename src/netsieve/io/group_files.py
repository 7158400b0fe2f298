"""Write groups: as a tidy table, as node attributes for Gephi, or as nodegroups' two tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from netsieve.compiled import Flags, Nodes
from netsieve.errors import InputError, require_choice
from netsieve.io.assembly import input_paths
from netsieve.io.foreign import NetworkLike, as_network
from netsieve.io.formats import WRITERS
from netsieve.io.labels import spell_labels
from netsieve.io.outputs import FORMULA_START, PathLike, open_output, write_table
from netsieve.io.source import FORMAT_OF_SUFFIX, bare_suffix, open_source
from netsieve.network import Graph, Network

_FORMATS = ("csv", "gexf", "graphml", "nodegroups")
_TYPES = {
    "community": "COM",
    "module": "MOD",
    "hub and spokes": "HSD",
    "core-periphery": "CPX",
    "mixture": "MIX",
}
_COLUMNS = ["group", "kind", "tau", "W", "node", "in_S", "in_T"]
_COLUMNS += ["firmness", "evidence", "p_value", "parent"]
_SUMMARY_COLUMNS = "N M N_S M_S N_T M_T N_ST M_ST L_ST L_STc W Tau Mod_S Mod_T Type"


class WritableGroup(Protocol):
    """What is written of a group."""

    @property
    def S(self) -> tuple[Any, ...]: ...
    @property
    def T(self) -> tuple[Any, ...]: ...
    @property
    def kind(self) -> str: ...
    @property
    def tau(self) -> float: ...
    @property
    def W(self) -> float: ...
    @property
    def links(self) -> int: ...
    @property
    def links_out(self) -> int: ...
    @property
    def n_nodes(self) -> int: ...
    @property
    def in_remainder(self) -> bool: ...
    @property
    def evidence(self) -> float: ...
    @property
    def p_value(self) -> float: ...
    @property
    def firmness(self) -> dict[Any, float]: ...
    @property
    def parent(self) -> Any: ...


def write_groups(
    groups: Sequence[WritableGroup],
    path: PathLike,
    *,
    network: NetworkLike | None = None,
    format: str | None = None,
) -> None:
    """Write groups as a table, as a network for Gephi, or as the tables of nodegroups.

    Parameters
    ----------
    groups : Groups
        What `extract_groups` or `assess_groups` returned.
    path : path
        The file to write. Without `network`, the only file that is replaced is a table of groups.
    network : network, optional
        The network that the groups came from. All formats but csv need it.
    format : {"csv", "gexf", "graphml", "nodegroups"}, optional
        By default the one that `path` names. csv has a row for each node of each group. gexf and
        graphml hold the network, each node with the group that it belongs to most firmly.
        nodegroups is the two tables `.groups` and `.groupssum`; name either.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import netsieve as ns
    >>> path = pathlib.Path(tempfile.mkdtemp(), "groups.csv")
    >>> ns.write_groups(ns.extract_groups(ns.planted_network(rng=1)), path)
    >>> path.read_text().splitlines()[0]
    'group,kind,tau,W,node,in_S,in_T,firmness,evidence,p_value,parent'
    """
    format = groups_format(path, format)
    known = None if network is None else as_network(network)
    inputs = [] if known is None else input_paths(known)
    if format == "csv":
        if known is None and Path(path).expanduser().is_file() and not _holds_groups(path):
            raise InputError(
                f"{path} holds no groups and may be the input; name another file, or give network="
            )
        write_table(_tidy_table(groups), path, inputs=inputs, columns=_COLUMNS)
    elif known is None:
        raise InputError(f"{format} needs the network that the groups came from; give network=")
    elif format == "nodegroups":
        tables = _nodegroups_tables(groups, known)
        with (
            open_output(Path(path).with_suffix(".groups"), inputs=inputs) as members,
            open_output(Path(path).with_suffix(".groupssum"), inputs=inputs) as summary,
        ):
            members.write(tables[0].encode())
            summary.write(tables[1].encode())
    else:
        attributes = _node_attributes(groups, known)
        with open_output(path, inputs=inputs) as stream:
            WRITERS[format](known, stream, attributes)


def groups_format(path: PathLike, format: str | None = None) -> str:
    """The format to write groups in. Call it early to fail before long work."""
    if format is not None:
        return require_choice("format", format, _FORMATS)
    suffix = bare_suffix(str(path))
    named = "nodegroups" if suffix in (".groups", ".groupssum") else FORMAT_OF_SUFFIX.get(suffix)
    if named not in (None, *_FORMATS):
        raise InputError(f"{path}: groups are written as .csv, .gexf, .graphml or .groups")
    return named or "csv"


def _holds_groups(path: PathLike) -> bool:
    """Whether a file is empty or a tidy table of groups, and so safe to replace."""
    return open_source(path).data[:11] in (b"", b"group,kind,")


def _members(group: WritableGroup) -> Iterator[tuple[Any, bool, bool]]:
    """Each label of a group, and whether it is in S and in T."""
    in_s, in_t = dict.fromkeys(group.S), dict.fromkeys(group.T)
    return ((label, label in in_s, label in in_t) for label in in_s | in_t)


def _tidy_table(groups: Sequence[WritableGroup]) -> Iterator[dict[str, Any]]:
    ranks = {id(group): rank for rank, group in enumerate(groups, 1)}
    for rank, group in enumerate(groups, 1):
        shape, firmness = (rank, group.kind, group.tau, float(group.W)), group.firmness
        test = (group.evidence, group.p_value, ranks.get(id(group.parent)))
        for label, *sides in _members(group):
            node = label if type(label) is int else str(label)
            yield dict(
                zip(_COLUMNS, (*shape, node, *sides, firmness.get(label), *test), strict=True)
            )


def _numbering(groups: Sequence[WritableGroup], network: Network) -> dict[Any, int]:
    number = {label: index for index, label in enumerate(network.labels.tolist())}
    for label in (label for group in groups for label in (*group.S, *group.T)):
        if label not in number:
            raise InputError(f"the groups hold the node {label!r}, but the network does not")
    return number


class _Place(NamedTuple):
    rank: int
    kind: str
    side: str
    firmness: float


def _node_attributes(groups: Sequence[WritableGroup], network: Network) -> dict[str, list[Any]]:
    number = _numbering(groups, network)
    held: list[list[_Place]] = [[] for _ in number]
    for rank, group in enumerate(groups, 1):
        firmness = group.firmness if group.parent is None and not group.in_remainder else {}
        for label, in_s, in_t in _members(group):
            side = "both" if in_s and in_t else "S" if in_s else "T"
            held[number[label]].append(_Place(rank, group.kind, side, firmness.get(label, -1)))
    nowhere = _Place(0, "none", "none", 0)
    firmest = [max(places, key=lambda place: place.firmness, default=nowhere) for places in held]
    return {
        "group": [place.rank for place in firmest],
        "kind": [place.kind for place in firmest],
        "side": [place.side for place in firmest],
        "groups": [" ".join(str(place.rank) for place in places) for places in held],
    }


@dataclass
class _Remainder:
    """The links that earlier groups have left, as flags on the entries of the first graph."""

    graph: Graph
    alive: Flags

    def entries(self, nodes: Nodes, towards: Nodes | None = None) -> Any:
        """The live entries of some nodes, or only those that lead to `towards`."""
        starts = self.graph.indptr[nodes]
        sizes = self.graph.indptr[nodes + 1] - starts
        entries = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        entries = entries[self.alive[entries]]
        return (
            entries if towards is None else entries[np.isin(self.graph.indices[entries], towards)]
        )

    def links_searched(self, node: int, n_nodes: int) -> int:
        """The links of the graph that a group was found in: all, or those of one component."""
        before = np.concatenate(([0], np.cumsum(self.alive)))
        left = Graph(before[self.graph.indptr], self.graph.indices[self.alive])
        component = left.components()
        degrees = left.degrees[component == component[node]]
        return int(degrees.sum()) // 2 if len(degrees) == n_nodes else left.n_links


def _nodegroups_tables(groups: Sequence[WritableGroup], network: Network) -> tuple[str, str]:
    number = _numbering(groups, network)
    texts, _ = spell_labels(network.labels)
    if network.labels.dtype == object:
        texts = ["'" * bool(re.match(f'"|{FORMULA_START}', text)) + text for text in texts]
    ids = texts if network.labels.dtype != object else range(1, network.n_nodes + 1)
    members: list[Sequence[Any]] = [["# NId", "GroupS", "GroupT", "NLabel"]]
    summary: list[Sequence[Any]] = [_SUMMARY_COLUMNS.split()]
    left = _Remainder(network.graph, np.ones(2 * network.n_links, bool))
    for rank, group in enumerate(groups):
        for label, in_s, in_t in _members(group):
            node = number[label]
            members.append([ids[node], rank if in_s else -1, rank if in_t else -1, texts[node]])
        s, t = (np.array([number[label] for label in side]) for side in (group.S, group.T))
        sets = (s, t, np.intersect1d(s, t))
        inside = [len(left.entries(nodes, nodes)) // 2 for nodes in sets]
        m = max(
            left.links_searched(s[0], group.n_nodes)
            if group.in_remainder
            else network.graph.n_links,
            1,
        )
        modularity = [inside[i] / m - (len(left.entries(sets[i])) / (2 * m)) ** 2 for i in (0, 1)]
        sizes = [count for pair in zip(map(len, sets), inside, strict=True) for count in pair]
        scores = [f"{score:.4f}" for score in (group.W, group.tau, *modularity)]
        summary.append(
            [group.n_nodes, m, *sizes, group.links, group.links_out, *scores, _TYPES[group.kind]]
        )
        if group.in_remainder:
            left.alive[np.concatenate((left.entries(s, t), left.entries(t, s)))] = False
    return _tab_separated(members), _tab_separated(summary)


def _tab_separated(rows: list[Sequence[Any]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
