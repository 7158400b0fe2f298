"""Read node-link JSON, as networkx, D3, Cytoscape.js, graphology and the JSON Graph Format do."""

import json
from typing import Any

from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations, Edges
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
    document = _unwrapped(source, document)
    links = list(map(_fields, document["links" if "links" in document else "edges"]))
    nodes = document.get("nodes", [])
    if isinstance(nodes, dict):
        nodes = [{**node, "id": key} for key, node in nodes.items()]
    ends = [[_hashable(link.get(key, link.get(other))) for link in links] for key, other in _ENDS]
    linked = dict.fromkeys(ends[0] + ends[1])
    nodes = [_fields(n) if isinstance(n, dict) else {"id": n} for n in nodes or linked]
    key = next((key for key in ("id", "key", "name") if all(key in node for node in nodes)), None)
    if not key or _are_places(list(linked), [node[key] for node in nodes], key):
        ids, naming = list(range(len(nodes))), [key] if key else []
    else:
        ids = [_hashable(node.pop(key)) for node in nodes]
        naming = ["name"] * all("SUID" in node for node in nodes)  # Cytoscape's ids are its own.

    directed = document.get("directed") is True
    undirected = [link.get("undirected") or not link.get("directed", directed) for link in links]
    values = [
        link.get("value") if type(link.get("value")) in (int, float) else None for link in links
    ]
    weights = [link.get("weight", value) for link, value in zip(links, values, strict=True)]
    edges = Edges(ends[0], ends[1], undirected, weights, [link.get("time") for link in links])
    found = Declarations(ids, nodes, edges, directed).found(source, naming)
    if not naming:
        found.labels = label_array(ids)  # JSON has types, so "7" stays text.
    return found


def _are_places(ends: list[Any], ids: list[Any], key: str) -> bool:
    """Whether ends are places in the list of nodes, as in D3, and cannot be meant as their ids."""
    numbered = bool(ends) and all(type(end) is int for end in ends)
    if not numbered or any(isinstance(node, int | float) for node in ids):
        return False
    return key == "name" or not set(map(str, ends)) <= set(map(str, ids))


def _unwrapped(source: Source, document: Any) -> dict[str, Any]:
    """The object with the nodes and the links, and with the direction that its dialect implies."""
    if isinstance(document, dict):
        document = document.get("elements", document)
    if isinstance(document, list):  # Cytoscape.js may list nodes and links together.
        edges = [item for item in document if "source" in _fields(item)]
        return {
            "nodes": [i for i in document if "source" not in _fields(i)],
            "edges": edges or None,
        }
    if "nodes" not in document and ("graph" in document or "graphs" in document):
        graphs = document["graphs"] if "graphs" in document else [document["graph"]]
        if len(graphs) != 1:
            raise source.error(None, f"it holds {len(graphs)} graphs; save one graph to a file")
        return {"directed": True} | graphs[0]  # The JSON Graph Format's default.
    return {"directed": document.get("options", {}).get("type") in ("directed", "mixed")} | document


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
