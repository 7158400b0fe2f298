"""The pictures of the whole network, each with its caption and its data."""

from functools import partial

import numpy as np

from netsieve.report.arrangement import NOWHERE, Arrangement
from netsieve.report.canvas import GROUP_COLOURS
from netsieve.report.embedding import Chart
from netsieve.report.network_figures import (
    MOST_MAP_LINES,
    MOST_MATRIX_CELLS,
    UNGROUPED_SIDE,
    draw_map,
    draw_matrix,
    draw_nodes,
)
from netsieve.report.tables import MOST_CSV_ROWS
from netsieve.report.wording import counted, sentences, shortened
from netsieve.results import Row

MOST_DRAWN_NODES, MOST_DRAWN_LINKS = 2_000, 30_000


def network_chart(arranged: Arrangement) -> Chart | None:
    """The nodes of a small network, or the map of a large one's groups if it has any."""
    network = arranged.network
    if network.n_nodes <= MOST_DRAWN_NODES and network.n_links <= MOST_DRAWN_LINKS:
        return _nodes_chart(arranged)
    return _map_chart(arranged) if arranged.groups else None


def matrix_chart(arranged: Arrangement) -> Chart:
    """The adjacency matrix. Its data are the links between each two groups."""
    n_nodes, n_rest = arranged.network.n_nodes, int(arranged.sizes[0])
    pooled = n_nodes > MOST_MATRIX_CELLS
    squeezed = pooled and UNGROUPED_SIDE * n_nodes < n_rest < n_nodes
    caption = sentences(
        "A cell stands for several nodes, and is darker where more of them are linked."
        if pooled
        else "A cell is a pair of nodes, and is filled if they are linked.",
        "Heavier links are darker." * arranged.groups.use_weights,
        "Links within a group have its colour. A community is a square on the diagonal, and a "
        "module is two blocks beside it."
        if arranged.groups
        else "Hubs come first.",
        f"The {n_rest:,} nodes in no group are squeezed into a quarter of the side." * squeezed,
    )
    pairs, counts = (part[: MOST_CSV_ROWS + 1].tolist() for part in arranged.block_links)
    numbers = [place + 1 or None for place in arranged.owners.tolist()]
    data = [
        {"block": one, "group": numbers[one], "other_block": other}
        | {"other_group": numbers[other], "links": count}
        for (one, other), count in zip(pairs, counts, strict=True)
    ]
    title = "The adjacency matrix, ordered by group"
    return Chart.of("matrix", title, caption, partial(draw_matrix, arranged), data, 5)


def _nodes_chart(arranged: Arrangement) -> Chart:
    homes = arranged.owners[arranged.blocks]
    caption = sentences(
        "A dot is a node, and is larger if it has more links.",
        "Grey nodes are in no group." * bool(arranged.groups and (homes == NOWHERE).any()),
        *_legend(arranged),
        "The layout draws each group together." * bool(arranged.groups),
    )
    data = [
        {"node": shortened(label, 300), "group": home + 1 or None, "x": x, "y": y}
        for label, home, (x, y) in zip(
            arranged.network.labels.tolist(),
            homes.tolist(),
            arranged.node_positions.round(4).tolist(),
            strict=True,
        )
    ]
    title = "The network, coloured by group" if arranged.groups else "The network"
    draw = partial(draw_nodes, arranged, linked=True)
    return Chart.of("network", title, caption, draw, data, 5.1)


def _map_chart(arranged: Arrangement) -> Chart:
    blocks, centres, _, between = arranged.discs
    left_out = int(np.count_nonzero(arranged.sizes[1:])) - len(blocks)
    caption = sentences(
        "A disc is a group, with an area in proportion to its nodes. Lines join "
        + (
            "those that share most links."
            if between.counts[MOST_MAP_LINES:].any()
            else "linked ones."
        ),
        *_legend(arranged),
        "Not drawn: groups inside others"
        + f", the {counted(left_out, 'smallest disc')}" * bool(left_out)
        + f", and {counted(int(arranged.sizes[0]), 'node')} in no group" * bool(arranged.sizes[0])
        + ".",
    )
    data: list[Row] = [
        {"group": int(arranged.owners[block]) + 1, "nodes": int(arranged.sizes[block])}
        | {"x": x, "y": y}
        for block, (x, y) in zip(blocks, centres.round(4).tolist(), strict=True)
    ]
    draw = partial(draw_map, arranged, linked=True)
    return Chart.of("map", "A map of the groups", caption, draw, data, 5.1)


def _legend(arranged: Arrangement) -> list[str]:
    by_chance = any(group.verdict == "chance" for group in arranged.groups)
    n_top = sum(group.parent is None for group in arranged.groups)
    return [
        "Colours repeat." * (n_top > len(GROUP_COLOURS)),
        "The side that a module links to is paler." * bool(arranged.second_sides.any()),
        "A group that chance could give is hollow." * by_chance,
    ]
