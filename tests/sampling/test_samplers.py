"""What every sampler promises, on awkward networks and with awkward requests."""

import hashlib

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netsieve as ns
from netsieve.sampling import SAMPLERS, check_sampler, sample
from netsieve.sampling.steps import common_neighbours

BY_NODES = [name if name != "interactions" else "interactions:unit=nodes" for name in SAMPLERS]
EXPLORERS = [name for name in SAMPLERS if "start" in SAMPLERS[name].options and name != "jump"]
PAPER = ["rnd", "rls", "rli", "bfs", "ffs", "exs"]


def network_of(n_nodes, links, **columns):
    return ns.Network(range(n_nodes), ns.Interactions(np.int32(links).ravel(), **columns))


def path(n_nodes):
    return network_of(n_nodes, np.arange(n_nodes).repeat(2)[1:-1])


def star(n_nodes):
    return network_of(n_nodes, [(0, leaf) for leaf in range(1, n_nodes)])


def dyads(n_nodes):
    return network_of(n_nodes, np.arange(n_nodes))


ISLANDS = network_of(10, [(0, 1), (0, 2), (1, 2), (2, 3), (0, 3), (4, 5), (5, 6), (4, 6), (7, 8)])


def labelled_links(network):
    return set(map(frozenset, network.labels[network.graph.links()].tolist()))


def rows(network):
    ends, offsets = network.labels[network.interactions.ends], network.interactions.offsets
    parts = ends.reshape(-1, 2) if offsets is None else np.split(ends, offsets[1:-1])
    return [part.tolist() for part in parts]


@st.composite
def requests(draw):
    n_nodes = draw(st.integers(1, 12))
    node = st.integers(0, n_nodes - 1)
    links = draw(st.lists(st.tuples(node, node), max_size=25))
    return network_of(n_nodes, links), draw(st.integers(1, n_nodes)), draw(st.integers(0, 99))


@given(request=requests())
def test_every_sampler_gives_a_part_of_the_right_size(request):
    network, size, seed = request
    for spec in [*BY_NODES, "walk:keep=picked", "frontier:walkers=2:keep=tree"]:
        by_links = SAMPLERS[spec.split(":")[0]].family == "links"
        linked = np.unique(network.interactions.ends if "inter" in spec else network.graph.indices)
        if by_links and size > len(linked):
            with pytest.raises(ns.InputError, match=f"only {len(linked)} nodes have"):
                sample(network, spec, size=size, rng=seed)
            continue
        part = sample(network, spec, size=size, rng=seed)
        assert size <= part.n_nodes <= size + by_links
        assert (np.diff(part.nodes) > 0).all()
        assert labelled_links(part) <= labelled_links(network)
        assert labelled_links(ns.Network(part.labels, part.interactions)) == labelled_links(part)
        assert rows(sample(network, part.sampler, size=size, rng=part.seed)) == rows(part)


@pytest.mark.parametrize("shape", [path, star, dyads])
def test_no_sampler_hangs(shape):
    network = shape(20_000)
    for spec in BY_NODES:
        assert sample(network, spec, fraction=0.5, rng=1).n_nodes in (10_000, 10_001)


@pytest.mark.parametrize("keep", ["induced", "picked", "tree"])
def test_a_stuck_walk_is_moved_along_a_link_and_says_so(keep):
    part = sample(path(5000), "restart:p=0.5", keep=keep, size=500, rng=1)
    assert part.forced_moves > 0
    assert (part.n_links, part.nodes[-1] - part.nodes[0]) == (499, 499)


@pytest.mark.parametrize("name", EXPLORERS)
def test_exploration_starts_in_a_component_that_is_large_enough(name):
    parts = [sample(ISLANDS, name, size=3, rng=seed) for seed in range(140)]
    assert all(part.graph.components().max() == 0 for part in parts)
    assert 60 < sum(part.nodes[0] < 4 for part in parts) < 100


