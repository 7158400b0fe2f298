"""The bias of `estimate`, and the coverage and width of its intervals, on real networks.

    python -m benchmarks.estimates [RUNS] [web] [DESIGN ...]

Each estimate gets only what a collector would know. Walks and crawls run on the largest component.
The attribute is a made-up share that follows both the links and the degrees. With `web`, the
network is NotreDame.
"""

import sys
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

import netsieve as ns
from benchmarks.timing import data_file
from netsieve.estimates import Design
from netsieve.estimates.estimate import measure

NETWORKS = {
    "Collab": "ca-HepTh.txt.gz",
    "PGP": "pgp.net",
    "P2P": "p2p-Gnutella06.txt.gz",
    "Enron": "email-Enron.txt.gz",
    "Citation": "cit-HepTh.txt.gz",
    "wiki-Vote": "wiki-Vote.txt.gz",
    "Facebook": "facebook_combined.txt.gz",
    "Yeast": "bio-yeast-protein-inter.edges",
    "AS": "as20000102.txt",
    "Power": "power.gml.gz",
}
FRACTION = 0.15
QUANTITIES = ("nodes", "links", "mean_degree", "degrees", "clustering", "local_clustering", "trait")


def restricted(network, nodes):
    graph = network.graph.induced(nodes.astype(np.int32))
    links = ns.Interactions(graph.links().ravel())
    return ns.Network(np.arange(len(nodes)), links, attributes={"trait": trait(graph)})


def trait(graph):
    """A yes or no for 30% of the nodes, more likely for hubs and for the neighbours of a yes."""
    rng, degrees = np.random.default_rng(1), np.maximum(graph.degrees, 1)
    mean_around = sparse.csr_array(
        (1 / degrees.repeat(graph.degrees), graph.indices, graph.indptr), (graph.n_nodes,) * 2
    )
    field = rng.normal(size=graph.n_nodes)
    for _ in range(10):
        field = (field + mean_around @ field) / 2
    score = field / field.std() + np.log(degrees) / 2 + rng.normal(size=graph.n_nodes)
    return score > np.quantile(score, 0.7)


def as_drawn(sampler):
    def draw(network, run):
        part = ns.sample(network, sampler, fraction=FRACTION, rng=run)
        return part, ns.estimate(part, rng=run)

    return draw


def as_told(sampler, *, size):
    """With true degrees and visits, and the original's size or not."""

    def draw(network, run):
        part = ns.sample(network, sampler, fraction=FRACTION, rng=run)
        visits = part.labels[part.order if part.visits is None else part.visits]
        n_nodes = network.n_nodes if size else None
        facts = {"degrees": part.true_degrees, "visits": visits, "n_nodes": n_nodes}
        return part, ns.estimate(part, sampler, **facts, rng=run)

    return draw


def by_links(network, run):
    # Each link is kept by a coin, so that the fraction does not give their number away.
    size = np.random.default_rng(run).binomial(network.n_links, FRACTION)
    part = ns.sample(network, "rls:unit=links", size=size, rng=run)
    return part, ns.estimate(part, "rls", fraction=FRACTION, degrees=part.true_degrees)


def whole(network):
    return restricted(network, np.arange(network.n_nodes))


def linked(network):
    return restricted(network, np.flatnonzero(network.degrees))


def largest(network):
    return restricted(network, network.graph.largest_component())


SPREADING = ("bfs", "snowball", "ffs", "rds", "walk", "non-backtracking", "metropolis", "frontier")
DESIGNS = {
    "nodes": (as_drawn("nodes"), whole),
    "nodes:keep=all": (as_drawn("nodes:keep=all"), whole),
    "rls": (by_links, linked),
    "rnd": (as_drawn("rnd"), linked),
    "rli": (as_drawn("rli"), linked),
    **{sampler: (as_drawn(sampler), largest) for sampler in SPREADING},
    "ffs, tree alone": (as_told("ffs", size=True), largest),
    "walk, size unknown": (as_told("walk", size=False), largest),
    "interactions": (as_drawn("interactions"), linked),
}


class Score(NamedTuple):
    """How one quantity fared. `width` is the median interval over the 3.92 errors that it needs.

    Bias is relative. For the degree distribution it is the largest error of the mean share of
    nodes with at least k links, and the rest is pooled, over k at up to six quantiles.
    """

    raw_bias: float
    bias: float
    coverage: float
    width: float
    given: int


