"""JSON, SIF, DL and adjacency lists, and the corners of the other formats' specifications."""

import json
import random
from contextlib import suppress

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netsieve as ns
from tests.io.views import INPUTS, attributes, links, times, weights, whole


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "rows", "directed"),
    [
        ("rising_weights.txt", 40, 36, 40, False),
        ("relations.sif", 5, 5, 5, False),
        ("node_link.json", 3, 2, 2, False),
        ("matrix.dl", 3, 2, 2, False),
        ("incidence.csv", 7, 6, 6, False),
        ("out.dynamic", 4, 2, 2, True),
        ("out.isolated", 5, 2, 2, False),
        ("nx_type.gexf", 3, 2, 2, True),
        ("mutual.gexf", 3, 2, 3, True),
        ("spells.gexf", 3, 2, 4, False),
        ("nested_directed.graphml", 4, 2, 2, True),
        ("nr_commented_size.mtx", 3, 2, 2, False),
        ("zero_weights.csv", 30, 138, 138, False),
    ],
)
def test_known_files(name, nodes, edges, rows, directed):
    net = ns.read(INPUTS / name)
    assert (net.n_nodes, net.n_links, net.n_interactions) == (nodes, edges, rows)
    assert net.directed == directed


def test_their_details():
    assert whole(ns.read(INPUTS / "out.dynamic"))[1:4] == ([(1, 2), (3, 4)], True, None)
    assert times(ns.read(INPUTS / "spells.gexf")) == [1, 5, 6, 2]
    routes = ns.read(INPUTS / "empty_last_cell.dat", columns="3,5")
    assert (routes.n_nodes, routes.n_links) == (4, 4)
    assert ns.read(INPUTS / "word_pairs.csv", header=False).n_links == 6


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("word_pairs.csv", "may be a header"),
        ("error_cell.xlsx", "cell C2: '#DIV/0!'"),
        ("far_cell.xlsx", "AU1048576"),
        ("empty_last_cell.dat", "9 columns; give the two ends, as in --columns"),
    ],
)
def test_known_refusals(name, message):
    with pytest.raises(ns.InputError, match=message):
        ns.read(INPUTS / name)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_changes_no_meaning(read_text, seed):
    rows = (INPUTS / "rising_weights.txt").read_text().splitlines()
    network = read_text("\n".join(random.Random(seed).sample(rows, len(rows)) if seed else rows))
    assert (sum(weights(network)), times(network)) == (820, None)


@pytest.mark.parametrize("labels", [[(1, 2), (0, 5), (1, "a")], [2.5, 0.5, 1], [7, "7", (7,)]])
def test_any_labels_have_one_order(labels):
    pairs = [(labels[0], labels[1]), (labels[2], labels[1])]
    assert ns.as_network(pairs).labels.tolist() == ns.as_network(pairs[::-1]).labels.tolist()


def test_2_and_2_point_0_are_one_node():
    for targets in ([2.0, 2.5], [2.0, "x"]):
        assert ns.as_network(pd.DataFrame({"from": [1, 2], "to": targets})).n_nodes == 3


@given(st.permutations((INPUTS / "word_pairs.csv").read_text().split()), st.sampled_from(", "))
def test_no_order_of_word_pairs_loses_a_link(tmp_path_factory, rows, separator):
    file = tmp_path_factory.getbasetemp() / "words.txt"
    file.write_text("\n".join(rows).replace(",", separator))
    with suppress(ns.InputError):
        assert ns.read(file).n_links == 6
    assert ns.read(file, header=False).n_links == 6


WORDS = "user page item source target from to parent child a b i j cat weight t".split()  # noqa: SIM905


@settings(max_examples=300)
@given(st.lists(st.tuples(*[st.sampled_from(WORDS)] * 2), min_size=2, max_size=5, unique=True))
def test_among_words_only_a_first_row_can_be_taken_for_a_header(tmp_path_factory, rows):
    file = tmp_path_factory.getbasetemp() / "words.txt"
    file.write_text("".join(f"{u} {v}\n" for u, v in rows))
    with suppress(ns.InputError):
        network = ns.read(file, directed=True)
        assert network.n_interactions == len(rows) - bool(network.origin.end_names)
        assert set(network.origin.end_names or rows[0]) == set(rows[0])


def test_a_last_link_may_be_to_total(read_text):
    assert read_text("from,to\nBP,Eni\nEni,Shell\nBP,Shell\nShell,Total\n").n_links == 4


