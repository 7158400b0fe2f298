"""Write edge lists and CSV."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import link_marks, link_values, node_values, spell_marks
from netsieve.io.columns import cell_column
from netsieve.io.labels import spell_labels, storable
from netsieve.io.node_comments import node_comments
from netsieve.io.outputs import PathLike, csv_cell, open_output, write_rows
from netsieve.io.source import FORMAT_OF_SUFFIX, bare_suffix
from netsieve.network import Interactions, Network


def write_edgelist(network: Network, stream: Any) -> None:
    """One interaction a line with tabs between its cells, under a few comment lines."""
    links, attributes = network.interactions, node_values(network)
    names, marks = _names(network, reserved=r'^[#%]|^/(?=/ )|"')
    marks |= link_marks(links) | {"directed" if network.directed else "undirected"}
    marks |= set() if links.offsets is None else {"casts"}
    listed = names if attributes else names[_unlinked(network, links)]
    lines = [f"# {spell_marks(marks)}", *node_comments("#", listed.tolist(), attributes)]
    if links.offsets is not None:
        members = list(map(str, names[links.ends].tolist()))
        lines += ["\t".join(members[a:b]) for a, b in pairwise(links.offsets.tolist())]
        stream.write("\n".join([*lines, ""]).encode())
        return
    columns = {"source": names[links.ends[::2]], "target": names[links.ends[1::2]]}
    columns |= link_cells(links) | (
        {} if links.undirected_rows is None else {"type": _types(links)}
    )
    stream.write("\n".join([*lines, "# " + "\t".join(columns), ""]).encode())
    write_rows(stream, columns.values(), "\t")


def write_csv(network: Network, stream: Any) -> None:
    """Gephi's edge table, with the attributes of both ends in each row.

    A node without links gets a row of the type Node.
    """
    links = network.interactions.as_pairs()
    names, marks = _names(network)
    marks |= link_marks(links) | ({"directed"} if network.directed and not len(links) else set())
    names = _cells(names) if names.dtype == object else names
    sources, targets, lone = links.ends[::2], links.ends[1::2], _unlinked(network, links)
    # For each column, its cells in the rows of links and in the rows of nodes.
    columns: dict[str, tuple[Any, Any]] = {
        "Source": (names[sources], names[lone]),
        "Target": (names[targets], ""),
    }
    for name, values in link_cells(links).items():
        columns[name.title()] = (_cells(values) if values.dtype == object else values, "")
    columns["Type"] = (_types(links), "Node")
    for name, values in node_values(network).items():
        cells = _cells(values)
        columns[f"Source: {storable(name)}"] = (cells[sources], cells[lone])
        columns[f"Target: {storable(name)}"] = (cells[targets], "")
    if marks:
        columns["netsieve"] = (" ".join(sorted(marks)),) * 2
    stream.write(f"{','.join(map(csv_cell, columns))}\n".encode())
    for rows in zip(*columns.values(), strict=True):
        write_rows(stream, rows, ",")


def write_chunks(
    chunks: Iterable[NDArray[np.integer]], path: PathLike, *, directed: bool = False
) -> int:
    """Stream (m, k) arrays of integer labels to an edge list, and return the number of rows.

    Each row is one interaction. The file is compressed as its name asks, and is
    CSV if its name says so. "-" is standard output.
    """
    named = FORMAT_OF_SUFFIX.get(bare_suffix(str(path)), "edgelist")
    if named not in ("edgelist", "csv"):
        raise InputError(f"{path}: only an edge list or CSV can be streamed; name it .txt or .csv")
    rows, extra = 0, dict[str, str]()
    with open_output(path) as stream:
        for number, chunk in enumerate(chunks):
            as_csv = named == "csv" and chunk.shape[1] == 2
            if number == 0 and as_csv:
                if directed:
                    extra["Type"] = "Directed"
                elif link_marks(Interactions(chunk.astype(np.int32).ravel())):
                    extra["netsieve"] = "repeats"
                stream.write(f"{','.join(['Source', 'Target', *extra])}\n".encode())
            elif number == 0:
                kind = "repeats" if chunk.shape[1] == 2 else "casts"
                marks = spell_marks([kind, "directed" if directed else "undirected"])
                stream.write(f"# {marks}\n".encode())
            write_rows(stream, [*chunk.T, *extra.values()], "," if as_csv else "\t")
            rows += len(chunk)
    return rows


def link_cells(links: Interactions) -> dict[str, NDArray[Any]]:
    """The weights and the times as numbers, or as text without line breaks."""
    values = link_values(links)
    if "time" in values and values["time"].dtype.kind in "MO":
        texts = (" ".join(str(time).split()) for time in values["time"])
        values["time"] = cell_column("" if text in ("None", "NaT") else text for text in texts)
    return values


def _types(links: Interactions) -> Any:
    """Gephi's word for the direction of all the links, or of each."""
    if links.undirected_rows is None:
        return "Directed" if links.directed else "Undirected"
    return np.where(links.undirected_rows, "Undirected", "Directed")


def _cells(values: NDArray[Any]) -> NDArray[Any]:
    return cell_column(storable(csv_cell(value)) for value in values.tolist())


def _names(network: Network, reserved: str = "") -> tuple[NDArray[Any], set[str]]:
    if network.labels.dtype != object:
        return network.labels, set()
    texts, marks = spell_labels(network.labels, reserved)
    if all(type(label) is int for label in network.labels):
        return network.labels, marks
    return cell_column(texts), marks


def _unlinked(network: Network, interactions: Interactions) -> NDArray[np.intp]:
    return np.flatnonzero(np.bincount(interactions.ends, minlength=network.n_nodes) == 0)
