"""Lift the edges out of GraphML or GEXF in one pass, where a program wrote them all alike.

That is four times as fast as expat, which makes a Python call for each element.
"""

import re
from typing import NamedTuple

_FIRST_EDGE = re.compile(
    r"""<edge(?:\s+(?:id|label|source|target|weight)="[^"<&]*")+\s*"""
    r"""(?:/>|>(?:\s*<data key="[^"<&]*">[^<&]*</data>)*\s*</edge>)"""
)
_VALUE = re.compile(r"""(?<=\s)(\w+)="[^"]*"(?!>[^<]*</data>)|<data key="([^"]*)">[^<]*""")


class PlainEdges(NamedTuple):
    """The ends of the edges, their values under each key, and the file with only its first edge."""

    sources: list[str]
    targets: list[str]
    values: dict[str, list[str]]
    rest: bytes


def lift_plain_edges(data: bytes) -> PlainEdges | None:
    """The edges, if all differ from the first only in their values and stand in one graph."""
    text = data.decode()
    start = re.search(r"<edge\s", text)
    first = _FIRST_EDGE.match(text, start.start()) if start else None
    if not first or "<![" in text or "mutual" in text[: first.start()]:
        return None
    pattern, keys, done = "", [], 0
    for value in _VALUE.finditer(first[0]):
        name, key = value.groups()
        pattern += re.escape(first[0][done : value.start()])
        if name in ("id", "label"):
            pattern += f'{name}="[^"]*+"'
        else:
            pattern += f'{name}="([^"]*+)"' if name else f'<data key="{re.escape(key)}">([^<]*+)'
            keys.append(name or key)
        done = value.end()
    pattern += re.escape(first[0][done:]) + r"\s*+"
    parts, step = re.split(pattern, text[first.start() :]), len(keys) + 1
    # Anything between two edges, such as a comment or the end of a graph, is for expat.
    if len(parts) == 1 or any(parts[:-1:step]) or not {"source", "target"} <= set(keys):
        return None
    columns = {key: parts[place::step] for place, key in enumerate(keys, 1)}
    escaped = "&" in text and any("&" in "".join(cells) for cells in columns.values())
    if escaped or len(columns) < len(keys):
        return None
    sources, targets = columns.pop("source"), columns.pop("target")
    return PlainEdges(sources, targets, columns, (text[: first.end()] + parts[-1]).encode())
