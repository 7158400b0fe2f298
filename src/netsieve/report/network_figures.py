"""Pictures of a whole network by its groups: its nodes, a map, and its adjacency matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgb, to_rgba_array

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError
from netsieve.io import NetworkLike
from netsieve.report import canvas
from netsieve.report.arrangement import NOWHERE, Arrangement

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NODES, MOST_LINKS = 20_000, 200_000
MOST_VECTOR_LINKS = 3_000
MOST_NUMBERED = 30
MOST_SIZES = 20
MOST_MAP_LINES = 400
MOST_MATRIX_CELLS = 240
# The nodes in no group get no more of a large matrix's side than this, unless all are such.
UNGROUPED_SIDE = 0.25


def network_plot(network: NetworkLike, groups: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a network's nodes and links, coloured by top-level group.

    Nodes in no group are grey, the side that a module links to is paler, and a group that chance
    could give is hollow. A node's area grows with its degree. Links within a group pull harder
    than others, so judge a group by its evidence and not by its look.

    Parameters
    ----------
    network : network in any form
        At most 20,000 nodes and 200,000 links. Past about 2,000 nodes, `group_map` is clearer.
    groups : Groups, or any form that `assess_groups` takes
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> ax = ns.plot.network_plot(net, ns.extract_groups(net, rng=1))
    >>> sorted(text.get_text() for text in ax.texts)
    ['1', '2', '3', '4', '5', '6', '7']

    References
    ----------
    Jacomy, Venturini, Heymann and Bastian, "ForceAtlas2", PLoS ONE 9 (2014).
    """
    arranged = Arrangement.of(network, groups)
    if arranged.network.n_nodes > MOST_NODES or arranged.network.n_links > MOST_LINKS:
        raise InputError(
            f"network_plot draws at most {MOST_NODES:,} nodes and {MOST_LINKS:,} links; "
            "use group_map or adjacency_matrix for a larger network"
        )
    return draw_nodes(arranged, canvas.axis(ax))


