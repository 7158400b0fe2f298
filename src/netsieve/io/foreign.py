"""Take a network in any form."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import IOBase
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import Found, Origin, node_values
from netsieve.io.columns import are_integers
from netsieve.io.formats import read
from netsieve.io.labels import number_nodes
from netsieve.io.node_facts import finish
from netsieve.io.options import ColumnChoice, Options
from netsieve.io.outputs import PathLike
from netsieve.io.source import MAX_DECLARED_NODES
from netsieve.io.tables.frames import frame_table, is_a
from netsieve.io.tables.headers import named_roles
from netsieve.io.tables.matrix import matrix_links, table_network
from netsieve.network import Interactions, Network, attribute_array, label_array

if TYPE_CHECKING:
    from netsieve.compiled import Floats

NetworkLike: TypeAlias = Any
"""A `Network`, a path, another library's graph, a sparse matrix, pairs, or a data frame."""


def as_network(
    network: NetworkLike,
    *,
    columns: ColumnChoice | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    attributes: Any = None,
    crawled: PathLike | Iterable[Any] | None = None,
) -> Network:
    """A `Network` from a path, a graph, a sparse matrix, pairs, or a data frame.

    Parameters
    ----------
    network
        Graphs are those of networkx, igraph and networkit. A matrix's labels are its row numbers.
        Pairs are an (m, 2) array or any iterable, and may have a weight as a third item. Frames
        are those of pandas and polars, with a link a row.
    columns, directed, two_mode, attributes, crawled
        As for `read`.

    Returns
    -------
    Network
        `network` itself, if it is one and no option changes it.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.as_network([("a", "b"), ("b", "c"), ("b", "c")])
    Network(3 nodes, 2 links, 3 interactions)
    """
    given = {name: value for name, value in locals().items() if name != "network"}
    if isinstance(network, str | os.PathLike):
        return read(network, **given)
    options = Options(**given, footer=0)
    if isinstance(network, Iterator) and not isinstance(network, IOBase):
        network = list(network)
    if is_a(network, "pandas", "DataFrame") or is_a(network, "pandas", "Series"):
        return finish(_from_pandas(network, options), Origin("pandas"), options)
    if (table := frame_table(network)) is not None:
        return finish(table_network(table, options), Origin("polars"), options)
    if columns is not None:
        raise InputError("columns can be chosen only in a file or a data frame")
    if isinstance(network, Network):
        same = directed in (None, network.directed) and two_mode in (
            None,
            network.modes is not None,
        )
        if same and attributes is None and crawled is None:
            return network
        found = Found(network.labels, network.interactions, {"repeats"}, node_values(network))
        found.listed = found.ordered = True
        origin = network.origin if isinstance(network.origin, Origin) else Origin("network")
        found.columns, found.end_names = origin.columns, origin.end_names
        found.notes, found.left_out = list(origin.notes), list(origin.left_out)
        return finish(found, origin, options)
    for library, convert in _GRAPHS.items():
        if is_a(network, library, "Graph"):
            return finish(convert(network), Origin(library, graph=network), options)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(network):
        return finish(_from_sparse(network, options), Origin("scipy"), options)
    return finish(replace(_from_pairs(network), listed=True), Origin("pairs"), options)


def _weights(values: Sequence[Any] | NDArray[Any]) -> Floats | None:
    """The weights of links, where one that has none weighs 1."""
    try:
        weights = np.array(values, np.float64)  # None becomes NaN.
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"a link's weight is not a number ({error})") from None
    missing = np.flatnonzero(np.isnan(weights))
    if len(missing) == len(weights):
        return None
    if (link := next((i for i in missing.tolist() if values[i] is not None), None)) is not None:
        raise InputError(f"the weight of link {link} is NaN; give it a number, or drop the link")
    weights[missing] = 1
    return weights


def _plain_labels(labels: Iterable[Any]) -> NDArray[Any]:
    return label_array(label.item() if isinstance(label, np.generic) else label for label in labels)


def _graph(labels: NDArray[Any], ends: Any, weights: Floats | None, directed: bool) -> Found:
    interactions = Interactions(np.asarray(ends, np.int32).ravel(), weights=weights)
    return Found(labels, interactions, {"directed" if directed else "undirected", "repeats"})


def _from_networkx(graph: Any) -> Found:
    number = {node: index for index, node in enumerate(graph)}
    links = list(iter(graph.edges(data="weight")))
    ends = [number[node] for link in links for node in link[:2]]
    weights = _weights([link[2] for link in links])
    found = _graph(_plain_labels(graph), ends, weights, graph.is_directed())
    for name in dict.fromkeys(chain.from_iterable(graph.nodes.values())):
        found.attributes[name] = attribute_array(node.get(name) for node in graph.nodes.values())
    return found


def igraph_labels(graph: Any) -> NDArray[Any]:
    """An igraph graph's vertex names if each has its own, and otherwise their indices."""
    for attribute in ("name", "_nx_name"):
        if attribute in graph.vs.attributes() and len(set(graph.vs[attribute])) == graph.vcount():
            return _plain_labels(graph.vs[attribute])
    return np.arange(graph.vcount())


def _from_igraph(graph: Any) -> Found:
    weights = _weights(graph.es["weight"]) if graph.is_weighted() else None
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32)
    found = _graph(igraph_labels(graph), ends, weights, graph.is_directed())
    for name in graph.vs.attributes():
        if name not in ("name", "_nx_name") or graph.vs[name] != found.labels.tolist():
            found.attributes[name] = attribute_array(graph.vs[name])
    return found


