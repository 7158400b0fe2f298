"""The study of one sample that a user collected."""

import json

import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from benchmarks.study_verdicts import noise


def planted(seed=1):
    graph = nx.planted_partition_graph(20, 50, 0.25, 0.003, seed=seed)
    nx.set_node_attributes(graph, {node: graph.degree[node] > 15 for node in graph}, "busy")
    return ns.as_network(graph)


def test_one_sample_gives_its_real_groups_and_the_estimates_of_its_design(tmp_path):
    network = planted()
    part = ns.sample(network, "rli", fraction=0.5, rng=1)
    study = ns.study(part, sampled_by="rli", folder=tmp_path, rng=1)
    assert len(study.verdicts.where(verdict="real")) >= 15
    assert all(np.bincount(np.array(g.S) // 50).max() > g.s / 2 for g in study.groups)
    (row,) = study.properties.where(property="mean_degree")
    assert row["estimate"] == ns.estimate(part, rng=1).mean_degree.value
    assert row["low"] < network.degrees.mean() < row["high"]
    (busy,) = study.properties.where(property="busy")
    assert busy["low"] < network.attributes["busy"].mean() < busy["high"]
    assert ns.load_study(tmp_path).to_dict() == study.to_dict()
    assert {"report.html", "summary.csv", "groups.csv"} <= {
        file.name for file in tmp_path.iterdir()
    }


def test_without_the_facts_there_is_no_estimate_but_a_bias_and_advice():
    crawl = ns.to_networkx(ns.sample(planted(), "bfs", fraction=0.3, rng=1))
    study = ns.study(crawl, sampled_by="bfs", rng=1)
    assert set(study.properties["estimate"]) == {None}
    assert study.properties.where(property="path_length")[0]["bias"] == "too low"
    assert "true degree" in " ".join(study.advice)
    assert "No figure of the original" in repr(study)


@pytest.mark.parametrize("design", ["bfs", "ffs:keep=induced", "walk", "bfs:keep=all"])
def test_a_crawl_of_noise_has_no_real_group(design):
    crawl = ns.sample(noise(1, 2000, 8), design, fraction=0.3, rng=1)
    study = ns.study(crawl, sampled_by=design, finder="louvain", properties=False, rng=1)
    assert set(study.verdicts["verdict"]) == {"chance"}


def test_the_shape_of_a_crawls_tree_does_not_pass_for_groups():
    tree = ns.sample(noise(1, 5000, 6, 2.1), "bfs:keep=tree", fraction=0.4, rng=1)
    assert len(ns.extract_groups(tree)) > 0
    study = ns.study(tree, sampled_by="bfs:keep=tree", rng=1)
    assert len(study.groups) == 0
    assert "No group is sought" in repr(study)
    with pytest.raises(ns.InputError, match="cannot be tested"):
        ns.study(ns.to_networkx(tree), sampled_by="bfs", finder="louvain")


def test_a_survey_keeps_how_its_estimates_came_about(tmp_path):
    survey = ns.sample(planted(), "rds", size=200, rng=1)
    ns.study(survey, sampled_by="rds", folder=tmp_path, rng=1)
    stored, expected = ns.load_study(tmp_path).survey, ns.estimate(survey, rng=1).survey
    assert stored.to_dict() == expected.to_dict()
    assert len(stored.convergence["busy"]) == 200


def test_the_command_takes_what_the_collector_knows(cli, tmp_path):
    network = planted()
    part = ns.sample(network, "rli", fraction=0.4, rng=1)
    ns.write(part, tmp_path / "crawl.txt")
    degrees = zip(part.labels, part.true_degrees, strict=True)
    (tmp_path / "degrees.csv").write_text("".join(f"{node},{k}\n" for node, k in degrees))
    arguments = ["study", "crawl.txt", "--sampled-by=rli", "-o", "out", "--json"]
    before = json.loads(cli(*arguments).stdout)
    after = json.loads(cli(*arguments, "--nodes=1000", "--degrees=degrees.csv").stdout)
    assert before["verdicts"] == after["verdicts"] != []
    (row,) = (row for row in after["properties"] if row["property"] == "links")
    assert row["low"] < network.n_links < row["high"]
    assert "--sampled-by" in cli("study", "crawl.txt", "--nodes=1000").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sampled_by": "rnd"}, "drawn by bfs"),
        ({"sampled_by": "bfs", "control": True}, "no control"),
        ({"sampled_by": "bfs", "n_nodes": 5}, "cannot have 5 nodes"),
        ({"sampled_by": "bfs", "track": "club"}, "no attribute 'club'"),
    ],
)
def test_a_wrong_design_is_refused_before_a_folder_is_made(options, cause, tmp_path):
    with pytest.raises(ns.InputError, match=cause):
        ns.study(ns.sample(planted(), "bfs", rng=1), folder=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
