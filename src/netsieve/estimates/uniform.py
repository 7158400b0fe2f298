"""Horvitz-Thompson estimates: each thing seen counts as one over its chance of being seen."""

from math import prod

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError
from netsieve.estimates.corrected import NO_DEGREES, NO_SIZE, Corrected, MissingFact
from netsieve.estimates.design import UNKNOWN, Design, triangle_weights
from netsieve.estimates.intervals import Jackknife, Reweighted, Total, sums_by

METHOD = "Horvitz-Thompson weights"
NO_TRIPLES = "the sample has no two links that share a node"
NO_UNLINKED = "list the drawn nodes that have no link in the sample too, with their true degrees"
TOP_UNITS = 5
HUB_CLOSURE = 0.3


def from_nodes(design: Design, level: float, seed: int) -> Corrected:
    """Estimates from the links among uniform nodes."""
    graph, n_nodes, seen = design.graph, design.n_nodes, design.graph.degrees
    fraction, drawn = _nodes_drawn(design)
    listed = drawn == graph.n_nodes
    two, three = (
        prod(max(drawn - i, 1) / max(n_nodes - i, 1) for i in range(k))
        if n_nodes and drawn
        else fraction**k
        for k in (2, 3)
    )
    jackknife = Jackknife(level, 1 - fraction, centred=n_nodes is not None)
    # The largest hub is missed more often than not, and outdoes the largest that was drawn.
    hub = _next_largest(seen)

    def total(count: float, lost: Floats | Counts, chance: float, step: float = 1) -> Total:
        unlisted = np.zeros((drawn or len(lost)) - len(lost))
        return Total(count, np.append(lost, unlisted), step).times(1 / chance)

    links = total(graph.n_links, seen, two, max(hub, 1))
    if design.keep == "all" and design.degrees is not None:
        ends = design.degrees
        links = total(ends.sum(), ends, 2 * fraction, _next_largest(ends))
    nodes = Total(n_nodes) if n_nodes else total(graph.n_nodes, np.ones(graph.n_nodes), fraction, 0)
    centred_on = seen * (seen - 1) / 2
    ending_at = design.at_nodes(seen[design.links].sum(axis=1) - 2.0) - 2 * centred_on
    triples = total(centred_on.sum(), centred_on + ending_at, three, hub * max(hub - 1, 0) / 2)
    closed = design.at_nodes(design.triangles_of_links * 3) / 2
    closed_triples = total(closed.sum() / 3, closed, three, 3)
    found = Corrected(METHOD, mean=NO_UNLINKED)
    found.values = {
        "links": jackknife.ratio(links),
        "mean_degree": jackknife.ratio(links.times(2), nodes) if drawn else NO_SIZE,
        "clustering": jackknife.ratio(closed_triples, triples, most=1)
        if triples.value
        else NO_TRIPLES,
    }
    if n_nodes is None:
        found.values["nodes"] = (
            jackknife.ratio(nodes._replace(step=1 / fraction)) if listed else NO_SIZE
        )
    every = np.arange(graph.n_nodes)
    reweighted = Reweighted(jackknife, every, np.ones(graph.n_nodes), every, every)
    if listed:
        found.mean = reweighted.mean
    if (degrees := design.known_degrees) is None or not listed:
        return found.withhold(NO_DEGREES, "local_clustering", "degree_distribution")
    local = design.at_nodes(design.triangles(triangle_weights(degrees))) / 2
    # A missed hub may close a triangle for some of its neighbours, whose partner was drawn too.
    local_sum = total(local.sum() / 3, local, three, np.clip(HUB_CLOSURE * hub * fraction, 1, 3))
    found.values["local_clustering"] = jackknife.ratio(local_sum, nodes, most=1)
    found.values["degree_distribution"] = reweighted.distribution(degrees)
    return found


