"""Estimators: exact means on tiny cases, coverage on a small network, and what they refuse."""

import json
from itertools import combinations, groupby

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netsieve as ns
from netsieve.estimates.corrections import CORRECTIONS, WALK
from netsieve.estimates.design import Design
from netsieve.estimates.estimate import measure
from netsieve.sampling import SAMPLERS

GRAPH = nx.powerlaw_cluster_graph(3000, 4, 0.7, seed=1)
NETWORK = ns.as_network(GRAPH)
TRUTH = {
    "nodes": 3000,
    "links": GRAPH.number_of_edges(),
    "mean_degree": 2 * GRAPH.number_of_edges() / 3000,
    "clustering": nx.transitivity(GRAPH),
    "local_clustering": nx.average_clustering(GRAPH),
}
TAILS = {f"share of degree ≥ {2**i}": (NETWORK.degrees >= 2**i).mean() for i in range(1, 10)}
REWEIGHTED_WALKS = [name for name, correction in CORRECTIONS.items() if correction is WALK]
KITE = nx.krackhardt_kite_graph()


def as_collected(part, **facts):
    """Estimates from only what a collector has: a graph, labels and degrees."""
    if part.visits is not None:
        facts["visits"] = part.labels[part.visits].tolist()
    degrees = dict(GRAPH.degree(part.labels.tolist()))
    return ns.estimate(ns.to_networkx(part), part.sampler, degrees=degrees, **facts)


def test_raw_values_agree_with_networkx():
    assert measure(Design.of_drawn_nodes(NETWORK, None)) == pytest.approx(TRUTH)


def test_node_estimates_are_unbiased_over_all_samples():
    found = [
        ns.estimate(
            KITE.subgraph(nodes), "nodes", n_nodes=10, fraction=0.9, degrees=KITE.degree(nodes)
        )
        for nodes in combinations(KITE, 9)
    ]
    assert np.mean([one.links.value for one in found]) == pytest.approx(18)
    assert np.mean([one.mean_degree.value for one in found]) == pytest.approx(3.6)
    local = np.mean([one.local_clustering.value for one in found])
    assert local == pytest.approx(nx.average_clustering(KITE))
    assert np.mean([one.degree_distribution.at(4)[0] for one in found]) == pytest.approx(0.5)


def test_link_estimates_are_unbiased_over_all_samples():
    graph, rate = nx.lollipop_graph(3, 3), 0.4
    means = np.zeros(2)
    for count in range(1, 7):
        for links in combinations(graph.edges, count):
            found = ns.estimate(list(links), "rls", fraction=rate, degrees=graph.degree)
            chance = rate**count * (1 - rate) ** (6 - count)
            means += chance * np.array([found.nodes.value, found.links.value])
    assert means == pytest.approx([6, 6])


@pytest.mark.parametrize("sampler", ["nodes", "rls:unit=links"])
def test_a_whole_network_gives_the_truth_with_no_doubt(sampler):
    found = ns.estimate(ns.sample(NETWORK, sampler, fraction=1))
    assert len(found.rows()) == 4 + int(np.log2(NETWORK.degrees.max()))
    for row in found.rows():
        truth = (TRUTH | TAILS)[row["quantity"]]
        assert [row["low"], row["high"], row["raw"]] == pytest.approx([truth] * 3, abs=1e-5)
    shares = np.bincount(NETWORK.degrees)[found.degree_distribution.degrees] / 3000
    assert found.degree_distribution.shares == pytest.approx(shares)


@pytest.mark.parametrize("sampler", ["nodes", "rls:unit=links", *REWEIGHTED_WALKS])
def test_estimates_centre_on_the_truth_and_intervals_cover_it(sampler):
    rows, tails = [], []
    for seed in range(60):
        part = ns.sample(NETWORK, sampler, fraction=0.4, rng=seed)
        facts = {"degrees": part.true_degrees}
        if part.visits is None:
            facts["fraction"] = 0.4
        else:
            facts["visits"] = part.labels[part.visits]
        found = ns.estimate(part, sampler, **facts)
        rows += [row for row in found.rows() if row["quantity"] in TRUTH]
        tails.append(found.degree_distribution.at(8))
    truth = TRUTH | {"tail": (NETWORK.degrees >= 8).mean()}
    results = {"tail": tails}
    for row in rows:
        results.setdefault(row["quantity"], []).append((row["value"], row["low"], row["high"]))
    assert {"nodes", "links", "mean_degree"} < results.keys()
    for name, result in results.items():
        value, low, high = np.transpose(result)
        assert value.mean() == pytest.approx(truth[name], rel=0.08), name
        assert ((low <= truth[name]) & (truth[name] <= high)).mean() >= 0.85, name
        assert np.median(high - low) < 2 * truth[name], name


