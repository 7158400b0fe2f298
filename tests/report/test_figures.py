import io
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy import stats
from scipy.spatial.distance import cdist, pdist

import netsieve as ns
from netsieve.report.arrangement import Arrangement
from netsieve.report.group_figures import MOST_CELLS, GroupMatrix
from netsieve.report.layout import separated
from netsieve.report.network_figures import MOST_MATRIX_CELLS, Matrix
from tests.report.studies import cliques, corner, flow

PICTURES = (ns.plot.network_plot, ns.plot.group_map, ns.plot.adjacency_matrix)
FIGURES = {
    "tau_histogram": lambda study, **ax: ns.plot.tau_histogram(study, study.samplers[0], **ax),
    "residual_plot": ns.plot.residual_plot,
    "tau_shifts": ns.plot.tau_shifts,
    "size_curve": ns.plot.size_curve,
    "origin_plot": ns.plot.origin_plot,
    "property_plot": lambda study, **ax: ns.plot.property_plot(study, [*study.titles][-1], **ax),
    "error_curves": lambda study, **ax: ns.plot.error_curves(study, [*study.titles][-1], **ax),
    "verdict_map": ns.plot.verdict_map,
    "evidence_plot": lambda study, **ax: ns.plot.evidence_plot(study.groups, **ax),
    "group_blocks": lambda study, **ax: ns.plot.group_blocks(study.network, study.groups[0], **ax),
    "group_map": lambda study, **ax: ns.plot.group_map(study.network, study.groups, **ax),
}


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_makes_an_axis_and_saves_whatever_the_names(name):
    import matplotlib.pyplot as plt

    figure = FIGURES[name](corner("hostile")).figure
    plt.close(figure)
    for kind, start in (("pdf", b"%PDF"), ("svg", b"<?xml")):
        figure.savefig(saved := io.BytesIO(), format=kind)
        assert saved.getvalue().startswith(start)


@pytest.mark.parametrize(
    "name", sorted({*FIGURES} - {"property_plot", "error_curves", "group_blocks"})
)
def test_without_groups_a_figure_says_so_and_draws_no_zero(name, ax):
    assert FIGURES[name](corner("no group"), ax=ax) is ax
    assert ax.texts
    assert not ax.has_data()


def test_the_beta_line_gives_the_shares_of_the_law(ax):
    ns.plot.tau_histogram(stats.beta(2, 5).ppf(np.arange(0.5, 5000) / 5000), ax=ax)
    shares = np.diff(stats.beta(2, 5).cdf(np.linspace(0, 1, 11)))
    assert ax.lines[0].get_ydata() == pytest.approx(shares, abs=1e-3)
    assert ax.patches[0].get_data().values == pytest.approx(shares, abs=1e-3)


def test_labelled_histograms_overlay_in_colours_of_their_own(ax):
    for label, taus in {"a": [0, 1], "_b": corner("usual").groups, "c": []}.items():
        ns.plot.tau_histogram(taus, label=label, ax=ax)
    assert [t.get_text().strip() for t in ax.get_legend().texts] == ["a", "_b", "c (no groups)"]
    assert ax.patches[0].get_facecolor() != ax.patches[1].get_facecolor()


