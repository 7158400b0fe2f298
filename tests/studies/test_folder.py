import csv
import errno
import json
import os
import shutil
from functools import partial

import networkx as nx
import numpy as np
import pytest

import netsieve as ns
from netsieve.studies import job
from tests.studies.facts import contents, facts

NETWORK = nx.ring_of_cliques(12, 10)
SMALL = {"samplers": ["rnd", "bfs"], "realizations": 3, "fractions": 0.5, "rng": 1}


def study(folder=None, network=NETWORK, **changes):
    return ns.study(network, folder=folder, **SMALL | changes)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template")
    study(path)
    return path


@pytest.fixture
def finished(template, tmp_path):
    return shutil.copytree(template, tmp_path / "study")


@pytest.fixture
def computed(monkeypatch):
    draws = []

    def spy(measure, shared, draw, *rest, **more):
        draws.append(draw)
        return measure(shared, draw, *rest, **more)

    for name in ("measure_original", "measure_sample"):
        monkeypatch.setattr(job, name, partial(spy, getattr(job, name)))
    return draws


def test_only_what_is_missing_is_computed(finished, computed):
    more = {"samplers": ["rnd", "bfs", "rli"], "realizations": 4}
    grown = study(finished, **more | {"rng": None})
    new = [("rnd", 3), ("bfs", 3), *(("rli", i) for i in range(4))]
    assert sorted((draw.sampler, draw.realization) for draw in computed) == sorted(new)
    assert facts(grown) == facts(study(**more)) == facts(ns.load_study(finished))


def test_asking_for_less_loses_nothing(finished, computed):
    assert len(study(finished, samplers="bfs", realizations=2).replicates) == 2
    assert not computed
    assert facts(ns.load_study(finished)) == facts(study())


def test_a_stopped_study_is_balanced_and_loads(tmp_path):
    def stop(stage, done, total):
        if (stage, done) == ("samples", 4):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(tmp_path, workers=1, progress=stop)
    assert facts(ns.load_study(tmp_path)) == facts(study(realizations=2, curve=False))


@pytest.mark.parametrize("room", [0, 1, 2, 5, 6, 9, 15])
def test_a_full_disk_loses_nothing_finished(room, tmp_path, monkeypatch, computed):
    writes = iter(range(room))

    def fill_up(descriptor):
        if next(writes, None) is None:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises((OSError, ns.InputError), match=r"No space left.*resumes"):
            study(tmp_path)
    saved = len([*tmp_path.glob("original.npz"), *tmp_path.glob("replicates/*")])
    if saved >= 3:
        assert f"{saved - 3} samples" in repr(ns.load_study(tmp_path))
    computed.clear()
    resumed = study(tmp_path)
    assert len(computed) == 9 - saved == 9 - min(max(room - 5, 0), 9)
    assert facts(resumed) == facts(study())


@pytest.mark.parametrize(
    "pattern", ["network.npz", "original.npz", "*/bfs*5-0001.npz", "ladders/bfs*1.npz"]
)
@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: data[:150] + b"garbled!!" + data[159:]]
)
def test_a_damaged_file_is_named_and_then_restored(finished, pattern, damage):
    (file,) = finished.glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ns.InputError, match=f"{file.name} is missing or damaged"):
        ns.load_study(finished)
    assert facts(study(finished)) == facts(ns.load_study(finished)) == facts(study())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": nx.ring_of_cliques(12, 9)}, "different network"),
        ({"network": nx.relabel_nodes(NETWORK, {119: 500})}, "different network"),
        ({"rng": 2}, "seed is 1, not 2"),
        ({"protocol": "published"}, "protocol is calibrated, not published"),
        ({"max_groups": 3}, "max_groups"),
        ({"properties": False}, "properties"),
        ({"finder": "louvain"}, "finder is None, not louvain"),
        ({"groups": [range(10)]}, "groups given differ"),
        ({"samplers": {"rnd": "rli"}}, "no longer draws"),
    ],
)
def test_another_study_is_refused_and_left_as_it_is(finished, changes, cause):
    before = contents(finished)
    with pytest.raises(ns.InputError, match=cause):
        study(finished, **changes)
    assert contents(finished) == before


@pytest.mark.parametrize(
    ("key", "cause", "loads"),
    [("format_version", "newer", False), ("methods_version", "results differ", True)],
)
def test_another_release_is_never_mixed_in(finished, key, cause, loads):
    manifest = json.loads((finished / "study.json").read_text())
    (finished / "study.json").write_text(json.dumps(manifest | {key: 999}))
    with pytest.raises(ns.InputError, match=cause):
        study(finished, realizations=4)
    if loads:
        assert len(ns.load_study(finished).replicates) == 6