def _nodes_drawn(design: Design) -> tuple[float, int | None]:
    """The fraction of nodes that was drawn, and their number if it is known."""
    graph, n_nodes, fraction = design.graph, design.n_nodes, design.fraction
    drawn = round(fraction * n_nodes) if fraction and n_nodes else None
    # An edge list leaves out the sampled nodes that have no link in the sample.
    if not graph.degrees.all() or design.keep == "all" or (drawn or np.inf) <= graph.n_nodes:
        drawn = graph.n_nodes
    if fraction is None:
        if n_nodes is None or drawn is None:
            raise MissingFact(
                "give the fraction of nodes that was drawn; n_nodes alone will do only "
                "for a sample that lists its nodes without links"
            )
        return drawn / n_nodes, drawn
    if n_nodes and drawn and abs(drawn - fraction * n_nodes) > 1 + 5 * np.sqrt(drawn):
        raise InputError(
            f"a fraction of {fraction:g} of {n_nodes:,} nodes is not the sample's {drawn:,}"
        )
    return fraction, drawn


def _next_largest(degrees: Counts) -> float:
    """The size of the next record: the largest, times the tail's mean ratio (Hill's estimate)."""
    top = np.sort(degrees)[-TOP_UNITS - 1 :]
    return float(
        top[-1] * np.exp(np.log(top[1:] / top[0]).mean()) if top[0] and len(top) > 1 else top[-1]
    )


def from_links(design: Design, level: float, seed: int) -> Corrected:
    """Estimates from links that were each kept with the same chance."""
    graph, fraction, degrees, ends = design.graph, design.fraction, design.degrees, design.links
    if fraction is None:
        raise MissingFact("give the fraction of links that was drawn")
    if not graph.n_links:
        raise InputError("the sample has no links")
    jackknife = Jackknife(level, 1 - fraction, centred=False)
    seen = graph.degrees
    links = Total(graph.n_links, np.ones(graph.n_links)).times(1 / fraction)
    meeting = seen[ends].sum(axis=1) - 2.0
    triples = Total(meeting.sum() / 2, meeting).times(fraction**-2)
    closed = design.triangles_of_links * 3
    closed_triples = Total(closed.sum() / 3, closed, 3.0).times(fraction**-3)
    found = Corrected(METHOD)
    found.values = {
        "links": jackknife.ratio(links),
        "clustering": jackknife.ratio(closed_triples, triples, most=1)
        if triples.value
        else NO_TRIPLES,
    }
    nodes = Total(design.n_nodes) if design.n_nodes else None
    if degrees is None or UNKNOWN in degrees[seen > 0]:
        found.withhold(NO_DEGREES, "local_clustering", "degree_distribution")
        if nodes is None:
            return found.withhold("give n_nodes or true degrees", "nodes", "mean_degree")
        found.values["mean_degree"] = jackknife.ratio(links.times(2), nodes)
        return found

    # A node is seen unless all its links are missed, and leaves with a link that is its only one.
    weights = (seen > 0) / (1 - (1 - fraction) ** np.maximum(degrees, 1))
    units, sides = np.nonzero(seen[ends] == 1)
    if nodes is None:
        nodes = Total(weights.sum(), sums_by(units, weights[ends[units, sides]], graph.n_links))
        found.values["nodes"] = jackknife.ratio(nodes._replace(step=1 / fraction))
        found.describes = "the nodes that have a link"
    local = design.triangles(triangle_weights(degrees))
    local_sum = Total(local.sum() / 3, local, 1.0).times(fraction**-3)
    present = np.flatnonzero(seen)
    lost = np.searchsorted(present, ends[units, sides])
    reweighted = Reweighted(jackknife, present, weights[present], units, lost)
    found.mean = reweighted.mean
    found.values |= {
        "mean_degree": jackknife.ratio(links.times(2), nodes),
        "local_clustering": jackknife.ratio(local_sum, nodes, most=1),
        "degree_distribution": reweighted.distribution(degrees),
    }
    return found
