"""Read and write Pajek's .net and .paj files.

networkx skips the list forms and further sections, and igraph is too large a dependency for it.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import MODE, Found, link_marks, node_values, read_marks, spell_marks
from netsieve.io.columns import are_integers
from netsieve.io.graphs.declared import choose_labels, parse_weight, typed_value
from netsieve.io.integers import scan_integers
from netsieve.io.labels import spell_labels, typed_labels, unescape
from netsieve.io.node_comments import commented_attributes, node_comments
from netsieve.io.options import Options
from netsieve.io.outputs import write_rows
from netsieve.io.source import Source
from netsieve.network import Interactions, Network, attribute_array

_HEADING = re.compile(rb"\*[ \t]*([A-Za-z]+)(.*)")
# A name without quotes runs up to the coordinates, the shape, a drawing parameter or a time.
_DRAWING = (
    "ellipse|box|diamond|triangle|cross|empty|circle|square|house|man|woman"
    "|[ibl]c|[xy]_fact|s_size|size|l[ar]|l?phi|fos|font|bw|sh|shape|url|[rq]"
)
_VERTEX = re.compile(
    rf'\s*(\S+)\s*(?:"(.*?)"(?!\S)|(\S*(?:[ \t]+(?![-+.\d\["]|(?:{_DRAWING})(?!\S))\S+)*))'
)
_PLAIN_VERTEX = re.compile(r'\n *+([1-9][0-9]{0,9}+) ++"([^"\n]*+)"(?!\S)')
_LINK_SECTIONS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_OTHER_OBJECTS = ("partition", "vector", "permutation", "cluster", "hierarchy")


@dataclass(frozen=True)
class _Section:
    source: Source
    kind: str
    arguments: list[str]
    line: int
    body: bytes

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self.body.decode().split("\n"), self.line):
            if line.strip() and not line.lstrip().startswith(("%", "#", "/*")):
                yield number, line

    def vertex(self, line: int, word: str, n_nodes: int) -> int:
        if not word.isdecimal() or len(word) > 30:
            raise self.source.error(line, f"expected a vertex number, not {word[:40]!r}")
        if not 1 <= int(word) <= n_nodes:
            raise self.source.error(
                line, f"there is no vertex {word}, as only {n_nodes} are declared, from 1"
            )
        return int(word) - 1


def read_pajek(source: Source, options: Options) -> Found:
    """The network in a Pajek file, with the links of all its sections."""
    sections, others = _sections(source)
    if not sections or sections[0].kind != "vertices":
        line = sections[0].line if sections else None
        raise source.error(line, "a Pajek network starts with *Vertices and their number")
    vertices, *link_sections = sections
    counts = vertices.arguments[:2]
    if not counts or not all(count.isdecimal() and len(count) < 30 for count in counts):
        raise source.error(vertices.line, "*Vertices must be followed by their number")
    n_nodes = source.declared_nodes(vertices.line, int(counts[0]))
    first_mode = min(int(counts[1]), n_nodes) if counts[1:] else 0

    marks = read_marks(source.data[:200].partition(b"\n")[0].decode(errors="replace"))
    names = _names(vertices, n_nodes)
    if b"&#" in vertices.body and not marks:
        names = {number: unescape(name) for number, name in names.items()}
    labels, notes = np.arange(1, n_nodes + 1), list[str]()
    if any(names.values()):
        texts, notes = choose_labels(range(1, n_nodes + 1), names)
        labels = typed_labels(texts)

    parts = [_links(section, n_nodes, first_mode) for section in link_sections]
    links = np.concatenate([np.empty((0, 3)), *parts])
    filled = [section for section, part in zip(link_sections, parts, strict=True) if len(part)]
    kinds = {section.kind.removesuffix("list") for section in filled or link_sections[-1:]}
    marks |= {"directed"} if "arcs" in kinds else set()
    edges = np.array([section.kind.startswith("edges") for section in link_sections], bool)
    weights = links[:, 2].copy() if (links[:, 2] != 1).any() or "weights" in marks else None
    ends = links[:, :2].astype(np.int32).ravel()
    attributes = _attributes(others, n_nodes)
    if first_mode:
        attributes[MODE] = (np.arange(n_nodes) >= first_mode).astype(np.int64)
    if marks & {"attributes"}:
        comments = source.data[: source.data.find(b"\n*")].decode().splitlines()
        attributes |= commented_attributes(source, comments, range(1, n_nodes + 1))
    interactions = Interactions(ends, None, "matrix" in kinds and not first_mode, weights)
    interactions = replace(interactions, undirected_rows=edges.repeat(list(map(len, parts))))
    return Found(labels, interactions, marks, attributes, notes=notes)


def _attributes(sections: list[_Section], n_nodes: int) -> dict[str, NDArray[Any]]:
    """The partitions and vectors of a project file. Each has its values under *Vertices."""
    attributes = {}
    for named, body in pairwise(sections):
        values = [typed_value(line.split()[0]) for _, line in body.lines()]
        if named.kind in ("partition", "vector") and len(values) == n_nodes:
            name = " ".join(named.arguments).strip('"') or named.kind
            attributes[name] = attribute_array(values)
    return attributes


def _sections(source: Source) -> tuple[list[_Section], list[_Section]]:
    """The sections of the network, and those of the other objects in a project file."""
    data = source.data
    headings = [
        match
        for match in _HEADING.finditer(data)
        if not data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip()
    ]
    ends = [heading.start() for heading in headings[1:]] + [len(data)]
    network: list[_Section] = []
    others: list[_Section] = []
    in_network, line, counted = True, 1, 0
    for heading, end in zip(headings, ends, strict=False):
        line += data.count(b"\n", counted, heading.start())
        counted, kind = heading.start(), heading[1].decode().lower()
        section = _Section(
            source, kind, heading[2].decode().split(), line, data[heading.end() : end]
        )
        in_network = kind == "network" or (in_network and kind not in _OTHER_OBJECTS)
        if not in_network:
            others.append(section)
        elif kind == "vertices" and network:
            raise source.error(line, "a second network starts; save one network to a file")
        elif kind == "vertices" or kind in _LINK_SECTIONS:
            network.append(section)
        elif kind not in ("network", "description"):
            raise source.error(line, f"*{heading[1][:40].decode()} is not a section of a network")
    return network, others


def _names(section: _Section, n_nodes: int) -> dict[int, str]:
    """The name on each line of *Vertices, by node."""
    body = section.body.decode().rstrip()
    plain = _PLAIN_VERTEX.findall(body)
    names = {int(number) - 1: name for number, name in plain}
    if len(plain) == body.count("\n") and max(names, default=-1) < n_nodes:
        return names
    for line, text in section.lines():
        match = _VERTEX.match(text)
        assert match
        if (match[3] or "").startswith('"'):
            raise section.source.error(line, "a quotation mark is opened and not closed")
        names[section.vertex(line, match[1], n_nodes)] = match[2] or match[3] or ""
    return names


def _links(section: _Section, n_nodes: int, first_mode: int) -> NDArray[np.float64]:
    """Rows of source, target and weight."""
    if section.kind == "matrix":
        return _matrix_links(section, n_nodes, first_mode)
    listed = section.kind.endswith("list")
    if not listed and (plain := _plain_links(section, n_nodes)) is not None:
        return plain
    links: list[tuple[int, int, float]] = []
    for line, text in section.lines():
        first, *words = text.split()
        if first.endswith(":"):  # The number of a relation.
            first, *words = words or [first]
        tail = section.vertex(line, first, n_nodes)
        if listed:
            links += [(tail, section.vertex(line, word.lstrip("-"), n_nodes), 1) for word in words]
            continue
        if not words:
            raise section.source.error(line, "a link needs two vertices")
        weighted = words[1:] and re.match(r"(?i)[-+.\d#]|(?:inf|infinity|nan|n/?a)$", words[1])
        weight = parse_weight(section.source, line, words[1]) if weighted else 1.0
        links.append((tail, section.vertex(line, words[0], n_nodes), weight))
    return np.array(links, np.float64).reshape(-1, 3)


def _plain_links(section: _Section, n_nodes: int) -> NDArray[np.float64] | None:
    """The fast way, for sound lines that all have two numbers, or all three."""
    if not re.search(rb"[0-9]", section.body):
        return None
    rows: NDArray[Any]
    if (lines := scan_integers(section.body)) and len(sizes := lines.sizes[lines.sizes > 0]):
        if (sizes != sizes[0]).any():
            return None
        rows = lines.values.reshape(-1, sizes[0])
    else:
        try:
            rows = np.loadtxt(io.BytesIO(section.body), ndmin=2, comments=None, encoding="ascii")
        except ValueError:
            return None
    ends = rows[:, :2]
    if rows.shape[1] not in (2, 3) or not are_integers(ends) or np.isnan(rows).any():
        return None
    weights = rows[:, 2] if rows.shape[1] == 3 else np.ones(len(rows))
    sound = 1 <= ends.min() <= ends.max() <= n_nodes
    return np.column_stack((ends - 1.0, weights)) if sound else None


def _matrix_links(section: _Section, n_nodes: int, first_mode: int) -> NDArray[np.float64]:
    source = section.source
    cells = [parse_weight(source, n, word) for n, text in section.lines() for word in text.split()]
    height, width = first_mode or n_nodes, n_nodes - first_mode
    if len(cells) != height * width:
        raise source.error(section.line, f"{len(cells):,} cells in a matrix of {height} by {width}")
    matrix = np.reshape(cells, (height, width))
    rows, columns = np.nonzero(matrix)
    return np.column_stack((rows, columns + first_mode, matrix[rows, columns]))


def write_pajek(network: Network, stream: Any) -> None:
    """*Vertices with their labels, then *Arcs or *Edges. Pajek has no place for times."""
    links = replace(network.interactions.as_pairs(), times=None)
    texts, marks = spell_labels(network.labels, reserved='"|&(?=#)')
    attributes, numbers = node_values(network), range(1, network.n_nodes + 1)
    marks |= link_marks(links) | ({"attributes"} if attributes else set())
    cells: list[Any] = [links.ends[::2] + 1, links.ends[1::2] + 1]
    if links.weights is not None:
        if not np.isfinite(links.weights).all():
            raise InputError("Pajek cannot hold an infinite weight; write .graphml, .gexf or .csv")
        cells.append(links.weights)
        marks |= {"weights"} if (links.weights == 1).all() else set()
    lines = [f"% {spell_marks(marks)}"] * bool(marks)
    lines += node_comments("%", numbers, attributes) if attributes else []
    lines += [f"*Vertices {network.n_nodes}", *map('{} "{}"'.format, numbers, texts)]
    stream.write("\n".join([*lines, ""]).encode())
    sections: dict[bytes, Any] = {b"*Arcs\n" if network.directed else b"*Edges\n": slice(None)}
    if links.undirected_rows is not None:
        sections = {b"*Arcs\n": ~links.undirected_rows, b"*Edges\n": links.undirected_rows}
    for heading, rows in sections.items():
        stream.write(heading)
        write_rows(stream, [column[rows] for column in cells], " ")
