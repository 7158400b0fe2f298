"""The default search finds nothing in noise, and finds what is there."""

from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from netsieve.streams import stream
from tests.groups import graphs
from tests.groups.graphs import KNOWN, NOISE, PLAIN_NOISE, any_size, block_links, network_of

INPUTS = Path(__file__).parents[1] / "inputs"


def sets_of(found):
    return {(frozenset(group.S), frozenset(group.T)) for group in found}


def in_noise(n, *blocks):
    links = graphs.uniform_links(n, 2 * n, np.random.default_rng(0)).tolist()
    return network_of(n, links + [link for block in blocks for link in block])


@pytest.mark.parametrize("name", NOISE)
def test_noise_has_no_groups(name):
    make, options = NOISE[name]
    networks = (any_size(make, stream(0, name, run), 800) for run in range(50))
    assert sum(bool(ns.extract_groups(network, **options)) for network in networks) <= 1


@pytest.mark.parametrize("sampler", ["bfs", "ffs", "walk"])
@pytest.mark.parametrize("marked", [True, False])
def test_crawls_of_noise_have_no_groups(sampler, marked):
    rng = stream(0, sampler)
    networks = [any_size(make, rng, 800) for make in PLAIN_NOISE.values() for _ in range(10)]
    crawls = (ns.sample(net, sampler, fraction=0.2, keep="all", rng=rng) for net in networks)
    crawls = (crawl if marked else graphs.network_from(crawl.graph) for crawl in crawls)
    assert sum(bool(ns.extract_groups(crawl)) for crawl in crawls) <= 1


def test_a_crawl_without_marks_says_so_and_keeps_its_real_groups():
    links = graphs.uniform_links(2000, 12_000, np.random.default_rng(0)).tolist()
    seen = [link for link in links if min(link) < 300] + list(combinations(range(15), 2))
    found = ns.extract_groups(seen)
    assert [group.S for group in found] == [tuple(range(15))]
    assert "taken for the unvisited ends of a crawl" in found.headline()
    everyone = ns.as_network(seen).labels.tolist()
    visited = ns.extract_groups(ns.as_network(seen, crawled=everyone))
    assert "core-periphery" in [group.kind for group in visited]


def test_hubs_alone_beat_only_the_random_null():
    grown = ns.simulate_growth(0.5, 30, 3000, rng=1)
    counts = [len(ns.extract_groups(grown, null=null)) for null in ("random", "degrees", "growth")]
    assert counts[0] > 0 == counts[1] == counts[2]


@pytest.mark.parametrize("null", ["random", "degrees"])
@pytest.mark.parametrize(
    "links",
    [
        [(0, 1)],
        [(2 * i, 2 * i + 1) for i in range(100)],
        [(0, leaf) for leaf in range(1, 100)],
        [(i, i + 1) for i in range(300)],
        list(combinations(range(40), 2)),
        [(u, v) for u in range(10) for v in range(10, 40)],
    ],
    ids=["link", "matching", "star", "path", "complete", "complete two-mode"],
)
def test_regular_graphs_have_no_group(links, null):
    assert len(ns.extract_groups(links, null=null)) == 0


@pytest.mark.parametrize("name", KNOWN)
def test_planted_groups_come_back(name):
    hits, extra = zip(
        *(graphs.recovery(name, stream(0, name, run)) for run in range(20)), strict=True
    )
    assert np.mean(hits) >= 0.85
    assert sum(extra) <= 1


@pytest.mark.parametrize(
    ("file", "options", "sizes"),
    [
        ("barbell10", {}, [10] * 2),
        ("three_separate_cliques", {}, [10] * 3),
        ("ring_of_cliques", {}, [5] * 30),
        ("ring_of_cliques", {"effort": 30}, [5] * 30),
        ("two_blocks", {}, [50] * 2),
        ("bipartite_noise", {}, []),
        ("weighted_complete", {}, []),
        ("weighted_complete", {"use_weights": True}, [10] * 3),
        ("zero_weights", {}, [10] * 3),
        ("negative_clique", {}, []),
    ],
)
def test_files_with_known_groups(file, options, sizes):
    found = ns.extract_groups(INPUTS / f"{file}.csv", rng=1, **options)
    assert [(group.kind, group.s) for group in found] == [("community", size) for size in sizes]


