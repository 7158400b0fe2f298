"""The bias of `estimate` and the coverage of its intervals on real networks.

    python -m benchmarks.estimates [RUNS]

Each estimate gets only what a collector would know. Walks run on the largest component.
"""

import sys
from collections import defaultdict

import numpy as np

import netsieve as ns
from benchmarks.timing import data_file
from netsieve.estimates.design import Design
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
INTERACTIONS = {
    "CollegeMsg": "interactions/CollegeMsg.txt.gz",
    "Eu-core": "interactions/email-Eu-core-temporal.txt.gz",
    **{name: f"networks/{file}" for name, file in NETWORKS.items()},
}
FRACTION = 0.15
QUANTITIES = ("links", "mean_degree", "degrees", "clustering", "local_clustering", "nodes")


def restricted(network, nodes):
    links = network.graph.induced(nodes.astype(np.int32)).links()
    return ns.Network(np.arange(len(nodes)), ns.Interactions(links.ravel()))


def by_nodes(network, run):
    part = ns.sample(network, "nodes", fraction=FRACTION, rng=run)
    return part, ns.estimate(part)


def by_links(network, run):
    # Each link is kept by a coin, so that the fraction does not give their number away.
    size = np.random.default_rng(run).binomial(network.n_links, FRACTION)
    part = ns.sample(network, "rls:unit=links", size=size, rng=run)
    return part, ns.estimate(part, "rls", fraction=FRACTION, degrees=part.true_degrees)


def by_walk(sampler):
    def draw(network, run):
        part = ns.sample(network, sampler, fraction=FRACTION, rng=run)
        return part, ns.estimate(part)

    return draw


def by_walk_of_unknown_size(network, run):
    part = ns.sample(network, "walk", fraction=FRACTION, rng=run)
    seen = {"degrees": part.true_degrees, "visits": part.labels[part.visits].tolist()}
    return part, ns.estimate(part, "walk", **seen)


def whole(network):
    return network


def linked(network):
    return restricted(network, np.flatnonzero(network.degrees))


def largest(network):
    return restricted(network, network.graph.largest_component())


WALKS = ("walk", "non-backtracking", "metropolis", "frontier")
DESIGNS = {
    "nodes": (by_nodes, whole),
    "rls": (by_links, linked),
    **{sampler: (by_walk(sampler), largest) for sampler in WALKS},
    "walk, size unknown": (by_walk_of_unknown_size, largest),
}


def at_least(degrees, cuts):
    return (degrees[:, None] >= cuts).mean(axis=0)


def assess(network, draw, runs):
    """For each quantity: the raw value's bias, the estimate's bias, and the coverage.

    Bias is relative. For the degree distribution it is the largest error of the mean share of
    nodes with at least k links, and coverage is pooled, over k at up to six quantiles.
    """
    truth = measure(Design(network.graph, None))
    quantiles = np.quantile(network.degrees, [0.25, 0.5, 0.75, 0.9, 0.95, 0.99], method="lower")
    cuts = np.unique(quantiles) + 1
    truth["degrees"] = at_least(network.degrees, cuts)
    records = defaultdict(list)
    for run in range(runs):
        part, found = draw(network, run)
        for row in (row for row in found.rows() if row["quantity"] in truth):
            records[row["quantity"]].append([[row[x]] for x in ("raw", "value", "low", "high")])
        if found.degree_distribution:
            records["degrees"].append(
                [at_least(part.degrees, cuts), *found.degree_distribution.at(cuts)]
            )
    results = {}
    for name, record in records.items():
        raw, value, low, high = np.moveaxis(np.array(record), 1, 0)
        errors = [values.mean(axis=0) - truth[name] for values in (raw, value)]
        scale = 1 if name == "degrees" else truth[name]
        biases = [error[np.abs(error).argmax()] / scale for error in errors]
        results[name] = (
            *biases,
            ((low <= truth[name]) & (truth[name] <= high)).mean(),
            len(record) / runs,
        )
    return results


def cell(raw, corrected, coverage, answered):
    bias, covered = (
        f"{100 * raw:+.0f} → {100 * corrected:+.0f}",
        f"{100 * coverage:.0f}",
    )
    bias = bias if abs(corrected) <= abs(raw) / 2 else f"**{bias}**"
    return f"{bias}, {covered if coverage >= 0.88 else f'**{covered}**'}" + (
        f" (given in {answered:.0%})" if answered < 0.99 else ""
    )


def assess_growth(runs):
    print("\ninteractions\n\n| Network | nodes | model rejected |\n|---|--:|--:|")
    for name, file in INTERACTIONS.items():
        network = ns.read(data_file(file))
        truth = len(np.unique(network.interactions.ends))
        found = [
            ns.estimate(ns.sample(network, "interactions", fraction=FRACTION, rng=run), rng=run)
            for run in range(runs)
        ]
        raw = np.mean([one.raw["nodes"] for one in found]) / truth - 1
        bias = np.mean([one.nodes.value for one in found]) / truth - 1
        coverage = np.mean([one.nodes.low <= truth <= one.nodes.high for one in found])
        rejected = np.mean([one.growth_check.rejected for one in found])
        print(f"| {name} | {cell(raw, bias, coverage, 1)} | {rejected:.0%} |", flush=True)


def main(runs=200):
    networks = {name: ns.read(data_file(f"networks/{file}")) for name, file in NETWORKS.items()}
    for design, (draw, population) in DESIGNS.items():
        results = {name: assess(population(net), draw, runs) for name, net in networks.items()}
        shown = [q for q in QUANTITIES if any(q in result for result in results.values())]
        print(f"\n{design}\n\n| Network | {' | '.join(shown)} |\n|---|{'--:|' * len(shown)}")
        for name, result in results.items():
            cells = (cell(*result[q]) if q in result else "–" for q in shown)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    assess_growth(max(runs // 10, 1))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