def group_map(network: NetworkLike, groups: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the top-level groups as discs, with lines between those that share most links.

    A disc's area is in proportion to its nodes. A module is two discs, the paler being the side
    that it links to. The 500 largest are drawn, and nodes in no group are not.

    Parameters
    ----------
    network : network in any form
    groups : Groups, or any form that `assess_groups` takes
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> ax = ns.plot.group_map(net, ns.extract_groups(net, rng=1))
    >>> len(ax.texts)  # Four communities, and three modules of two discs each.
    10
    """
    return draw_map(Arrangement.of(network, groups), canvas.axis(ax))


def adjacency_matrix(network: NetworkLike, groups: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the adjacency matrix with the nodes ordered by group.

    A community is a square on the diagonal, and a module two blocks beside it. Links within a group
    have its colour. If the groups follow direction, rows send and columns receive. Past 240 nodes
    a cell stands for several, and is darker where more of them are linked.

    Parameters
    ----------
    network : network in any form
    groups : Groups, or any form that `assess_groups` takes
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> ax = ns.plot.adjacency_matrix(net, ns.extract_groups(net, rng=1))
    >>> ax.get_yticklabels()[-1].get_text()
    'none'
    """
    return draw_matrix(Arrangement.of(network, groups), canvas.axis(ax))


def draw_nodes(arranged: Arrangement, ax: Axes, *, linked: bool = False) -> Axes:
    """`network_plot`. If `linked`, each mark names its node for the page's script."""
    points, links = arranged.node_positions, arranged.network.graph.links()
    homes = arranged.owners[arranged.blocks]
    shared = np.where(homes[links[:, 0]] == homes[links[:, 1]], homes[links[:, 0]], NOWHERE)
    colours = np.array([*arranged.colours, canvas.GREY])[shared]
    weight = float(np.clip(18 / np.sqrt(len(links) + 1), 0.15, 1))
    look: dict[str, Any] = {"lw": weight, "zorder": 1}
    look["rasterized"] = len(links) > MOST_VECTOR_LINKS
    for colour in dict.fromkeys([canvas.GREY, *colours]):
        # One path with gaps is far smaller and quicker than a line for each link.
        ends = np.insert(points[links[colours == colour]], 2, np.nan, axis=1).reshape(-1, 2)
        ax.plot(
            *ends.T,
            color=colour,
            alpha=(0.12 + 0.3 * weight) if colour == canvas.GREY else 0.5,
            **look,
        )
    names = [f"#node-{node}" for node in range(len(points))]
    _discs(arranged, ax, arranged.blocks, points, arranged.node_radii, names if linked else None)
    present, sizes = np.unique_counts(homes[homes != NOWHERE])
    for home in present[np.argsort(-sizes, kind="stable")[:MOST_NUMBERED]]:
        box = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": arranged.colours[home], "lw": 0.8}
        members, clear = points[homes == home], 0.06 + 2 * arranged.node_radii[homes == home].max()
        x, y = np.median(members[:, 0]), np.quantile(members[:, 1], 0.9)
        ax.text(x, y + clear, str(home + 1), size=8, ha="center", va="center", bbox=box)
    return ax


def draw_map(arranged: Arrangement, ax: Axes, *, linked: bool = False) -> Axes:
    """`group_map`. If `linked`, each disc names its group for the page's script."""
    blocks, centres, radii, (pairs, counts) = arranged.discs
    if not len(blocks):
        ax.set_axis_off()
        return canvas.say_empty(ax, "No groups")
    shares = np.sqrt(counts[:MOST_MAP_LINES] / counts.max(initial=1))
    lines = list(centres[pairs[:MOST_MAP_LINES]])
    widest = 2.5 if len(blocks) > MOST_NUMBERED else 7
    look: dict[str, Any] = {"colors": canvas.GREY, "alpha": 0.45, "zorder": 1}
    ax.add_collection(LineCollection(lines, linewidths=widest * shares, **look))
    homes = arranged.owners[blocks]
    names = [f"#group-{home + 1}" for home in homes]
    faces = _discs(arranged, ax, blocks, centres, radii, names if linked else None)
    span = np.ptp(ax.get_xlim())
    for i in np.flatnonzero(radii > 0.016 * span)[:MOST_NUMBERED]:
        dark = np.dot(faces[i, :3], (0.3, 0.6, 0.1)) < 0.58
        look = {"size": min(12, 4 + 140 * radii[i] / span), "c": "white" if dark else canvas.INK}
        ax.text(
            centres[i, 0],
            centres[i, 1],
            str(homes[i] + 1),
            ha="center",
            va="center_baseline",
            **look,
        )
    return ax


class Matrix(NamedTuple):
    """An adjacency matrix in the order of the groups, with several nodes to a cell if need be.

    `cells` holds each node's cell, and `density` the mean link or weight over each cell's pairs.
    """

    cells: Counts
    density: Floats

    @classmethod
    def of(cls, arranged: Arrangement) -> Matrix:
        """Share out the cells, and count the links in each."""
        n_nodes, n_grouped = arranged.network.n_nodes, int(arranged.sizes[1:].sum())
        side, n_rest = min(n_nodes, MOST_MATRIX_CELLS), n_nodes - n_grouped
        rest_side = -(-side * n_rest // n_nodes)
        if n_grouped and n_nodes > side:
            rest_side = min(rest_side, round(UNGROUPED_SIDE * side))
        grouped_side = min(side - rest_side, n_grouped)
        cells = np.empty(n_nodes, np.int64)
        cells[arranged.order] = np.append(
            np.arange(n_grouped) * grouped_side // max(n_grouped, 1),
            grouped_side + np.arange(n_rest) * rest_side // max(n_rest, 1),
        )
        arcs, sizes = arranged.arcs(), np.bincount(cells)
        keys = np.repeat(cells, arcs.degrees) * len(sizes) + cells[arcs.indices]
        links = np.bincount(keys, arcs.weights, len(sizes) ** 2).reshape(len(sizes), -1)
        return cls(cells, links / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1))


def draw_matrix(arranged: Arrangement, ax: Axes) -> Axes:
    """`adjacency_matrix`."""
    cells, density = Matrix.of(arranged)
    side, homes = len(density), np.empty(len(density), np.int64)
    homes[cells] = arranged.owners[arranged.blocks]
    colours = to_rgba_array([*arranged.colours, canvas.INK])[homes, None, :3]
    within = ((homes[:, None] == homes) & (homes != NOWHERE))[..., None]
    ink = np.where(within, 0.85 * colours, to_rgb(canvas.INK))
    paper = np.where(within, 1 - 0.13 * (1 - colours), 1.0)
    # The root keeps sparse cells visible, and the quantile keeps a few hubs from setting the scale.
    full = np.quantile(density[density > 0], 0.99) if density.any() else 1
    shade = np.sqrt(np.minimum(density / full, 1))[..., None]
    ax.imshow(paper + shade * (ink - paper), interpolation="none")
    starts = np.flatnonzero(np.diff(homes, prepend=NOWHERE - 1))
    widths = np.diff(starts, append=side)
    wide = widths >= 0.035 * side
    names = [str(home + 1) if home != NOWHERE else "none" for home in homes[starts[wide]]]
    ax.set_yticks((starts + widths / 2 - 0.5)[wide], names, size="small")
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=canvas.PALE)
    ax.set_ylabel("senders, by group" if arranged.groups.use_direction else "nodes, by group")
    ax.set_xlabel(f"{'receivers' if arranged.groups.use_direction else 'nodes'}, in the same order")
    return ax


def _discs(
    arranged: Arrangement,
    ax: Axes,
    blocks: Counts | Nodes,
    centres: Floats,
    radii: Floats,
    urls: list[str] | None,
) -> Floats:
    """Draw discs in the colours of their blocks, fit the axis to them, and return those colours."""
    homes = arranged.owners[blocks]
    colours = to_rgba_array([*arranged.colours, canvas.UNGROUPED])[homes]
    by_chance = np.array([*(group.verdict == "chance" for group in arranged.groups), False])[homes]
    paleness = np.select([by_chance, arranged.second_sides[blocks]], [1, 0.55], 0)[:, None]
    faces, edges = colours + paleness * (1 - colours), np.where(paleness > 0, colours, 1.0)
    # A file holds the outline of equal discs once, if they are drawn together.
    sizes = np.unique(radii)
    batches = radii == sizes[:, None] if len(sizes) <= MOST_SIZES else [radii > 0]
    for own in batches:
        widths = 2 * (radii[own][:1] if len(sizes) <= MOST_SIZES else radii)
        marks = EllipseCollection(
            widths,
            widths,
            0,
            units="xy",
            offsets=centres[own],
            offset_transform=ax.transData,
            facecolors=faces[own],
            edgecolors=edges[own],
            linewidths=np.clip(12 * widths, 0.15, 0.9),
            urls=urls and np.array(urls)[own].tolist(),
            zorder=2,
        )
        ax.add_collection(marks, autolim=False)
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    x_limits, y_limits = (low + high)[:, None] / 2 + np.array([-0.52, 0.52]) * (high - low).max()
    ax.set(xlim=x_limits, ylim=y_limits, aspect="equal")
    ax.set_axis_off()
    return faces
