import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netsieve as ns
from benchmarks.study_verdicts import QUICK, block_sampler, blocks, noise
from netsieve.studies import job
from netsieve.studies.processes import WorkerProcess
from tests.studies.facts import facts

SMALL = {"samplers": ["rnd", "ffs"], "realizations": 3, "rng": 1}


def members(group):
    return {*group.S, *group.T}


def is_planted(group, network):
    return any(
        len(members(group) & members(truth)) >= 0.8 * len(members(group) | members(truth))
        for truth in network.origin
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_the_planted_groups_and_no_others_are_real(seed):
    network = ns.planted_network(rng=seed)
    study = ns.study(network, realizations=2, rng=seed, **QUICK)
    real = [row["verdict"] == "real" for row in study.verdicts]
    assert real == [is_planted(group, network) for group in study.groups]
    assert sum(real) == len(network.origin)


@pytest.mark.parametrize(
    "options",
    [
        {"null": "none", "refine": False, "max_groups": 3},
        {"finder": "louvain"},
        {"protocol": "published", "null": None, "max_groups": 3},
    ],
)
def test_what_a_finder_gives_in_noise_is_not_real_and_was_not_made_by_sampling(options):
    network = nx.barabasi_albert_graph(400, 3, seed=1)
    study = ns.study(
        network,
        samplers="rnd,nodes",
        fractions=[0.5, 1],
        realizations=2,
        properties=False,
        rng=1,
        **options,
    )
    assert set(study.verdicts["verdict"]) == set(study.origins["origin"]) == {"chance"}
    assert set(study.summary["made"]) == {None}
    assert not study.curve


def test_with_no_sampling_nothing_is_made_and_everything_can_be_shown():
    (_, row) = ns.study(
        blocks(1), samplers="nodes", fractions=1, realizations=2, rng=1, **QUICK
    ).summary
    assert (row["made"], row["detectable"], row["recovered"]) == (0, 1, 1)


def test_a_sampler_that_favours_arbitrary_blocks_makes_its_groups():
    network = noise(1, 600, 60)
    study = ns.study(network, samplers=block_sampler, fractions=0.9, realizations=2, rng=1, **QUICK)
    assert len(study.groups) == 0
    assert study.summary[1]["real_groups"] >= 5
    assert study.summary[1]["made"] == 1


def test_a_sampler_that_cannot_show_a_group_says_nothing_against_it():
    study = ns.study(blocks(1), samplers="ffs", realizations=3, rng=1, **QUICK)
    answers = {(row["verdict"], row["seen"], row["rate"], row["sampler"]) for row in study.verdicts}
    assert answers == {("real", 0, None, None)}


def test_the_size_predicted_for_most_groups_is_borne_out():
    network = nx.ring_of_cliques(60, 12)
    study = ns.study(network, samplers="nodes", realizations=8, properties=False, rng=1)
    (row,) = study.enough.where(goal="groups", level=0.8)
    fresh = ns.study(
        network, samplers="nodes", fractions=row["fraction"], realizations=20, rng=2, **QUICK
    )
    assert fresh.summary[1]["detectable"] == pytest.approx(0.8, abs=0.1)
    assert study.curve.where(fraction=0.15)[0]["detectable"] == study.summary[1]["detectable"]


@pytest.mark.parametrize(
    "finder",
    [
        "leiden",
        "infomap",
        "louvain",
        ns.extract_groups,
        lambda network: (network.labels // 10).tolist(),
    ],
)
def test_any_finder_goes_through_the_same_tables(finder):
    if finder == "infomap":
        pytest.importorskip("infomap")
    options = {"samplers": "nodes", "fractions": 0.8, "realizations": 2, "rng": 1, **QUICK}
    study = ns.study(nx.ring_of_cliques(8, 10), finder=finder, **options)
    assert {group.S for group in study.groups} == {
        tuple(range(i, i + 10)) for i in range(0, 80, 10)
    }
    assert set(study.verdicts["verdict"]) == {"real"}
    assert study.summary[1]["same"] == study.verdicts[0]["agreement"] == 1
    assert facts(study) == facts(
        ns.study(nx.ring_of_cliques(8, 10), finder=finder, **options, workers=1)
    )


def test_given_groups_keep_their_names_and_are_searched_for_only_if_asked():
    groups = {"first": range(10), "scattered": range(0, 80, 9)}
    options = {"samplers": "nodes", "fractions": 0.9, "realizations": 3, "rng": 1, **QUICK}
    fixed = ns.study(nx.ring_of_cliques(8, 10), groups=groups, **options)
    answers = [
        (r["name"], r["verdict"], r["boundary"], r["seen"], r["returned"]) for r in fixed.verdicts
    ]
    assert answers == [("first", "real", None, 3, None), ("scattered", "chance", None, 0, None)]
    searched = ns.study(nx.ring_of_cliques(8, 10), groups=groups, finder="netsieve", **options)
    assert searched.verdicts["returned"] == [3, 0]
    assert searched.summary[1]["missed"] == pytest.approx(7 / 8, abs=0.05)


def test_a_users_property_is_treated_like_a_built_in_one():
    mine = {
        "mine": lambda net: net.degrees.mean(),
        "nodes": lambda net: net.n_nodes,
        "never": lambda net: np.nan,
    }
    study = ns.study(**SMALL, properties=mine, curve=False)
    built_in, own = (study.distortions.where(property=name) for name in ("mean_degree", "mine"))
    assert own["error"] == pytest.approx(built_in["error"])
    assert study.measurements["nodes (property)"] == study.measurements["nodes"]
    assert set(study.distortions.where(property="never")["mean"]) == {None}
    only = ns.study(**SMALL, properties=["max_core", mine["mine"]], curve=False)
    assert list(only.titles) == ["max_core", "<lambda>"]


def test_a_sampler_that_favours_hubs_overcounts_the_hubs_attribute():
    graph = nx.barabasi_albert_graph(600, 2, seed=1)
    nx.set_node_attributes(graph, {node: "old" if node < 60 else "young" for node in graph}, "age")
    study = ns.study(graph, samplers="nodes,rnd", realizations=10, curve=False, rng=1)
    uniform, by_degree = study.distortions.where(property="age: share of old")
    assert uniform["original"] == 0.1
    assert uniform["shift_low"] < 0 < uniform["shift_high"] < by_degree["shift_low"]
    assert "age: homophily" in study.attribute_properties["age"]


def test_direction_and_weights_reach_the_samplers_the_groups_and_the_control():
    graph = nx.gnm_random_graph(200, 600, seed=1, directed=True)
    graph.add_edges_from((u, v) for u in range(12) for v in range(12, 30))
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 3 for edge in graph.edges}, "weight")
    options = {"samplers": "bfs", "fractions": 0.5, "realizations": 2, "curve": False, "rng": 1}
    study = ns.study(graph, use_direction=True, use_weights=True, control=True, **options)
    assert (tuple(range(12)), tuple(range(12, 30))) == (study.groups[0].S, study.groups[0].T)
    assert (
        study.replicates[0].nodes.tolist()
        != ns.study(graph, **options).replicates[0].nodes.tolist()
    )
    arcs, rewired = (
        one.network.arcs(use_direction=True, use_weights=True) for one in (study, study.control)
    )
    assert rewired.degrees.tolist() == arcs.degrees.tolist()
    assert sorted(rewired.indices) == sorted(arcs.indices)
    assert sorted(rewired.weights) == sorted(arcs.weights)
    assert len(study.control.groups) == 0


