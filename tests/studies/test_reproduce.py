import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_ind

import netsieve as ns
from netsieve.papers.sampling_paper import EXPERIMENTS, published
from netsieve.studies.compare import Mean, difference


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """A data folder in which small networks take the places of Collab and Enron."""
    networks = {
        "collab": ns.planted_network(rng=1),
        "enron": ns.simulate_growth(0.5, 9, 900, rng=1),
    }
    (tmp_path / "data").mkdir()
    for name, network in networks.items():
        dataset = ns.datasets.DATASETS[name]
        ns.write(network, tmp_path / "data" / dataset.file_name)
        saved = ns.read(tmp_path / "data" / dataset.file_name)
        counts = {"n_nodes": saved.n_nodes, "n_links": saved.n_links}
        monkeypatch.setitem(ns.datasets.DATASETS, name, replace(dataset, **counts))
    return tmp_path / "data"


def test_the_papers_tables_are_whole():
    cells = {(name, s) for name, one in EXPERIMENTS.items() for s in ("original", *one.samplers)}
    assert set(published()) == cells
    for row in published().values():
        assert row["communities"] + row["mixtures"] + row["modules"] == pytest.approx(1, abs=0.002)
    assert [published()["collab", "rnd"][key] for key in ("groups", "s", "tau")] == [
        65.4,
        13.5,
        0.851,
    ]


def test_difference_has_welchs_interval():
    rng = np.random.default_rng(0)
    after, before = rng.normal(1, 2, 12), rng.normal(0, 0.5, 4)
    shift = difference(Mean.of(after), Mean.of(before))
    expected = ttest_ind(after, before, equal_var=False).confidence_interval()
    assert (shift.low, shift.high) == pytest.approx(tuple(expected))
    assert difference(Mean.of(after), Mean.of([0.0])).low == pytest.approx(Mean.of(after).low)


def test_a_reproduction_done_in_parts_equals_one_done_at_once(stand_ins, tmp_path):
    options = {"data": stand_ins, "realizations": 4}
    whole = ns.reproduce(tmp_path / "whole", networks="collab,enron", rng=3, **options)
    ns.reproduce(tmp_path / "parts", networks="enron", **options)
    ns.reproduce(tmp_path / "parts", networks="collab", data=stand_ins, realizations=2, rng=3)
    parts = ns.reproduce(tmp_path / "parts", networks="collab", **options)
    assert parts.to_dict() == whole.to_dict()

    rnd = whole.tables["groups"].where(sampler="rnd")[0]
    assert (rnd["samples"], rnd["paper_groups"]) == (4, 65.4)
    assert "groups" in rnd["misses"]
    assert {row["searches"] for row in whole.tables["shifts"]} == {3}
    page = (tmp_path / "whole/calibrated/report.html").read_text()
    assert all(title in page for title in ("Table 3", "Figure 4", "Figure 6", "Dempsey, Figure 1"))


def test_the_searches_in_one_folder_are_set_side_by_side(stand_ins, tmp_path):
    options = {"networks": "collab", "data": stand_ins, "realizations": 2, "rng": 1}
    default = ns.reproduce(tmp_path / "out", **options)
    strong = ns.reproduce(tmp_path / "out", protocol="strong", **options)
    assert "searches" not in default.tables
    assert strong.studies["collab"].groups[0].in_remainder
    for result in (default, strong):
        assert strong.tables["searches"][result.protocol] == result.tables["shifts"]["tau_shift"]


def test_a_missing_network_stops_the_run_before_any_work(stand_ins, tmp_path):
    with pytest.raises(ns.InputError, match="pgp is not in"):
        ns.reproduce(tmp_path / "out", networks="collab,pgp", data=stand_ins)
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_left_alone(stand_ins, tmp_path):
    (tmp_path / "calibrated").mkdir()
    (tmp_path / "calibrated/report.html").write_text("mine")
    with pytest.raises(ns.InputError, match="holds other files"):
        ns.reproduce(tmp_path, networks="enron", data=stand_ins)
    assert (tmp_path / "calibrated/report.html").read_text() == "mine"


def test_command_on_real_data(cli, data):
    done = cli(
        "reproduce", "--data", data, "--networks", "pgp,enron", "--realizations", 2, "--json"
    )
    tables = json.loads(done.stdout)
    assert tables["networks"][0]["nodes"] == tables["networks"][0]["paper_nodes"] == 10_680
    assert tables["growth_fits"][0]["equation_2_theta"] == pytest.approx(-0.629, abs=1e-3)
