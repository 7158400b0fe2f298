"""Write GraphML and GEXF. The writers in networkx are slow, and reorder links."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import link_marks, node_values, spell_marks
from netsieve.io.columns import cell_column
from netsieve.io.edgelist_writing import link_cells
from netsieve.io.labels import spell_labels, storable
from netsieve.io.outputs import write_lines
from netsieve.network import Interactions, Network, attribute_array

NodeAttributes: TypeAlias = Mapping[str, Sequence[Any]]
"""For each attribute's name, one value a node."""

_TYPES = {"i": "long", "u": "long", "f": "double", "b": "boolean"}
_INFINITIES = {"inf": "INF", "-inf": "-INF"}  # As XML Schema spells them.


def write_graphml(network: Network, stream: Any, attributes: NodeAttributes | None = None) -> None:
    """GraphML whose node ids are the labels, with the network's attributes and further ones."""
    ids, links, nodes = _start(network, stream, attributes)
    edges, value = link_cells(links), '<data key="{}">{}</data>'
    lines = ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for owner, columns in (("node", nodes), ("edge", edges)):
        for key, (name, values) in zip(_keys(owner, columns), columns.items(), strict=True):
            names = f'attr.name="{_text(name)}" attr.type="{_type(values)}"'
            lines.append(f'<key id="{key}" for="{owner}" {names}/>')
    _write(stream, *lines, f'<graph edgedefault="{_direction(links)}">')
    write_lines(stream, '<node id="', ids, '">', *_values(value, "node", nodes), "</node>")
    outer = _ends(ids, links, ' directed="false"')
    write_lines(stream, "<edge", *outer, ">", *_values(value, "edge", edges), "</edge>")
    _write(stream, "</graph>", "</graphml>")


def write_gexf(network: Network, stream: Any, attributes: NodeAttributes | None = None) -> None:
    """GEXF 1.2, which Gephi and networkx both read."""
    ids, links, nodes = _start(network, stream, attributes)
    edges = link_cells(links)
    weight = {"weight": edges.pop("weight")} if "weight" in edges else {}
    lines = ['<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">']
    lines.append(f'<graph defaultedgetype="{_direction(links)}">')
    inner: dict[str, list[Any]] = {"node": [], "edge": []}
    for owner, columns in (("node", nodes), ("edge", edges)):
        if columns:
            lines.append(f'<attributes class="{owner}">')
            for key, (name, values) in zip(_keys(owner, columns), columns.items(), strict=True):
                lines.append(
                    f'<attribute id="{key}" title="{_text(name)}" type="{_type(values)}"/>'
                )
            lines.append("</attributes>")
            pieces = _values('<attvalue for="{}" value="{}"/>', owner, columns)
            inner[owner] = ["<attvalues>", *pieces, "</attvalues>"]
    _write(stream, *lines, "<nodes>")
    write_lines(stream, '<node id="', ids, '" label="', ids, '">', *inner["node"], "</node>")
    _write(stream, "</nodes>", "<edges>")
    outer = [*_ends(ids, links, ' type="undirected"'), *_values(' {}="{}"', "edge", weight), ">"]
    write_lines(stream, '<edge id="', np.arange(len(links)), '"', *outer, *inner["edge"], "</edge>")
    _write(stream, "</edges>", "</graph>", "</gexf>")


def _start(
    network: Network, stream: Any, further: NodeAttributes | None
) -> tuple[NDArray[Any], Interactions, dict[str, NDArray[Any]]]:
    """Write the top of the file, and return the ids, the links and the nodes' attributes."""
    links, nodes = network.interactions.as_pairs(), node_values(network)
    for name, values in (further or {}).items():
        if name in nodes:  # The network's own attribute must not be lost.
            nodes[f"{name} (input)"] = nodes[name]
        nodes[name] = attribute_array(values)
    texts, marks = spell_labels(network.labels)
    marks |= link_marks(links)
    marks |= {"ids"} if {"label", "name"} & set(map(str.lower, nodes)) else set()
    _write(stream, '<?xml version="1.0" encoding="UTF-8"?>')
    _write(stream, *[f"<!-- {spell_marks(marks)} -->"] * bool(marks))
    return cell_column(map(escape, texts)), links, nodes


def _write(stream: Any, *lines: str) -> None:
    stream.write("".join(f"{line}\n" for line in lines).encode())


def _direction(links: Interactions) -> str:
    return "directed" if links.directed else "undirected"


def _keys(owner: str, columns: Mapping[str, Any]) -> list[str]:
    return list(columns) if owner == "edge" else [f"a{i}" for i in range(len(columns))]


def _type(values: NDArray[Any]) -> str:
    if values.dtype == object and set(map(type, values)) == {bool, type(None)}:
        return "boolean"
    return _TYPES.get(values.dtype.kind, "string")


def _text(value: Any) -> str:
    if isinstance(value, bool | float):
        return _INFINITIES.get(str(value), str(value).lower())
    text = escape(storable(str(value)))
    return text.replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#9;")


def _values(template: str, owner: str, columns: Mapping[str, NDArray[Any]]) -> list[Any]:
    """The pieces that put each key and its values in `template`. A missing value is left out."""
    pieces: list[Any] = []
    for key, values in zip(_keys(owner, columns), columns.values(), strict=True):
        if values.dtype.kind in "iuf" and np.isfinite(values).all():
            before, between, after = template.split("{}")
            pieces += [f"{before}{key}{between}", values, after]
        else:
            cells = [None if isinstance(c, float) and c != c else c for c in values.tolist()]
            given = ("" if c is None else template.format(key, _text(c)) for c in cells)
            pieces.append(cell_column(given))
    return pieces


def _ends(ids: NDArray[Any], links: Interactions, undirected: str) -> list[Any]:
    """The pieces that give each link's ends, and mark the `undirected` ones among arcs."""
    mixed = "" if links.undirected_rows is None else np.where(links.undirected_rows, undirected, "")
    return [' source="', ids[links.ends[::2]], '" target="', ids[links.ends[1::2]], '"', mixed]