def test_residuals_of_several_networks_share_rows_and_keep_their_own_bands(ax):
    data = {"study": corner("usual"), "paper": {"ffs": 1, "rnd": 1, "bfs": 1, "exs": 5, "x": None}}
    ns.plot.residual_plot(data, measure="groups", ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["rnd", "bfs", "ffs", "exs"]
    bands, bars = ax.containers[::2], ax.containers[1::2]
    assert [-band[0].get_x() for band in bands] == pytest.approx(stats.t.ppf(0.95, [1, 2]))
    assert [round(bar.get_center()[1]) for bar in bars[1]] == [2, 0, 1, 3]
    assert ax.texts[-1].get_text() == "the others are equal"


def test_shifts_are_those_of_the_summary_and_a_wide_interval_squashes_none(ax):
    study = replace(corner("usual"))
    for row, (low, high) in zip(study.summary[1:3], [(0.28, 0.32), (-1, 0.6)], strict=True):
        row.update(tau_shift=(low + high) / 2, tau_shift_low=low, tau_shift_high=high)
    ns.plot.tau_shifts(study, ax=ax)
    assert ax.lines[-1].get_xydata() == pytest.approx(np.array([[0.3, 0], [-0.2, 1]]))
    assert ax.collections[0].get_segments()[0][:, 0] == pytest.approx([0.28, 0.32])
    assert -0.3 < ax.get_xlim()[0] < -0.2 < 0.32 < ax.get_xlim()[1] < 0.4
    assert [text.get_position()[1] for text in ax.texts] == [2]


def test_curves_and_bars_are_the_tables(ax):
    study = corner("usual")
    rows = study.curve.where(sampler="bfs")
    line = next(
        one
        for one in ns.plot.size_curve(study, "links", ax=ax).lines
        if "breadth" in one.get_label()
    )
    assert line.get_xydata() / 100 == pytest.approx(
        np.c_[rows["fraction"], rows["detectable_links"]]
    )
    bars = ns.plot.origin_plot(study, ax=Figure().add_subplot()).containers[0]
    assert bars.datavalues / 100 == pytest.approx(study.summary["same"][1:3])


def test_no_verdict_lies_under_another(ax):
    real, chance = (line.get_ydata() for line in ns.plot.verdict_map(corner("given"), ax=ax).lines)
    assert real.max() < 0.5 < chance.min()


def test_a_surveys_plots_follow_its_estimates(ax):
    survey = corner("survey").survey
    lines = ns.plot.bottleneck_plot(corner("survey"), "even", ax=ax).lines[1:]
    assert len(lines) == len(survey.seeds)
    np.testing.assert_equal(lines[1].get_ydata(), survey.bottleneck["even"][survey.chains == 1])
    line = ns.plot.convergence_plot(survey, ax=Figure().add_subplot()).lines[-1]
    np.testing.assert_equal(line.get_ydata(), survey.convergence["even"])


def random_network(n, rng):
    return ns.Network(range(n), ns.Interactions(rng.integers(n, size=8 * n, dtype=np.int32)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("draw", PICTURES)
@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(2), nx.empty_graph(3), nx.star_graph(300), nx.complete_graph(30)],
    ids=["one link", "no link", "star", "complete"],
)
def test_pictures_take_the_barest_networks(draw, graph, ax):
    draw(graph, ns.extract_groups(graph), ax=ax).figure.savefig(io.BytesIO(), format="svg")
    assert np.isfinite([ax.get_xlim(), ax.get_ylim()]).all()


def test_nodes_lie_with_their_group_and_take_its_colour(ax):
    network = ns.planted_network(rng=1)
    arranged = Arrangement.of(network, ns.extract_groups(network))
    homes, points = arranged.owners[arranged.blocks], arranged.node_positions
    centres = np.array([points[homes == home].mean(axis=0) for home in range(7)])
    for place, group in enumerate(arranged.groups):
        assert {*np.flatnonzero(homes == place)} == {*group.nodes}
        assert (cdist(points[group.nodes], centres).argmin(axis=1) == place).mean() > 0.95
    ns.plot.network_plot(network, arranged.groups, ax=ax)
    colours = {
        tuple(point): to_hex(colour)
        for marks in ax.collections
        for point, colour in zip(marks.get_offsets(), marks.get_facecolor(), strict=True)
    }
    assert len(colours) == network.n_nodes
    for colour, group in zip(arranged.colours, arranged.groups, strict=True):
        assert {colours[tuple(points[node])] for node in group.s_nodes} == {colour}


def test_discs_have_their_groups_areas_and_do_not_overlap():
    graph = nx.ring_of_cliques(60, 6)
    sets = [range(120), *(range(i, i + 6) for i in range(120, 360, 6))]
    blocks, centres, radii, between = Arrangement.of(graph, sets).discs
    assert (blocks[0], (radii[0] / radii[1]) ** 2) == (1, pytest.approx(20))
    assert between.counts.sum() == 41
    assert (pdist(centres) >= pdist(radii[:, None], lambda one, other: one[0] + other[0])).all()
    assert pdist(separated(np.zeros((2, 2)), np.ones(2)))[0] > 1.9


@given(st.integers(0, 2**32), st.sampled_from([20, 100, 300]))
@settings(max_examples=10)
def test_the_matrix_is_the_averaged_adjacency_matrix_in_the_order_of_the_groups(seed, n):
    rng = np.random.default_rng(seed)
    network, sets = random_network(n, rng), np.split(rng.permutation(n), [n // 4, n // 2])
    cells, density = Matrix.of(Arrangement.of(network, sets[:2]))
    assert len(density) <= MOST_MATRIX_CELLS
    assert (
        cells[sets[0]].max() <= cells[sets[1]].min() <= cells[sets[1]].max() < cells[sets[2]].min()
    )
    members = np.eye(len(density))[cells]
    adjacency = nx.to_numpy_array(
        nx.Graph(network.graph.links().tolist() + [(i, i) for i in range(n)]), range(n)
    ) - np.eye(n)
    pairs = members.T @ (1 - np.eye(n)) @ members
    np.testing.assert_allclose(density * pairs, members.T @ adjacency @ members)


def test_in_a_directed_matrix_rows_send():
    network = flow()
    cells, density = Matrix.of(
        Arrangement.of(network, ns.extract_groups(network, use_direction=True))
    )
    senders, receivers = cells[:12], cells[12:26]
    assert density[np.ix_(senders, receivers)].all()
    assert density[np.ix_(receivers, senders)].mean() < 0.1


@given(st.integers(0, 2**32), st.integers(2, 160))
def test_blocks_equal_the_averaged_adjacency_matrix(seed, n):
    rng = np.random.default_rng(seed)
    network = random_network(n, rng)
    graph = network.graph
    matrix = np.zeros((n, n))
    matrix[tuple(graph.links().T)] = 1
    matrix += matrix.T
    s, t = (np.sort(rng.choice(n, rng.integers(1, n), replace=False)) for _ in "st")
    blocks = GroupMatrix.of(graph, ns.assess_groups(network, [(s, t)])[0])
    assert list(map(set, blocks.parts)) == [{*s} - {*t}, {*s} & {*t}, {*t} - {*s}]
    cells = [
        [node for i, node in enumerate(part) if i * width // len(part) == cell]
        for part, width in zip(blocks.parts, blocks.widths, strict=True)
        for cell in range(width)
    ]
    assert len(cells) <= MOST_CELLS + 2
    slow = [
        np.mean([matrix[u, v] for u, v in product(one, other) if u != v] or 0)
        for one, other in product(cells, cells)
    ]
    np.testing.assert_allclose(blocks.density.ravel(), slow)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda s: ns.plot.tau_histogram([0.5, 2]), "from 0 to 1"),
        (lambda s: ns.plot.tau_histogram(["high"]), "must be numbers"),
        (lambda s: ns.plot.tau_histogram(s, "dfs"), "no samples of"),
        (lambda s: ns.plot.residual_plot([1, 2, 3]), "a study or a dictionary"),
        (lambda s: ns.plot.residual_plot(s, measure="size"), "measure must be one of"),
        (lambda s: ns.plot.tau_shifts(s, fraction=0.5), "has the fractions"),
        (lambda s: ns.plot.property_plot(s, "diameter"), "must be one of"),
        (lambda s: ns.plot.error_curves(corner("given"), "gamma"), "properties=True"),
        (lambda s: ns.plot.group_blocks(cliques(range(1, 65)), s.groups[0]), "another network"),
        (lambda s: ns.plot.group_map(cliques(range(1, 65)), s.groups), "another network"),
        (lambda s: ns.plot.network_plot(nx.path_graph(20_001), [[0, 1]]), "at most 20,000 nodes"),
        (lambda s: ns.plot.evidence_plot(s), "takes groups"),
        (lambda s: ns.plot.size_curve(s, "nodes"), "goal must be one of"),
        (lambda s: ns.plot.convergence_plot(s), "respondent-driven survey"),
        (lambda s: ns.plot.bottleneck_plot(corner("survey"), "odd"), "name one of 'even'"),
    ],
)
def test_mistakes_are_named(draw, words):
    with pytest.raises(ns.InputError, match=words):
        draw(corner("usual"))
