"""Read GraphML and GEXF. networkx would lose the order of links, and refuses mixed direction."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from netsieve.errors import InputError
from netsieve.io.assembly import Found, read_marks
from netsieve.io.graphs.declared import Declarations, Edges, typed_value
from netsieve.io.graphs.plain_edges import PlainEdges, lift_plain_edges
from netsieve.io.options import Options, option
from netsieve.io.source import Source

_DIRECTIONS = {"true": "directed", "1": "directed", "false": "undirected", "0": "undirected"}
_DIRECTIONS |= {kind: kind for kind in ("directed", "undirected", "mutual")}
_NUMERIC = ("int", "integer", "long", "short", "byte", "float", "double", "bigdecimal")


def read_markup(source: Source, options: Options) -> Found:
    """The one graph in a GraphML or GEXF file. XML states its own encoding."""
    # Whatever goes wrong the fast way is met again the plain way, which knows the line.
    with suppress(InputError, UnicodeError):
        if plain := lift_plain_edges(source.data):
            return _read(replace(source, data=plain.rest), options, plain)
    return _read(source, options, None)


def _read(source: Source, options: Options, plain: PlainEdges | None) -> Found:
    def line_of(tag: str, index: int) -> int | None:
        starts = re.finditer(rb"<(?:\w+:)?%b[\s/>]" % tag.encode(), source.data)
        return next((source.line_at(start.start()) for start in islice(starts, index, None)), None)

    root, marks = _parse(source, "utf-8" if options.encoding else None)
    if root.tag not in ("graphml", "gexf"):
        raise source.error(None, f"the root is <{root.tag[:40]}>, not <graphml> or <gexf>")
    if len(graphs := root.findall("graph")) != 1:
        raise source.error(None, f"it holds {len(graphs)} graphs; save one graph to a file")
    if next(root.iter("hyperedge"), None) is not None:
        raise source.error(line_of("hyperedge", 0), "hyperedges are not read; save one to a line")
    default = _direction(graphs[0].get("edgedefault") or graphs[0].get("defaultedgetype"))
    nodes, keys = list(root.iter("node")), _keys(root, "node")
    ids, fields = [node.get("id") for node in nodes], [_fields(node, keys) for node in nodes]
    edges = (_gexf_edges if root.tag == "gexf" else _graphml_edges)(root, default)
    if plain:
        edges = _like_the_first(root, edges, plain)
    # GraphML ids are the labels, unless a program made them up: n0, n1, n2. Gephi and Cytoscape
    # number their nodes, and keep labels under the key "label" or "name".
    made_up = r"(?:n\d+::)*n\d+" + r"|\d+" * ("label" in keys or "name" in keys)
    naming = ["label"] if root.tag == "gexf" else []
    if not naming and "ids" not in marks and all(re.fullmatch(made_up, id or "") for id in ids):
        naming = [name for node in fields for name in node if name.lower() in ("label", "name")]
    graph = Declarations(ids, fields, edges, default != "undirected", line_of)
    found = graph.found(source, naming)
    found.marks |= marks
    return found


def _like_the_first(root: Element, first: Edges, plain: PlainEdges) -> Edges:
    """The edges that were lifted out of a file, where the tree holds only the `first`."""
    count, keys = len(plain.sources), {*_edge_key(root, "weight")[0], "weight"}
    given = [texts for key, texts in plain.values.items() if key in keys]
    weights = given[-1] if given else list(first.weights) * count
    if len(first.sources) != 1 or "" in weights or _edge_key(root, "time")[0] & set(plain.values):
        raise InputError("the edges are not plain")
    return Edges(plain.sources, plain.targets, list(first.undirected) * count, weights)


def _parse(source: Source, encoding: str | None) -> tuple[Element, set[str]]:
    """The tree and the marks in its comments. Namespaces, often left undeclared, are dropped."""

    def refuse_entity(name: str, *details: object) -> None:
        cause = f"it declares the XML entity {name[:40]!r}; entities can expand without end"
        raise source.error(parser.CurrentLineNumber, cause)

    tree, parser, marks = TreeBuilder(), expat.ParserCreate(encoding), set[str]()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler, parser.buffer_text = tree.data, True
    parser.CommentHandler = lambda comment: marks.update(read_marks(comment))
    parser.EntityDeclHandler = refuse_entity
    # XML allows nothing before its declaration, but blank lines get there.
    data = re.sub(rb"\A(\s+)(<\?xml[^>]*>)", rb"\2\1", source.data[:4096]) + source.data[4096:]
    try:
        for start in range(0, len(data), 1 << 20):  # In pieces, so that Ctrl-C is heard.
            parser.Parse(data[start : start + (1 << 20)], start + (1 << 20) >= len(data))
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
    for element in (root := tree.close()).iter():
        if ":" in element.tag:
            element.tag = element.tag.rpartition(":")[2]
    return root, marks


def _direction(stated: str | None, default: str = "undirected") -> str:
    return _DIRECTIONS.get(stated.lower(), default) if stated else default


def _keys(root: Element, owner: str) -> dict[str | None, Element]:
    """The attributes that a file declares for nodes or edges, by id, but for yEd's drawings."""
    keys = [key for key in root.findall("key") if key.get("for", "all") in (owner, "all")]
    keys += root.findall(f"graph/attributes[@class='{owner}']/attribute")
    return {key.get("id"): key for key in keys if "yfiles.type" not in key.attrib}