@pytest.mark.parametrize("cell", ["#DIV/0!", "NaN", "n/a", "NA", "1_0"])
@pytest.mark.parametrize(
    "text",
    [
        "from,to,weight\na,b,{}\nb,c,2\n",
        "a b {}\nb c 2\nc a 3\nc d 1\n",
        "*Vertices 2\n*Edges\n1 2 {}\n",
        'graph [ node [ id 1 ] edge [ source 1 target 1 weight "{}" ] ]',
        '<gexf><graph><node id="1"/><edge source="1" target="1" weight="{}"/></graph></gexf>',
        ",a,b,c\na,0,{},1\nb,1,0,1\nc,1,1,0\n",
    ],
)
def test_what_is_no_number_is_no_weight(read_text, text, cell):
    with pytest.raises(ns.InputError, match="is not a number"):
        read_text(text.format(cell))


def test_nor_is_nan_in_an_object():
    rows = [(1, 2, np.nan), (2, 3, 1.0)]
    frame = pd.DataFrame(rows, columns=["source", "target", "weight"])
    for form in (rows, np.array(rows), frame, nx.from_pandas_edgelist(frame, edge_attr=True)):
        with pytest.raises(ns.InputError, match="weight"):
            ns.as_network(form)


def test_infinite_weights_are_written_as_others_read_them(tmp_path):
    network = ns.as_network([("a", "b", np.inf), ("b", "c", 1)])
    for kind in ("gexf", "graphml", "txt", "csv"):
        ns.write(network, file := tmp_path / f"a.{kind}")
        assert weights(ns.read(file)) == [np.inf, 1]
    assert nx.read_gexf(tmp_path / "a.gexf").edges["a", "b"]["weight"] == np.inf
    assert nx.read_graphml(tmp_path / "a.graphml").edges["a", "b"]["weight"] == np.inf
    assert igraph.Graph.Read_GraphML(str(tmp_path / "a.graphml")).es["weight"] == [np.inf, 1]
    with pytest.raises(ns.InputError, match="Pajek cannot hold an infinite"):
        ns.write(network, tmp_path / "a.net")


MTX = "%%MatrixMarket matrix coordinate real "
AB = '<node id="a"/><node id="b"/>'
PATH = [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a", MTX + "general\n2 2 1\n1 2 1.5D+02\n", ([(1, 2)], True, [150])),
        ("a", MTX + "skew-symmetric\n2 2 1\n2 1 3\n", ([(2, 1), (1, 2)], True, [3, -3])),
        ("a.sif", "a pp b c\na pp b\nd\n", ([("a", "b"), ("a", "c")], False, None)),
        ("a.sif", "a x\tpp\tb y\t\r\n", ([("a x", "b y")], False, None)),
        ("a.adjlist", "a b\nb a c\nc b\n", (PATH, False, None)),
        ("a.adjlist", "a: b\nb: c, d\nc:\n", ([*PATH, ("b", "d")], False, None)),
        ("a", "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b\nB c 2", (PATH, True, [1, 2])),
        ("a", "DL n=3, format=nl1\nlabels:\na,b,c\ndata:\n1 2\n2 3\n", (PATH, True, None)),
        ("a", "dl n=3 format=nodelist1b data:\n1 2\n0\n1 1", ([(1, 2), (3, 1)], True, None)),
        ("a", "dl n=2 labels embedded data:\nb a\na 4 0\nb 0 0", ([("a", "b")], True, [4])),
        ("a", "dl n=3 format=uh diagonal=absent data: 1 0\n5", ([(1, 2), (2, 3)], False, [1, 5])),
        ("a", "dl n=2 format=lowerhalf data: 0\n1 0", ([(2, 1)], False, None)),
        ("a", "dl n=2 nm=2 data: 0 1 0 0\n0 2 0 0", ([(1, 2), (1, 2)], True, [1, 2])),
        (
            "a",
            'dl nr=1 nc=2\nrow labels:\n"a b"\ncolumn labels:\nx y\ndata:\n0 1',
            ([("a b", "y")], False, None),
        ),
        (
            "a",
            '{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":1,"target":0,"value":2}]}',
            ([("b", "a")], False, [2]),
        ),
        (
            "a",
            '{"elements":{"nodes":[{"data":{"id":"1"}},{"data":{"id":"2"}}],'
            '"edges":[{"data":{"source":"1","target":"2"}}]}}',
            ([("1", "2")], False, None),
        ),
        (
            "a",
            f'<gexf><graph defaultedgetype="mutual">{AB}'
            '<edge source="a" target="b"/></graph></gexf>',
            ([("a", "b"), ("b", "a")], True, None),
        ),
        ("a", "DL NR=2 NC=2\nDATA:\n1 0\n0 1", ([("L1", "R1"), ("L2", "R2")], False, None)),
        ("a", "dl n=2 nm=2 data: 0 1 1 0\n0 2 2 0", ([(1, 2), (1, 2)], False, [1, 2])),
        (
            "a",
            "DL\nN=2\nFORMAT = edgelist \nLABELS:\nOld Mill, north\nPier 2\nDATA:\n1 2 3",
            ([("Old Mill, north", "Pier 2")], True, [3]),
        ),
        ("a", "#run.py -f x.json\n# GMT Tue\n# \na b\nb c\nc\n", (PATH, False, None)),
        (
            "a",
            '{"graphs":[{"nodes":{"a":{},"b":{}},"edges":[{"source":"a","target":"b"}]}]}',
            ([("a", "b")], True, None),
        ),
        (
            "a",
            '[{"data":{"id":"a"}},{"data":{"id":"e","source":"a","target":"a"}}]',
            ([("a", "a")], False, None),
        ),
        ("a", "% sym weighted\n1 2 0\n2 3 -1\n", ([(1, 2), (2, 3)], False, [0, -1])),
        ("a", "% sym dynamic\n1 2 1 9\n2 1 -1 5\n1 2 1 1\n", ([(1, 2)], False, None)),
    ],
)
def test_reading(read_text, name, text, expected):
    assert whole(read_text(text, name))[1:4] == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a", MTX + "general\n2 2 1\n1 2 1,5\n", "line 3: '1 2 1,5' is not an entry"),
        ("a.sif", "a b\n", "line 1: .*--format edgelist"),
        ("a.sif", "PARTICIPANT_A\tTYPE\tPARTICIPANT_B\tBY\na\tpp\tb\tx\n", "--columns 1,3"),
        ("a.sif", "a pp b 0.9\n", "line 1: .*--columns 1,3"),
        ("a.adjlist", "(0, 0) (0, 1)\n(0, 1)\n", "tuples"),
        ("a", '{"graphs":[{},{}]}', "2 graphs"),
        ("a", '{"nodes":[{"id":"1"},{"id":"2"}],"links":[{"source":1,"target":1}]}', "joins 1"),
        ("a", "dl n=2 data:\n0 1\n1", "fewer cells"),
        ("a", "dl n=2 data:\n0 1\n1 0 1", "line 3: .*more cells"),
        ("a", "dl n=2 format=el1 data:\n1 3", "line 2: expected a node from 1 to 2"),
        ("a", "dl n=2 format=blockmatrix data:", "not read"),
        ("a", '{"nodes":[{"id":"a"}],"links":[{"source":"a","target":"q"}]}', "'q'"),
        ("a", '{"nodes":\n[}', "line 2: bad JSON"),
        ("a", "a likes b\nb likes c\n", "--columns 1,3"),
        ("a", "from,to\na,b\n# of pupils,b\n", "line 3: .*--comments"),
    ],
)
def test_errors(read_text, name, text, message):
    with pytest.raises(ns.InputError, match=message):
        read_text(text, name)


