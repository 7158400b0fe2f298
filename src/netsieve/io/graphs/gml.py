"""Read GML. The parser in networkx refuses repeated links and text that is not ASCII."""

from __future__ import annotations

import html
import re
from contextlib import suppress
from typing import Any

from netsieve.errors import InputError
from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations, Edges, typed_value
from netsieve.io.options import Options
from netsieve.io.source import Source
from netsieve.io.tables.headers import is_number

# Blanks and comments, then a key with its value or its "[", or a "]", or anything else.
_TOKEN = re.compile(
    r'(?:\s|#[^\n]*+)*+(?:([^\W\d][\w.-]*+)\s*+(\[|"[^"]*+"|[^\s\[\]"]++)|(\])|(\S{1,40})|\Z)'
)
_PLAIN_EDGE = re.compile(
    r"edge(?<!\Sedge)\s*+\[\s*+(?:id \d++\s++)?+source (\d++)\s++target (\d++)\s++"
    r"(?:(?:weight|value) (-?[0-9]++(?:\.[0-9]++)?+)\s++)?+\]\s*+"
)
_NAMING = ("label", "name")
_OWN_KEYS = {*_NAMING, "id", "source", "target", "directed", "weight", "value", "time"}
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")


def read_gml(source: Source, options: Options) -> Found:
    """The one graph in a GML file. Weights are an edge's `weight`, or else its `value`."""
    text = source.data.decode()
    # Whatever goes wrong the fast way is met again the plain way, which knows the line.
    with suppress(InputError):
        if graph := _with_plain_edges(source, text):
            return graph.found(source, _NAMING)
    return _parse(source, text).found(source, _NAMING)


def _with_plain_edges(source: Source, text: str) -> Declarations | None:
    """The graph, if every edge is two ids and at most a weight, and none can be in a comment."""
    if "#" in text and re.search('(?<![&"])#', text):
        return None
    parts = _PLAIN_EDGE.split(text)
    graph = _parse(source, " ".join(filter(None, parts[::4])))
    undirected = [not graph.directed] * (len(parts) // 4)
    edges = Edges(parts[1::4], parts[2::4], undirected, parts[3::4])
    return None if graph.edges.sources else graph._replace(edges=edges, line_of=lambda *_: None)


def _parse(source: Source, text: str) -> Declarations:
    items: dict[str, list[tuple[int, dict[str, str]]]] = {"graph": [], "node": [], "edge": []}
    open_lists: list[tuple[str, int, dict[str, str]]] = [("", 1, {})]
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        key, value, closing, stray = token.groups()
        if value and value != "[":
            open_lists[-1][2][key.lower() if key.lower() in _OWN_KEYS else key] = value
            continue
        line += text.count("\n", counted, token.end())
        counted = token.end()
        if value:
            open_lists.append((key.lower(), line, {}))
        elif stray or (closing and len(open_lists) == 1):
            raise source.error(line, f"expected a key and its value, not {stray or closing!r}")
        elif closing:
            kind, start, fields = open_lists.pop()
            inside = len(open_lists) == 2 and open_lists[1][0] == "graph"
            if kind in items and (len(open_lists) == 1 if kind == "graph" else inside):
                items[kind].append((start, fields))
    if len(open_lists) > 1:
        kind, start, _ = open_lists[-1]
        raise source.error(start, f"the list {kind[:40]!r} is not closed; is the file cut short?")
    graphs, nodes, edges = ([fields for _, fields in listed] for listed in items.values())
    if len(graphs) != 1:
        raise source.error(None, f"it holds {len(graphs)} GML graphs; save one graph to a file")
    directed = _is_directed(graphs[0], False)
    return Declarations(
        [_text(node, "id") for node in nodes],
        [{key: _value(node, key) for key in node if key != "id"} for node in nodes],
        Edges(
            [_text(edge, "source") for edge in edges],
            [_text(edge, "target") for edge in edges],
            [not _is_directed(edge, directed) for edge in edges],  # Gephi says it of each edge.
            [_text(edge, "value" if _has_only_value(edge) else "weight") for edge in edges],
            [_text(edge, "time") for edge in edges],
        ),
        directed,
        lambda kind, index: items[kind][index][0],
    )


def _has_only_value(edge: dict[str, str]) -> bool:
    return "weight" not in edge and is_number(edge.get("value", ""))


def _is_directed(fields: dict[str, str], default: bool) -> bool:
    return _text(fields, "directed") in ("1", "true") if "directed" in fields else default


def _value(node: dict[str, str], key: str) -> Any:
    return _text(node, key) if node[key][0] == '"' or key in _NAMING else typed_value(node[key])


def _text(fields: dict[str, str], key: str) -> str | None:
    value = fields.get(key)
    if value is None or value[0] != '"':
        return value
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value[1:-1])