def test_no_display_is_longer_than_two_screens():
    study = ns.study(realizations=2, fractions=[0.1, 0.2], control=True, rng=1)
    for name in (name for name in dir(study) if not name.startswith("_")):
        assert len(repr(getattr(study, name))) < 8000, name
    assert len(repr(study).splitlines()) < 70
    with pytest.raises(ns.InputError, match="can be 'real', 'chance'"):
        study.verdicts.where(verdict="fragile")
    assert (
        pd.DataFrame(study.groups)["evidence"].tolist()
        == ns.to_pandas(study.verdicts)["evidence"].tolist()
    )


def test_a_study_with_users_functions_runs_in_other_processes():
    joblib = pytest.importorskip("joblib")

    def run(seed):
        return ns.study(
            nx.ring_of_cliques(8, 10),
            samplers=lambda network, size, rng: ns.sample(network, "rnd", size=size, rng=rng),
            finder=lambda network, rng: ns.extract_groups(network, rng=rng),
            properties=[lambda network: ns.as_network(network).n_links],
            fractions=0.7,
            realizations=2,
            rng=seed,
        )

    (remote,) = joblib.Parallel(2)([joblib.delayed(run)(1)])
    assert facts(remote) == facts(run(1))


def test_the_result_does_not_depend_on_the_number_of_workers():
    assert facts(ns.study(**SMALL, workers=1)) == facts(ns.study(**SMALL, workers=3))


@pytest.mark.parametrize("killed", [False, True])
def test_other_processes_give_the_same_result_even_if_they_die(killed, monkeypatch):
    answers, call = [], WorkerProcess.call

    def spy(process, *task):
        if killed:
            process._process.kill()
        answers.append(call(process, *task))
        return answers[-1]

    monkeypatch.setattr(job, "SAMPLES_A_PROCESS", 1)
    monkeypatch.setattr(WorkerProcess, "call", spy)
    assert facts(ns.study(**SMALL, workers=2)) == facts(ns.study(**SMALL, workers=1))
    assert {answer is None for answer in answers} == {killed}


