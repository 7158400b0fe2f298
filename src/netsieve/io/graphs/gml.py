"""Read GML. The parser in networkx refuses repeated links and text that is not ASCII."""

from __future__ import annotations

import html
import re
from contextlib import suppress

from netsieve.errors import InputError
from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations, typed_value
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
            return graph.found(_NAMING)
    return _parse(source, text).found(_NAMING)


def _with_plain_edges(source: Source, text: str) -> Declarations | None:
    """The graph, if every edge is two ids and at most a weight, and none can be in a comment."""
    if "#" in text and re.search('(?<![&"])#', text):
        return None
    parts = _PLAIN_EDGE.split(text)
    graph = _parse(source, " ".join(filter(None, parts[::4])))
    if graph.lines:
        return None
    weights = [weight or "1" for weight in parts[3::4]] if any(parts[3::4]) else []
    graph.add_plain_links(parts[1::4], parts[2::4], weights)
    return graph


def _parse(source: Source, text: str) -> Declarations:
    graph = Declarations(source)
    open_lists: list[tuple[str, int, dict[str, str]]] = [("", 1, {})]
    graphs, line, counted = 0, 1, 0
    for token in _TOKEN.finditer(text):
        key, value, closing, stray = token.groups()
        if value and value != "[":
            open_lists[-1][2][key.lower() if key.lower() in _OWN_KEYS else key] = value
            continue
        line += text.count("\n", counted, token.end())
        counted = token.end()
        if value:
            open_lists.append((key.lower(), line, {}))
            graphs += len(open_lists) == 2 and key.lower() == "graph"
            if graphs > 1:
                raise source.error(line, "a second graph starts; save one graph to a file")
        elif stray or (closing and len(open_lists) == 1):
            raise source.error(line, f"expected a key and its value, not {stray or closing!r}")
        elif closing:
            kind, start, fields = open_lists.pop()
            if len(open_lists) == 2 and open_lists[1][0] == "graph":
                _declare(graph, kind, start, fields)
            elif len(open_lists) == 1 and kind == "graph":
                stated = "directed" in fields or not graph.directions
                graph.directions |= {_is_directed(fields)} if stated else set()
    if len(open_lists) > 1:
        kind, start, _ = open_lists[-1]
        raise source.error(start, f"the list {kind[:40]!r} is not closed; is the file cut short?")
    if not graphs:
        raise source.error(None, "there is no GML graph in it")
    return graph


def _declare(graph: Declarations, kind: str, line: int, fields: dict[str, str]) -> None:
    if kind == "node":
        node = graph.add_node(line, _text(fields, "id"))
        for key, value in fields.items():
            if key != "id":
                is_text = value[0] == '"' or key in _NAMING
                graph.attributes[key][node] = _text(fields, key) if is_text else typed_value(value)
    elif kind == "edge":
        weight = _text(fields, "weight")
        if weight is None and is_number(fields.get("value", "")):
            weight = fields["value"]
        ends = _text(fields, "source"), _text(fields, "target")
        graph.add_link(line, *ends, weight, _text(fields, "time"))
        if "directed" in fields:  # Gephi says it of each edge.
            graph.directions.add(_is_directed(fields))


def _is_directed(fields: dict[str, str]) -> bool:
    return _text(fields, "directed") in ("1", "true")


def _text(fields: dict[str, str], key: str) -> str | None:
    value = fields.get(key)
    if value is None or value[0] != '"':
        return value
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value[1:-1])
