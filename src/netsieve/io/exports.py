"""Give a network back as another library's object."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from importlib import import_module
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import as_pairs, link_keys, link_values
from netsieve.io.foreign import NetworkLike, as_network, igraph_labels
from netsieve.network import Network
from netsieve.results import Result

if TYPE_CHECKING:
    import polars as pl
    from scipy.sparse import csr_array

Attributes = dict[str, Any]


def to_networkx(network: NetworkLike) -> Any:
    """A networkx graph, which is a multigraph if links repeat.

    A sample of a networkx or igraph graph gets copies of its graph, node and edge attributes.

    >>> list(to_networkx([("a", "b", 2.5)]).edges(data=True))
    [('a', 'b', {'weight': 2.5})]
    """
    nx, network = _library("networkx"), as_network(network)
    whole, nodes, links = _attributes(network)
    multiple = _has_repeats(network) or (
        _original(network, "networkx") is not None and network.origin.graph.is_multigraph()
    )
    graph = getattr(nx, "Multi" * multiple + "Di" * network.directed + "Graph")()
    graph.graph.update(whole)
    graph.add_nodes_from(zip(network.labels.tolist(), nodes, strict=True))
    graph.add_edges_from(zip(*_end_labels(network), *([links] if any(links) else []), strict=True))
    return graph


def to_igraph(network: NetworkLike) -> Any:
    """An igraph graph with the labels in the vertex attribute `name`.

    A sample of a networkx or igraph graph gets copies of its graph, node and edge attributes.
    """
    igraph, network = _library("igraph"), as_network(network)
    whole, nodes, links = _attributes(network)
    return igraph.Graph(
        n=network.n_nodes,
        edges=network.interactions.pairs().tolist(),
        directed=network.directed,
        graph_attrs={str(name): value for name, value in whole.items()},
        vertex_attrs={"name": network.labels.tolist()} | _by_name(nodes),
        edge_attrs=_by_name(links),
    )


def to_networkit(network: NetworkLike) -> Any:
    """A networkit graph, whose node i has the label `network.labels[i]`."""
    networkit, network = _library("networkit"), as_network(network)
    links = as_pairs(network.interactions)
    weighted = links.weights is not None
    graph = networkit.Graph(network.n_nodes, weighted=weighted, directed=links.directed)
    ends = tuple(np.ascontiguousarray(links.pairs().T, np.uint64))
    if len(links):
        graph.addEdges((np.array(links.weights), ends) if weighted else ends)
    return graph


def to_scipy(network: NetworkLike) -> csr_array[Any, Any]:
    """The adjacency matrix, whose row i is `network.labels[i]`. Repeats add up.

    >>> to_scipy([("a", "b"), ("a", "b")]).toarray()
    array([[0., 2.],
           [2., 0.]])
    """
    from scipy.sparse import csr_array

    network = as_network(network)
    links = as_pairs(network.interactions)
    pairs, values = links.pairs(), np.ones(len(links)) if links.weights is None else links.weights
    if not links.directed:
        mirrored = pairs[:, 0] != pairs[:, 1]
        pairs = np.concatenate((pairs, pairs[mirrored, ::-1]))
        values = np.concatenate((values, values[mirrored]))
    return csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(network.n_nodes,) * 2)


def to_frame(network: NetworkLike) -> pl.DataFrame:
    """A polars frame with a link a row: source, target, and weight and time where held.

    >>> to_frame([("a", "b")]).rows(named=True)
    [{'source': 'a', 'target': 'b'}]
    """
    import polars as pl

    def series(name: str, values: NDArray[Any]) -> pl.Series:
        if values.dtype != object:
            return pl.Series(name, values)
        return pl.Series(name, list(map(str, values)), pl.String)

    return pl.DataFrame([series(*column) for column in _columns(as_network(network)).items()])


def to_pandas(network: NetworkLike | Result) -> Any:
    """A pandas frame with a link a row: source, target, and weight and time where held."""
    if isinstance(network, Result):
        return _library("pandas").DataFrame(network.to_frame().to_dict(as_series=False))
    return _library("pandas").DataFrame(_columns(as_network(network)))


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise InputError(f"this needs {name}; install it with: pip install {name}") from None


def _columns(network: Network) -> dict[str, NDArray[Any]]:
    links = as_pairs(network.interactions)
    ends = {"source": network.labels[links.ends[::2]], "target": network.labels[links.ends[1::2]]}
    return ends | link_values(links)


def _end_labels(network: Network) -> list[list[Any]]:
    """The labels of the sources, and of the targets."""
    return network.labels[network.interactions.pairs().T].tolist()


def _has_repeats(network: Network) -> bool:
    return not np.diff(np.sort(link_keys(network.interactions))).all()


def _original(network: Network, library: str) -> Any:
    return network.origin.graph if getattr(network.origin, "format", None) == library else None


def _attributes(network: Network) -> tuple[Attributes, list[Attributes], list[Attributes]]:
    """The attributes of the graph, of each node and of each link."""
    interactions = as_pairs(network.interactions)
    links: list[Attributes] = [{} for _ in range(len(interactions))]
    for name, values in link_values(interactions).items():
        for link, value in zip(links, values.tolist(), strict=True):
            link[name] = value
    labels = network.labels.tolist()
    if (graph := _original(network, "networkx")) is not None:
        whole = dict(graph.graph)
        nodes = {label: graph.nodes[label] for label in labels if label in graph}
        original_links = graph.edges(nodes, data=True)
    elif (graph := _original(network, "igraph")) is not None:
        whole = {name: graph[name] for name in graph.attributes()}
        names, wanted = igraph_labels(graph).tolist(), set(labels)
        nodes = {name: graph.vs[i].attributes() for i, name in enumerate(names) if name in wanted}
        original_links = _igraph_links(graph, names, wanted)
    else:
        return {}, [{} for _ in labels], links

    def key(u: Any, v: Any, data: Attributes) -> Any:
        weight = 1.0 if data.get("weight") is None else float(data["weight"])
        return (u, v) if network.directed else frozenset((u, v)), 1.0 if isnan(weight) else weight

    # Parallel links are matched in order, among those of the same weight.
    waiting: dict[Any, deque[Attributes]] = defaultdict(deque)
    for u, v, data in original_links:
        waiting[key(u, v, data)].append(data)
    for number, (u, v) in enumerate(zip(*_end_labels(network), strict=True)):
        if matches := waiting.get(key(u, v, links[number])):
            links[number] = dict(matches.popleft())
    return whole, [dict(nodes.get(label, {})) for label in labels], links


def _igraph_links(
    graph: Any, names: list[Any], wanted: set[Any]
) -> Iterator[tuple[Any, Any, Attributes]]:
    for index, (u, v) in enumerate(graph.get_edgelist()):
        if names[u] in wanted and names[v] in wanted:
            yield names[u], names[v], graph.es[index].attributes()


def _by_name(items: list[Attributes]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for item in items for name in item)
    return {str(name): [item.get(name) for item in items] for name in names}
