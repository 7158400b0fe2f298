"""Every released format still loads whole, and today's is still what its seed gives."""

import json
import shutil
from pathlib import Path

import pytest

import netsieve as ns
from tests.fixtures import make_study
from tests.studies.facts import contents

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = FIXTURES / "study-format-1"


def assert_rows(table, expected):
    for row, recorded in zip(table, expected, strict=True):
        for name, value in recorded.items():
            close = pytest.approx(value, 1e-4, 1e-9) if isinstance(value, float) else value
            assert row[name] == close, name


def test_the_first_format_still_loads_whole():
    stored = ns.load_study(FIRST)
    assert (stored.name, stored.version, stored.settings.seed) == ("cliques", "0.1.0", 1)
    assert (stored.samplers, stored.fractions) == (("rnd", "bfs"), (0.3, 0.6))
    assert (stored.network.n_nodes, stored.network.n_links) == (60, 276)
    assert len(stored.replicates) == len(stored.control.replicates) == 8
    cliques = {frozenset(f"é{i}" for i in range(start, start + 10)) for start in range(0, 60, 10)}
    assert {frozenset(group.S) for group in stored.groups} == cliques
    assert any(group.located.tau < group.tau for group in stored.groups)
    assert_rows(stored.measurements, json.loads(FIRST.with_suffix(".json").read_text()))


def test_the_first_format_is_shown_as_what_it_was(tmp_path):
    stored = ns.load_study(FIRST)
    assert len(stored.verdicts.where(verdict="undecided")) == 6
    assert stored.returns["seen"][:8] == [1, 1, 2, 1, 1, 0, 2, 2]
    assert stored.returns["returned"][:8] == [1, 1, 1, 1, 1, 0, 2, 2]
    assert {*stored.verdicts["evidence"], *stored.summary["real_groups"]} == {None}
    assert "netsieve 0.1.0" in repr(stored)
    assert stored.to_dict()["format"] == 1
    ns.write_report(stored, tmp_path / "report.html")
    assert "undecided" in (tmp_path / "report.html").read_text()


def test_the_first_format_is_never_added_to(tmp_path):
    folder = shutil.copytree(FIRST, tmp_path / "old")
    before = contents(folder)
    with pytest.raises(ns.InputError, match="still loads"):
        ns.study(ns.load_study(folder).network, folder=folder)
    assert contents(folder) == before


@pytest.mark.parametrize("tables", sorted(FIXTURES.glob("*-methods-*.json")), ids=lambda p: p.stem)
def test_later_formats_load_whole(tables):
    stored = ns.load_study(tables.with_suffix(""))
    for name, rows in json.loads(tables.read_text()).items():
        assert_rows(getattr(stored, name), rows)
    assert len(stored.control.replicates) == len(stored.replicates) == 4


def test_the_seed_still_gives_the_stored_study():
    """If this fails, what a seed gives has changed: see tests/fixtures/make_study.py."""
    stored, fresh = (
        ns.load_study(make_study.FOLDER),
        ns.study(make_study.network(), **make_study.OPTIONS),
    )
    for name in (*make_study.TABLES, "curve", "origins"):
        assert_rows(getattr(fresh, name), getattr(stored, name))
        assert_rows(getattr(fresh.control, name), getattr(stored.control, name))
