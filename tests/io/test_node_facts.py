"""Node attributes, two modes, crawled nodes and declared weights."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import netsieve as ns
from netsieve.io import ignored_line
from tests.io.views import INPUTS, attributes, links, weights

WRITTEN = ["a.txt", "a.csv", "a.graphml", "a.gexf", "a.net"]
PATH = [("a", "b"), ("b", "c")]


@pytest.mark.parametrize("kind", ["gml", "graphml", "gexf", "json", "networkx", "igraph"])
def test_attributes_as_other_libraries_hold_them(tmp_path, kind):
    graph = nx.Graph()
    graph.add_node("z", club="A & B", Age=3, size=0.5)
    graph.add_node("y", club="007", Age=4)
    graph.add_edge("z", "y")
    given = tmp_path / "unnamed"
    if kind == "json":
        given.write_text(json.dumps(nx.node_link_data(graph)))
    elif kind in ("networkx", "igraph"):
        given = graph if kind == "networkx" else igraph.Graph.from_networkx(graph)
    else:
        getattr(nx, f"write_{kind}")(graph, given)
    network = ns.as_network(given)
    assert network.labels.tolist() == ["y", "z"]
    assert attributes(network) == {"club": ["007", "A & B"], "Age": [4, 3], "size": [None, 0.5]}
    assert dict(ns.to_networkx(network).nodes(data=True)) == dict(graph.nodes(data=True))
    assert ns.to_igraph(network).vs["club"] == ["007", "A & B"]


@pytest.mark.parametrize(
    "table",
    [
        "id,club,age\nc,x,3\na,NA,1\nq,y,9\n",
        "Members;;\nWho;club;age\nc;x;3\nb;;NA\na;NA;1\n",
        "Who,,Details\nid,club,age\nc,x,3\nb,#N/A,#N/A\na,NA,1\n",
        ",club,Name,age\n0,x,c,3\n1,NA,a,1\n1,NA,a,1\n",
    ],
)
def test_a_table_of_nodes_is_joined_by_label(saved, table):
    network = ns.as_network(PATH, attributes=saved(table, "nodes.csv"))
    assert attributes(network) == {"club": ["NA", None, "x"], "age": [1, None, 3]}


def test_other_forms_of_attributes(saved):
    frame = pd.DataFrame({"id": [2.0, 1.0], "k": ["y", "x"]})
    forms = [
        frame,
        frame.set_index("id"),
        frame.set_index("id")["k"],
        pl.DataFrame(frame.to_dict("list")),
    ]
    for form in [*forms, {"k": {2: "y", 1: "x"}}]:
        assert attributes(ns.as_network([(1, 2)], attributes=form)) == {"k": ["x", "y"]}
    bare = ns.as_network([(1, 2)], attributes=saved("7 0\n2 5\n1 6\n"))
    assert attributes(bare) == {"column2": [6, 5]}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,k\nq,1\n", "names no node .* 'a'"),
        ("id,k\na,1\na,2\n", "line 2: another row has the same node"),
        ("source,target\na,b\n", "table of nodes"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(saved, table, message):
    with pytest.raises(ns.InputError, match=message):
        ns.as_network(PATH, attributes=saved(table))


def test_the_table_of_nodes_is_never_written_over(saved):
    table = saved("id,k\na,1\n", "nodes.csv")
    with pytest.raises(ns.InputError, match="is the input"):
        ns.write(ns.as_network(PATH, attributes=table), table)


@pytest.mark.parametrize("name", WRITTEN)
@given(text=st.text("ab,\"'<&=\n\t%é#", min_size=1).map("x{}x".format))
def test_what_is_known_of_nodes_survives_a_file(tmp_path_factory, name, text):
    known = {text: [None, text, "=1", "q"], "name": ["n", "m", "k", "j"], "x": [0.5, None, -1, 2]}
    known |= {"weight": [1, 2, 3, 4], "ill": [True, None, False, True]}
    network = ns.Network(
        [1, 2, 3, 4],
        ns.Interactions(
            np.int32([0, 1, 2, 1]), weights=np.array([0, -1.0]), weights_declared=False
        ),
        attributes=known,
        modes=[0, 1, 0, 1],
        crawled=[0, 1, 0, 0],
    )
    ns.write(network, file := tmp_path_factory.getbasetemp() / name)
    back = ns.read(file)
    assert attributes(back) == known | {"bipartite": [0, 1, 0, 1]}
    assert (back.modes.tolist(), back.crawled.tolist()) == ([0, 1, 0, 1], [0, 1, 0, 0])
    assert (links(back), weights(back), back.n_links) == ([(1, 2), (3, 2)], [0, -1], 2)


@pytest.mark.parametrize("name", WRITTEN)
def test_attributes_of_any_type_can_be_written(tmp_path, name):
    graph = nx.Graph([(1, 2)])
    graph.add_node(1, pos=np.array([0.5, 1]), tags={"a"}, odd="\0")
    ns.write(graph, tmp_path / name)
    assert attributes(ns.read(tmp_path / name))["tags"] == ["{'a'}", None]


def test_crawled_nodes_of_a_plain_list(saved):
    for crawled in ("sources", ["a", "b"], saved("visited\nb\na\n")):
        assert ns.as_network(PATH, crawled=crawled).crawled.tolist() == [True, True, False]
    with pytest.raises(ns.InputError, match="neither of 'b' and 'c'"):
        ns.as_network(PATH, crawled=["a"])


def sides(network):
    return [network.labels[network.modes == side].tolist() for side in (False, True)]


def test_two_columns_that_share_numbers():
    with pytest.raises(ns.InputError, match="--two-mode"):
        ns.read(INPUTS / "shared_ids.csv")
    network = ns.read(INPUTS / "shared_ids.csv", two_mode=True)
    assert (sides(network), network.n_links) == ([["L1", "L2", "L3"], ["R1", "R2", "R3"]], 6)
    assert ns.read(INPUTS / "shared_ids.csv", two_mode=False).n_nodes == 3
    assert sides(ns.as_network([(5, 1), (6, 1)], two_mode=True)) == [[5, 6], [1]]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (",x,y\na,1,1\nb,0,1\n", {}, "ax ay by"),
        ("who;x;y;z\na;1;1;\nb;;1;0\n", {}, "ax ay by"),
        (",x,y,z\na,2,3,0\nb,0,1,0\n", {}, "ax ay by"),
        ("id,x,y\n7,1,1\n8,0,1\n", {"format": "incidence"}, "7x 7y 8y"),
        ("1 1 0 0\n0 1 0 0\n0 0 0 0\n", {"two_mode": True}, "L1R1 L1R2 L2R2"),
        ("1 1\n0 1\n", {"format": "incidence"}, "L1R1 L1R2 L2R2"),
        ("a b\nb\n", {"casts": True, "two_mode": True}, "acast1 bcast1 bcast2"),
        ("% bip\n% 1 2 3\n1 1\n", {}, "L1R1"),
        ("*Vertices 3 1\n*Edges\n1 3\n", {}, "13"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 1\n", {}, "L1R1"),
    ],
)
def test_files_of_two_modes(read_text, text, options, expected):
    network = read_text(text, **options)
    assert " ".join(f"{u}{v}".replace(" ", "") for u, v in links(network)) == expected
    assert network.modes[network.interactions.pairs()].tolist() == [[0, 1]] * network.n_links
    assert not network.directed


def test_a_first_column_of_counts_is_not_taken_for_labels(read_text):
    with pytest.raises(ns.InputError, match="labels or counts"):
        read_text("x,y\n3,1\n1,0\n2,5\n", format="incidence")


def test_objects_of_two_modes():
    assert ns.as_network(nx.davis_southern_women_graph()).modes.sum() == 14
    assert ns.to_igraph(igraph.Graph.Full_Bipartite(1, 2)).vs["type"] == [False, True, True]
    table = pd.crosstab(pd.Series(["a", "b"]), pd.Series(["x", "y"]))
    assert sides(ns.as_network(table)) == [["a", "b"], ["x", "y"]]
    assert ns.as_network(sparse.eye_array(2, 3), two_mode=True).n_nodes == 5
    wrong = nx.Graph([(1, 2)])
    nx.set_node_attributes(wrong, 0, "bipartite")
    assert ns.as_network(wrong).modes is None


def test_only_a_declared_weight_removes_a_link(read_text):
    rows = "1 2 0\n2 3 -1\n3 4 2\n"
    for declared in (read_text("from to weight\n" + rows), read_text(rows, columns="1,2,3")):
        assert (declared.n_nodes, declared.n_links, declared.graph.n_links) == (4, 2, 1)
        assert declared.arcs().indices.tolist() == [3, 2]
    unnamed = read_text(rows)
    assert unnamed.graph.n_links == 3
    for network in (declared, unnamed):
        with pytest.raises(ns.InputError, match=r"negative weights.* -1 between 2 and 3"):
            network.arcs(use_weights=True)
    with pytest.raises(ns.InputError, match="Unix times"):
        read_text("1 2 1082040961\n").arcs(use_weights=True)


def test_zeros_of_a_stacked_table_are_no_links():
    stacked = pd.crosstab(pd.Series(["a", "b"]), pd.Series(["x", "y"])).stack()
    for form in (stacked, stacked.reset_index()):
        assert links(ns.as_network(form)) == [("a", "x"), ("b", "y")]


def test_the_line_on_what_is_ignored(read_text):
    network = read_text("from,to,weight\na,b,2\nb,c,0\n", directed=True)
    assert ignored_line(network, use_direction=True, use_weights=False) == (
        "Ignored: weights (--use-weights uses them); the links of weight 0 (1 in all)."
    )
    assert ignored_line(read_text("1 2\n"), use_direction=False, use_weights=False) == ""
    assert "--two-mode" in ignored_line(read_text("1 2 3\n", casts=True))


def test_the_options_on_the_command_line(cli, saved):
    saved("id,k\n1,x\n", "nodes.csv")
    options = ["--attributes", "nodes.csv", "--two-mode", "--crawled", "sources", "--json"]
    facts = json.loads(cli("info", "-", *options, input="1 5\n1 6\n").stdout)
    assert [facts[key] for key in ("second_mode", "crawled")] == [2, 1]
    assert "k" in facts["attributes"]


def test_real_attributes(data):
    folder = data / "labelled"
    blogs = ns.read(folder / "polblogs.gml.gz")
    assert np.bincount(blogs.attributes["value"]).tolist() == [758, 732]
    for links_file, nodes_file, options, name, classes in [
        ("email-Eu-core.txt", "email-Eu-core-department-labels.txt", {}, "column2", 42),
        ("cora_edgelist.txt", "cora_labels.txt", {}, "column2", 7),
        ("primaryschool.csv", "metadata_primaryschool.txt", {"columns": "2,3"}, "column2", 11),
    ]:
        network = ns.read(
            folder / f"{links_file}.gz", attributes=folder / f"{nodes_file}.gz", **options
        )
        assert len(set(network.attributes[name].tolist())) == classes
    assert ns.read(folder / "malaria.edgelist.gz", two_mode=True).modes.sum() == 806