def _name(key: Element) -> str:
    return key.get("attr.name") or key.get("title") or key.get("id", "")


def _values(element: Element) -> list[tuple[str | None, str | None, str | None]]:
    """The key, the text and the time of each value of a node or an edge."""
    return [(data.get("key"), data.text, None) for data in element.findall("data")] + [
        (value.get("for") or value.get("id"), value.get("value"), _time(value))
        for values in element.findall("attvalues")
        for value in values
    ]


def _time(element: Element) -> str | None:
    return element.get("timestamp") or element.get("start") or element.get("startopen")


def _fields(node: Element, keys: dict[str | None, Element]) -> dict[str, Any]:
    """A node's attributes: the first value of each, or else its default."""
    label = (
        node.get("label") or node.findtext("data//NodeLabel", "").strip()
    )  # The second is yEd's.
    fields: dict[str, Any] = {"label": label.strip()} if label else {}
    given = [(keys.get(id), text) for id, text, _ in _values(node)]
    for key, text in given + [(key, key.findtext("default")) for key in keys.values()]:
        if key is not None and text:
            fields.setdefault(_name(key), _typed(key, text))
    return fields


def _typed(key: Element, text: str) -> Any:
    kind = key.get("attr.type") or key.get("type")
    if kind == "boolean":
        return text.strip().lower() in ("true", "1")
    if kind in _NUMERIC:
        return typed_value(text) if text.strip() else None
    return text.strip() if _name(key) in ("label", "name") else text


def _edge_key(root: Element, name: str) -> tuple[set[str | None], str | None]:
    """The ids and the default of the weight or the time. Files by hand leave out the key."""
    keys = {id: key for id, key in _keys(root, "edge").items() if _name(key).lower() == name}
    return set(keys) or {name}, next((key.findtext("default") for key in keys.values()), None)


def _graphml_edges(root: Element, default: str) -> Edges:
    def column(name: str) -> list[str | None]:
        ids, otherwise = _edge_key(root, name)
        given = {e: data.text for e in filled for data in e if data.get("key") in ids}
        return [given.get(edge) or edge.get(name, otherwise) for edge in edges]

    edges = list(root.iter("edge"))
    filled = list(filter(len, edges))
    stated: dict[Element, str | None] = {}
    for graph in root.iter("graph"):  # A nested graph has a default of its own.
        stated |= dict.fromkeys(graph.findall("edge"), graph.get("edgedefault"))
    return Edges(
        [edge.get("source") for edge in edges],
        [edge.get("target") for edge in edges],
        [_direction(e.get("directed") or stated.get(e), default) == "undirected" for e in edges],
        column("weight"),
        column("time"),
    )


def _gexf_edges(root: Element, default: str) -> Edges:
    """An interaction for each time of an edge, and one each way if it is mutual."""
    (weight_ids, otherwise), (time_ids, _) = _edge_key(root, "weight"), _edge_key(root, "time")
    rows = []
    for edge in root.iter("edge"):
        values = _values(edge) if len(edge) else []
        weight_at = {time: text for id, text, time in values if id in weight_ids and text}
        weight = weight_at.pop(None, edge.get("weight", otherwise))
        times = [
            _time(spell) for group in edge for spell in group if spell.tag in ("spell", "slice")
        ]
        times = times or list(weight_at) or [text for id, text, _ in values if id in time_ids]
        direction, ends = (
            _direction(edge.get("type"), default),
            (edge.get("source"), edge.get("target")),
        )
        ways = [ends, ends[::-1]] if direction == "mutual" and ends[0] != ends[1] else [ends]
        for time in times or _listed_times(edge) or [_time(edge)]:
            facts = direction == "undirected", weight_at.get(time, weight), time
            rows += [way + facts for way in ways]
    return Edges(*zip(*rows, strict=True))


def _listed_times(edge: Element) -> list[str | None]:
    """GEXF 1.3's timestamps="<[1, 5]>", or the starts of intervals="<[1, 2]; [5, 6]>"."""
    if listed := edge.get("timestamps"):
        return re.findall(r"[^\s<>\[\],]+", listed)
    return re.findall(r"[\[(]\s*([^\s,]+)", listed) if (listed := edge.get("intervals")) else []
