"""Horvitz-Thompson estimates: each thing seen counts as one over its chance of being seen."""

from math import prod
from typing import Any

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError
from netsieve.estimates.design import UNKNOWN, Design, sums_by
from netsieve.estimates.jackknife import Jackknife, Total

METHOD = "Horvitz-Thompson weights"
NO_DEGREES = "give the true degree of every sampled node"
NO_TRIPLES = "the sample has no two links that share a node"


def from_nodes(design: Design, level: float) -> dict[str, Any]:
    """Estimates from the links among uniform nodes. A string stands for a withheld one."""
    graph, n_nodes, fraction = design.graph, design.n_nodes, design.fraction
    seen = graph.degrees
    # An edge list leaves out the sampled nodes that have no link in the sample.
    drawn = round(fraction * n_nodes) if fraction and n_nodes else None
    listed = not seen.all() or (drawn is not None and drawn <= graph.n_nodes)
    if fraction is None:
        if n_nodes is None or not listed:
            raise InputError(
                "give the fraction of nodes that was drawn; n_nodes alone will do only "
                "for a sample that lists its nodes without links"
            )
        fraction = graph.n_nodes / n_nodes
    drawn = graph.n_nodes if listed else drawn
    if n_nodes and drawn:
        if abs(drawn - fraction * n_nodes) > 1 + 5 * np.sqrt(drawn):
            raise InputError(
                f"a fraction of {fraction:g} of {n_nodes:,} nodes is not the sample's {drawn:,}"
            )
        two, three = (
            prod(max(drawn - i, 1) / max(n_nodes - i, 1) for i in range(k)) for k in (2, 3)
        )
    else:
        two, three = fraction**2, fraction**3
    jackknife = Jackknife(level, 1 - fraction, centred=n_nodes is not None)

    def total(count: float, lost: Floats | Counts, chance: float) -> Total:
        unlisted = np.zeros((drawn or len(lost)) - len(lost))
        return Total(count, np.append(lost, unlisted), 1.0).times(1 / chance)

    links = total(graph.n_links, seen, two)
    nodes = Total(n_nodes) if n_nodes else total(graph.n_nodes, np.ones(graph.n_nodes), fraction)
    centred_on = seen * (seen - 1) / 2
    ending_at = design.at_nodes(seen[design.links].sum(axis=1) - 2.0) - 2 * centred_on
    triples = total(centred_on.sum(), centred_on + ending_at, three)
    closed = design.at_nodes(design.triangles_of_links * 3) / 2
    closed_triples = total(closed.sum() / 3, closed, three)._replace(step=3 / three)
    found = {
        "method": METHOD,
        "links": jackknife.ratio(links),
        "mean_degree": jackknife.ratio(links.times(2), nodes) if drawn else "give n_nodes",
        "clustering": jackknife.ratio(closed_triples, triples, most=1)
        if triples.value
        else NO_TRIPLES,
    }
    if n_nodes is None:
        found["nodes"] = jackknife.ratio(nodes) if listed else "give n_nodes"
    if design.degrees is None or UNKNOWN in design.degrees or not listed:
        return found | dict.fromkeys(("local_clustering", "degree_distribution"), NO_DEGREES)
    per_triangle = triangle_weights(design.degrees)
    local = design.at_nodes(design.triangles(per_triangle)) / 2
    local_sum = total(local.sum() / 3, local, three)
    every = np.arange(graph.n_nodes)
    return found | {
        "local_clustering": jackknife.ratio(local_sum, nodes, most=1),
        "degree_distribution": jackknife.distribution(
            design.degrees, np.ones(graph.n_nodes), every, every
        ),
    }


def from_links(design: Design, level: float) -> dict[str, Any]:
    """Estimates from links that were each kept with the same chance."""
    graph, fraction, degrees, ends = design.graph, design.fraction, design.degrees, design.links
    if fraction is None:
        raise InputError("give the fraction of links that was drawn")
    if not graph.n_links:
        raise InputError("the sample has no links")
    jackknife = Jackknife(level, 1 - fraction, centred=False)
    seen = graph.degrees
    links = Total(graph.n_links, np.ones(graph.n_links)).times(1 / fraction)
    meeting = seen[ends].sum(axis=1) - 2.0
    triples = Total(meeting.sum() / 2, meeting).times(fraction**-2)
    closed = design.triangles_of_links * 3
    closed_triples = Total(closed.sum() / 3, closed, 3.0).times(fraction**-3)
    found = {
        "method": METHOD,
        "links": jackknife.ratio(links),
        "clustering": jackknife.ratio(closed_triples, triples, most=1)
        if triples.value
        else NO_TRIPLES,
    }
    nodes = Total(design.n_nodes) if design.n_nodes else None
    if degrees is None or UNKNOWN in degrees[seen > 0]:
        mean = jackknife.ratio(links.times(2), nodes) if nodes else "give n_nodes or true degrees"
        withheld = dict.fromkeys(("local_clustering", "degree_distribution"), NO_DEGREES)
        if nodes is None:
            withheld["nodes"] = NO_DEGREES
        return found | {"mean_degree": mean} | withheld

    # A node is seen unless all its links are missed, and leaves with a link that is its only one.
    weights = (seen > 0) / (1 - (1 - fraction) ** np.maximum(degrees, 1))
    units, sides = np.nonzero(seen[ends] == 1)
    lost = sums_by(units, weights[ends[units, sides]], graph.n_links)
    linked = Total(weights.sum(), lost, 1 / fraction)
    if nodes is None:
        nodes = linked
        found |= {"nodes": jackknife.ratio(linked), "describes": "the nodes that have a link"}
    local = design.triangles(triangle_weights(degrees))
    local_sum = Total(local.sum() / 3, local, 1.0).times(fraction**-3)
    present = np.flatnonzero(seen)
    return found | {
        "mean_degree": jackknife.ratio(links.times(2), nodes),
        "local_clustering": jackknife.ratio(local_sum, nodes, most=1),
        "degree_distribution": jackknife.distribution(
            degrees[present], weights[present], units, np.searchsorted(present, ends[units, sides])
        ),
    }


def triangle_weights(degrees: Counts) -> Floats:
    """What one triangle adds to the local clustering of a node of each degree."""
    return (degrees > 1) * 2 / np.maximum(degrees * (degrees - 1), 1)
