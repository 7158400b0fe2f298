import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import netsieve as ns
from netsieve.groups.paper.harvest import harvest
from netsieve.groups.paper.objective import linked_part, objective
from netsieve.groups.paper.random_graphs import gnm
from netsieve.groups.paper.sweep import Optima
from netsieve.network.cores import core_numbers
from tests.groups.graphs import chung_lu, cliques_among_hubs, network_from, network_of
from tests.groups.reference import best_w_by_enumeration, naive_w

link_lists = st.lists(
    st.tuples(st.integers(0, 13), st.integers(0, 13)).filter(lambda link: link[0] != link[1]),
    min_size=1,
    max_size=45,
)


def test_known_value_of_w():
    assert objective(115, 13, 14, 104, 135) == pytest.approx(749.7554, abs=1e-4)


@given(link_lists, st.data())
def test_score_pair_is_the_naive_w(links, data):
    nodes = sorted({node for link in links for node in link})
    subsets = st.sets(st.sampled_from(nodes), min_size=1, max_size=len(nodes) - 1)
    S, T = data.draw(subsets), data.draw(subsets)
    pair = ns.score_pair(links, S, T)
    assert pytest.approx(naive_w(len(nodes), links, S, T), abs=1e-9) == pair.W
    assert pair.tau == len(S & T) / len(S | T)


@given(link_lists, st.sampled_from(["calibrated", "published"]), st.integers(0, 9))
def test_each_group_is_scored_on_the_links_left_by_those_before(links, protocol, seed):
    settings = (
        ns.PublishedSettings(restarts=20, stop_window=100) if protocol == "published" else None
    )
    found = ns.extract_groups(
        links, protocol=protocol, published=settings, null=None, refine=False, rng=seed
    )
    left = nx.Graph(links)
    for group in found:
        left.remove_nodes_from(list(nx.isolates(left)))
        n = len(max(nx.connected_components(left), key=len) if settings else left)
        assert group.n_nodes == n
        for pair in (group.located, group):
            S, T = set(pair.S), set(pair.T)
            assert pytest.approx(naive_w(n, left.edges, S, T)) == pair.W
            assert pair.W > 0
            assert pair.overlap == len(S & T)
            assert pair.links == sum(v in T for u in S for v in left[u])
            assert pair.links_out == sum(v not in T for u in S for v in left[u])
        located = [(u, v) for u in group.located.S for v in left[u] if v in group.located.T]
        assert settings or nx.is_connected(nx.Graph(located))
        between = {frozenset((u, v)) for u in S for v in left[u] if v in T}
        assert group.links_removed == len(between) > 0
        left.remove_edges_from(map(tuple, between))
    assert left.number_of_edges() == 0
    assert found.stopped == "no links are left"


@pytest.mark.parametrize("n", range(2, 11))
def test_strong_search_finds_the_true_optimum(n):
    rng = np.random.default_rng(n)
    for _ in range(12):
        m = int(rng.integers((n + 1) // 2, n * (n - 1) // 2 + 1))
        graph = linked_part(gnm(n, m, rng))[0]
        (group,) = ns.extract_groups(
            network_from(graph), max_groups=1, null=None, refine=False, rng=rng
        )
        assert pytest.approx(best_w_by_enumeration(graph)) == group.W


def test_a_stored_pair_that_has_fallen_apart_is_taken_in_pieces():
    cliques = [(u + shift, v + shift) for shift in (0, 6) for u in range(6) for v in range(u)]
    graph = network_of(200, cliques + [(u, u + 1) for u in range(12, 200, 2)]).graph
    both = Optima(
        np.array([objective(200, 12, 12, 60, 60)]), np.int32([12]), np.arange(12, dtype="i4")
    )
    assert harvest(graph, both, 5).pairs.sizes.tolist() == [6, 6]


@given(link_lists)
def test_core_numbers(links):
    graph = network_of(14, links).graph
    expected = nx.core_number(nx.Graph(links))
    assert core_numbers(*graph).tolist() == [expected.get(node, 0) for node in range(14)]


@given(st.integers(0, 1000))
def test_no_single_node_improves_a_located_pair(seed):
    graph, _ = linked_part(gnm(30, 60, np.random.default_rng(seed)))
    n, links = graph.n_nodes, graph.links().tolist()
    (group,) = ns.extract_groups(
        network_from(graph), max_groups=1, null=None, refine=False, rng=seed
    )
    S, T = set(group.located.S), set(group.located.T)
    assume(min(len(S), len(T)) > 1 and max(len(S), len(T)) < n - 1)
    changes = [(S ^ {node}, T) for node in range(n)] + [(S, T ^ {node}) for node in range(n)]
    assert max(naive_w(n, links, *pair) for pair in changes) <= group.located.W * (1 + 1e-4)


@pytest.mark.parametrize(
    ("file", "best_known"),
    [
        ("ca-HepTh.txt.gz", 266_758),
        ("pgp.net", 404_892),
        ("p2p-Gnutella06.txt.gz", 124_433),
        ("cit-HepTh.txt.gz", 1_479_286),
    ],
)
def test_first_group_of_real_networks(data, file, best_known):
    graph = ns.read(data / "networks" / file).graph
    component = network_from(graph.induced(graph.largest_component()))
    (group,) = ns.extract_groups(component, max_groups=1, null=None, refine=False, rng=1)
    assert 0.995 * best_known <= group.W


@pytest.mark.parametrize("leaves", [2, 3, 10, 200])
def test_a_star_is_a_hub_and_spokes(leaves):
    star = [("hub", f"n{i}") for i in range(leaves)]
    (group,) = ns.extract_groups(star, null=None, refine=False, rng=1)
    assert (group.kind, group.T, group.s) == ("hub and spokes", ("hub",), leaves)


def test_only_pairs_with_evidence_are_kept():
    rng = np.random.default_rng(0)
    assert len(ns.extract_groups(chung_lu(500, 2000, rng), refine=False, rng=1)) == 0
    found = ns.extract_groups(cliques_among_hubs(rng, 1000, 3000)[0], refine=False, rng=1)
    assert len(found) >= 8
    assert all(group.p_value <= 0.01 and group.in_remainder for group in found)
