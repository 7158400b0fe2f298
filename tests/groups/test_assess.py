"""A user's own groups: their forms, their test, the advice, and the comparison with attributes."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, mannwhitneyu
from sklearn.metrics import adjusted_mutual_info_score

import netsieve as ns
from netsieve.groups.composition import adjusted_mutual_information
from netsieve.streams import stream
from tests.groups.graphs import PLAIN_NOISE, any_size

GRAPH = nx.relabel_nodes(nx.planted_partition_graph(6, 30, 0.5, 0.02, seed=1), "n{}".format)
BLOCK = {f"n{node}": f"b{node // 30}" for node in range(180)}
SETS = [{f"n{node}" for node in range(start, start + 30)} for start in range(0, 180, 30)]
nx.set_node_attributes(GRAPH, BLOCK, "team")
NETWORK = ns.as_network(GRAPH)
NAMED = igraph.Graph.TupleList(GRAPH.edges)


class Cdlib:
    communities = tuple(map(list, SETS))


@pytest.mark.parametrize(
    "groups",
    [
        SETS,
        iter(SETS),
        [(nodes, sorted(nodes)) for nodes in SETS],
        BLOCK,
        BLOCK | {"unlinked": "b0"},
        {node: [name] for node, name in BLOCK.items()},
        dict(enumerate(SETS)),
        pd.Series(BLOCK),
        pd.DataFrame({"Group": BLOCK.values(), "Node": BLOCK.keys(), "age": 1}),
        pl.DataFrame({"who": list(BLOCK), "where": list(BLOCK.values())}),
        pd.DataFrame({"group": BLOCK.values(), "member": BLOCK.keys()}),
        {node: [name] for node, name in BLOCK.items()} | {"n0": "b0"},
        "team",
        NETWORK.attributes["team"],
        igraph.VertexClustering(NAMED, [int(name[1:]) // 30 for name in NAMED.vs["name"]]),
        Cdlib(),
        ns.extract_groups(NETWORK),
    ],
    ids=lambda groups: type(groups).__name__,
)
def test_every_form_gives_the_same_groups(groups):
    found = ns.assess_groups(NETWORK, groups)
    assert sorted(map(sorted, SETS)) == sorted(sorted(group.S) for group in found)
    assert {(group.verdict, group.advice) for group in found} == {("real", "")}


def test_tuple_labels_are_not_taken_for_sides():
    (group,) = ns.assess_groups(nx.grid_2d_graph(3, 3), [[(0, 0), (0, 1)]])
    assert set(group.S) == set(group.T) == {(0, 0), (0, 1)}


def test_missing_values_are_no_group():
    holes = {"n0": None, "n1": np.nan, "n2": pd.NA, "n3": ""}
    assert [group.s for group in ns.assess_groups(NETWORK, BLOCK | holes)] == [26] + [30] * 5


def test_a_hole_in_a_flat_list_of_names_is_no_group():
    found = ns.assess_groups(nx.path_graph(4), ["a", "a", np.nan, "b"])
    assert [(group.name, group.S) for group in found] == [("a", (0, 1)), ("b", (3,))]


def test_labels_that_look_like_formulas_are_read_back(tmp_path):
    graph = nx.relabel_nodes(GRAPH, "@{}".format)
    found = ns.extract_groups(graph)
    ns.write_groups(found, tmp_path / "groups.csv")
    again = ns.assess_groups(graph, tmp_path / "groups.csv")
    assert len(found) == 6
    assert [group.S for group in again] == [group.S for group in found]


def test_members_without_links_make_no_other_member_firmer():
    graph = GRAPH.copy()
    graph.add_nodes_from(unlinked := {f"alone{i}" for i in range(200)})
    plain, padded = ns.assess_groups(graph, [SETS[0] | {"n99"}, SETS[0] | {"n99"} | unlinked])
    linked = np.isin(padded.nodes, plain.nodes)
    assert padded.log_odds[linked] == pytest.approx(plain.log_odds)
    assert padded.firmness["alone0"] < 0.5


def test_measurements_of_single_precision_are_not_classes():
    height = pd.Series(np.linspace(0, 1, 180), list(BLOCK), "float32")
    comparison = ns.assess_groups(NETWORK, SETS).compare(height)
    assert (comparison.ami, comparison.table[0]["mean"]) == (None, pytest.approx(14.5 / 179))


def test_groups_do_not_replace_the_table_of_nodes(tmp_path):
    links, nodes = tmp_path / "links.csv", tmp_path / "nodes.csv"
    links.write_text("source,target\na,b\nb,c\n")
    nodes.write_text(text := "node,team\na,x\nb,x\nc,y\n")
    network = ns.read(links, attributes=nodes)
    with pytest.raises(ns.InputError, match="is the input"):
        ns.write_groups(ns.assess_groups(network, "team"), nodes, network=network)
    assert nodes.read_text() == text


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([{"n1", "nobody"}], "group 1 holds 'nobody', which is no node"),
        ([set()], "group 1 is empty"),
        ([0, 1] * 90, "a flat list does not say"),
        ({1: "a", 2: "b"}, "the network lacks 2 of the 2 nodes"),
        ("club", "'club' is no file, and no attribute"),
        (7, "groups must be sets of labels"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), "needs two columns"),
    ],
)
def test_bad_groups_are_refused_by_name(groups, message):
    with pytest.raises(ns.InputError, match=message):
        ns.assess_groups(NETWORK, groups)


def test_advice_names_a_split_a_merger_and_strays():
    half = set(sorted(SETS[2])[:15])
    given = {
        "both": SETS[0] | SETS[1],
        "half": half,
        "rest": SETS[2] - half,
        "with": SETS[3] | {"n150", "n151"},
    }
    both, one, other, with_strays = ns.assess_groups(NETWORK, given)
    assert sorted(map(set, both.pieces), key=min) == sorted(SETS[:2], key=min)
    assert (both.advice, one.merge_with, other.advice) == ("split in 2", "rest", "merge with half")
    assert (with_strays.advice, with_strays.strays) == ("drop 2 strays", ("n150", "n151"))


@pytest.mark.parametrize("name", PLAIN_NOISE)
def test_what_leiden_finds_in_noise_is_chance(name):
    for run in range(15):
        network = any_size(PLAIN_NOISE[name], stream(0, name, run), 800)
        graph = igraph.Graph(network.n_nodes, network.graph.links().tolist())
        sets = [network.labels[nodes] for nodes in graph.community_leiden("modularity")]
        assert max(group.evidence for group in ns.assess_groups(network, sets)) < np.log(100)


def test_groups_named_in_advance_need_less_evidence():
    sparse = nx.planted_partition_graph(2, 300, 0.012, 0.005, seed=1)
    found = ns.assess_groups(sparse, [range(300), range(0, 600, 2)])
    assert [(group.verdict, group.p_in_advance < 0.01) for group in found] == [
        ("chance", True),
        ("chance", False),
    ]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=8, max_size=40))
def test_ami_is_that_of_scikit_learn(rows):
    first, second = np.array(rows).T
    expected = adjusted_mutual_info_score(first, second)
    assert adjusted_mutual_information(first, second) == pytest.approx(expected, abs=1e-9)


def test_enrichment_is_fishers_test_with_holms_correction():
    colour = {node: "red" if int(node[1:]) % 45 < 20 else "blue" for node in BLOCK}
    table = ns.assess_groups(NETWORK, SETS).compare(colour).table
    (row,) = table.where(group=1, value="red")
    assert (row["nodes"], row["enrichment"]) == (20, pytest.approx(1.5))
    assert row["p_value"] == pytest.approx(fisher_exact([[20, 10], [60, 90]], "greater")[1])
    assert min(table["p_corrected"]) == pytest.approx(12 * min(table["p_value"]))


def test_measurements_are_compared_by_rank():
    height = {node: int(node[1:]) % 50 + 0.5 for node in BLOCK}
    comparison = ns.assess_groups(NETWORK, SETS).compare(height)
    values = list(height.values())
    expected = mannwhitneyu(values[:30], values[30:], use_continuity=False).pvalue
    assert (comparison.ami, comparison.table[0]["p_value"]) == (None, pytest.approx(expected))


def test_command_reads_back_what_it_wrote(cli, tmp_path):
    ns.write(ns.planted_network(rng=1), tmp_path / "net.csv")
    found = json.loads(cli("groups", "net.csv", "-o", "groups.csv", "--json").stdout)["groups"]
    again = json.loads(cli("groups", "net.csv", "--given", "groups.csv", "--json").stdout)["groups"]
    assert [(g["S"], g["T"], pytest.approx(g["evidence"], abs=0.1)) for g in found] == [
        (g["S"], g["T"], g["evidence"]) for g in again
    ]
    done = cli("groups", "net.csv", "--given", "groups.csv", "-o", "groups.csv")
    assert "groups.csv is the input" in done.stderr


def test_command_takes_attributes(cli, tmp_path):
    ns.write(NETWORK, tmp_path / "net.graphml")
    done = cli("groups", "net.graphml", "--given", "team", "--compare", "team")
    assert "6 of 6 groups are real" in done.stdout
    assert "Adjusted mutual information: 1.00" in done.stdout
