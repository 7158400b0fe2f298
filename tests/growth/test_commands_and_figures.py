import json

import numpy as np
import pytest
from matplotlib.figure import Figure

import netsieve as ns
from netsieve.growth.trajectory import growth_trajectory
from netsieve.papers.growth_paper import figure_2
from netsieve.report.growth_figures import degree_plot, exponent_plot


def test_simulate_then_fit(cli, tmp_path):
    made = cli("simulate", "--alpha", 0.5, "--theta", 9, "-n", 3000, "--seed", 1, "-o", "a.txt.gz")
    assert made.returncode == 0, made.stderr
    options = ("--seed", 1, "--simulations", 19, "--forecast", 500, "--rivals", "--plots", "plots")
    answer = json.loads(cli("fit", "a.txt.gz", "--json", *options).stdout)
    expected = ns.fit_growth(ns.simulate_growth(0.5, 9, 3000, rng=1))
    assert answer["growth"] == expected.to_dict()
    assert len(answer["tail"]["rivals"]) == 3
    assert len(answer["check"]["null_statistics"]) == 19
    assert answer["forecast"]["n_interactions"] == 500
    assert {file.stem for file in tmp_path.glob("plots/*")} == {"degrees", "growth", "posterior"}


def test_simulate_as_json_and_onto_its_input(cli, tmp_path):
    (tmp_path / "a.txt").write_text("x y\n")
    answer = json.loads(cli("simulate", "-n", 4, "--start", "a.txt", "--json").stdout)
    assert (len(answer["interactions"]), answer["interactions"][0]) == (5, ["x", "y"])
    assert "is the input" in cli("simulate", "--start", "a.txt", "-o", "a.txt").stderr
    assert (tmp_path / "a.txt").read_text() == "x y\n"


def test_streamed_links_keep_their_direction(cli, tmp_path):
    cli("simulate", "-n", 50, "--directed", "--seed", 1, "-o", "a.csv")
    read, grown = ns.read(tmp_path / "a.csv"), ns.simulate_growth(0.67, 1, 50, rng=1)
    assert read.directed
    assert read.labels[read.interactions.ends].tolist() == grown.interactions.ends.tolist()


def test_real_values_get_a_tail_alone(cli, tmp_path):
    (tmp_path / "values.txt").write_text("1.5\n2.25\n9.5\n3.125\n")
    answer = json.loads(cli("fit", "values.txt", "--json").stdout)
    assert (answer["tail"]["discrete"], answer["growth"]) == (False, None)


def test_trajectory_follows_the_times():
    record = ns.Interactions(np.int32([2, 3, 0, 1, 0, 1]), times=np.array([9, 1, 2]))
    assert growth_trajectory(ns.Network("abcd", record)).nodes.tolist() == [2, 2, 4]
    grown = ns.simulate_growth(0.5, 1, 10**6, rng=1)
    assert growth_trajectory(grown).exponent == pytest.approx(2, abs=0.1)


def test_fitted_curves_lie_on_the_data():
    network = ns.simulate_growth(0.6, 5, 10**5, rng=1)
    ax = degree_plot(ns.fit_tail(network), ns.fit_growth(network), ax=Figure().subplots())
    data, tail, model, _ = (np.interp(30, *line.get_data()) for line in ax.lines)
    assert (tail, model) == pytest.approx((data, data), rel=0.1)
    panel = exponent_plot(figure_2(n_interactions=10**4, rng=1)["histograms"][0], ax=ax.twinx())
    assert np.polyfit(*np.log(panel.lines[1].get_data()), 1)[0] == pytest.approx(-1.67)


def test_the_growth_plot_takes_a_network_in_any_form():
    links = [(0, 1), (0, 1), (1, 2), (2, 3)]
    drawn = ns.plot.growth_plot(links, ax=Figure().subplots())
    assert drawn.lines[0].get_xdata().tolist() == [2, 2, 3, 4]


def test_one_direction_without_a_tail_leaves_the_other_tails(cli, tmp_path):
    # These weights are too vast for a growth model, and only one node has an out-degree.
    rows = "".join(f"hub,n{rank},{10**15 // rank}\n" for rank in range(1, 200))
    (tmp_path / "star.csv").write_text(f"source,target,weight\n{rows}")
    done = cli("fit", "star.csv", "--directed", "--use-weights", "--bootstrap", 0, "--json")
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert (answer["growth"], list(answer["not_fitted"])) == (None, ["tail_out"])
    assert answer["tail_in"]["gamma"] == pytest.approx(2, abs=0.2)
