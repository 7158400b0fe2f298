"""Estimates from a walk: each visit counts as one over the rate at which its node is visited."""

from math import prod
from typing import Any

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError
from netsieve.estimates.design import IMPLAUSIBLE, Design, sums_by
from netsieve.estimates.jackknife import Jackknife, Total
from netsieve.estimates.uniform import triangle_weights
from netsieve.network import Graph
from netsieve.sampling.catalog import Spec
from netsieve.sampling.result import are_linked

# Few long stretches are nearer independent than many short ones, and Student's t pays for it.
BATCHES = 5
LEAST_VISITS = 4 * BATCHES
LEAST_RETURNS = 10
# A crawl may have been restarted now and then.
STRAY_JUMPS = 0.02


def from_walk(design: Design, spec: Spec, level: float) -> dict[str, Any] | str:
    """Estimates from a walk that visits a node of degree d at the rate d^(1 − α), or why none."""
    if design.visits is None or design.degrees is None:
        raise InputError("give the walk's visits, in order, and the true degree of each node")
    visits = design.visits[design.degrees[design.visits] > 0]
    if design.forced_moves:
        return "the walk was stuck and had to be moved on; draw it with more patience"
    if spec.name != "frontier" and len(np.unique(design.graph.components()[design.visits])) > 1:
        return "the sample's links do not connect the visits, as those of one walk would"
    if len(visits) < LEAST_VISITS:
        return f"the walk has {len(visits)} visits, and intervals need {LEAST_VISITS}"
    alpha = spec.options.get("alpha", 0.0)
    # A tree of first entries lacks most of the links that were walked.
    if spec.name != "frontier" and design.graph.n_links >= design.graph.n_nodes:
        _require_steps(design.graph, visits)
    _require_rejections(visits, design.degrees, alpha)
    degrees = design.degrees[visits]
    weights = degrees ** (alpha - 1.0)
    batch = np.arange(len(visits)) * BATCHES // len(visits)
    jackknife = Jackknife(level, 1 - 1 / BATCHES, batches=BATCHES)

    def total(values: Floats, step: float = 0.0) -> Total:
        return Total(values.sum(), sums_by(batch, values, BATCHES), step)

    nodes, ends = total(weights), total(weights * degrees)
    found: dict[str, Any] = {
        "method": "reweighting visits by degree",
        "describes": "the network" if spec.name == "frontier" else "the component that was walked",
        "mean_degree": jackknife.ratio(ends, nodes),
        "degree_distribution": jackknife.distribution(
            degrees, weights, batch, np.arange(len(visits))
        ),
    }
    if design.n_nodes:
        found["links"] = jackknife.ratio(ends.times(design.n_nodes / 2), nodes)
    elif returns := _returns(visits, batch):
        # Two distant visits fall on a node with the square of its rate, which gives the scale.
        count = total(np.ones(len(visits)))
        rates, below = total(1 / weights), _product(count, count, returns)
        found["nodes"] = jackknife.ratio(_product(nodes, rates), below)
        found["links"] = jackknife.ratio(_product(ends, rates).times(0.5), below)
    else:
        found |= dict.fromkeys(("nodes", "links"), "the walk seldom returns; give n_nodes")

    if alpha or spec.name == "frontier" or spec.options["keep"] != "induced":
        why = "it takes a simple or non-backtracking walk, with all links among the visited nodes"
        return found | dict.fromkeys(("clustering", "local_clustering"), why)
    # Each step into a node and out of it tries one pair of its neighbours (Hardiman and Katzir).
    tries = (degrees - (spec.name == "non-backtracking")) / 2
    closes = are_linked(design.graph, np.column_stack((visits[:-2], visits[2:])))
    triangles = np.pad(closes, 1) * tries * len(visits) / len(closes)
    triples = total((degrees - 1) / 2)
    local = total(triangles * triangle_weights(degrees), 1.0)
    return found | {
        "clustering": jackknife.ratio(total(triangles, tries.mean()), triples, most=1)
        if triples.value
        else "no visited node has two neighbours",
        "local_clustering": jackknife.ratio(local, nodes, most=1),
    }


def _require_steps(graph: Graph, visits: Nodes) -> None:
    """Refuse visits that were sorted, or whose returns were dropped."""
    steps = np.column_stack((visits[:-1], visits[1:]))
    moves = steps[steps[:, 0] != steps[:, 1]]
    jumps = np.count_nonzero(~are_linked(graph, moves))
    if jumps > STRAY_JUMPS * len(moves):
        raise InputError(
            f"{jumps:,} of the walk's {len(moves):,} moves follow no link of the sample; "
            "give every visit in order, with its returns to known nodes"
        )


def _require_rejections(visits: Nodes, degrees: Counts, alpha: float) -> None:
    """Refuse a Metropolis-Hastings walk that cannot have been so lucky as never to stay put."""
    if alpha and not (visits[1:] == visits[:-1]).any():
        climbs = np.maximum(np.diff(np.log(degrees[visits])), 0)
        if np.exp(-alpha * climbs.sum()) < IMPLAUSIBLE**2:
            raise InputError("the visits lack the rejected steps; repeat the label for each")


def _returns(visits: Nodes, batch: Counts) -> Total | None:
    """The share of pairs of visits that fall on one node, among pairs a batch or more apart."""
    counts = np.bincount(visits * np.int64(BATCHES) + batch, minlength=BATCHES * (visits.max() + 1))
    counts = counts.reshape(-1, BATCHES).astype(float)
    apart = np.abs(np.subtract.outer(*[np.arange(BATCHES)] * 2)) > 1
    if np.count_nonzero((counts @ apart * counts).any(axis=1)) < LEAST_RETURNS:
        return None
    met = counts.T @ counts * apart
    pairs = np.outer(*[np.bincount(batch)] * 2) * apart
    rate = met.sum() / pairs.sum()
    without = (met.sum() - 2 * met.sum(axis=0)) / (pairs.sum() - 2 * pairs.sum(axis=0))
    return Total(rate, rate - without)


def _product(*totals: Total) -> Total:
    value = prod(total.value for total in totals)
    return Total(value, value - prod(total.value - total.lost for total in totals))
