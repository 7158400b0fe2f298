import json
import math
import pickle

import networkx as nx
import numpy as np
import pytest

import netsieve as ns

CAVES = nx.relabel_nodes(nx.connected_caveman_graph(30, 7), lambda node: f"n{node}")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"effort": 2, "shuffle": True},
        {"refine": False, "max_groups": 2},
        {"protocol": "published", "max_groups": 2},
    ],
)
def test_workers_change_nothing(options):
    graph = nx.powerlaw_cluster_graph(300 if "protocol" in options else 5000, 4, 0.8, seed=1)
    graph.add_edges_from(nx.complete_graph(range(200, 225)).edges)
    results = []
    for workers in (1, 3):
        found = ns.extract_groups(graph, workers=workers, rng=5, **options)
        results.append(found.to_dict())
    assert results[0] == results[1]
    assert results[0]["groups"]


def test_groups_carry_labels_and_evidence():
    found = ns.extract_groups(CAVES, rng=1)
    caves = {frozenset(f"n{7 * cave + i}" for i in range(7)) for cave in range(30)}
    assert {frozenset(group.S + group.T) for group in found} == caves
    assert all(group.p_value == math.exp(-group.evidence) <= 0.01 for group in found)
    assert found.to_frame()["links"].to_list() == [group.links for group in found]
    assert repr(found).startswith("30 groups under the calibrated protocol")


def test_the_reported_seed_repeats_a_run():
    first = ns.extract_groups(CAVES, max_groups=3, refine=False)
    assert (
        ns.extract_groups(CAVES, max_groups=3, refine=False, rng=first.seed).to_dict()
        == first.to_dict()
    )


@pytest.mark.parametrize("protocol", ["calibrated", "published"])
def test_a_search_can_be_cancelled_before_its_first_group(protocol):
    calls = []

    def cancel(stage, done, total):
        calls.append(done)
        if len(calls) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        ns.extract_groups(CAVES, protocol=protocol, progress=cancel)
    assert calls == [0, 0, 0]


def test_ignored_direction_is_named():
    assert "Ignored: direction" in repr(ns.extract_groups(nx.DiGraph([(1, 2), (2, 3)]), rng=1))


@pytest.mark.parametrize("protocol", ["calibrated", "published"])
def test_a_network_without_links_has_no_groups(protocol):
    assert len(ns.extract_groups(nx.empty_graph(5), protocol=protocol)) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protocol": "best"}, "protocol must be one of calibrated, published"),
        ({"null": "er"}, "null must be one of"),
        ({"max_groups": 0}, "max_groups"),
        ({"effort": np.nan}, "effort"),
        ({"workers": 0}, "workers"),
        ({"rng": -1}, "seed"),
        ({"protocol": "published", "refine": True}, "calibrated protocol"),
        ({"refine": False, "use_weights": True}, "searches for W cannot use"),
        ({"use_direction": True}, "needs a directed network"),
        ({"published": ns.PublishedSettings()}, "published protocol"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ns.InputError, match=message):
        ns.extract_groups(CAVES, **options)


def test_command(cli, tmp_path):
    ns.write(CAVES, tmp_path / "caves.csv")
    done = cli("groups", "caves.csv", "--seed", 1, "--json", "-o", "groups.csv")
    assert json.loads(done.stdout) == ns.extract_groups(tmp_path / "caves.csv", rng=1).to_dict()
    assert (tmp_path / "groups.csv").read_text().count("\n") == 1 + 30 * 7


def test_command_names_a_mistake(cli, tmp_path):
    ns.write(CAVES, tmp_path / "caves.csv")
    done = cli("groups", "caves.csv", "--restarts", 10)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Error: the published search's settings need the published protocol\n"


def test_command_checks_its_output_before_it_reads(cli, tmp_path):
    (tmp_path / "file").touch()
    done = cli("groups", "missing.csv", "-o", "file/groups.csv")
    assert done.returncode == 1
    assert "cannot write file/groups.csv" in done.stderr


def test_groups_survive_pickling_and_make_frames():
    pandas = pytest.importorskip("pandas")
    found = pickle.loads(pickle.dumps(ns.extract_groups(CAVES)))
    assert pandas.DataFrame(found)["evidence"].tolist() == [group.evidence for group in found]
    assert set(found.membership().values()) == set(range(1, 31))
