"""The sweep covers the whole product, and tells a cost from a timeout, a refusal and a crash."""

import sys

import pytest

from benchmarks import sweep
from benchmarks.sweep_inputs import Case, generated
from benchmarks.sweep_jobs import JOBS, without_a_job

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sweep reads /proc")


def test_every_public_function_command_and_option_has_a_job():
    assert without_a_job() == []


@pytest.mark.parametrize("target", ["sample", "plot.tau_shifts", "datasets.load", "netsieve fit"])
def test_a_missing_job_is_named(target):
    assert without_a_job([job for job in JOBS if job.target != target]) == [target]


@pytest.mark.parametrize(("command", "option"), [("fit", "--xmax"), ("info", "--sheet")])
def test_a_missing_option_is_named(command, option):
    others = [job for job in JOBS if option not in job.variant]
    assert f"netsieve {command} {option}" in without_a_job(others)


def test_inputs_have_the_shapes_that_they_are_named_for(tmp_path):
    path, star, islands = (Case(name, tmp_path).network for name in ("path", "star", "islands"))
    assert (path.n_nodes, path.n_links, path.degrees.max()) == (50_001, 50_000, 2)
    assert star.degrees.max() == star.n_links == 50_000
    assert islands.graph.components().max() + 1 == 10_000
    assert len(set(map(frozenset, generated(100_000).tolist()))) == 100_000


def test_scaling_is_judged_only_for_the_same_number_of_groups(capsys):
    small = sweep.Cost(1, 10, groups=3)
    sweep.print_scaling(
        {
            (0, "1e6"): small,
            (0, "1e7"): sweep.Cost(16, 110, groups=3),
            (1, "1e6"): small,
            (1, "1e7"): sweep.Cost(2, 20, groups=2),
            (2, "1e6"): small,
            (2, "1e7"): sweep.Stopped("timeout", ""),
        }
    )
    verdicts = [line.split("|")[-2].strip() for line in capsys.readouterr().out.splitlines()[-4:]]
    assert verdicts == ["missed", "met", "not comparable", "not comparable"]


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("import signal; signal.setitimer(signal.ITIMER_REAL, 0.01); signal.pause()", "timeout"),
        ("import netsieve; netsieve.degree_law(7, [1])", "refused"),
        ("import os; os._exit(3)", "crashed"),
        ("1 / 0", "crashed"),
    ],
)
def test_a_child_that_stops_says_why(code, kind):
    assert sweep.in_child(exec, code, {}).kind == kind


def test_a_function_is_measured_in_a_child(tmp_path):
    [number], options = sweep.parse(["to_networkx"])
    cost = sweep.measure(number, None, Case("star", tmp_path), options)
    assert cost.megabytes > 10  # Two dictionaries for each of 50,000 nodes.


def test_a_command_is_stopped_at_the_limit(tmp_path):
    [number], options = sweep.parse(["netsieve simulate, *--directed*", "--limit=0.001"])
    assert sweep.measure(number, None, Case("star", tmp_path), options).kind == "timeout"