def at_least(degrees, cuts):
    return (degrees[:, None] >= cuts).mean(axis=0)


def assess(network, draw, runs):
    truth = measure(Design.of_drawn_nodes(network, None))
    quantiles = np.quantile(network.degrees, [0.25, 0.5, 0.75, 0.9, 0.95, 0.99], method="lower")
    cuts = np.unique(quantiles) + 1
    truth |= {
        "degrees": at_least(network.degrees, cuts),
        "trait": network.attributes["trait"].mean(),
    }
    records = defaultdict(list)
    for run in range(runs):
        part, found = draw(network, run)
        # The naive figure is the mean of the true degrees, as a crawler would report it.
        seen = part.true_degrees if part.crawled is None else part.true_degrees[part.crawled]
        for row in (row for row in found.rows() if row["quantity"] in truth):
            raw = seen.mean() if row["quantity"] == "mean_degree" else row["raw"]
            records[row["quantity"]].append([[raw], [row["value"]], [row["low"]], [row["high"]]])
        if found.degree_distribution:
            records["degrees"].append([at_least(seen, cuts), *found.degree_distribution.at(cuts)])
    return {name: score(record, truth[name], name != "degrees") for name, record in records.items()}


def score(record, truth, relative):
    raw, value, low, high = np.moveaxis(np.array(record), 1, 0)
    errors = [values.mean(axis=0) - truth for values in (raw, value)]
    biases = [error[np.abs(error).argmax()] / (truth if relative else 1) for error in errors]
    needed = 3.92 * np.sqrt(np.square(value - truth).mean(axis=0)) + 1e-12
    covered = (low <= truth + 1e-9) & (truth <= high + 1e-9)
    return Score(*biases, covered.mean(), np.median((high - low) / needed), len(record))


def cell(found, runs):
    # A handful of numbers says nothing of coverage.
    if found is None or found.given < runs / 10:
        return f"given in {0 if found is None else found.given / runs:.0%}"
    covered = f"{100 * found.coverage:.0f}"
    return (
        f"{100 * found.raw_bias:+.0f} → {100 * found.bias:+.0f}, "
        f"{covered if found.coverage >= 0.88 else f'**{covered}**'}, {found.width:.1f}x"
    ) + (f" (given in {found.given / runs:.0%})" if found.given < 0.99 * runs else "")


def summary(design, results, runs):
    """One row: the share of numbers given, their coverage, the worst cell, and their width."""
    scores = [found for result in results.values() for found in result.values()]
    offered = len({quantity for result in results.values() for quantity in result})
    judged = [found for found in scores if found.given >= runs / 10]
    given = sum(found.given for found in scores)
    if not judged:
        return f"| {design} | 0% | | | |"
    return (
        f"| {design} | {given / runs / offered / len(results):.0%} "
        f"| {sum(found.given * found.coverage for found in scores) / given:.0%} "
        f"| {min(found.coverage for found in judged):.0%} "
        f"| {np.median([found.width for found in judged]):.1f} |"
    )


def report(design, networks, runs):
    """Print the design's table, and return its summary."""
    draw, population = DESIGNS[design]
    results = {name: assess(population(net), draw, runs) for name, net in networks.items()}
    shown = [q for q in QUANTITIES if any(q in result for result in results.values())]
    print(f"\n{design}\n\n| Network | {' | '.join(shown)} |\n|---|{'--:|' * len(shown)}")
    for name, result in results.items():
        print(f"| {name} | {' | '.join(cell(result.get(q), runs) for q in shown)} |", flush=True)
    return summary(design, results, runs)


def main(runs=200, *designs):
    files = {"NotreDame": "web-NotreDame.txt.gz"} if "web" in designs else NETWORKS
    networks = {name: ns.read(data_file(f"networks/{file}")) for name, file in files.items()}
    designs = [design for design in designs if design != "web"]
    rows = [
        report(design, networks, int(runs) // (10 if design == "interactions" else 1))
        for design in designs or DESIGNS
    ]
    print("\n| Design | Given | Covered | Lowest | Width |\n|---|--:|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
