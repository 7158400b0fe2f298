"""Samplers that pick links or interactions."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.errors import InputError
from netsieve.network import Interactions
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes, clocks
from netsieve.sampling.steps import below, first_at_least


def pick_links(
    routes: Routes, size: int, rng: np.random.Generator, *, unit: str, keep: str, p: float = 0.0
) -> Picked:
    """Distinct links: with chance p a uniform link of a uniform node, otherwise a uniform link."""
    limits = (size, routes.n_links) if unit == "nodes" else (routes.n_nodes + 1, size)
    if routes.plain:
        linked = np.flatnonzero(routes.indptr[1:] != routes.indptr[:-1]).astype(np.int32)
        nodes, links = _links(*routes.forward, linked, *limits, p, rng)
    else:
        nodes, links = _links_by_clock(routes, *limits, p, rng)
    if unit == "nodes":
        _require_reachable(size, len(nodes), "a link")
    if keep == "partial":
        links = _partially_induced(routes, np.sort(nodes), links, rng)
    return Picked(nodes, None if keep == "induced" else links)


def pick_interactions(routes: Routes, size: int, rng: np.random.Generator, *, unit: str) -> Picked:
    """Uniform interactions without replacement, so that a repeated link can come up again."""
    whole = routes.network.interactions.positive()
    count = size if unit == "interactions" else len(whole)
    rows = _by_content(whole)
    if routes.weighted and whole.weights is not None:
        weights = whole.weights[rows]
        rows = rows[np.argsort(clocks(weights / (weights.max() or 1), rng))[:count]]
    else:
        rows = rows[rng.choice(len(whole), count, replace=False, shuffle=unit == "nodes")]
    if whole.offsets is None:
        starts, stops = 2 * rows, 2 * rows + 2
    else:
        starts, stops = whole.offsets[rows], whole.offsets[rows + 1]
    enough = size if unit == "nodes" else routes.n_nodes + 1
    nodes, used = _members(whole.ends, starts, stops, routes.n_nodes, enough)
    if unit == "nodes":
        _require_reachable(size, len(nodes), "an interaction")
    return Picked(nodes, rows=rows[:used])


def _by_content(whole: Interactions) -> Counts:
    """The rows in an order that depends on what they hold, and not on where they stand."""
    if whole.offsets is None:
        keys = whole.link_keys()
    else:
        # The sum of a fixed random number for each member tells casts apart.
        marks = np.random.default_rng(0).integers(2**63, size=whole.ends.max(initial=0) + 1)
        keys = np.diff(np.append(0, np.cumsum(marks[whole.ends]))[whole.offsets])
    columns = [column for column in (whole.weights, whole.times) if column is not None]
    return np.lexsort((*columns, keys)) if columns else np.argsort(keys)


def _require_reachable(size: int, reachable: int, what: str) -> None:
    if size > reachable:
        raise InputError(
            f"this sampler cannot reach {size:,} nodes: only {reachable:,} nodes have {what}"
        )


def _links_by_clock(
    routes: Routes, most_nodes: int, most_links: int, p: float, rng: np.random.Generator
) -> tuple[Nodes, Nodes]:
    """As `_links`, whose drawing and drawing again would never get to a very light link."""
    by_link = routes.weights / routes.weights.sum()
    by_node = routes.shares / np.count_nonzero(routes.degrees)
    order = np.argsort(clocks((1 - p) * by_link + p * by_node, rng))
    links = np.column_stack((routes.sources[order], routes.indices[order]))
    if not routes.directed:
        # A link has an entry at each end, and is drawn when the first of them is.
        keys = Interactions(links.ravel()).link_keys()
        links = links[np.sort(np.unique(keys, return_index=True)[1])]
    starts = 2 * np.arange(most_links)
    nodes, used = _members(links.ravel(), starts, starts + 2, routes.n_nodes, most_nodes)
    return nodes, links[:used]


def _partially_induced(
    routes: Routes, nodes: Nodes, picked: Nodes, rng: np.random.Generator
) -> Nodes:
    """All links pass in random order; one that was not picked stays if both its ends are in."""
    entered = np.ones(routes.n_nodes)
    np.minimum.at(entered, picked.ravel(), rng.random(len(picked)).repeat(2))
    links = routes.links_among(nodes)
    both_in = np.maximum(entered[links[:, 0]], entered[links[:, 1]])
    return np.vstack((picked, links.compress(rng.random(len(links)) > both_in, axis=0)))


@kernel
def _links(
    indptr: Counts,
    indices: Nodes,
    open_nodes: Nodes,
    most_nodes: int,
    most_links: int,
    p: float,
    rng: np.random.Generator,
) -> tuple[Nodes, Nodes]:
    n_nodes, n_linked = len(indptr) - 1, len(open_nodes)
    taken = np.zeros(len(indices) // 8 + 1, np.uint8)
    used = np.zeros(n_nodes, np.int32)
    nodes = np.empty(n_nodes + 1, np.int32)
    links = np.empty((most_links, 2), np.int32)
    count, n_links, n_open = 0, 0, n_linked
    while count < most_nodes and n_links < len(links):
        # A node with no link left is closed. Its chance goes with it, which keeps the law exact.
        by_node = p * n_open / n_linked
        if p > 0 and rng.random() * (by_node + 1 - p) < by_node:
            place = below(rng, n_open)
            u = open_nodes[place]
            if used[u] == indptr[u + 1] - indptr[u]:
                n_open -= 1
                open_nodes[place] = open_nodes[n_open]
                continue
            entry = indptr[u] + below(rng, indptr[u + 1] - indptr[u])
        else:
            entry = below(rng, len(indices))
            u = first_at_least(indptr, 0, n_nodes, entry + 1) - 1
        v = indices[entry]
        if v < u:
            entry = first_at_least(indices, indptr[v], indptr[v + 1], u)
        if taken[entry >> 3] >> (entry & 7) & 1:
            continue
        taken[entry >> 3] |= 1 << (entry & 7)
        links[n_links, 0], links[n_links, 1] = u, v
        for side in range(2):
            node = nodes[count] = links[n_links, side]
            count += used[node] == 0
            used[node] += 1
        n_links += 1
    return nodes[:count], links[:n_links]


@kernel
def _members(
    ends: Nodes, starts: Counts, stops: Counts, n_nodes: int, enough: int
) -> tuple[Nodes, int]:
    sampled = np.zeros(n_nodes, np.bool_)
    nodes = np.empty(n_nodes + 1, np.int32)
    count, used = 0, 0
    while used < len(starts) and count < enough:
        for i in range(starts[used], stops[used]):
            nodes[count] = ends[i]
            count += not sampled[ends[i]]
            sampled[ends[i]] = True
        used += 1
    return nodes[:count], used