@pytest.mark.parametrize("name", EXPLORERS)
def test_exploration_uses_up_a_component_before_the_next(name):
    component = ISLANDS.graph.components()
    for seed in range(20):
        part = sample(ISLANDS, name, size=6, rng=seed)
        taken = np.bincount(component[part.nodes], minlength=4)
        assert taken.sum() == 6
        assert ((taken > 0) & (taken < np.bincount(component))).sum() <= 1
        assert {7, 8} < set(sample(ISLANDS, f"{name}:start=7", size=3, rng=seed).labels)


def test_a_fire_that_often_dies_still_reaches_its_size():
    for seed in range(20):
        part = sample(path(40), "ffs", size=30, rng=seed)
        assert (part.n_nodes, part.n_links) == (30, 29)


def test_the_six_samplers_keep_their_random_streams():
    # Stored studies are resumed by drawing the same samples again.
    network = network_of(500, [(i, (i * i + j) % 500) for i in range(500) for j in (1, 7)])
    drawn = [sample(network, name, rng=1).nodes.tolist() for name in PAPER]
    assert hashlib.sha256(str(drawn).encode()).hexdigest()[:12] == "893a2a6f43cf"


def test_sizes_count_what_the_unit_names():
    network = network_of(40, np.arange(40).repeat(2)[1:-1].tolist() * 2)
    assert sample(network, "rnd").n_nodes == 6
    assert sample(network, "rls:unit=links", size=39).n_links == 39
    assert sample(network, "node-link:unit=links", fraction=1).n_links == 39
    assert sample(network, "interactions", fraction=0.5).n_interactions == 39
    assert sample(dyads(40), "neighbours:unit=centres", size=1).n_nodes == 2


def test_a_sample_keeps_direction_weights_times_repeats_and_loops():
    links = [(0, 1), (2, 3), (1, 0), (1, 1), (0, 1), (1, 2)]
    network = network_of(
        4,
        links,
        directed=True,
        weights=np.arange(6.0),
        weights_declared=False,
        times=np.arange(6) * 10,
    )
    induced = sample(network, "bfs", size=2, start=0)
    assert rows(induced) == [[0, 1], [1, 0], [1, 1], [0, 1]]
    assert induced.interactions.weights.tolist() == [0, 2, 3, 4]
    assert induced.interactions.times.tolist() == [0, 20, 30, 40]
    assert induced.interactions.directed
    assert induced.true_degrees.tolist() == [1, 2]
    assert rows(sample(network, "ffs", size=2, start=0)) == [[0, 1], [1, 0], [0, 1]]


def test_a_sample_of_casts():
    offsets = np.array([0, 3, 5, 6, 8])
    network = network_of(
        5, [0, 1, 2, 2, 3, 0, 1, 0], offsets=offsets, weights=np.arange(4.0), weights_declared=False
    )
    induced = sample(network, lambda *_: [0, 1, 3])
    assert rows(induced) == [[0, 1], [0], [1, 0]]
    assert induced.interactions.weights.tolist() == [0, 2, 3]
    picked = sample(network, lambda *_: nx.Graph([(0, 1), (1, 2)]))
    assert rows(picked) == [[0, 1], [1, 2], [1, 0]]
    assert picked.interactions.weights.tolist() == [0, 0, 3]
    assert rows(sample(network, "interactions", fraction=1)) == rows(network)


def test_a_walk_records_its_visits():
    part = sample(path(50), "walk", size=10, start=25, rng=1)
    steps = part.labels[part.visits]
    assert steps[0] == 25
    assert set(np.abs(np.diff(steps))) == {1}
    assert set(steps) == set(part.labels)


def test_labels_of_any_kind_come_back_unchanged():
    labels = [2**53, 2**53 + 1, 2**64 + 1, "007", ("a", 1), 7]
    part = ns.sample(nx.path_graph(labels), "bfs", size=4, start=2**53)
    assert part.labels.tolist() == labels[:4]


