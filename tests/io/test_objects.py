import subprocess
import sys

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import netsieve as ns
from tests.io.views import INPUTS, links, weights, whole

ARCS = [(0, 1, 2.0), (1, 0, 3.0), (1, 2, 0.5), (2, 2, 1.0)]
EXPORTS = [ns.to_networkx, ns.to_igraph, ns.to_networkit, ns.to_scipy, ns.to_frame, ns.to_pandas]


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("directed", [False, True])
def test_there_and_back(export, directed):
    network = ns.as_network(ARCS if directed else ARCS[::2], directed=directed)
    tabular = export in (ns.to_frame, ns.to_pandas)
    back = ns.as_network(export(network), directed=directed if tabular else None)
    assert whole(back) == whole(network)


@pytest.mark.parametrize(
    "pairs",
    [
        [(5, 9), (9, 7)],
        iter([[np.int8(5), 9], [9, 7]]),
        np.array([[5, 9], [9, 7]], np.uint8),
        np.array([[5.0, 9], [9, 7]]),
        nx.DiGraph([(5, 9), (9, 7)]).edges(data=True),
        pd.DataFrame([[5, 9], [9, 7]]),
        pd.DataFrame({"To": [9.0, 7.0], "From": pd.array([5, 9], "Int64")}, index=[3, 8]),
        pl.LazyFrame({"a": [5, 9], "b": [9, 7]}),
    ],
)
def test_forms_of_pairs(pairs):
    assert whole(ns.as_network(pairs)) == ([5, 7, 9], [(5, 9), (9, 7)], False, None, None)


def test_labels_come_back_unchanged():
    assert set(ns.as_network(nx.grid_2d_graph(1, 2)).labels) == {(0, 0), (0, 1)}
    assert links(ns.as_network([(7, "7")])) == [(7, "7")]
    for library in (pd, pl):
        assert links(ns.as_network(library.DataFrame({"u": ["1"], "v": ["2"]}))) == [("1", "2")]
    assert links(ns.as_network(np.array([[2**64 - 1, 1]], np.uint64))) == [(2**64 - 1, 1)]


def test_networkit_ids_with_gaps():
    graph = networkit.Graph(3)
    graph.addEdge(0, 2)
    graph.removeNode(1)
    assert whole(ns.as_network(graph))[:2] == ([0, 2], [(0, 2)])


def test_a_matrix_adds_duplicates_and_drops_zeros():
    matrix = sparse.coo_matrix(([1, 1, 0], ([0, 0, 1], [1, 1, 2])), shape=(3, 3))
    assert whole(ns.as_network(matrix)) == ([0, 1, 2], [(0, 1)], True, [2], None)
    assert matrix.nnz == 3


def test_a_pandas_adjacency_matrix():
    graph = nx.path_graph("abc")
    assert whole(ns.as_network(nx.to_pandas_adjacency(graph))) == whole(ns.as_network(graph))


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (None, "not NoneType"),
        (np.eye(3), "csr_array"),
        (sparse.eye_array(2, 3), "square"),
        (["ab"], "link 0"),
        ([(1, 2), (1, float("nan"))], "link 1"),
        ([(1, 2, "x")], "link 0"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), "row 2: .* no source"),
        (nx.Graph([(1, 2, {"weight": "heavy"})]), "weight"),
    ],
)
def test_what_is_no_network_is_refused(thing, message):
    with pytest.raises(ns.InputError, match=message):
        ns.as_network(thing)


def test_a_sample_keeps_attributes_direction_and_weights():
    graph = nx.MultiDiGraph(nx.karate_club_graph())
    graph.add_edge(0, 1, weight=9, note="again")
    sample = ns.sample(graph, "rnd", size=25, rng=1)
    back, expected = ns.to_networkx(sample), graph.subgraph(sample.labels.tolist())
    assert nx.utils.graphs_equal(back, expected)
    back.nodes[sample.labels[0]]["club"] = "changed"
    assert graph.nodes[sample.labels[0]]["club"] != "changed"


def test_a_sample_of_an_igraph_graph_keeps_attributes():
    graph = igraph.Graph.Famous("Zachary")
    graph.vs["size"] = list(range(100, 134))
    graph.es["ends"] = graph.get_edgelist()
    back = ns.to_igraph(ns.sample(graph, "bfs", size=10, rng=1))
    assert back.vs["size"] == [100 + name for name in back.vs["name"]]
    assert back.es["ends"] == [tuple(back.vs[edge.tuple]["name"]) for edge in back.es]


def test_repeats_survive():
    assert ns.to_networkx([(1, 2), (1, 2)]).number_of_edges() == 2
    assert weights(ns.as_network(nx.MultiGraph([(1, 2, {"weight": 2}), (2, 1, {})]))) == [2, 1]


def test_reading_imports_no_other_library():
    code = """if True:
        import sys, netsieve as ns
        for network in [*sys.argv[1:], [(1, 2)]]:
            ns.as_network(network).graph.components()
        print({"polars", "pandas", "networkx", "igraph", "scipy", "numba"} & set(sys.modules))
    """
    files = [INPUTS / "repeated_edge.gml", INPUTS / "long_chain.txt"]
    assert subprocess.check_output([sys.executable, "-c", code, *files], text=True) == "set()\n"


def test_a_link_whose_weight_is_nan_keeps_its_attributes():
    graph = nx.Graph([(1, 2, {"weight": float("nan"), "colour": "red"})])
    assert ns.to_networkx(graph).edges[1, 2]["colour"] == "red"
