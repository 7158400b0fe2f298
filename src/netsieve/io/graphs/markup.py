"""Read GraphML and GEXF as a stream of XML events.

The readers in networkx would lose the order of links, and refuse mixed direction.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from xml.parsers import expat

from netsieve.errors import InputError
from netsieve.io.assembly import Found, read_marks
from netsieve.io.graphs.declared import Declarations, Edges, typed_value
from netsieve.io.graphs.plain_edges import lift_plain_edges
from netsieve.io.options import Options, option
from netsieve.io.source import Source

_DIRECTIONS = {"true": "directed", "1": "directed", "false": "undirected", "0": "undirected"}
_DIRECTIONS |= {kind: kind for kind in ("directed", "undirected", "mutual")}
_NUMERIC = ("int", "integer", "long", "short", "byte", "float", "double", "bigdecimal")


class _Key(NamedTuple):
    """An attribute that a file declares."""

    name: str
    type: str = "string"


_LABEL = _Key("label")


@dataclass
class _Edge:
    """An edge whose element is still open. `spells` are the times at which it occurs."""

    line: int
    given: dict[str, str]
    spells: list[str] = field(default_factory=list)
    weight_at: dict[str, str] = field(default_factory=dict)


class _Reader:
    """The two formats differ in little but their names for the same things."""

    def __init__(self, source: Source, encoding: str | None) -> None:
        self.source = source
        self.marks: set[str] = set()
        self.ids: list[Any] = []
        self.fields: list[dict[str, Any]] = []
        self.edges: list[tuple[Any, ...]] = []  # With the fields of `Edges`.
        self.lines: dict[str, list[int]] = {"node": [], "edge": []}
        self.open_tags: list[str] = []
        self.open_nodes: list[dict[str, Any]] = []
        self.edge: _Edge | None = None
        self.directions: list[str] = []  # The default of each open graph.
        self.root, self.owner, self.graphs, self.direction = "", "", 0, "undirected"
        # Files by hand leave out the key of the weight.
        self.keys = {("edge", "weight"): _Key("weight")}
        self.key: _Key | None = None  # The one whose value or default is being read.
        self.defaults: dict[tuple[str, str], Any] = {}
        self.text: list[str] = []
        self.parser = parser = expat.ParserCreate(encoding)
        parser.buffer_text = True
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CommentHandler = lambda comment: self.marks.update(read_marks(comment))
        parser.EntityDeclHandler = self.refuse_entity

    def refuse_entity(self, name: str, *details: object) -> None:
        cause = f"it declares the XML entity {name[:40]!r}; entities can expand without end"
        raise self.source.error(self.parser.CurrentLineNumber, cause)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        line, get = self.parser.CurrentLineNumber, attributes.get
        self.open_tags.append(tag)
        self.parser.CharacterDataHandler = None
        if len(self.open_tags) == 1:
            self.root = tag
            if tag not in ("graphml", "gexf"):
                raise self.source.error(line, f"the root is <{tag[:40]}>, not <graphml> or <gexf>")
        elif tag == "edge":
            self.edge = _Edge(line, attributes)
        elif tag == "node":
            self.ids.append(get("id"))
            self.lines["node"].append(line)
            self.fields.append({})
            self.open_nodes.append(self.fields[-1])
            self.assign(_LABEL, get("label"))
        elif tag == "data" and self.open_tags[-2] in ("node", "edge"):
            self.collect(self.keys.get((self.open_tags[-2], get("key", ""))))
        elif tag == "attvalue":
            key = self.keys.get(("edge" if self.edge else "node", get("for") or get("id", "")))
            self.assign(key, get("value"), get("timestamp") or get("start"))
        elif tag in ("spell", "slice") and self.edge:
            self.edge.spells.append(get("timestamp") or get("start") or get("startopen", ""))
        elif tag == "attributes":
            self.owner = get("class", "")
        elif tag in ("key", "attribute"):
            self.define(attributes)
        elif tag == "default":
            self.collect(self.key)
        elif tag == "NodeLabel":  # yEd's
            self.collect(_LABEL)
        elif tag == "graph":
            self.graphs += len(self.open_tags) == 2
            if self.graphs > 1:
                raise self.source.error(line, "a second graph starts; save one graph to a file")
            stated = get("edgedefault") or get("defaultedgetype", "")
            self.directions.append(_DIRECTIONS.get(stated.lower(), self.direction))
            self.direction = self.directions[0]
        elif tag == "hyperedge":
            raise self.source.error(line, "hyperedges are not read; save them one to a line")

    def define(self, attributes: dict[str, str]) -> None:
        get = attributes.get
        self.owner = get("for", "all" if self.root == "graphml" else self.owner)
        name = get("attr.name") or get("title") or get("id", "")
        if name.lower() in ("label", "name", "weight", "time") and self.owner != "node":
            name = name.lower()
        self.key = _Key(name, get("attr.type") or get("type", "string"))
        for owner in ("node", "edge") if self.owner == "all" else (self.owner,):
            if "yfiles.type" not in attributes:
                self.keys[owner, get("id", "")] = self.key

    def collect(self, key: _Key | None) -> None:
        if key:
            self.key, self.text = key, []
            self.parser.CharacterDataHandler = self.text.append

    def end(self, tag: str) -> None:
        tag = self.open_tags.pop()
        if self.parser.CharacterDataHandler and self.key:
            self.parser.CharacterDataHandler = None
            if tag == "default":
                self.defaults[self.owner, self.key.name] = _typed(self.key, "".join(self.text))
            else:
                self.assign(self.key, "".join(self.text))
        elif tag == "edge" and self.edge:
            self.add_edge(self.edge)
            self.edge = None
        elif tag == "node":
            self.open_nodes.pop()
        elif tag == "graph":
            self.directions.pop()

    def assign(self, key: _Key | None, value: str | None, time: str | None = None) -> None:
        if not (key and value):
            return
        if self.edge and key.name == "weight" and time:
            self.edge.weight_at[time] = value
        elif self.edge and key.name in ("weight", "time"):
            self.edge.given[key.name] = value
        elif self.open_nodes and not self.edge:
            self.open_nodes[-1].setdefault(key.name, _typed(key, value))

    def add_edge(self, edge: _Edge) -> None:
        """An interaction for each time of an edge, and one each way if it is mutual."""
        get = edge.given.get
        default = self.directions[-1] if self.directions else self.direction
        direction = _DIRECTIONS.get((get("directed") or get("type", "")).lower(), default)
        ends = get("source"), get("target")
        ways = [ends, ends[::-1]] if direction == "mutual" and ends[0] != ends[1] else [ends]
        times = edge.spells or list(edge.weight_at) or _listed_times(edge.given)
        for time in times or [get("time") or get("timestamp") or get("start") or ""]:
            weight = edge.weight_at.get(time, get("weight"))
            for way in ways:
                self.edges.append((*way, direction == "undirected", weight, time))
                self.lines["edge"].append(edge.line)


def _listed_times(given: dict[str, str]) -> list[str]:
    """GEXF 1.3's timestamps="<[1, 5]>", or the starts of intervals="<[1, 2]; [5, 6]>"."""
    if "timestamps" in given:
        return re.findall(r"[^\s<>\[\],]+", given["timestamps"])
    return re.findall(r"[\[(]\s*([^\s,]+)", given["intervals"]) if "intervals" in given else []


