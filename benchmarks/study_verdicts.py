"""Whether a study's answers are right, on networks and samplers for which the truth is known."""

import networkx as nx
import numpy as np

import netsieve as ns
from benchmarks.timing import data_file, report

INDUCED = "nodes,rnd,rli,bfs,exs,walk"
QUICK = {"properties": False, "curve": False}
REAL_NETWORKS = {
    "Collab": "networks/ca-HepTh.txt.gz",
    "PGP": "networks/pgp.net",
    "Facebook": "networks/facebook_combined.txt.gz",
}


def blocks(seed, count=4, size=500, inside=8, outside=2):
    """A planted partition, with so many neighbours a node in its own block and in the others."""
    chances = inside / (size - 1), outside / (size * (count - 1))
    return ns.as_network(nx.planted_partition_graph(count, size, *chances, seed=seed))


def noise(seed, n_nodes=2000, mean_degree=30, exponent=2.5):
    """A Chung-Lu graph: hubs, and no other structure."""
    rng = np.random.default_rng(seed)
    weights = np.arange(1, n_nodes + 1) ** (-1 / (exponent - 1))
    ends = rng.choice(n_nodes, (n_nodes * mean_degree // 2, 2), p=weights / weights.sum())
    return ns.as_network(ends)


def block_sampler(network, size, rng):
    """Keep every link inside ten arbitrary blocks of random nodes, and few of the others."""
    block = np.full(network.n_nodes, -1)
    block[rng.choice(network.n_nodes, size, replace=False)] = rng.integers(10, size=size)
    links = network.graph.links()
    links = links[(block[links] >= 0).all(axis=1)]
    kept = (block[links[:, 0]] == block[links[:, 1]]) | (rng.random(len(links)) < 0.01)
    return ns.as_network(network.labels[links[kept]])


def made(studies):
    """The percentage of the samples' real groups that sampling made, and their number."""
    origins = [one for study in studies for one in study.origins["origin"] if one != "chance"]
    return 100 * origins.count("made") / len(origins), f"% of {len(origins):,}"


def made_by_sampling(networks):
    whole = [
        ns.study(network, samplers="nodes", fractions=1, realizations=3, rng=1, **QUICK)
        for network in networks.values()
    ]
    report("Made with no sampling at all", *made(whole), at_most=2)
    shapes = {"4 blocks of 500": {}, "40 blocks of 50": {"count": 40, "size": 50, "inside": 12}}
    for title, shape in shapes.items():
        options = {"samplers": INDUCED, "fractions": [0.15, 0.3, 0.6], "realizations": 4}
        studies = [
            ns.study(blocks(seed, **shape), rng=seed, **options, **QUICK) for seed in range(3)
        ]
        report(f"Made in {title}, induced samplers", *made(studies), at_most=5)
    options = {"samplers": block_sampler, "fractions": 0.8, "realizations": 5}
    studies = [
        ns.study(noise(seed, mean_degree=60), rng=seed, **options, **QUICK) for seed in range(3)
    ]
    report("Made in noise, by a sampler that favours arbitrary blocks", *made(studies), at_least=90)


def real_groups():
    def real(network, **options):
        study = ns.study(network, samplers="rnd", realizations=1, rng=1, **options, **QUICK)
        return study.groups, study.verdicts.where(verdict="real")["group"]

    found = planted = 0
    for seed in range(10):
        built_in = ns.planted_network(rng=seed)
        quarters = [set(range(start, start + 500)) for start in range(0, 2000, 500)]
        for network, truth in (
            (built_in, [{*g.S, *g.T} for g in built_in.origin]),
            (blocks(seed), quarters),
        ):
            groups, numbers = real(network)
            sets = [{*groups[number - 1].S, *groups[number - 1].T} for number in numbers]
            found += sum(any(len(a & b) > 0.8 * len(a | b) for a in sets) for b in truth)
            planted += len(truth)
    report("Planted groups called real", found, f"of {planted}", at_least=planted)
    for finder in ("netsieve", "leiden", "infomap"):
        results = [real(noise(seed, mean_degree=6), finder=finder) for seed in range(10)]
        proposed, passed = (sum(map(len, column)) for column in zip(*results, strict=True))
        report(f"Groups in noise called real, {finder}", passed, f"of {proposed:,}", at_most=0)


def predicted_sizes(networks):
    for title, network in networks.items():
        # The curve of the default study, which does not depend on its searched samples.
        predicted = ns.study(network, realizations=4, properties=False, rng=1)
        for row in predicted.enough.where(goal="groups", level=0.8):
            if row["fraction"]:
                options = {"samplers": row["sampler"], "fractions": row["fraction"]}
                fresh = ns.study(
                    network, groups=predicted.groups, realizations=20, rng=2, **options, **QUICK
                )
                shown = 100 * fresh.summary[1]["detectable"]
                name = f"{title}: {row['sampler']} at the {row['fraction']:.0%} predicted for 80%"
                report(name, shown, "%", at_least=70, at_most=90)


def main():
    networks = {title: ns.read(data_file(path)) for title, path in REAL_NETWORKS.items()}
    made_by_sampling(networks)
    real_groups()
    predicted_sizes(networks)


if __name__ == "__main__":
    main()
