import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import netsieve as ns
from netsieve.growth import fit_growth
from netsieve.network import Graph, Interactions, Network
from netsieve.studies.attributes import tracked_attributes
from netsieve.studies.modularity import louvain
from netsieve.studies.properties import Distribution, Profile, chosen_properties, measure_properties
from netsieve.studies.structure import distance_counts, max_core
from netsieve.tails import fit_tail


def ours(graph):
    return Graph.from_links(len(graph), np.array(graph.edges, np.int32).reshape(-1, 2))


def network(graph):
    return Network(range(len(graph)), Interactions(ours(graph).links().ravel()))


def rng():
    return np.random.default_rng(0)


def measured(net, original=None, wanted=True):
    profile = Profile(net, 0, original and Profile(original, 0))
    return measure_properties(chosen_properties(wanted), profile)


def value(name, graph):
    return measured(network(graph), wanted=[name])[name]


graphs = st.builds(nx.gnm_random_graph, st.integers(2, 90), st.integers(1, 300), st.integers(0, 99))


@given(graphs)
def test_clustering_is_that_of_networkx(graph):
    assert value("clustering", graph) == pytest.approx(nx.average_clustering(graph))


@given(graphs)
def test_assortativity_is_that_of_networkx(graph):
    if len({degree for _, degree in graph.degree if degree}) == 1:
        assert value("assortativity", graph) is None
    else:
        expected = nx.degree_assortativity_coefficient(graph)
        assert value("assortativity", graph) == pytest.approx(expected, abs=1e-9)


@given(graphs)
def test_path_length_from_every_source_is_exact(graph):
    whole = ours(graph)
    nodes = whole.largest_component()
    expected = nx.average_shortest_path_length(graph.subgraph(nodes.tolist()))
    assert value("path_length", graph) == pytest.approx(expected)


def test_path_length_from_some_sources_is_unbiased():
    path, generator = ours(nx.path_graph(500)), rng()
    counts = [distance_counts(path, 1, generator) for _ in range(100)]
    assert {one.sum() for one in counts} == {64 * 499}
    estimates = [np.average(np.arange(len(one)), weights=one) for one in counts]
    assert abs(np.mean(estimates) - 501 / 3) < 4 * stats.sem(estimates)


@given(graphs)
def test_modularity_is_that_of_the_partition_found(graph):
    modularity, parts = louvain(ours(graph), rng())
    partition = [np.flatnonzero(parts == part).tolist() for part in np.unique(parts)]
    assert modularity == pytest.approx(nx.community.modularity(graph, partition), abs=1e-12)


@pytest.mark.parametrize(
    "graph",
    [nx.ring_of_cliques(12, 5), nx.powerlaw_cluster_graph(600, 3, 0.5, 1), nx.path_graph(400)],
)
def test_partitions_are_as_good_as_those_of_networkx(graph):
    theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=1))
    assert louvain(ours(graph), rng())[0] > theirs - 0.015


@given(*[st.lists(st.integers(0, 20), min_size=2, max_size=30)] * 2)
def test_ks_distance_is_that_of_scipy(one, other):
    expected = stats.ks_2samp(one, other, method="asymp").statistic
    assert Distribution.of(np.array(one)).distance(
        Distribution.of(np.array(other))
    ) == pytest.approx(expected)


def test_the_fits_are_those_of_the_library():
    net = network(nx.barabasi_albert_graph(300, 1, 1))
    found, tail, growth = (
        measured(net),
        fit_tail(net.degrees),
        fit_growth(net),
    )
    assert (found["gamma"], found["xmin"]) == (tail.gamma, tail.xmin)
    assert (found["alpha"], found["theta"]) == pytest.approx((growth.alpha, growth.theta))
    assert (found["degree_ks"], found["largest_component"]) == (0, 1)


def test_what_a_sample_without_links_leaves_undefined_is_none():
    found = measured(network(nx.empty_graph(4)), network(nx.cycle_graph(9)))
    defined = {name: value for name, value in found.items() if value is not None}
    zeros = dict.fromkeys(("clustering_ks", "mean_degree", "clustering", "max_core"), 0)
    assert defined == zeros | {"degree_ks": 1, "largest_component": 0.25}


@given(graphs)
def test_the_largest_core_is_that_of_networkx(graph):
    assert max_core(ours(graph)) == max(nx.core_number(graph).values())


def test_distributions_are_compared_as_scipy_compares_them():
    def paths(graph):
        return [d for _, to in nx.shortest_path_length(graph) for d in to.values() if d]

    one, other = nx.powerlaw_cluster_graph(60, 2, 0.5, 1), nx.barabasi_albert_graph(40, 3, 1)
    found = measured(network(one), network(other))
    by_name = {"path_length_ks": paths, "clustering_ks": lambda g: [*nx.clustering(g).values()]}
    for name, values in by_name.items():
        assert found[name] == pytest.approx(stats.ks_2samp(values(one), values(other)).statistic)


def test_direction_and_weights_have_properties_of_their_own():
    graph = nx.gnm_random_graph(20, 150, seed=1, directed=True)
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) for edge in graph.edges}, "weight")
    found = measure_properties(
        chosen_properties(True, use_direction=True, use_weights=True),
        Profile(ns.as_network(graph), 0, directed=True),
    )
    assert found["reciprocity"] == pytest.approx(nx.reciprocity(graph))
    assert found["mean_weight"] == pytest.approx(graph.size("weight") / 150)


@given(graphs.filter(lambda graph: len(graph) > 20 and len(graph.edges) > 40))
def test_homophily_is_that_of_networkx_on_the_nodes_that_have_a_value(graph):
    values = {"kind": [None, "a", "b", "a", "c"] * 20, "size": np.sqrt(np.arange(100))}
    values = {name: column[: len(graph)] for name, column in values.items()}
    net = Network(range(len(graph)), network(graph).interactions, attributes=values)
    kind, size = (
        measure_properties(attribute.properties(), Profile(net, 0))
        for attribute in tracked_attributes(net, ["kind", "size"])
    )
    for name, column in values.items():
        nx.set_node_attributes(graph, dict(enumerate(column)), name)
    known = graph.subgraph(node for node in graph if node % 5)
    assert kind["kind: homophily"] == pytest.approx(
        nx.attribute_assortativity_coefficient(known, "kind")
    )
    assert kind["kind: share of a"] == pytest.approx(values["kind"].count("a") / len(known))
    assert size["size: homophily"] == pytest.approx(
        nx.numeric_assortativity_coefficient(graph, "size")
    )
    assert size["size: mean"] == pytest.approx(values["size"].mean())


def test_long_numeric_codes_keep_a_share_each():
    codes = np.array([3600101, 3600101, 3600102, np.nan])
    net = Network(range(4), Interactions(np.int32([0, 1, 2, 3])), attributes={"tract": codes})
    (tract,) = tracked_attributes(net, "tract")
    found = measure_properties(tract.properties(), Profile(net, 0))
    assert found["tract: share of 3600101"] == pytest.approx(2 / 3)
    assert found["tract: share of 3600102"] == pytest.approx(1 / 3)