@pytest.mark.parametrize("name", ["summary.csv", "study.json", "notes/mine.txt"])
def test_a_folder_of_other_things_is_never_written_to(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"mine": 1}')
    before = contents(tmp_path), sorted(tmp_path.iterdir())
    for folder in (tmp_path, tmp_path / name):
        with pytest.raises(ns.InputError, match="name a"):
            study(folder)
    assert (contents(tmp_path), sorted(tmp_path.iterdir())) == before


def test_a_folder_in_use_is_refused(tmp_path):
    refusals = []

    def intrude(stage, done, total):
        if (stage, done) == ("samples", 1):
            with pytest.raises(ns.InputError, match="in use") as refusal:
                study(tmp_path)
            refusals.append(refusal)

    study(tmp_path, progress=intrude)
    assert len(refusals) == 1


@pytest.mark.parametrize(
    "label",
    [
        lambda i: f'={i},"<é>\n',
        lambda i: (i, ("x", 0.5)),
        lambda i: 2**70 + i,
        lambda i: i if i % 2 else str(i),
    ],
)
def test_labels_come_back_unchanged(tmp_path, label):
    done = study(tmp_path, nx.relabel_nodes(NETWORK, label), realizations=1)
    assert set(ns.load_study(tmp_path).network.labels) == set(map(label, NETWORK))
    with (tmp_path / "groups.csv").open(encoding="utf-8", newline="") as file:
        written = [json.loads(row["S"]) for row in csv.DictReader(file)]
    assert written == [group.to_dict()["S"] for group in done.groups] != []


@pytest.mark.parametrize("keep", [0, 100])
def test_a_truncated_manifest_loses_nothing(finished, computed, keep):
    whole = (finished / "study.json").read_bytes()
    (finished / "study.json").write_bytes(whole[:keep])
    assert facts(ns.load_study(finished)) == facts(study(finished, rng=None))
    assert not computed
    assert (finished / "study.json").read_bytes() == whole


def test_what_a_killed_run_left_half_written_is_removed(finished):
    litter = [
        finished / part / ".netsieve-0123456789ab.npz" for part in ("", "replicates", "ladders")
    ]
    for file in litter:
        file.write_bytes(b"half")
    study(finished)
    assert not any(file.exists() for file in litter)


def test_an_output_that_cannot_be_written_is_found_before_any_work(finished, computed):
    (finished / "report.html").unlink()
    (finished / "report.html").mkdir()
    with pytest.raises(ns.InputError, match=r"report\.html is a folder"):
        study(finished, realizations=9)
    assert not computed


def halves_at(cut):
    def halves(network, rng):
        return network.labels < cut

    return halves


def test_a_users_function_may_change_only_if_its_results_do_not(tmp_path):
    def size(network):
        return network.n_nodes

    study(tmp_path, finder=halves_at(60), properties={"n": size})
    study(tmp_path, finder=halves_at(59.5), properties={"n": lambda net: len(net.labels)})
    before = contents(tmp_path)
    with pytest.raises(ns.InputError, match=r"the finder.* has changed"):
        study(tmp_path, finder=halves_at(30), properties={"n": size})
    with pytest.raises(ns.InputError, match="the property 'n' has changed"):
        study(tmp_path, finder=halves_at(59.5), properties={"n": lambda net: net.n_links})
    assert contents(tmp_path) == before


def test_a_finder_with_its_own_randomness_resumes_and_never_mixes_baselines(tmp_path, computed):
    def careless(network, rng):
        return np.random.default_rng().integers(3, size=network.n_nodes)

    study(tmp_path, finder=careless)
    computed.clear()
    study(tmp_path, finder=careless, realizations=4)
    assert len(computed) == 2
    (tmp_path / "original.npz").unlink()
    restored = study(tmp_path, finder=careless)
    assert len(computed) == 2 + 7
    assert facts(ns.load_study(tmp_path)) == facts(restored)


def test_attributes_modes_direction_and_weights_come_back(tmp_path):
    ends = np.int32([(u, v) for u in range(20) for v in range(20, 40) if (u + v) % 3 == 0])
    recorded = ns.Interactions(
        ends.ravel(), directed=True, weights=1.0 + ends[:, 0], undirected_rows=ends[:, 0] < 5
    )
    attributes = {"colour": ["é", None] * 20, "age": [0.5, np.nan] * 20, "odd": [False, True] * 20}
    network = ns.Network(range(40), recorded, attributes=attributes, modes=np.arange(40) >= 20)
    done = study(tmp_path, network, use_direction=True, use_weights=True, track="age", control=True)
    stored = ns.load_study(tmp_path)
    np.testing.assert_equal(stored.network.attributes, network.attributes)
    assert stored.network.interactions.undirected_rows.tolist() == (ends[:, 0] < 5).tolist()
    assert stored.network.modes.tolist() == network.modes.tolist()
    assert (
        facts(stored)
        == facts(done)
        == facts(
            study(
                tmp_path,
                stored.network,
                use_direction=True,
                use_weights=True,
                track="age",
                control=True,
            )
        )
    )
