"""Figures of groups: all of them by evidence or verdict, and one as its adjacency blocks."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb

from netsieve.compiled import Floats, Nodes
from netsieve.errors import InputError
from netsieve.groups import REAL_EVIDENCE, Groups, Pair
from netsieve.io import NetworkLike, as_network
from netsieve.network import Graph
from netsieve.report import canvas
from netsieve.report.arrangement import require_found_in
from netsieve.report.terms import KINDS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netsieve.studies.result import Study

PARTS = ("S only", "S and T", "T only")
MOST_CELLS = 72
MOST_VECTOR_MARKS = 1_000
VERDICT_COLOURS = {"real": canvas.GREEN, "fragile": canvas.ORANGE, "undecided": canvas.BLUE}


class GroupMatrix(NamedTuple):
    """A group's adjacency matrix, at most about `MOST_CELLS` cells wide whatever its size.

    `parts` holds the nodes of each of `PARTS`, those with most links in the group first, and
    `widths` their numbers of cells. `density` is the share of linked pairs in each cell.
    """

    parts: list[Nodes]
    widths: list[int]
    density: Floats

    @classmethod
    def of(cls, graph: Graph, group: Pair) -> GroupMatrix:
        """Order the group's nodes, and count their links cell by cell."""
        nodes = np.union1d(group.s_nodes, group.t_nodes)
        inner = graph.induced(nodes)
        part = 1 + np.isin(nodes, group.t_nodes).astype(int) - np.isin(nodes, group.s_nodes)
        ranked = np.argsort(-inner.degrees, kind="stable")
        members = [ranked[part[ranked] == i] for i in range(len(PARTS))]
        # Each part has cells of its own, so that a lone hub is not averaged with its spokes.
        widths = [min(len(one), -(-len(one) * MOST_CELLS // len(nodes))) for one in members]
        cell, side = np.empty(len(nodes), np.int64), sum(widths)
        for i, one in enumerate(members):
            cell[one] = sum(widths[:i]) + np.arange(len(one)) * widths[i] // max(len(one), 1)
        ends = np.repeat(cell, inner.degrees) * side + cell[inner.indices]
        links = np.bincount(ends, minlength=side * side).reshape(side, side)
        sizes = np.bincount(cell)
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        return cls([nodes[one] for one in members], widths, links / np.maximum(pairs, 1))

    def pixels(self) -> Floats:
        """RGB values: blue for links between S and T, grey for the others."""
        part = np.repeat(range(len(PARTS)), self.widths)
        across = np.outer(part < 2, part > 0)
        across = (across | across.T)[..., None]
        paper = np.where(across, to_rgb("#e8f1f9"), to_rgb("#f6f7f9"))
        ink = np.where(across, to_rgb(canvas.BLUE), to_rgb(canvas.GREY))
        # The root keeps sparse cells visible beside those of hubs.
        shade = np.sqrt(self.density / (self.density.max() or 1))[..., None]
        return paper + shade * (ink - paper)


def group_blocks(network: NetworkLike, group: Pair, *, ax: Axes | None = None) -> Axes:
    """Draw the adjacency matrix of one group's nodes.

    Nodes run from S only, through both sets, to T only. Links between S and T are blue and the
    others grey: a community is one blue square, and a module two blue blocks off the diagonal.
    In a large group a cell stands for several nodes, and is darker where more are linked.

    Parameters
    ----------
    network : network in any form
        The one that the group was found in.
    group : Group or Pair
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> ax = ns.plot.group_blocks(net, ns.score_pair(net, [0, 1], [2, 3, 4]))
    >>> [label.get_text().split() for label in ax.get_xticklabels()]
    [['S', 'only', '(2)'], ['T', 'only', '(3)']]
    """
    network = as_network(network)
    require_found_in(network, group)
    blocks = GroupMatrix.of(network.graph, group)
    ax = canvas.axis(ax)
    ax.imshow(blocks.pixels(), interpolation="none")
    present = np.flatnonzero(blocks.widths)
    middles = (np.cumsum(blocks.widths) - np.divide(blocks.widths, 2) - 0.5)[present]
    names = [f"{PARTS[i]}\n({len(blocks.parts[i]):,})" for i in present]
    ax.set_xticks(middles, names)
    ax.set_yticks(middles, names)
    ax.tick_params(length=0)
    return ax


def evidence_plot(groups: Groups, *, ax: Axes | None = None) -> Axes:
    """Draw each group by its number of nodes and its evidence. Those above the line are real.

    Parameters
    ----------
    groups : Groups
        From `extract_groups`, `assess_groups` or a study.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.plot.evidence_plot(ns.extract_groups(ns.planted_network(rng=1), rng=1)).get_ylabel()
    'evidence'
    """
    if not isinstance(groups, Groups):
        raise InputError(f"evidence_plot takes groups, not a {type(groups).__name__}")
    ax = canvas.axis(ax)
    ax.set(xlabel="nodes in the group", ylabel="evidence")
    tested = [group for group in groups if group.verdict]
    if not tested:
        return canvas.say_empty(ax, "These groups have no evidence" if groups else "No groups")
    points = np.array([(len(group.nodes), group.evidence) for group in tested])
    kinds = np.array([group.kind for group in tested])
    # The commonest kind goes at the back, where it hides no other.
    for kind, count in Counter(kinds.tolist()).most_common():
        place = list(KINDS).index(kind)
        look = _marks(count)
        look.update(color=canvas.COLOURS[place], label=KINDS[kind].singular)
        ax.plot(*points[kinds == kind].T, canvas.MARKERS[place], **look)
    ax.axhline(REAL_EVIDENCE, color=canvas.INK, lw=0.8, ls="--", label="real above this line")
    ax.set_yscale("symlog", linthresh=10)
    least, most = 1.6 * min(points[:, 1].min(), 0), 1.6 * max(points[:, 1].max(), 10)
    ticks = [0, *(sign * 10**power for power in range(1, 10) for sign in (1, -1))]
    ticks = sorted(tick for tick in ticks if least <= tick <= most)
    ax.set_yticks(ticks, [f"{tick:,}".replace("-", "−") for tick in ticks])
    ax.set_ylim(least, most)
    _size_axis(ax, points[:, 0])
    canvas.legend_above(ax)
    return ax


def verdict_map(study: Study, *, ax: Axes | None = None) -> Axes:
    """Draw a study's groups by size and τ, in a lane for each verdict so that none hides another.

    Parameters
    ----------
    study : Study or SampleStudy
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", realizations=2, curve=False, rng=1)
    >>> [label.get_text() for label in ns.plot.verdict_map(study).get_yticklabels()]
    ['real (7)']
    """
    ax = canvas.axis(ax)
    ax.set_xlabel("nodes in the group")
    if not study.groups:
        return canvas.say_empty(ax, "No groups")
    sizes, taus, verdicts = (np.array(study.verdicts[key]) for key in ("nodes", "tau", "verdict"))
    tally = Counter(verdicts.tolist()).most_common()
    for lane, (verdict, count) in enumerate(tally):
        own, colour = verdicts == verdict, VERDICT_COLOURS.get(verdict, canvas.GREY)
        ax.axhspan(lane - 0.42, lane + 0.42, color=canvas.PALE, alpha=0.5, lw=0)
        ax.plot(sizes[own], lane + 0.35 - 0.7 * taus[own], "o", color=colour, **_marks(count))
    canvas.name_rows(ax, [f"{verdict} ({count:,})" for verdict, count in tally])
    ax.set_ylabel("in each lane, modules (τ = 0) at the foot\nand communities (τ = 1) at the top")
    _size_axis(ax, sizes)
    return ax


def _marks(count: int) -> dict[str, Any]:
    crowded = count > 50
    look = {"ms": 4 if crowded else 7, "alpha": 0.5 if crowded else 0.85, "mew": 0}
    return look | {"rasterized": count > MOST_VECTOR_MARKS}


def _size_axis(ax: Axes, sizes: Floats) -> None:
    least, most = sizes.min() / 1.3, max(sizes.max() * 1.3, sizes.min() * 3)
    ax.set_xscale("log")
    canvas.count_on_log_axis(ax.xaxis, least, most)
    ax.set_xlim(least, most)
