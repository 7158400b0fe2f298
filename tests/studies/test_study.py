import networkx as nx
import numpy as np
import pytest

import netsieve as ns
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
    study = ns.study(network, realizations=20, properties=False, rng=seed)
    real = [row["verdict"] == "real" for row in study.verdicts]
    assert real == [is_planted(group, network) for group in study.groups]
    assert sum(real) == len(network.origin)


def test_noise_that_a_lax_null_lets_through_is_not_real():
    network = nx.gnm_random_graph(400, 1200, seed=1)
    options = {"protocol": "published", "null": None, "max_groups": 3, "properties": False}
    study = ns.study(network, samplers="rnd,bfs", realizations=8, rng=1, **options)
    assert sum(row["returned"] for row in study.returns) == 0 < study.returns[0]["seen"]


def test_the_result_does_not_depend_on_the_number_of_workers():
    assert facts(ns.study(**SMALL, workers=1)) == facts(ns.study(**SMALL, workers=3))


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

    study = ns.study(samplers=[*ns.SAMPLERS, "ffs:p=0.4", first], realizations=1, rng=1)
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
