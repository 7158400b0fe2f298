"""Tell from a crawl's or walk's own links whether it spread over the network."""

from typing import NamedTuple

import numpy as np
import scipy

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.estimates.corrected import NO_SIZE, Withheld
from netsieve.estimates.design import Design
from netsieve.estimates.intervals import sums_by
from netsieve.estimates.successive import CERTAIN, Successive

LEAST_REACH = 0.29
MUCH_AROUND_ONE_NODE, MOST_AROUND_ONE_NODE = 1 / 3, 0.55

STRETCHES = 10
LEAST_MEETINGS = 20
MOST_CROWDING = 2.7
USUAL_LINGERING = 0.06
# With no size to compare with, a small network is told from a community only by these signs.
MOST_USED_UP, SIGN_OF_A_HUB, MOST_LINGERING = 0.25, 0.25, 0.25
MOST_MOVES_A_NODE = 4


def reach(draws: Successive, inside: Counts, followed: Counts) -> float:
    """How much of the network outside the sample its links act as if they could lead to.

    Take each node's links but the `followed` ones. The more of them stay `inside`, the smaller is
    the network that successive sampling would need to give this sample. That size is put on a
    scale from 0, for the sample alone, to 1, for the whole original.
    """
    spare = draws.weights @ (draws.degrees - followed)
    if spare <= 0:
        return 0.0
    staying = draws.weights @ (inside - followed) / spare
    degrees, counts = np.unique(draws.degrees, return_counts=True)
    efforts = np.geomspace(draws.t / 100, CERTAIN, 200)[:, None]
    nodes = counts / -np.expm1(-efforts * degrees)
    size = np.interp(staying, (counts @ degrees) / (nodes @ degrees), nodes.sum(axis=1))
    return min(float((size - counts.sum()) / (draws.n_nodes - counts.sum())), 1.0)


def require_spread(draws: Successive, inside: Counts, followed: Counts) -> float:
    """A crawl's `reach`, unless that or one node's hold on the sample shows it confined."""
    hub = inside.argmax()
    # In a dense network, a node may well be next to most of any sample.
    dense = draws.degrees[hub] > MOST_AROUND_ONE_NODE * draws.n_nodes
    around_one = 0 if dense else inside[hub] / len(inside)
    stayed = "the crawl stayed in one part of the network"
    if around_one > MOST_AROUND_ONE_NODE:
        raise Withheld(f"{stayed}: {around_one:.0%} of its nodes are neighbours of one")
    share = reach(draws, inside, followed)
    if (left := share * (1 - around_one * (around_one > MUCH_AROUND_ONE_NODE))) < LEAST_REACH:
        raise Withheld(f"{stayed}: its links act as if only {left:.0%} of the rest were in reach")
    return share


def require_mixing(design: Design, visits: Nodes, degrees: Counts, weights: Floats) -> float:
    """The factor on the variances of a walk that mixes slowly. One that did not is withheld.

    In a walk that has mixed, two visits far apart in time are independent, so they are neighbours
    as often as the size of the network implies. If they meet more often, it kept to one part.
    """
    met = _meetings(design, visits, degrees, weights)
    # How much of what a stretch shares with itself it passes on to the next.
    lingering = (met.successive - met.distant) / max(met.own, 1e-300)
    factor = max(lingering / USUAL_LINGERING, 1)
    if design.n_nodes:
        crowding = met.distant * design.n_nodes
        if crowding > MOST_CROWDING:
            raise Withheld(
                f"the walk did not mix: its distant visits meet as if only {1 / crowding:.0%} of "
                f"the {design.n_nodes:,} nodes were in reach"
            )
        return factor * max(crowding, 1) ** 1.5
    n_seen = len(np.unique(visits))
    has_hub = design.graph.degrees.max() > SIGN_OF_A_HUB * n_seen
    used_up = met.distant * n_seen > MOST_USED_UP and (lingering > USUAL_LINGERING or has_hub)
    circles = (
        np.count_nonzero(np.diff(visits)) > MOST_MOVES_A_NODE * n_seen
        and lingering > USUAL_LINGERING / 3
    )
    if used_up or circles or lingering > MOST_LINGERING:
        raise Withheld(f"the walk mixes slowly, and may have kept to one community; {NO_SIZE}")
    return factor


class Meetings(NamedTuple):
    """How often stretches of a walk meet, each rate as 1 / the size of network that it implies."""

    own: float
    successive: float
    distant: float


def _meetings(design: Design, visits: Nodes, degrees: Counts, weights: Floats) -> Meetings:
    graph, stretch = design.graph, np.arange(len(visits)) * STRETCHES // len(visits)
    at_nodes = sums_by(visits * np.int64(STRETCHES) + stretch, weights, graph.n_nodes * STRETCHES)
    at_nodes = at_nodes.reshape(-1, STRETCHES)
    if design.is_induced:
        links = (np.ones(len(graph.indices)), graph.indices, graph.indptr)
        around = np.asarray(scipy.sparse.csr_array(links, (graph.n_nodes,) * 2) @ at_nodes)
    else:
        # Without the links, only a return to the same node shows. It stands for all of them.
        around = at_nodes * np.maximum(degrees, 0)[:, None]
    met = at_nodes.T @ around / np.average(degrees[visits], weights=weights)
    pairs = np.outer(*[at_nodes.sum(axis=0)] * 2)
    apart = np.abs(np.subtract.outer(*[np.arange(STRETCHES)] * 2))
    rates = (met[which].sum() / pairs[which].sum() for which in (apart == 0, apart == 1, apart > 1))
    own, successive, distant = map(float, rates)
    # A short walk on a large network meets itself too seldom to give a rate.
    n_met = np.count_nonzero((around @ (apart > 1) * at_nodes).any(axis=1))
    return Meetings(own, successive, distant if n_met >= LEAST_MEETINGS else 0.0)
