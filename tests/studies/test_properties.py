import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netsieve.growth import fit_growth
from netsieve.network import Graph, Interactions, Network
from netsieve.studies.modularity import louvain
from netsieve.studies.properties import ks_distance, measure_properties
from netsieve.studies.structure import assortativity, clustering, path_length
from netsieve.tails import fit_tail


def ours(graph):
    return Graph.from_links(len(graph), np.array(graph.edges, np.int32).reshape(-1, 2))


def network(graph):
    return Network(range(len(graph)), Interactions(ours(graph).links().ravel()))


def rng():
    return np.random.default_rng(0)


graphs = st.builds(nx.gnm_random_graph, st.integers(2, 90), st.integers(1, 300), st.integers(0, 99))


@given(graphs)
def test_clustering_is_that_of_networkx(graph):
    assert clustering(ours(graph)) == pytest.approx(nx.average_clustering(graph))


@given(graphs)
def test_assortativity_is_that_of_networkx(graph):
    if len({degree for _, degree in graph.degree if degree}) == 1:
        assert assortativity(ours(graph)) is None
    else:
        expected = nx.degree_assortativity_coefficient(graph)
        assert assortativity(ours(graph)) == pytest.approx(expected, abs=1e-9)


@given(graphs)
def test_path_length_from_every_source_is_exact(graph):
    whole = ours(graph)
    nodes = whole.largest_component()
    expected = nx.average_shortest_path_length(graph.subgraph(nodes.tolist()))
    assert path_length(whole.induced(nodes), 1000, rng()) == pytest.approx(expected)


def test_path_length_from_some_sources_is_unbiased():
    path, generator = ours(nx.path_graph(500)), rng()
    estimates = [path_length(path, 70, generator) for _ in range(100)]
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
    assert ks_distance(np.array(one), np.array(other)) == pytest.approx(expected)


def test_the_fits_are_those_of_the_library():
    net = network(nx.barabasi_albert_graph(300, 1, 1))
    found, tail, growth = (
        measure_properties(net, net, rng()),
        fit_tail(net.degrees),
        fit_growth(net),
    )
    assert (found["gamma"], found["xmin"]) == (tail.gamma, tail.xmin)
    assert (found["alpha"], found["theta"]) == pytest.approx((growth.alpha, growth.theta))
    assert (found["degree_ks"], found["largest_component"]) == (0, 1)


def test_what_a_sample_without_links_leaves_undefined_is_none():
    found = measure_properties(network(nx.empty_graph(4)), network(nx.cycle_graph(9)), rng())
    defined = {name: value for name, value in found.items() if value is not None}
    assert defined == {"degree_ks": 1, "mean_degree": 0, "clustering": 0, "largest_component": 0.25}
