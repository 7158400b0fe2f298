import igraph
import networkx as nx
import pytest

import netsieve as ns
from tests.io.views import links, weights, whole

MTX = "%%MatrixMarket matrix "
GRAPHML = '<graphml>\n{}<graph edgedefault="undirected">\n<node id="a"/><node id="b"/>\n{}</graph></graphml>'  # noqa: E501


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.net", "*vertices 3\n*edges\n1 2\n2 1\n", ([1, 2, 3], [(1, 2)], False, None)),
        ("a.txt", "*Vertices 2\n1 x\n*Arcs\n2: 2 1 .5", (["2", "x"], [("2", "x")], True, [0.5])),
        ("a.net", "*Vertices 2\n*Matrix\n0 3\n0 0\n", ([1, 2], [(1, 2)], True, [3])),
        ("a.net", "*Vertices 3 1\n*Matrix\n0 1\n", ([1, 2, 3], [(1, 3)], False, None)),
        (
            "a.paj",
            "*Network n\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n7\n9\n",
            ([1, 2], [(1, 2)], False, None),
        ),
        ("a.net", "1 2\n", ([1, 2], [(1, 2)], False, None)),
        (
            "a.txt",
            "graph [ # note\n edge [ source 1 target 0 value 2 graphics [ source 9 ] ]\n"
            'node [ id 0 label "R&amp;D ]" ] node [ id 1 label "&#233;" ] ]',
            (["R&D ]", "é"], [("é", "R&D ]")], False, [2]),
        ),
        (
            "a.xml",
            GRAPHML.format(
                '<key id="k" for="edge" attr.name="weight"><default>3</default></key>',
                '<edge source="b" target="a" directed="true"><data key="k">2</data></edge>'
                '<edge source="a" target="a"/>',
            ),
            (["a", "b"], [("b", "a"), ("a", "a")], True, [2, 3]),
        ),
        ("a", MTX + "coordinate real general\n2 2 2\n1 2 4\n2 1 4", ([1, 2], [(1, 2)], False, [4])),
        ("a", MTX[1:] + "coordinate pattern general\n2 2 1\n2 1", ([1, 2], [(2, 1)], True, None)),
        ("a", MTX + "array real general\n2 2\n0\n5\n0\n0\n", ([1, 2], [(2, 1)], True, [5])),
        ("a.graph", "%c\n3 1\n\n3\n%c\n2\n", ([1, 2, 3], [(2, 3)], False, None)),
        ("a.graph", "2 1 11 2\n9 9 2 4\n9 9 1 4\n", ([1, 2], [(1, 2)], False, [4])),
    ],
)
def test_reading(read_text, name, text, expected):
    assert whole(read_text(text, name))[:4] == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.net", "*Vertices 2\n*Edges\n1 2\n0 1\n", "line 4: there is no vertex 0"),
        ("a.net", "*Vertices 2\n1 a\n3 b\n", "line 3: there is no vertex 3"),
        ("a.net", "*Vertices 2\n*Edges\n1\n", "line 3: a link needs two"),
        ("a.net", "*Vertices 2\n*Links\n", r"line 2: \*Links is not a section"),
        ("a.net", "*Vertices 2\n*Vertices 2\n", "line 2: a second network"),
        ("a.gml", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", "line 3: .*'2'"),
        ("a.gml", "graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", "line 3: .*twice"),
        ("a.gml", "graph [\nnode [ id 1 ", "line 2: .*not closed"),
        ("a.graphml", GRAPHML.format("", '<edge source="a" target="c"/>'), "line 4: .*'c'"),
        ("a.graphml", GRAPHML.format("", "<edge/>"), "line 4: an edge needs"),
        ("a.gexf", "<gexf>\n<graph>", "line 2: bad XML"),
        ("a.mtx", MTX + "coordinate pattern symmetric\n2 3 1\n1 1\n", "square"),
        ("a.mtx", MTX + "coordinate pattern general\n2 2 1\n1 5\n", "line 3: .*out of bounds"),
        ("a.graph", "2 1\n2\n3\n", "line 3: node 3"),
        ("a.graph", "2 1\n2\nx\n", "line 3: 'x'"),
        ("a.graph", "1 2\n2 3\n3 1\n", "line 1: .*--format edgelist"),
    ],
)
def test_errors(read_text, name, text, message):
    with pytest.raises(ns.InputError, match=f"{name}.*{message}"):
        read_text(text, name)


def test_plain_gml_edges_read_as_others_do(read_text):
    text = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 value 2.5 ] {} ]"
    plain = "edge [ source 1 target 1 ]"
    expected = ([1, 2], [(2, 1), (1, 1)], False, [2.5, 1], None)
    for rest in (plain, "edge [ target 1 source 1 ]", f"{plain} # {plain}\n"):
        assert whole(read_text(text.format(rest))) == expected


def weighted_links(graph):
    return {(frozenset((u, v)), weight) for u, v, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("kind", ["gml", "graphml", "gexf", "pajek", "edgelist"])
def test_what_networkx_writes(tmp_path, kind):
    graph = nx.les_miserables_graph()
    getattr(nx, f"write_{kind}")(graph, file := tmp_path / "unnamed")
    network = ns.read(file)
    found = zip(map(frozenset, links(network)), weights(network), strict=True)
    assert set(found) == weighted_links(graph)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek", "ncol"])
def test_what_igraph_writes(tmp_path, kind):
    graph = igraph.Graph.TupleList([("ann", "bob", 2.5), ("bob", "cyd", 1.0)], weights=True)
    graph.write(str(file := tmp_path / "unnamed"), format=kind)
    network = ns.read(file)
    assert list(map(set, links(network))) == [{"ann", "bob"}, {"bob", "cyd"}]
    assert weights(network) == [2.5, 1]


@pytest.mark.parametrize(
    ("name", "peer_read"),
    [
        ("a.graphml", nx.read_graphml),
        ("a.gexf", nx.read_gexf),
        ("a.net", nx.read_pajek),
        ("a.txt.gz", nx.read_weighted_edgelist),
    ],
)
def test_networkx_reads_what_is_written(tmp_path, name, peer_read):
    graph = nx.les_miserables_graph()
    ns.write(graph, tmp_path / name)
    assert weighted_links(peer_read(tmp_path / name)) == weighted_links(graph)
