"""Successive sampling, crawls, walks that do not mix, and attributes under every design."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netsieve as ns
from netsieve.estimates import design_for, estimate_by_design
from netsieve.estimates.corrections import CORRECTIONS
from netsieve.estimates.successive import Successive, _weighted_triangles, effort
from netsieve.estimates.trees import Tree
from netsieve.estimates.walks import _walkers

GRAPH = nx.powerlaw_cluster_graph(3000, 4, 0.5, seed=1)
DEGREES = np.array([degree for _, degree in GRAPH.degree])
RNG = np.random.default_rng(1)
TRAITS = {
    "ill": RNG.random(3000) < np.where(DEGREES > 6, 0.6, 0.15),
    "balance": np.log(DEGREES) - 5 + RNG.normal(size=3000),
}
NETWORK = ns.Network(range(3000), ns.as_network(GRAPH).interactions, attributes=TRAITS)
TRUTH = {name: values.mean() for name, values in TRAITS.items()} | {
    "links": GRAPH.number_of_edges(),
    "mean_degree": DEGREES.mean(),
    "clustering": nx.transitivity(GRAPH),
    "local_clustering": nx.average_clustering(GRAPH),
    "share of degree ≥ 8": (DEGREES >= 8).mean(),
}
WITH_ATTRIBUTES = [name for name in CORRECTIONS if ":" not in name and name != "interactions"]


def communities():
    """Eight dense communities of unlike degrees, in a ring with one link between neighbours."""
    parts = [nx.gnm_random_graph(500, 1500 * (1 + i), seed=i) for i in range(8)]
    graph = nx.disjoint_union_all(parts)
    graph.add_edges_from((500 * i, 500 * (i + 1) % 4000 + 1) for i in range(8))
    return ns.as_network(graph)


@given(st.lists(st.integers(1, 5000), min_size=1, max_size=30), st.floats(1, 1e9))
def test_the_weights_add_up_to_the_population(degrees, factor):
    degrees, size = np.array(degrees), len(degrees) * factor
    t = effort(degrees, np.ones(len(degrees)), size)
    assert (-1 / np.expm1(-t * degrees)).sum() == pytest.approx(size, rel=1e-6)


def test_the_variances_of_all_shares_are_those_of_each_alone():
    draws = Successive(DEGREES[::7], 3000, 0.95)
    for degree, share, variance in zip(*draws.shares(), strict=True):
        assert draws.moments(1.0 * (draws.degrees >= degree)) == pytest.approx((share, variance))


def test_a_triangle_counts_as_one_over_its_chance_when_links_are_drawn():
    graph, miss = nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3), (2, 4), (1, 5)]), 0.7
    chance = sum(
        np.prod([1 - miss if kept else miss for kept in coins])
        for coins in product((0, 1), repeat=6)
        if {0, 1, 2}
        <= {end for link, kept in zip(graph.edges, coins, strict=True) if kept for end in link}
    )
    simple = ns.as_network(graph).graph
    counted, summed = _weighted_triangles(
        *simple, 1 - miss**simple.degrees, 1 / miss - 1, np.arange(6.0)
    )
    assert counted == pytest.approx([1 / chance] * 3 + [0] * 3)
    assert summed == pytest.approx(3 * counted)


def test_a_trees_inflation_sums_the_likeness_of_all_pairs():
    forest = nx.disjoint_union(nx.random_labeled_tree(20, seed=1), nx.star_graph(5))
    tree = Tree.of_crawl(graph := ns.as_network(forest).graph, graph.degrees, None)
    assert tree.degrees.tolist() == [degree for _, degree in sorted(forest.degree)]
    pairs = sum(0.6**far for _, to in nx.shortest_path_length(forest) for far in to.values())
    assert tree.inflation(0.6) == pytest.approx(pairs / 26)


def test_a_tree_is_cut_into_connected_blocks():
    tree = Tree(np.int32([0, 0, 1, 2, 3, 0, 6]), np.arange(7, dtype=np.int32))
    assert tree.blocks(3).tolist() == [0, 0, 2, 2, 2, 0, 6]
    assert tree.blocks(np.inf).tolist() == [0] * 6 + [6]


def test_a_frontiers_visits_are_told_apart_by_walker():
    graph = ns.as_network(nx.path_graph(20)).graph
    assert _walkers(*graph, np.int32([2, 15, 16, 3, 4, 15]), 2).tolist() == [0, 1, 1, 0, 0, 1]


@pytest.mark.parametrize("sampler", [*WITH_ATTRIBUTES, "nodes:keep=all", "rli:keep=all"])
def test_estimates_and_attributes_centre_on_the_truth_and_are_covered(sampler):
    found = [
        ns.estimate(ns.sample(NETWORK, sampler, fraction=0.25, rng=i), rng=i) for i in range(40)
    ]
    rows = pd.DataFrame([row for one in found for row in one.rows() if row["quantity"] in TRUTH])
    assert (rows.quantity == "ill").sum() == (rows.quantity == "balance").sum() >= 36
    for name, own in rows.groupby("quantity"):
        assert own.value.mean() == pytest.approx(TRUTH[name], rel=0.15), name
        assert ((own.low <= TRUTH[name]) & (TRUTH[name] <= own.high)).mean() >= 0.85, name
        if "clustering" not in name:
            assert (own.high - own.low).median() < 1.4 * abs(TRUTH[name]), name


@pytest.mark.parametrize("sampler", ["rnd", "rli", "bfs", "ffs", "rds"])
def test_a_sample_of_everything_gives_the_truth(sampler):
    for row in ns.estimate(ns.sample(NETWORK, sampler, fraction=1, rng=1), rng=1).rows():
        if row["quantity"] in TRUTH:
            assert [row["low"], row["high"]] == pytest.approx(
                [TRUTH[row["quantity"]]] * 2, rel=1e-3
            )


@pytest.mark.parametrize("sampler", ["bfs", "snowball", "ffs", "walk", "metropolis", "loop-erased"])
def test_a_sample_that_stays_in_one_community_gets_no_number(sampler):
    network = communities()
    found = [ns.estimate(ns.sample(network, sampler, size=300, rng=seed)) for seed in range(20)]
    withheld = [one for one in found if one.mean_degree is None]
    assert len(withheld) >= 16
    assert all("stayed in one part" in str(one) or "did not mix" in str(one) for one in withheld)
    assert any("several seeds" in sentence for sentence in withheld[0].advice)


@pytest.mark.parametrize("n_nodes", [200_000, None])
@pytest.mark.parametrize("sampler", ["walk", "bfs"])
def test_a_small_sample_of_a_large_network_is_not_taken_to_be_stuck(sampler, n_nodes):
    network = ns.Network(
        range(200_000),
        ns.Interactions(np.random.default_rng(1).integers(200_000, size=2_000_000, dtype=np.int32)),
    )
    widths = []
    for seed in range(10):
        part = ns.sample(network, sampler, size=500, rng=seed)
        visits = part.labels[part.order if sampler == "bfs" else part.visits]
        size = n_nodes or (200_000 if sampler == "bfs" else None)
        found = ns.estimate(part, sampler, degrees=part.true_degrees, visits=visits, n_nodes=size)
        widths.append(found.mean_degree.high - found.mean_degree.low)
    assert np.median(widths) < 3


def test_a_crawl_that_keeps_every_link_needs_only_the_size():
    part = ns.sample(NETWORK, "bfs:keep=all", rng=1)
    links, order = part.labels[part.graph.links()], part.labels[part.order]
    drawn = ns.estimate(ns.sample(NETWORK, "bfs", rng=1))
    assert ns.estimate(part).mean_degree == drawn.mean_degree
    assert ns.estimate(links, "bfs:keep=all", visits=order, n_nodes=3000).links == drawn.links
    marked = ns.estimate(ns.as_network(links, crawled=order), "bfs", n_nodes=3000)
    assert marked.mean_degree.value == pytest.approx(drawn.mean_degree.value)
    assert design_for(links, "bfs:keep=all", visits=order).network.crawled.sum() == 450
    with pytest.raises(ns.InputError, match="which nodes were crawled"):
        ns.estimate(links, "bfs:keep=all", n_nodes=3000)
    with pytest.raises(ns.InputError, match="bfs:keep=all"):
        ns.estimate(links, "bfs", visits=order, n_nodes=3000)


def test_an_edge_list_of_rnd_gets_its_unlinked_nodes_from_the_degrees():
    part = ns.sample(NETWORK, "rnd", rng=1)
    degrees = dict(zip(part.labels.tolist(), part.true_degrees.tolist(), strict=True))
    links = part.labels[part.graph.links()]
    found = ns.estimate(links, "rnd", degrees=degrees, n_nodes=3000)
    assert vars(found.mean_degree) == pytest.approx(vars(ns.estimate(part).mean_degree))
    with pytest.raises(ns.InputError, match="drawn nodes only"):
        ns.estimate(links, "rnd", degrees=GRAPH.degree, n_nodes=3000)


@pytest.mark.parametrize("sampler", ["walk", "frontier", "bfs", "bfs:keep=all"])
def test_a_sample_that_followed_direction_gets_no_number_told_or_not(sampler):
    directed = ns.as_network(nx.gnm_random_graph(2000, 12_000, seed=1, directed=True))
    for use_direction in (False, True):
        part = ns.sample(directed, sampler, use_direction=use_direction, rng=1)
        own = ns.Network(part.labels, part.interactions, crawled=part.crawled)
        visits = part.labels[part.order if part.visits is None else part.visits]
        told = ns.estimate(own, sampler, n_nodes=2000, degrees=part.true_degrees, visits=visits)
        for found in (ns.estimate(part), told):
            assert (found.mean_degree is None) == use_direction == ("direction" in str(found))


def test_weights_and_direction_that_change_nothing_are_no_obstacle():
    part = ns.sample(nx.DiGraph(GRAPH), "walk", use_direction=True, use_weights=True, rng=1)
    assert ns.estimate(part).mean_degree.value == pytest.approx(TRUTH["mean_degree"], rel=0.15)
    repeated = [*GRAPH.edges, *list(GRAPH.edges)[:99]]
    assert "weights" in str(ns.estimate(ns.sample(repeated, "walk", use_weights=True, rng=1)))


def test_a_result_says_what_it_was_given_and_what_is_left():
    part = ns.sample(NETWORK, "bfs", rng=1)
    found = ns.estimate(part)
    assert "number of nodes (3,000)" in found.given[0]
    assert found.given[0] in str(found)
    assert "mean_degree" not in found.biases
    assert found.biases["path_length"].direction == "too low"
    bare = ns.estimate(ns.to_networkx(part), "bfs")
    assert (bare.given, bare.rows(), bare.raw["nodes"]) == ((), [], 450)
    assert "mean_degree" in bare.biases
    assert "true degree" in bare.advice[0]
    assert "visits" in estimate_by_design(design_for(GRAPH, "walk")).withheld["links"]


def test_attributes_in_every_form():
    part = ns.sample(NETWORK, "rnd", rng=1)
    expected = ns.estimate(part).attributes["ill"]
    by_label = dict(enumerate(TRAITS["ill"].tolist()))
    as_text = {str(label): value for label, value in by_label.items()}
    for values in (by_label, as_text, pd.Series(by_label), list(part.attributes["ill"])):
        assert ns.estimate(part, attributes={"ill": values}).attributes == {"ill": expected}
    assert ns.estimate(part, attributes="ill").attributes == {"ill": expected}
    words = {label: "yes" if value else "no" for label, value in by_label.items()}
    shares = ns.estimate(part, attributes={"ill": words}).attributes
    assert shares["ill=yes"] == expected
    assert shares["ill=no"].low == pytest.approx(1 - expected.high)
    half = ns.estimate(part, attributes={"ill": {x: by_label[x] for x in range(0, 3000, 2)}})
    assert (
        half.attributes["ill"].low
        < expected.low
        < expected.high
        < half.attributes["ill"].high + 0.05
    )
    nobody = ns.estimate(part, attributes={"ill": dict.fromkeys(by_label, 0)}).attributes["ill"]
    assert nobody.value == 0 < nobody.high < 0.02


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ("age", "no attribute 'age'; it has ill, balance"),
        ({"x": [1, 2]}, "each of the 450 nodes"),
        ({"x": {"nobody": 1}}, "none of the sampled nodes"),
        ({"x": dict.fromkeys(range(3000), np.inf)}, "infinite"),
        ({"x": {label: f"n{label}" for label in range(3000)}}, "450 classes"),
        (5, "must be names"),
    ],
)
def test_a_bad_attribute_names_its_cause(attributes, cause):
    with pytest.raises(ns.InputError, match=cause):
        ns.estimate(ns.sample(NETWORK, "rnd", rng=1), attributes=attributes)


@pytest.mark.filterwarnings("error")
@given(st.integers(1, 60), st.floats(0, 1), st.floats(0.01, 1), st.integers(0, 99))
def test_any_small_sample_gives_ordered_finite_intervals_or_none(n_nodes, density, share, seed):
    graph = nx.gnp_random_graph(n_nodes, density**2, seed=seed)
    graph.add_edge(0, n_nodes)
    traits = {"odd": {v: v % 2 for v in graph}, "age": {v: v for v in graph if v % 3}}
    linked = sum(degree > 0 for _, degree in graph.degree)
    for sampler in [*WITH_ATTRIBUTES, "nodes:keep=all", "walk:keep=all"]:
        part = ns.sample(graph, sampler, size=max(round(share * linked), 1), rng=seed)
        attributes = {
            name: x for name, x in traits.items() if x.keys() & set(design_for(part).labels)
        }
        for row in ns.estimate(part, attributes=attributes, rng=seed).rows():
            assert -np.inf < row["low"] <= row["value"] <= row["high"] < np.inf, (sampler, row)
