"""Random graphs: G(n, m), and rewirings that keep every degree."""

import numpy as np

from netsieve.compiled import Nodes, kernel, subroutine
from netsieve.groups.paper.draws import draw_below, kernel_seed
from netsieve.network import Graph

# A pass proposes one change for each link.
PASSES = 16


def gnm(n: int, m: int, rng: np.random.Generator) -> Graph:
    """A uniform simple graph with n nodes and m links."""
    rank = rng.choice(n * (n - 1) // 2, m, replace=False)
    larger = ((1 + np.sqrt(1 + 8.0 * rank)) / 2).astype(np.int64)
    return Graph.from_links(n, np.column_stack((rank - larger * (larger - 1) // 2, larger)))


def rewire(graph: Graph, rng: np.random.Generator) -> Graph:
    """A uniform simple graph in which every node has its degree in `graph`."""
    ends = graph.links().ravel()
    for _ in range(PASSES):
        _swap_ends(ends, kernel_seed(rng))
    return Graph.from_links(graph.n_nodes, ends)


@kernel
def _swap_ends(ends: Nodes, state: int) -> None:
    """Propose to swap the ends of two links. Each proposal is as likely as its reverse."""
    m = len(ends) // 2
    if m == 0:
        return
    # A tiny graph needs many steps for its size, and they cost next to nothing.
    steps = max(m, 32)
    # A hash set of link numbers. An entry whose link has since moved matches nothing.
    table = np.zeros(5 * steps, np.int32)
    for link in range(m):
        table[_slot(table, ends, ends[2 * link], ends[2 * link + 1])] = link + 1
    for _ in range(steps):
        state, end = draw_below(state, 2 * m)
        state, partner = draw_below(state, 2 * m)
        kept, old, new = ends[end ^ 1], ends[end], ends[partner]
        if new == kept or ends[partner ^ 1] == old:
            continue
        slot = _slot(table, ends, kept, new)
        if table[slot] or table[_slot(table, ends, ends[partner ^ 1], old)]:
            continue
        ends[end] = new
        table[slot] = end // 2 + 1
        slot = _slot(table, ends, ends[partner ^ 1], old)
        ends[partner] = old
        table[slot] = partner // 2 + 1


@subroutine
def _slot(table: Nodes, ends: Nodes, u: int, v: int) -> int:
    """Where the link between u and v is in the table, or the free slot that it would take."""
    _, slot = draw_below(min(u, v) * 2**32 + max(u, v), len(table))
    while table[slot]:
        a, b = ends[2 * table[slot] - 2], ends[2 * table[slot] - 1]
        if min(a, b) == min(u, v) and max(a, b) == max(u, v):
            break
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot
