import csv
import errno
import json
import os
import shutil
from pathlib import Path

import networkx as nx
import pytest

import netsieve as ns
from netsieve.studies import run
from tests.studies.facts import contents, facts

NETWORK = nx.ring_of_cliques(12, 10)
SMALL = {"samplers": ["rnd", "bfs"], "realizations": 3, "fractions": 0.5, "rng": 1}
FIXTURE = Path(__file__).parents[1] / "fixtures" / "study-format-1"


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
    draws, measure = [], run.measure

    def spy(job, draw, *rest):
        draws.append(draw)
        return measure(job, draw, *rest)

    monkeypatch.setattr(run, "measure", spy)
    return draws


def test_only_what_is_missing_is_computed(finished, computed):
    more = {"samplers": ["rnd", "bfs", "rli"], "realizations": 4}
    grown = study(finished, **more | {"rng": None})
    new = [("original", 1), ("rnd", 3), ("bfs", 3), *(("rli", i) for i in range(4))]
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
    assert facts(ns.load_study(tmp_path)) == facts(study(realizations=2))


@pytest.mark.parametrize("room", [0, 1, 3, 4, 6])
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
    if saved:
        assert f"{saved - 1} samples" in repr(ns.load_study(tmp_path))
    computed.clear()
    resumed = study(tmp_path)
    assert len(computed) == 7 - saved == 7 - max(room - 3, 0)
    assert facts(resumed) == facts(study())


@pytest.mark.parametrize("pattern", ["network.npz", "original.npz", "replicates/bfs*0001.npz"])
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


def test_the_first_format_still_loads_whole():
    stored = ns.load_study(FIXTURE)
    assert (stored.name, stored.version, stored.settings.seed) == ("cliques", "0.1.0", 1)
    assert (stored.samplers, stored.fractions) == (("rnd", "bfs"), (0.3, 0.6))
    assert (stored.network.n_nodes, stored.network.n_links) == (60, 276)
    assert len(stored.replicates) == len(stored.control.replicates) == 8
    cliques = {frozenset(f"é{i}" for i in range(start, start + 10)) for start in range(0, 60, 10)}
    assert {frozenset(group.S) for group in stored.groups} == cliques
    expected = json.loads(FIXTURE.with_suffix(".json").read_text())
    for row, recorded in zip(stored.measurements, expected, strict=True):
        assert {name: row[name] for name in recorded} == pytest.approx(recorded)
    assert len(stored.to_dict()["verdicts"]) == 6
