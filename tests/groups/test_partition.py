"""The kernels of the default search, each against a slow and obvious version."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netsieve.groups import Judge
from netsieve.groups.claims import claims_of
from netsieve.groups.judging.crawls import unlinked_set
from netsieve.groups.modes import two_modes
from netsieve.groups.ordering import reordered, structural_order
from netsieve.groups.pairs import Pairs
from netsieve.groups.proposing.levels import contracted, renumbered, standing_of
from netsieve.groups.proposing.partition import Manner, PartitionSearch
from netsieve.groups.proposing.start import closest_neighbours
from tests.groups.graphs import network_of
from tests.groups.reference import naive_joint_score

link_lists = st.lists(
    st.tuples(st.integers(0, 13), st.integers(0, 13)), min_size=3, max_size=45
).map(lambda links: [(0, 1), (1, 2), (0, 2), *links])
node_sets = st.sets(st.integers(0, 13), min_size=1)


def search_of(network):
    arena, manner = Judge(network).arena, Manner(True, 1, False, lambda: None)
    return PartitionSearch(arena.graph, arena.heft, arena.part, arena.roles, manner, lambda: None)


@given(link_lists, st.integers(0, 99))
def test_the_joint_score_is_the_naive_one_at_every_level(links, seed):
    search, rng = search_of(network_of(14, links)), np.random.default_rng(seed)
    fine = renumbered(rng.integers(6, size=len(search.part), dtype=np.int32))[0]
    expected = naive_joint_score(search.graph.links().tolist(), fine // 2)
    coarse, new_node = contracted(search.first, fine)
    assert (new_node == fine).all()
    for level, block in ((search.first, fine), (coarse, np.arange(fine.max() + 1, dtype="i4"))):
        scores = standing_of(level, block // 2, search.wholes, search.naming).scores
        assert scores[0] == pytest.approx(expected)


def partitions(n):
    if n == 0:
        yield []
        return
    for smaller in partitions(n - 1):
        for block in range(max(smaller, default=-1) + 2):
            yield [*smaller, block]


@pytest.mark.parametrize("seed", range(6))
def test_the_search_reaches_the_best_score_of_a_tiny_graph(seed):
    graph = nx.planted_partition_graph(2, 4, 0.9, 0.1, seed=seed)
    search = search_of(network_of(8, list(graph.edges)))
    search.run(True)
    links = search.graph.links().tolist()
    best = max(naive_joint_score(links, block) for block in partitions(len(search.part)))
    assert search.scores[0] == pytest.approx(naive_joint_score(links, search.block))
    assert search.scores[0] == pytest.approx(best, abs=0.1)


@given(link_lists)
def test_each_node_starts_with_its_closest_neighbour(links):
    graph = network_of(14, links).graph
    known, chosen = nx.Graph(graph.links().tolist()), nx.empty_graph(14)
    for u in known:
        shared = {v: len(set(known[u]) & set(known[v])) for v in sorted(known[u])}
        closest = max(shared, key=lambda v: shared[v] / np.sqrt(len(known[u]) * len(known[v])))
        chosen.add_edges_from([(u, closest)] * (shared[closest] > 0))
    block = closest_neighbours(*graph, np.zeros(0, np.float32))
    assert {frozenset(np.flatnonzero(block == b).tolist()) for b in block} == set(
        map(frozenset, nx.connected_components(chosen))
    )


@given(link_lists)
def test_reordering_keeps_the_graph_and_names_each_entry(links):
    graph = network_of(14, links).graph
    order = structural_order(graph)
    new, entries = reordered(graph, order, True)
    assert sorted(np.sort(order[new.links()]).tolist()) == graph.links().tolist()
    assert (np.diff(new.degrees) <= 0).all()
    assert (graph.indices[entries] == np.repeat(order, new.degrees)).all()


@given(link_lists, st.lists(st.tuples(node_sets, node_sets), max_size=4))
def test_claims_and_inner_graphs_count_the_covered_links(links, sides):
    network = network_of(14, links)
    left = set(map(tuple, network.graph.links().tolist()))
    everything, arena = set(left), Judge(network).arena
    pairs = Pairs.of_sides([(np.array(list(S)), np.array(list(T))) for S, T in sides])
    claims, inner = claims_of(network.graph, pairs), arena.inside(arena.placed(pairs))
    inner_links = inner.graph.links()
    for i, (S, T) in enumerate(sides):
        covered = {(u, v) for u, v in everything if (u in S and v in T) or (u in T and v in S)}
        assert claims.links[i] == sum((u in S and v in T) + (u in T and v in S) for u, v in covered)
        assert claims.taken[i] == len(covered & left)
        held = np.sort(inner.origin[inner_links[inner.part[inner_links[:, 0]] == i]])
        assert set(map(tuple, held.tolist())) == covered
        assert [set(side.tolist()) for side in pairs.sides()[i]] == [S, T]
        left -= covered


@given(st.lists(st.sampled_from(list(combinations(range(9), 2))), min_size=1, max_size=10))
def test_two_modes_are_seen_in_exactly_the_bipartite_graphs(links):
    modes = two_modes(network_of(9, links))
    assert (modes is not None) == nx.is_bipartite(nx.Graph(links))
    assert modes is None or all(modes[u] != modes[v] for u, v in links)


@given(link_lists)
def test_the_unlinked_set_has_no_link_and_can_take_no_more(links):
    graph = Judge(network_of(14, links)).arena.graph
    held, known = np.flatnonzero(unlinked_set(*graph)).tolist(), nx.Graph(graph.links().tolist())
    assert known.subgraph(held).number_of_edges() == 0
    assert nx.is_dominating_set(known, held)