def test_a_replicate_does_not_depend_on_the_rest_of_the_study():
    alone = ns.study(samplers="ffs", realizations=1, rng=1).measurements[1]
    among = ns.study(**SMALL, fractions=[0.15, 0.05]).measurements
    assert list(among.where(sampler="ffs", fraction=0.15, realization=0)) == [alone]


def test_the_originals_groups_are_those_of_extract_groups():
    network = ns.planted_network(rng=3)
    found = ns.extract_groups(network, rng=1)
    assert ns.study(network, **SMALL).groups.to_dict() == found.to_dict()


def test_distortion_vanishes_as_the_sample_grows_to_the_whole():
    study = ns.study(samplers="rnd", realizations=3, fractions=[1, 0.1, 0.5], rng=1)
    assert [one.draw.fraction for one in study.replicates[:4]] == [0.1, 0.5, 1, 0.1]
    small, half, whole = (row["error"] for row in study.distortions.where(property="clustering"))
    assert small > half > whole == 0
    assert study.summary[-1]["links_kept"] == 1


def test_the_control_keeps_the_degrees_and_loses_the_clustering():
    study = ns.study(**SMALL, control=True)
    control = study.control
    assert control.network.degrees.tolist() == study.network.degrees.tolist()
    assert control.original.properties["clustering"] < study.original.properties["clustering"] / 2
    assert [one.draw for one in control.replicates] == [one.draw for one in study.replicates]


def test_every_sampler_and_a_function_can_be_studied():
    def first(network, size, rng):
        return network.labels[:size]

    study = ns.study(
        samplers=[*ns.SAMPLERS, "ffs:p=0.4", first], realizations=1, curve=False, rng=1
    )
    assert len(study.samplers) == len(ns.SAMPLERS) + 2
    assert study.cells["first", 0.15][0].nodes.tolist() == list(range(300))


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(40),
        nx.star_graph(40),
        nx.complete_graph(8),
        nx.Graph([(0, 1)]),
        nx.disjoint_union_all([nx.path_graph(2)] * 30),
    ],
    ids=["path", "star", "clique", "link", "pairs"],
)
def test_networks_without_groups_give_a_whole_study(graph, tmp_path):
    study = ns.study(graph, realizations=2, fractions=0.5, control=True, folder=tmp_path, rng=1)
    assert "nan" not in repr(study)
    assert len(study.to_frame()) == 7
    assert facts(ns.load_study(tmp_path)) == facts(study)
    assert (tmp_path / "groups.csv").read_text().startswith("group,kind,")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"samplers": "rnd,nope"}, "nope"),
        ({"samplers": []}, "at least one sampler"),
        ({"samplers": ["rnd", "RND"]}, "'rnd' is taken"),
        ({"samplers": {"original": "rnd"}}, "'original' is taken"),
        ({"samplers": lambda network, size, rng: []}, "no nodes"),
        ({"realizations": 0}, "realizations"),
        ({"realizations": 10**9}, "the limit is"),
        ({"realizations": 10**5, "fractions": 1}, "fewer realizations"),
        ({"finder": lambda: []}, r"must take \(network, rng\)"),
        ({"finder": "best"}, "finder"),
        ({"finder": "louvain", "effort": 2}, "effort is an option of netsieve's own"),
        ({"groups": [[-5, 3]]}, "-5"),
        ({"groups": [[]]}, "empty"),
        ({"properties": ["girth"]}, "girth"),
        ({"properties": {"girth": 3}}, "must be a function"),
        ({"track": "club"}, "no attribute 'club'"),
        ({"use_direction": True}, "directed"),
        ({"n_nodes": 10**4}, "sampled_by"),
        ({"fractions": [0.1, 15]}, "15"),
        ({"fractions": 1e-9}, "rounds to none"),
        ({"protocol": "best"}, "protocol"),
        ({"null": "no"}, "null"),
        ({"max_groups": 0}, "max_groups"),
        ({"effort": np.nan}, "effort"),
        ({"workers": 0}, "workers"),
        ({"workers": 2, "client": "tcp://127.0.0.1:1"}, "not both"),
        ({"client": 3}, "Dask client"),
        ({"network": nx.empty_graph(20)}, "links"),
    ],
)
def test_a_bad_option_is_refused_before_a_folder_is_made(options, cause, tmp_path):
    with pytest.raises(ns.InputError, match=cause):
        ns.study(folder=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
