"""Give a network back: as a file, or as another library's object."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from importlib import import_module
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import input_paths, link_values, node_values
from netsieve.io.foreign import NetworkLike, as_network, igraph_labels
from netsieve.io.formats import WRITERS, output_format
from netsieve.io.outputs import PathLike, open_output
from netsieve.network import Network
from netsieve.results import Result

if TYPE_CHECKING:
    import polars as pl
    from scipy.sparse import csr_array

_Fields = dict[str, Any]


def write(network: NetworkLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a network, whole or not at all, and never over a file that it came from.

    `read` gives the same network back.

    Parameters
    ----------
    network
        A network in any form.
    path
        A name that ends in .gz, .bz2, .xz or .zip is compressed, and "-" is standard output.
    format
        edgelist, csv, graphml, gexf or pajek; by default what the name shows, or an edge list.

    Examples
    --------
    >>> import pathlib, tempfile, netsieve as ns
    >>> file = pathlib.Path(tempfile.mkdtemp(), "sums.csv")
    >>> ns.write([("=1+2", "three")], file)
    >>> ns.read(file).labels.tolist()
    ['=1+2', 'three']
    """
    writer, network = WRITERS[output_format(path, format)], as_network(network)
    with open_output(path, inputs=input_paths(network)) as stream:
        writer(network, stream)


