"""Read node-link JSON, as networkx, D3, Cytoscape.js, graphology and the JSON Graph Format do."""

import json
from typing import Any

from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations
from netsieve.io.options import Options
from netsieve.io.source import Source
from netsieve.network import label_array


def read_node_link(source: Source, options: Options) -> Found:
    """The graph in a JSON object that has "nodes", and "links" or "edges"."""
    try:
        return _graph(source, json.loads(source.data))
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"bad JSON: {error.msg}") from None
    except (TypeError, AttributeError, KeyError, RecursionError, ValueError) as error:
        if str(error).startswith(source.name):
            raise
        raise source.error(
            None,
            'this JSON is not a node-link graph, which has a list "nodes" of objects with an id '
            'and a list "links" or "edges" of objects with a source and a target',
        ) from None


def _graph(source: Source, document: Any) -> Found:
    if "nodes" not in document:
        document = document.get("elements") or document.get("graph") or document
    links = list(map(_fields, document["links" if "links" in document else "edges"]))
    nodes = document.get("nodes", [])
    if isinstance(nodes, dict):
        nodes = [{**node, "id": key} for key, node in nodes.items()]
    nodes = [_fields(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    ends = [[_hashable(link.get(key, link.get(other))) for link in links] for key, other in _ENDS]
    key = next((key for key in ("id", "key", "name") if all(key in node for node in nodes)), None)
    ids = [_hashable(node.pop(key)) for node in nodes] if key else list(range(len(nodes)))
    linked = dict.fromkeys(ends[0] + ends[1])
    naming = []
    if not nodes:
        ids, nodes = list(linked), [{}] * len(linked)
    elif not linked.keys() <= set(ids) and all(type(end) is int for end in linked):
        # D3 and early networkx give the ends as places in the list of nodes.
        if not any(type(node) is int for node in ids):
            nodes = [{**node, key: name} for node, name in zip(nodes, ids, strict=True)]
            ids, naming = list(range(len(nodes))), [str(key)]
    elif all("SUID" in node for node in nodes):  # Cytoscape's ids are its own.
        naming = ["name"]

    graph = Declarations(source)
    directed = document.get("directed", document.get("options", {}).get("type") == "directed")
    graph.directions = {link.get("directed", directed) is True for link in links or [{}]}
    for node, fields in zip(ids, nodes, strict=True):
        number = graph.add_node(0, node)
        for name, value in fields.items():
            graph.attributes[name][number] = value
    for link, *pair in zip(links, *ends, strict=True):
        value = link.get("value") if type(link.get("value")) in (int, float) else None
        graph.add_link(0, pair[0], pair[1], link.get("weight", value), link.get("time"))
    found = graph.found(naming)
    if not naming:
        found.labels = label_array(ids)  # JSON has types, so "7" stays text.
    return found


_ENDS = (("source", "from"), ("target", "to"))


def _fields(item: dict[str, Any]) -> dict[str, Any]:
    """A node's or a link's fields, with those that some programs put one level down."""
    fields = dict(item)
    for key in ("data", "attributes", "metadata"):
        if isinstance(fields.get(key), dict):
            fields = fields.pop(key) | fields
    return fields


def _hashable(node: Any) -> Any:
    return tuple(map(_hashable, node)) if isinstance(node, list) else node