@pytest.mark.parametrize("sampler", ["nodes", "rls", "walk", "metropolis"])
def test_a_collected_sample_gives_the_same_as_a_drawn_one(sampler):
    part = ns.sample(NETWORK, sampler, rng=1)
    facts = {"fraction": part.n_links / NETWORK.n_links} if sampler == "rls" else {}
    assert as_collected(part, n_nodes=3000, **facts).to_dict() == ns.estimate(part).to_dict()


def test_an_edge_list_that_lost_its_unlinked_nodes_gives_the_same():
    part = ns.sample(NETWORK, "nodes", rng=1)
    links = part.labels[part.graph.links()]
    found, drawn = ns.estimate(links, "nodes", n_nodes=3000, fraction=0.15), ns.estimate(part)
    assert vars(found.links) == pytest.approx(vars(drawn.links))
    assert vars(found.mean_degree) == pytest.approx(vars(drawn.mean_degree))
    assert "true degree" in found.withheld["degree_distribution"]
    assert ns.estimate(links, "nodes", fraction=0.15).mean_degree is None
    with pytest.raises(ns.InputError, match="give the fraction"):
        ns.estimate(links, "nodes", n_nodes=3000)


def test_the_growth_model_finds_the_nodes_behind_interactions():
    grown = ns.simulate_growth(0.6, 20.0, 30_000, rng=1)
    found = [ns.estimate(ns.sample(grown, "interactions", rng=i), rng=i) for i in range(9)]
    assert all(one.raw["nodes"] < 0.4 * grown.n_nodes and one.links is None for one in found)
    assert sum(one.nodes.low < grown.n_nodes < one.nodes.high for one in found) >= 7
    assert np.median([one.nodes.high / one.nodes.low for one in found]) < 1.3


def test_a_growth_model_that_does_not_fit_says_so():
    network = nx.complete_bipartite_graph(40, 1000)
    found = ns.estimate(ns.sample(network, "interactions", rng=1), rng=1)
    assert "does not describe" in found.headline()


def test_a_walk_speaks_for_its_own_component():
    network = nx.disjoint_union(GRAPH, nx.empty_graph(3000))
    found = ns.estimate(ns.sample(network, "walk", rng=1))
    assert found.links.value == pytest.approx(TRUTH["links"], rel=0.1)
    assert "component" in found.headline()


def test_a_stated_size_overrules_the_recorded_one():
    part = ns.sample(NETWORK, "walk", rng=1)
    doubled = ns.estimate(part, n_nodes=6000)
    assert doubled.links.value == pytest.approx(2 * ns.estimate(part).links.value)


def test_walked_links_alone_give_no_clustering():
    part = ns.sample(NETWORK, "walk:keep=picked", rng=1)
    part.sampler = "walk"
    found = as_collected(part)
    assert found.clustering is None
    assert found.mean_degree.value == ns.estimate(part).mean_degree.value


@pytest.mark.parametrize("sampler", sorted(set(SAMPLERS) - set(CORRECTIONS)))
def test_other_designs_get_no_number(sampler):
    found = ns.estimate(ns.sample(NETWORK, sampler, rng=1))
    assert (found.rows(), found.degree_distribution) == ([], None)
    assert "no sound correction" in str(found)


@pytest.mark.parametrize(
    ("graph", "size", "reason"),
    [
        (nx.path_graph(9000), 8000, "stuck"),
        (nx.disjoint_union(KITE, KITE), 15, "do not connect"),
        (KITE, 2, "2 visits"),
    ],
)
def test_a_walk_that_broke_its_own_rule_gets_no_number(graph, size, reason):
    found = ns.estimate(ns.sample(graph, "walk", size=size, rng=1))
    assert found.mean_degree is None
    assert reason in found.headline()


@pytest.mark.parametrize("sampler", ["nodes", "rls", "interactions:unit=nodes", "walk", "frontier"])
@pytest.mark.parametrize("graph", [nx.star_graph(60), nx.complete_graph(30), nx.path_graph(30)])
def test_plain_shapes_give_ordered_finite_intervals(graph, sampler):
    for size in (1, 2, 5, 30):
        found = ns.estimate(ns.sample(graph, sampler, size=size, rng=1), rng=1)
        json.dumps(found.to_dict(), allow_nan=False)
        assert all(0 <= row["low"] <= row["value"] <= row["high"] < np.inf for row in found.rows())
        if table := found.degree_distribution:
            assert ((table.low <= table.at_least) & (table.at_least <= table.high)).all()