def to_networkx(network: NetworkLike) -> Any:
    """A networkx graph, with the nodes' attributes.

    A sample of a networkx or igraph graph gets copies of its graph, node and edge attributes.

    Parameters
    ----------
    network
        A network in any form.

    Returns
    -------
    networkx.Graph
        A multigraph if links repeat.

    Examples
    --------
    >>> import netsieve as ns
    >>> list(ns.to_networkx([("a", "b", 2.5)]).edges(data=True))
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
    """An igraph graph, with the nodes' attributes.

    A sample of a networkx or igraph graph gets copies of its graph, node and edge attributes.

    Parameters
    ----------
    network
        A network in any form.

    Returns
    -------
    igraph.Graph
        The labels are in the vertex attribute `name`, and two modes in `type`.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.to_igraph([("a", "b")]).vs["name"]
    ['a', 'b']
    """
    igraph, network = _library("igraph"), as_network(network)
    whole, nodes, links = _attributes(network)
    modes = {} if network.modes is None else {"type": network.modes.tolist()}
    return igraph.Graph(
        n=network.n_nodes,
        edges=network.interactions.as_arcs().pairs().tolist(),
        directed=network.directed,
        graph_attrs={str(name): value for name, value in whole.items()},
        vertex_attrs={"name": network.labels.tolist()} | modes | _by_name(nodes),
        edge_attrs=_by_name(links),
    )


def to_networkit(network: NetworkLike) -> Any:
    """A networkit graph.

    Parameters
    ----------
    network
        A network in any form.

    Returns
    -------
    networkit.Graph
        Node i has the label ``network.labels[i]``.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.to_networkit([("a", "b")]).numberOfEdges()
    1
    """
    networkit, network = _library("networkit"), as_network(network)
    links = network.interactions.as_arcs()
    weighted = links.weights is not None
    graph = networkit.Graph(network.n_nodes, weighted=weighted, directed=links.directed)
    ends = tuple(np.ascontiguousarray(links.pairs().T, np.uint64))
    if len(links):
        graph.addEdges((np.array(links.weights), ends) if weighted else ends)
    return graph


def to_scipy(network: NetworkLike) -> csr_array[Any, Any]:
    """The adjacency matrix. Repeats add up.

    Parameters
    ----------
    network
        A network in any form.

    Returns
    -------
    scipy.sparse.csr_array
        Row i is ``network.labels[i]``.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.to_scipy([("a", "b"), ("a", "b")]).toarray().tolist()
    [[0.0, 2.0], [2.0, 0.0]]
    """
    from scipy.sparse import csr_array

    network = as_network(network)
    links = network.interactions.as_arcs()
    pairs, values = links.pairs(), np.ones(len(links)) if links.weights is None else links.weights
    if not links.directed:
        mirrored = pairs[:, 0] != pairs[:, 1]
        pairs = np.concatenate((pairs, pairs[mirrored, ::-1]))
        values = np.concatenate((values, values[mirrored]))
    return csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(network.n_nodes,) * 2)


def to_frame(network: NetworkLike | Result) -> pl.DataFrame:
    """A polars frame.

    Parameters
    ----------
    network
        A network in any form, or any result of netsieve's, such as groups or a table.

    Returns
    -------
    polars.DataFrame
        For a network, a link a row: source, target, and weight and time where held.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.to_frame([("a", "b")]).rows(named=True)
    [{'source': 'a', 'target': 'b'}]
    """
    if isinstance(network, Result):
        return network.to_frame()
    import polars as pl

    def series(name: str, values: NDArray[Any]) -> pl.Series:
        if values.dtype != object:
            return pl.Series(name, values)
        return pl.Series(name, list(map(str, values)), pl.String)

    return pl.DataFrame([series(*column) for column in _columns(as_network(network)).items()])


def to_pandas(network: NetworkLike | Result) -> Any:
    """A pandas frame.

    Parameters
    ----------
    network
        A network in any form, or any result of netsieve's, such as groups or a table.

    Returns
    -------
    pandas.DataFrame
        For a network, a link a row: source, target, and weight and time where held.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.to_pandas([("a", "b")]).to_dict("records")
    [{'source': 'a', 'target': 'b'}]
    """
    if isinstance(network, Result):
        return network.to_pandas()
    return _library("pandas").DataFrame(_columns(as_network(network)))


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise InputError(f"this needs {name}; install it with: pip install {name}") from None


def _columns(network: Network) -> dict[str, NDArray[Any]]:
    links = network.interactions.as_arcs()
    ends = {"source": network.labels[links.ends[::2]], "target": network.labels[links.ends[1::2]]}
    return ends | link_values(links)


def _end_labels(network: Network) -> list[list[Any]]:
    """The labels of the sources, and of the targets."""
    return network.labels[network.interactions.as_arcs().pairs().T].tolist()


def _has_repeats(network: Network) -> bool:
    return not np.diff(np.sort(network.interactions.as_arcs().link_keys())).all()


def _original(network: Network, library: str) -> Any:
    return network.origin.graph if getattr(network.origin, "format", None) == library else None


def _attributes(network: Network) -> tuple[_Fields, list[_Fields], list[_Fields]]:
    """The attributes of the graph, of each node and of each link."""
    interactions = network.interactions.as_arcs()
    links: list[_Fields] = [{} for _ in range(len(interactions))]
    for name, values in link_values(interactions).items():
        for link, value in zip(links, values.tolist(), strict=True):
            link[name] = value
    labels = network.labels.tolist()
    nodes: list[_Fields] = [{} for _ in labels]
    for name, values in node_values(network).items():
        for node, value in zip(nodes, values.tolist(), strict=True):
            if value is not None and not (isinstance(value, float) and isnan(value)):
                node[name] = value
    if (graph := _original(network, "networkx")) is not None:
        whole = dict(graph.graph)
        original_links = graph.edges([label for label in labels if label in graph], data=True)
    elif (graph := _original(network, "igraph")) is not None:
        whole = {name: graph[name] for name in graph.attributes()}
        original_links = _igraph_links(graph, igraph_labels(graph).tolist(), set(labels))
    else:
        return {}, nodes, links

    def key(u: Any, v: Any, data: _Fields) -> Any:
        weight = 1.0 if data.get("weight") is None else float(data["weight"])
        return (u, v) if network.directed else frozenset((u, v)), 1.0 if isnan(weight) else weight

    # Parallel links are matched in order, among those of the same weight.
    waiting: dict[Any, deque[_Fields]] = defaultdict(deque)
    for u, v, data in original_links:
        waiting[key(u, v, data)].append(data)
    for number, (u, v) in enumerate(zip(*_end_labels(network), strict=True)):
        if matches := waiting.get(key(u, v, links[number])):
            links[number] = dict(matches.popleft())
    return whole, nodes, links


def _igraph_links(
    graph: Any, names: list[Any], wanted: set[Any]
) -> Iterator[tuple[Any, Any, _Fields]]:
    for index, (u, v) in enumerate(graph.get_edgelist()):
        if names[u] in wanted and names[v] in wanted:
            yield names[u], names[v], graph.es[index].attributes()


def _by_name(items: list[_Fields]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for item in items for name in item)
    return {str(name): [item.get(name) for item in items] for name in names}
