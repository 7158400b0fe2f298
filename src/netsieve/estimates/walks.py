"""Estimates from a walk: each visit counts as one over the rate at which its node is visited."""

from math import prod

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.errors import InputError
from netsieve.estimates.corrected import Corrected, MissingFact, Withheld
from netsieve.estimates.design import IMPLAUSIBLE, Design, triangle_weights
from netsieve.estimates.intervals import Jackknife, Reweighted, Total, sums_by
from netsieve.estimates.mixing import require_mixing
from netsieve.estimates.result import Estimate
from netsieve.estimates.stated import STRAY_JUMPS
from netsieve.network import Graph
from netsieve.sampling.result import are_linked
from netsieve.sampling.steps import first_at_least

# Few long stretches are nearer independent than many short ones, and Student's t pays for it.
BATCHES = 5
LEAST_VISITS = 4 * BATCHES
LEAST_RETURNS = 10
# A missed clique may hold this share of the triangles, in a network with much clustering.
MISSED_CLIQUE, MUCH_CLUSTERING = 0.25, 0.15


def from_walk(design: Design, level: float, seed: int) -> Corrected:
    """Estimates from a walk that visits a node of degree d at the rate d^(1 − α)."""
    if design.spec is None or design.visits is None or design.degrees is None:
        raise MissingFact("give the walk's visits, in order, and the true degree of each node")
    name, alpha = design.spec.name, design.spec.options.get("alpha", 0.0)
    visits = design.visits
    if name == "frontier":
        walkers = _walkers(*design.graph, visits, design.spec.options["walkers"])
        visits = visits[np.argsort(walkers, kind="stable")]
    visits = visits[design.degrees[visits] > 0]
    _require_one_walk(design, visits, several=name == "frontier")
    _require_rejections(visits, design.degrees, alpha)
    degrees = design.degrees[visits]
    weights = degrees ** (alpha - 1.0)
    batch = _batches(len(visits))
    # Walkers that start apart differ by as much as the network's parts do.
    doubt = 1.0 if name == "frontier" else require_mixing(design, visits, design.degrees, weights)
    jackknife = Jackknife(level, 1 - 1 / BATCHES, batches=BATCHES, doubt=doubt)

    nodes, ends = _total(weights), _total(weights * degrees)
    reweighted = Reweighted(jackknife, visits, weights, batch, np.arange(len(visits)))
    found = Corrected(
        "reweighting visits by degree",
        "the network" if name == "frontier" else "the component that was walked",
        {
            "mean_degree": jackknife.ratio(ends, nodes),
            "degree_distribution": reweighted.distribution(design.degrees),
        },
        mean=reweighted.mean,
    )
    if design.n_nodes:
        found.values["links"] = jackknife.ratio(ends.times(design.n_nodes / 2), nodes)
    elif returns := _returns(visits, batch):
        # Two distant visits fall on a node with the square of its rate, which gives the scale.
        count = _total(np.ones(len(visits)))
        rates, below = _total(1 / weights), _product(count, count, returns)
        found.values["nodes"] = jackknife.ratio(_product(nodes, rates), below)
        found.values["links"] = jackknife.ratio(_product(ends, rates).times(0.5), below)
    else:
        found.withhold("the walk seldom returns; give n_nodes", "nodes", "links")

    if alpha or name == "frontier" or not design.is_induced:
        why = "it takes a simple or non-backtracking walk, with all links among the visited nodes"
        return found.withhold(why, "clustering", "local_clustering")
    found.values |= _clustering(
        design.graph, visits, degrees, name != "non-backtracking", jackknife
    )
    return found


def _batches(n_visits: int) -> Counts:
    return np.arange(n_visits) * BATCHES // n_visits


def _total(values: Floats, step: float = 0.0) -> Total:
    return Total(values.sum(), sums_by(_batches(len(values)), values, BATCHES), step)


def _clustering(
    graph: Graph, visits: Nodes, degrees: Counts, turns_back: bool, jackknife: Jackknife
) -> dict[str, Estimate | str]:
    """Each step into a node and out of it tries one pair of neighbours (Hardiman and Katzir)."""
    tries = (degrees - (not turns_back)) / 2
    closes = are_linked(graph, np.column_stack((visits[:-2], visits[2:])))
    triangles = np.pad(closes, 1) * tries * len(visits) / len(closes)
    triples = _total((degrees - 1) / 2)
    local = _total(triangles * triangle_weights(degrees), 1.0)
    # A clique is seldom entered and holds many triangles, so the walk may have missed one.
    cliquish = min(triangles.sum() / max(triples.value, 1) / MUCH_CLUSTERING, 1)
    unseen = max(tries.mean(), MISSED_CLIQUE * cliquish * triangles.sum())
    return {
        "clustering": jackknife.ratio(_total(triangles, unseen), triples, most=1)
        if triples.value
        else "no visited node has two neighbours",
        "local_clustering": jackknife.ratio(local, _total(1 / degrees), most=1),
    }


def _require_one_walk(design: Design, visits: Nodes, *, several: bool) -> None:
    if design.forced_moves:
        raise Withheld("the walk was stuck and had to be moved on; draw it with more patience")
    if not several and len(np.unique(design.graph.components()[design.visits])) > 1:
        raise Withheld("the sample's links do not connect the visits, as those of one walk would")
    if len(visits) < LEAST_VISITS:
        raise Withheld(f"the walk has {len(visits)} visits, and intervals need {LEAST_VISITS}")
    # A tree of first entries lacks most of the links that were walked.
    if not several and design.graph.n_links >= design.graph.n_nodes:
        _require_steps(design.graph, visits)


@kernel
def _walkers(indptr: Counts, indices: Nodes, visits: Nodes, n_walkers: int) -> Nodes:
    """Which walker made each visit: the first that stood next to it, after each has started."""
    places = visits[:n_walkers].copy()
    walkers = np.arange(len(visits), dtype=np.int32)
    for i in range(len(places), len(visits)):
        first, stop = indptr[visits[i]], indptr[visits[i] + 1]
        for walker in range(len(places)):
            entry = first_at_least(indices, first, stop, places[walker])
            walkers[i] = walker
            if entry < stop and indices[entry] == places[walker]:
                break
        places[walkers[i]] = visits[i]
    return walkers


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