def test_a_function_of_the_user():
    def first(network, size, rng, skip=0):
        return network.labels[skip : skip + size]

    part = sample(path(20), first, size=4, skip=2)
    assert (part.labels.tolist(), part.n_links, part.sampler) == ([2, 3, 4, 5], 3, "first")
    wrapped = sample(ISLANDS, lambda net, k, rng: sample(net, "dfs", size=k, rng=rng), size=4)
    assert wrapped.n_links == 3
    assert sample(ISLANDS, lambda *_: path(4)).n_links == 3


@pytest.mark.parametrize(
    ("sampler", "options", "cause"),
    [
        ("ffs", {"size": 41}, "only 40 nodes"),
        ("rls:unit=links", {"size": 40}, "only 39 links"),
        ("rnd", {"size": 0}, "size must be"),
        ("rnd", {"size": 2.5}, "size must be"),
        ("rnd", {"fraction": 15}, "at most 1"),
        ("rnd", {"fraction": float("nan")}, "at most 1"),
        ("rnd", {"fraction": 0.001}, "rounds to none"),
        ("rnd", {"fraction": 0.5, "size": 3}, "not both"),
        ("forest", {}, "one of nodes, rnd"),
        (None, {}, "one of nodes, rnd"),
        ("ffs:p=2", {}, "p of ffs must be a number from 0 to 1"),
        ("ffs:p=nan", {}, "p of ffs must be"),
        ("ffs:0.5", {}, "as in ffs:p=0.5"),
        ("ffs:p=0.5", {"p": 0.4}, "twice"),
        ("snowball:k=1.5", {}, "whole number"),
        ("rnd", {"p": 0.4}, "no option 'p'"),
        ("bfs:start=99", {}, "'99', which is not a node"),
        (lambda *_: [99], {}, "99, which is not a node"),
        (lambda *_: [[1]], {}, "must give node labels"),
        (lambda *_: [], {}, "no nodes"),
        (lambda *_: None, {}, "must return labels"),
        (lambda *_: star(3), {}, "a link that the network does not have"),
    ],
)
def test_a_bad_request_names_its_cause(sampler, options, cause):
    with pytest.raises(ns.InputError, match=cause):
        sample(path(40), sampler, **options)


def test_a_sampler_has_one_standard_name():
    assert check_sampler(" FFS:keep=tree:p=0.70") == "ffs"
    assert check_sampler("spiky:p=.5:mode=Hubball") == "spiky:mode=hubball:p=0.5"


@given(st.sets(st.integers(2, 200), max_size=4), st.sets(st.integers(2, 200), max_size=150))
def test_common_neighbours(ours, theirs):
    graph = network_of(201, [(0, v) for v in ours] + [(1, v) for v in theirs]).graph
    found = np.empty(201, np.int32)
    assert found[: common_neighbours(*graph, 1, 0, found)].tolist() == sorted(ours & theirs)


def test_shares_of_links_on_the_papers_networks(data):
    files = ["ca-HepTh.txt.gz", "pgp.net", "p2p-Gnutella06.txt.gz", "cit-HepTh.txt.gz"]
    networks = [ns.read(data / "networks" / file) for file in files]
    kept = {
        name: [
            np.mean([sample(net, name, rng=seed).n_links for seed in range(20)]) / net.n_links
            for net in networks
        ]
        for name in PAPER
    }
    assert all(0.007 < share < 0.07 for name in ("rls", "ffs") for share in kept[name])
    assert np.mean([kept[name] for name in ("rnd", "rli", "bfs", "exs")]) == pytest.approx(
        0.14, abs=0.015
    )
    assert kept["exs"][3] == pytest.approx(0.045, abs=0.005)
    assert kept["bfs"][1] == pytest.approx(0.30, abs=0.04)


def test_a_mask_is_not_read_as_the_labels_0_and_1():
    with pytest.raises(ns.InputError, match="not a mask"):
        ns.sample(nx.karate_club_graph(), lambda network, size, rng: network.degrees > 5)