def _from_networkit(graph: Any) -> Found:
    labels = np.sort(np.fromiter(graph.iterNodes(), np.int64))
    links = np.fromiter(chain.from_iterable(graph.iterEdgesWeights()), np.float64).reshape(-1, 3)
    weights = links[:, 2].copy() if graph.isWeighted() else None
    ends = np.searchsorted(labels, links[:, :2].astype(np.int64))
    return _graph(labels, ends, weights, graph.isDirected())


_GRAPHS = {"networkx": _from_networkx, "igraph": _from_igraph, "networkit": _from_networkit}


def _from_sparse(matrix: Any, options: Options) -> Found:
    if matrix.ndim != 2 or not (options.two_mode or matrix.shape[0] == matrix.shape[1]):
        raise InputError(
            f"an adjacency matrix is square, but this has the shape {matrix.shape}; if its rows "
            "and columns are two kinds of node, pass as_network(matrix, two_mode=True)"
        )
    if max(matrix.shape) > MAX_DECLARED_NODES:
        raise InputError(f"{max(matrix.shape):,} nodes; the limit is {MAX_DECLARED_NODES:,}")
    cells = matrix.tocsr(copy=True)
    cells.sum_duplicates()
    cells, (down, across) = cells.tocoo(), map(np.arange, matrix.shape)
    return matrix_links(
        down, (cells.row, cells.col, cells.data), across if options.two_mode else None
    )


def _from_pandas(frame: Any, options: Options) -> Found:
    if frame.ndim == 1:
        if frame.index.nlevels != 2:
            return _from_pairs(frame)
        frame = frame.to_frame("weight")
    if options.columns is None and _is_square(frame) and not options.two_mode:
        table = frame_table(frame.set_axis(range(len(frame)), axis=1))
        assert table is not None
        found = table_network(table, replace(options, format="adjacency"))
        return replace(found, labels=_plain_labels(frame.index))
    names = list(map(str, frame))
    levels = [str(name) for name in frame.index.names if name not in (None, *frame.columns)]
    crossed = frame.columns.name is not None and frame.index.nlevels == 1
    if "source" in named_roles(names):
        pass
    elif frame.index.nlevels == 2 or "source" in named_roles([*levels, *names]):
        unnamed = frame.index.names == [None] * 2
        frame = frame.rename_axis(["source", "target"]) if unnamed else frame
        frame = frame.reset_index(allow_duplicates=True)
    elif options.columns is None and (crossed or frame.index.dtype.kind == "O"):
        # The index may label the rows of a matrix.
        frame = frame.rename(columns=str).rename_axis(index="").reset_index()
        if crossed and not (options.two_mode or set(names).isdisjoint(map(str, frame[""]))):
            raise InputError(
                "the rows and the columns of this table share some labels; pass its stack() if "
                "they are the same nodes, or as_network(table, two_mode=True) if they are not"
            )
        options = replace(options, format="incidence") if crossed else options
    table = frame_table(frame)
    assert table is not None
    return table_network(table, options)


def _is_square(frame: Any) -> bool:
    """Whether a pandas frame is a matrix. A few links, numbered by default, only look like one."""
    if len(frame) < 3 or not frame.index.equals(frame.columns):
        return False
    numbered = list(frame.index) in ([0, 1, 2], [0, 1, 2, 3])
    return not numbered or frame.equals(frame.T) or not frame.to_numpy().diagonal().any()


def _from_pairs(pairs: Any) -> Found:
    if isinstance(pairs, Mapping) and callable(pairs):  # networkx's `edges`
        pairs = pairs(data=True)
    if isinstance(pairs, np.ndarray):
        if pairs.ndim != 2 or pairs.shape[1] not in (2, 3) or pairs.shape == (3, 3):
            raise InputError(
                f"an array of links has the shape (m, 2), not {pairs.shape}; "
                "for an adjacency matrix, pass scipy.sparse.csr_array(matrix)"
            )
        pairs = np.asarray(pairs)
        ends = pairs[:, :2]
        if pairs.dtype.kind in "iuf" and are_integers(ends):
            labels, (numbers,) = number_nodes([ends.astype(np.int64).ravel()])
            weights = _weights(pairs[:, 2]) if pairs.shape[1] == 3 else None
            links = Interactions(numbers, weights=weights, weights_declared=False)
            return Found(labels, links, ordered=True)
        pairs = pairs.tolist()
    if not isinstance(pairs, Iterable) or isinstance(pairs, bytes | Mapping | IOBase):
        raise InputError(
            "a network is a path, a graph, a sparse matrix, pairs or a data frame, "
            f"not {type(pairs).__name__}"
        )
    number: dict[Any, int] = {}
    numbered, link_weights, declared = [], [], False
    for index, link in enumerate(pairs):
        try:
            source, target, *extra = link
            weight = extra[0] if extra else None
            if isinstance(weight, Mapping):
                weight, declared = weight.get("weight"), True
            elif isinstance(link, str) or not isinstance(weight, Real | None):
                raise ValueError
            if extra[1:] or any(end is None or end != end for end in (source, target)):
                raise ValueError
            numbered += [
                number.setdefault(source, len(number)),
                number.setdefault(target, len(number)),
            ]
        except (TypeError, ValueError):
            raise InputError(
                f"link {index} must be two labels, with or without a weight, not {link!r:.80}"
            ) from None
        link_weights.append(weight)
    if len(link_weights) == 3 and all(cell in (0, 1) for cell in (*number, *link_weights)):
        raise InputError("this may be a matrix; if so, pass scipy.sparse.csr_array(matrix)")
    ends, weights = np.array(numbered, np.int32), _weights(link_weights)
    # A label that is a whole number is the same whether 2 or 2.0 came first.
    names = (int(n) if isinstance(n, float) and n.is_integer() else n for n in number)
    return Found(
        _plain_labels(names), Interactions(ends, weights=weights, weights_declared=declared)
    )