def _typed(key: _Key, text: str) -> Any:
    if key.type == "boolean":
        return text.strip().lower() in ("true", "1")
    if key.type in _NUMERIC:
        return typed_value(text) if text.strip() else None
    return text.strip() if key.name in ("label", "name") else text


def read_markup(source: Source, options: Options) -> Found:
    """The one graph in a GraphML or GEXF file. XML states its own encoding."""
    encoding = "utf-8" if options.encoding else None
    # XML allows nothing before its declaration, but blank lines get there.
    data = re.sub(rb"\A(\s+)(<\?xml[^>]*>)", rb"\2\1", source.data[:4096]) + source.data[4096:]
    # Whatever goes wrong the fast way is met again the plain way, which knows the line.
    with suppress(InputError, UnicodeError):
        if plain := lift_plain_edges(data):
            reader = _parse(replace(source, data=plain.rest), encoding)
            meanings = {key: known.name for (of, key), known in reader.keys.items() if of == "edge"}
            values = {meanings.get(key): texts for key, texts in plain.values.items()}
            if len(reader.edges) == 1 and "time" not in values:
                count, first = len(plain.sources), Edges(*zip(*reader.edges, strict=True))
                reader.lines["edge"] *= count
                undirected = list(first.undirected) * count
                weights = values.get("weight") or [""] * count
                return _found(reader, Edges(plain.sources, plain.targets, undirected, weights))
    reader = _parse(replace(source, data=data), encoding)
    return _found(reader, Edges(*zip(*reader.edges, strict=True)))


def _parse(source: Source, encoding: str | None) -> _Reader:
    reader = _Reader(source, encoding)
    try:
        reader.parser.Parse(source.data, True)
    except expat.ExpatError as error:
        cause = f"bad XML: {expat.ErrorString(error.code)}"
        if cause.endswith("(invalid token)"):
            cause += f"; if the text is not as declared, give {option('encoding', 'cp1252')}"
        raise source.error(error.lineno, cause) from None
    except InputError:
        raise
    except (LookupError, ValueError):
        cause = f"its declared encoding is not read; give one as in {option('encoding', 'gbk')}"
        raise source.error(1, cause) from None
    if not reader.graphs:
        raise source.error(None, "there is no <graph> in it")
    return reader


def _found(reader: _Reader, edges: Edges) -> Found:
    for (owner, name), value in reader.defaults.items():
        if owner in ("edge", "all") and name == "weight":
            edges = edges._replace(weights=[weight or value for weight in edges.weights])
        elif owner in ("node", "all"):
            for node in reader.fields:
                node.setdefault(name, value)
    # GraphML ids are the labels, unless a program made them up: n0, n1, n2. Gephi and Cytoscape
    # number their nodes, and keep labels under the key "label" or "name".
    numbered = any(("node", key) in reader.keys for key in ("label", "name"))
    made_up = re.compile(r"(?:n\d+::)*n\d+" + r"|\d+" * numbered).fullmatch
    naming = ["label"] if reader.root == "gexf" else []
    if not naming and "ids" not in reader.marks and all(made_up(id or "") for id in reader.ids):
        naming = [
            name for node in reader.fields for name in node if name.lower() in ("label", "name")
        ]
    directed, lines = reader.direction != "undirected", reader.lines
    graph = Declarations(reader.ids, reader.fields, edges, directed, lambda of, i: lines[of][i])
    return replace(found := graph.found(reader.source, naming), marks=found.marks | reader.marks)
