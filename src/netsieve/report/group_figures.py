"""Figures of the original's groups: all of them by verdict, and one as its adjacency blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb

from netsieve.compiled import Floats, Nodes
from netsieve.errors import InputError
from netsieve.groups.result import Pair
from netsieve.io import as_network
from netsieve.network import Graph
from netsieve.report import canvas
from netsieve.studies.result import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PARTS = ("S only", "S and T", "T only")
MOST_CELLS = 72
MOST_VECTOR_MARKS = 200


class Blocks(NamedTuple):
    """A group's adjacency matrix, at most about `MOST_CELLS` cells wide whatever its size.

    `parts` holds the nodes of each of `PARTS`, those with most links in the group first, and
    `widths` their numbers of cells. `density` is the share of linked pairs in each cell.
    """

    parts: list[Nodes]
    widths: list[int]
    density: Floats

    @classmethod
    def of(cls, graph: Graph, group: Pair) -> Blocks:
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


def group_blocks(network: Any, group: Pair, *, ax: Axes | None = None) -> Axes:
    """The adjacency matrix of a group's nodes in the network that it was found in.

    Nodes run from S only, through both sets, to T only. Links between S and T are blue and the
    others grey: a community is one blue square, and a module two blue blocks off the diagonal.
    In a large group a cell stands for several nodes, and is darker where more are linked.
    """
    network = as_network(network)
    for nodes, labels in ((group.s_nodes, group.S), (group.t_nodes, group.T)):
        if nodes[-1] >= network.n_nodes or tuple(network.labels[nodes].tolist()) != labels:
            raise InputError("this group was found in another network; pass that one")
    blocks = Blocks.of(network.graph, group)
    ax = canvas.axis(ax)
    ax.imshow(blocks.pixels(), interpolation="none")
    present = np.flatnonzero(blocks.widths)
    middles = (np.cumsum(blocks.widths) - np.divide(blocks.widths, 2) - 0.5)[present]
    names = [f"{PARTS[i]}\n({len(blocks.parts[i]):,})" for i in present]
    ax.set_xticks(middles, names)
    ax.set_yticks(middles, names)
    ax.tick_params(length=0)
    return ax


def verdict_map(study: Study, *, ax: Axes | None = None) -> Axes:
    """Each of the original's groups by its number of nodes and its τ, coloured by verdict."""
    ax = canvas.axis(ax)
    ax.set(xlabel="nodes in the group", ylabel="τ (0: module, 1: community)")
    if not study.groups:
        return canvas.say_empty(ax, "No groups")
    points = np.array([(group.s + group.t - group.overlap, group.tau) for group in study.groups])
    verdicts = np.array([row["verdict"] for row in study.verdicts])
    crowded = len(points) > MOST_VECTOR_MARKS
    for depth, (verdict, colour) in enumerate(canvas.VERDICT_COLOURS.items()):
        if len(own := np.unique(points[verdicts == verdict], axis=0)):
            look: dict[str, Any] = {"ms": 4 if crowded else 7, "mew": 0, "zorder": 9 - depth}
            marker = "oXsDX"[depth]
            ax.plot(*own.T, marker, color=colour, label=verdict, rasterized=crowded, **look)
    least, most = points[:, 0].min() / 1.3, points[:, 0].max() * 1.3
    steps = (1, 2, 5) if most < 300 * least else (1,)
    ticks = [step * 10**power for power in range(10) for step in steps]
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.minorticks_off()
    ax.set(xlim=(least, max(most, 4 * least)), ylim=(-0.05, 1.05))
    canvas.legend_above(ax, 4)
    return ax