@pytest.mark.parametrize("graph", [nx.les_miserables_graph(), nx.grid_2d_graph(2, 3).to_directed()])
def test_json_as_networkx_writes_it(read_text, graph):
    assert whole(read_text(json.dumps(nx.node_link_data(graph)))) == whole(ns.as_network(graph))


def test_an_adjacency_list_as_networkx_writes_it(tmp_path):
    graph = nx.gnp_random_graph(30, 0.05, seed=1)
    nx.write_adjlist(graph, file := tmp_path / "unnamed")
    assert whole(ns.read(file)) == whole(ns.as_network(graph))


@pytest.mark.parametrize("kind", ["graphml", "gexf"])
def test_plain_edges_read_as_others_do(tmp_path, kind):
    graph = nx.les_miserables_graph()
    nx.set_edge_attributes(graph, "x", "note") if kind == "graphml" else None
    getattr(nx, f"write_{kind}")(graph, file := tmp_path / "a")
    fast = whole(ns.read(file))
    file.write_text(file.read_text().replace("<edge ", "<!-- --><edge "))
    assert fast == whole(ns.read(file))
    assert sum(fast[3]) == 820


def test_the_partitions_of_a_pajek_project(read_text):
    text = "*Network n\n*Vertices 2\n*Edges\n1 2\n*Partition sex\n*Vertices 2\n7\n9\n"
    assert attributes(read_text(text)) == {"sex": [7, 9]}


def test_one_workbook_with_links_and_nodes(tmp_path):
    book = openpyxl.Workbook()
    nodes = book.create_sheet("Nodes")
    for link, node in [(("Source", "Target"), ("Id", "Age")), ((1, 2), (2, 1.125))]:
        book.active.append(link)
        nodes.append(node)
    book.save(file := tmp_path / "book.xlsx")
    network = ns.read(file, attributes=file)
    assert (links(network), attributes(network)) == ([(1, 2)], {"Age": [None, 1.125]})