def test_a_complete_graph_points_to_its_weights():
    assert "only the weights" in ns.extract_groups(INPUTS / "weighted_complete.csv").headline()


def test_groups_overlap_and_membership_gives_each_node_one_block():
    one, other = range(15), range(11, 26)
    found = ns.extract_groups(in_noise(500, combinations(one, 2), combinations(other, 2)))
    assert sets_of(found) == {(frozenset(nodes),) * 2 for nodes in (one, other)}
    block = found.membership()
    assert {block[0], block[25], block[12]} == {1, 2}
    assert {block[node] for node in range(26, 500)} == {0}


def test_a_group_inside_another_has_a_parent():
    loose = block_links(range(100), range(100), 0.2, np.random.default_rng(1))
    outer, inner = ns.extract_groups(in_noise(1000, loose, combinations(range(15), 2)))
    assert (outer.parent, inner.parent, inner.S) == (None, outer, tuple(range(15)))
    assert set(inner.S) < set(outer.S)
    assert inner.evidence > inner.evidence_in_parent > np.log(100)
    assert inner.rows()[0]["parent"] == 1


def test_a_loose_module_is_found_and_is_two_blocks():
    loose = block_links(range(150), range(150, 300), 0.07, np.random.default_rng(1))
    found = ns.extract_groups(in_noise(2000, loose))
    (group,) = found
    sides = sorted(np.bincount(np.array(side) // 150)[:2].tolist() for side in (group.S, group.T))
    assert group.kind == "module"
    assert min(sides[0][1], sides[1][0]) >= 135 >= group.s + group.t - 200
    assert set(found.membership().values()) == {0, 1, 2}


def test_firmness_falls_with_a_members_links():
    weak = [(20, 0), (20, 1)]
    (group,) = ns.assess_groups(in_noise(500, combinations(range(20), 2), weak), [range(22)])
    assert group.firmness[5] > 0.99 > 0.5 > group.firmness[20] > group.firmness[21]


def test_labels_and_seeds_change_nothing():
    graph = nx.powerlaw_cluster_graph(1500, 3, 0.9, seed=1)
    new = dict(enumerate(np.random.default_rng(0).permutation(1500).tolist()))
    found = ns.extract_groups(graph, rng=1)
    again = ns.extract_groups([(new[u], new[v]) for u, v in graph.edges], rng=2)
    assert len(found) > 10
    assert [{new[node] for node in group.S} for group in found] == [set(group.S) for group in again]


def test_more_effort_never_lowers_the_joint_score():
    graph = nx.powerlaw_cluster_graph(800, 3, 0.7, seed=1)
    scores = [ns.extract_groups(graph, effort=effort, rng=1).score for effort in (0.5, 1, 2, 3, 8)]
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]


def test_reversing_every_arc_swaps_senders_and_receivers():
    network, _ = graphs.flow(np.random.default_rng(0), hidden=False)
    backward = network_of(network.n_nodes, network.interactions.pairs()[:, ::-1], directed=True)
    (one,), (other,) = (ns.extract_groups(net, use_direction=True) for net in (network, backward))
    assert (one.S, one.T, one.links) == (other.T, other.S, other.links)
    assert one.evidence == pytest.approx(other.evidence, abs=0.1)


@pytest.mark.parametrize("unit", [1e-9, 7, 1e12])
def test_the_unit_of_the_weights_changes_nothing(unit):
    network, _ = graphs.heavy_blocks(np.random.default_rng(0))
    links, weights = network.interactions.pairs(), np.ceil(network.interactions.weights)
    one, other = (
        ns.extract_groups(network_of(200, links, weights=scale * weights), use_weights=True)
        for scale in (1, unit)
    )
    assert sets_of(one) == sets_of(other) != set()


def test_football_conferences(data):
    network = ns.read(data / "networks/football.gml")
    assert ns.extract_groups(network).compare("value").ami >= 0.88


@pytest.mark.parametrize(
    ("declared", "message"),
    [("modes", "of the same mode"), ("crawled", "both marked as not crawled")],
)
def test_a_link_that_the_network_rules_out_is_refused(declared, message):
    path = network_of(3, [(0, 1), (1, 2)]).interactions
    network = ns.Network("abc", path, **{declared: np.array([True, False, False])})
    with pytest.raises(ns.InputError, match=f"'b' and 'c' are linked, but are {message}"):
        ns.extract_groups(network)