@pytest.mark.parametrize(
    ("sampler", "facts", "cause"),
    [
        (None, {}, "name the sampler"),
        ("rls", {}, "fraction of links"),
        ("interactions", {}, "fraction of interactions"),
        ("walk", {}, "visits"),
        ("nodes", {"fraction": 2}, "at most 1"),
        ("nodes", {"n_nodes": 5}, "cannot have 5 nodes"),
        ("nodes", {"fraction": 0.5, "level": 95}, "level"),
        ("nodes", {"visits": [0]}, "belong to a walk"),
        ("nodes", {"degrees": [1, 2]}, "2 degrees for 10 nodes"),
        ("nodes", {"degrees": {0: 1}}, "4 neighbours in the sample"),
        ("nodes", {"degrees": {0: 4.5}}, "whole number"),
        ("nodes", {"degrees": [(0, 4), (0, 5)]}, "two degrees"),
        ("walk", {"visits": [0, 99]}, "99, which is not a node"),
        ("walk", {"visits": [0, 1], "degrees": {0: 4}}, "node 1 has no true degree"),
    ],
)
def test_a_bad_description_names_its_cause(sampler, facts, cause):
    with pytest.raises(ns.InputError, match=cause):
        ns.estimate(KITE, sampler, **facts)


@pytest.mark.parametrize("sampler", ["nodes", "rls", "walk"])
def test_degrees_of_nodes_outside_the_sample_change_nothing(sampler):
    part = ns.sample(NETWORK, sampler, rng=1)
    visits = None if part.visits is None else part.labels[part.visits]
    own = dict(zip(part.labels.tolist(), part.true_degrees, strict=True))
    table = pl.DataFrame({"node": NETWORK.labels, "degree": NETWORK.degrees})
    found = [
        ns.estimate(ns.to_networkx(part), sampler, fraction=0.15, degrees=degrees, visits=visits)
        for degrees in (own, GRAPH.degree, table, table.to_pandas())
    ]
    assert all(each.to_dict() == found[0].to_dict() for each in found)


@pytest.mark.parametrize("known", [{"fraction": 0.15}, {"n_nodes": 3000}])
def test_an_edge_list_of_uniform_nodes_refuses_the_degrees_of_all_nodes(known):
    part = ns.sample(NETWORK, "nodes", rng=1)
    links = part.labels[part.graph.links()]
    own = dict(zip(part.labels.tolist(), part.true_degrees, strict=True))
    assert ns.estimate(links, "nodes", degrees=own, **known).raw["nodes"] == part.n_nodes
    with pytest.raises(ns.InputError, match="drawn nodes only"):
        ns.estimate(links, "nodes", degrees=GRAPH.degree, **known)


def test_a_loop_does_not_make_an_edge_list_pass_for_a_list_of_nodes():
    links = list(KITE.edges)
    found = ns.estimate([*links, (99, 99)], "nodes", fraction=0.1)
    assert found.to_dict() == ns.estimate(links, "nodes", fraction=0.1).to_dict()


@pytest.mark.parametrize(
    ("sampler", "spoil", "message"),
    [
        ("walk", sorted, "follow no link"),
        ("walk", dict.fromkeys, "follow no link"),
        ("metropolis", lambda visits: [node for node, _ in groupby(visits)], "rejected steps"),
        ("walk", lambda visits: "visits.txt", "must be a collection"),
        ("walk", lambda visits: [visits], "must give node labels"),
    ],
)
def test_visits_that_no_walk_made_are_refused(sampler, spoil, message):
    part = ns.sample(NETWORK, sampler, rng=1)
    visits = spoil(part.labels[part.visits].tolist())
    with pytest.raises(ns.InputError, match=message):
        ns.estimate(ns.to_networkx(part), sampler, degrees=GRAPH.degree, visits=visits)


@pytest.mark.parametrize(
    "facts",
    [
        {"fraction": 1e-200},
        {"n_nodes": 10**400},
        {"degrees": 5},
        {"degrees": [(1, 2, 3)]},
        {"degrees": [([1], 2)]},
    ],
)
def test_absurd_facts_are_refused(facts):
    with pytest.raises(ns.InputError, match=next(iter(facts))):
        ns.estimate(KITE, "nodes", **facts)


def test_one_link_does_not_pin_down_the_degrees():
    table = ns.estimate([(0, 1)], "rls", fraction=0.1, degrees={0: 2, 1: 9}).degree_distribution
    assert (table.high - table.low > 0.5).all()


def test_weighted_triangles_of_each_link():
    graph = nx.powerlaw_cluster_graph(80, 4, 0.8, seed=2)
    design, weights = Design.of_drawn_nodes(ns.as_network(graph), None), np.sqrt(np.arange(80))
    expected = [
        sum(weights[[u, v, w]].sum() for w in nx.common_neighbors(graph, u, v))
        for u, v in design.links.tolist()
    ]
    assert design.triangles(weights) == pytest.approx(expected)
