"""Histograms, trees and directed networks as the data of a fit."""

import json
import pickle
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import netsieve as ns
from netsieve import as_histogram
from netsieve.tails.degrees import count_ends

FILE = Path(__file__).with_name("degree_histogram.csv")
TABLE = np.loadtxt(FILE, int, delimiter=",", skiprows=1)
DEGREES = np.repeat(*TABLE.T)


@pytest.mark.parametrize(
    "data",
    [
        FILE,
        pd.read_csv(FILE),
        pl.Series("degree", DEGREES).value_counts(),
        pd.Series(DEGREES, name="degree").value_counts(),
        pd.DataFrame({"k": DEGREES}).groupby("k").size(),
    ],
    ids=lambda data: type(data).__name__,
)
def test_a_named_histogram_is_fitted_as_one(data):
    assert ns.fit_tail(data).gamma == ns.fit_tail(DEGREES).gamma == pytest.approx(2.295, abs=1e-3)
    assert ns.fit_growth(data, level=None).n_nodes == len(DEGREES)


@pytest.mark.parametrize(
    "data",
    [
        pd.Series(DEGREES).value_counts(),
        Counter(DEGREES.tolist()),
        TABLE,
        TABLE[::-1].tolist(),
        pd.DataFrame(TABLE),
        pd.Series(DEGREES).value_counts().reset_index(),
        np.unique(DEGREES, return_counts=True),
    ],
    ids=lambda data: type(data).__name__,
)
def test_an_unnamed_histogram_is_refused_with_a_remedy_that_works(data):
    with pytest.raises(ns.InputError, match="as_histogram"):
        ns.fit_tail(data)
    assert ns.fit_tail(as_histogram(data)).gamma == ns.fit_tail(DEGREES).gamma


def test_counts_of_named_nodes_are_degrees():
    ends = np.repeat(np.arange(300), DEGREES[-300:])
    expected = ns.fit_tail(DEGREES[-300:]).gamma
    for series in pd.Series(ends, name="source"), pd.Series(ends).astype(str):
        assert ns.fit_tail(series.value_counts()).gamma == expected


@pytest.mark.parametrize("table", [{1: 0.5, 2: 0.5}, {1: -1}, {"a": 2}, [1, 2, 3], {1: 2**40}, {}])
def test_bad_histograms(table):
    with pytest.raises(ns.InputError, match="histogram"):
        as_histogram(table)


@pytest.mark.parametrize("seed", range(10))
def test_trees_are_links_and_nodes_with_degrees_are_not(seed):
    tree = nx.barabasi_albert_graph(500, 1, seed=seed)
    rows = np.array([(child, parent) for parent, child in nx.bfs_edges(tree, 0)])
    renamed = np.random.default_rng(seed).permutation(500)[rows]
    expected = ns.fit_tail(tree).gamma
    for pairs in rows, rows.tolist(), renamed, pd.DataFrame(rows, columns=["child", "parent"]):
        assert ns.fit_tail(pairs).gamma == expected
    for forest_or_rooted in np.vstack((rows, rows + 500)), np.vstack(([0, 0], rows)):
        assert ns.fit_tail(forest_or_rooted).n_values == len(np.unique(forest_or_rooted))
    for first_id in 0, 1, 1000:
        with pytest.raises(ns.InputError, match="nodes with their degrees"):
            ns.fit_tail([(node + first_id, degree) for node, degree in tree.degree])


def test_in_and_out_degrees():
    graph = nx.scale_free_graph(500, seed=1)
    for direction, view in ("in", graph.in_degree), ("out", graph.out_degree):
        fit = ns.fit_tail(graph, direction=direction)
        assert (fit.gamma, fit.ignored) == (ns.fit_tail(view).gamma, ())
    assert ns.fit_tail(graph).ignored == ("direction",)


def test_a_link_without_direction_among_arcs_counts_both_ways(tmp_path):
    (tmp_path / "mixed.net").write_text("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n")
    network = ns.read(tmp_path / "mixed.net")
    ends = {side: count_ends(network, direction=side).tolist() for side in ("out", "in", None)}
    assert ends == {"out": [1, 1, 1], "in": [0, 2, 1], None: [1, 2, 1]}


def test_fit_shows_both_directions_and_says_what_it_ignored(cli, tmp_path):
    rows = "".join(f"{child},{int(child**0.5)},2\n" for child in range(2, 300))
    (tmp_path / "arcs.csv").write_text("source,target,weight\n" + rows)
    run = cli("fit", "arcs.csv", "--directed", "--json", "--bootstrap", 0, "--simulations", 0)
    answer = json.loads(run.stdout)
    assert (answer["tail_in"]["n_values"], answer["tail_out"]) == (17, None)
    assert "every value above 0 is 1" in answer["not_fitted"]["tail_out"]
    assert "Ignored: weights (--use-weights uses them)." in run.stderr


def test_the_command_fits_a_histogram_without_a_header_on_request(cli, tmp_path):
    np.savetxt(tmp_path / "h.txt", TABLE, "%d")
    assert "--histogram" in cli("fit", "h.txt").stderr
    answer = json.loads(cli("fit", "h.txt", "--histogram", "--json", "--simulations", 0).stdout)
    assert answer["tail"]["gamma"] == pytest.approx(2.295, abs=1e-3)


def test_the_fits_pickle():
    for name in ("fit_tail", "fit_growth", "check_growth", "forecast_nodes", "simulate_growth"):
        assert pickle.loads(pickle.dumps(getattr(ns, name))) is getattr(ns, name)
