"""Calibration, power and stability of group extraction: `python -m benchmarks.groups_accuracy`.

Name parts to run only those: optimum, calibration, power, stability, nulls, survivors.
"""

import sys

import numpy as np
from netsieve.groups.random_graphs import gnm, gnm_without_isolated

import netsieve as ns
from benchmarks.groups import NETWORKS
from benchmarks.timing import data_file, report
from netsieve.groups import rewire
from netsieve.streams import stream
from tests.groups.reference import PLANTED, best_w_by_enumeration, network_from, plant, recovers


def false_positives(name, draw, runs=400, **options):
    hits = 0
    for run in range(runs):
        rng = stream(1, name, run)
        hits += len(ns.extract_groups(draw(rng), max_groups=1, rng=rng, **options))
    report(f"{name}: of {runs} graphs, with a group", 100 * hits / runs, "%", at_most=2.5)


def optimum():
    rng = stream(1, "optimum")
    hits = []
    for _ in range(1000):
        n = int(rng.integers(4, 11))
        graph = next(gnm_without_isolated(n, int(rng.integers(n // 2 + 1, n * (n - 1) // 2)), rng))
        found = ns.extract_groups(network_from(graph), max_groups=1, null=None, rng=rng)
        hits.append(np.isclose(found[0].located.W, best_w_by_enumeration(graph)))
    report("true optimum found, of 1,000 small graphs", 100 * np.mean(hits), "%", at_least=100)


def calibration():
    for n in (300, 1500):
        for degree in (1.5, 4, 12):
            m = round(n * degree / 2)
            false_positives(f"G({n}, {m})", lambda rng, n=n, m=m: network_from(gnm(n, m, rng)))


def power():
    for shape in PLANTED:
        hits, extra = [], []
        for run in range(200):
            rng = stream(1, shape, run)
            network, *truth = plant(shape, rng)
            found = ns.extract_groups(network, rng=rng)
            hits.append(any(recovers(group, *truth) for group in found))
            extra.append(max(len(found) - 1, 0))
        least = None if shape == "mixture" else 95
        report(f"{shape}: of 200, recovered", 100 * np.mean(hits), "%", at_least=least)
        report(f"{shape}: extra groups a graph", np.mean(extra), at_most=1)


def stability():
    for name in ("Collab", "PGP"):
        network = ns.read(data_file(NETWORKS[name][0]))

        def mean_tau(seed, effort, network=network):
            return np.mean([g.tau for g in ns.extract_groups(network, effort=effort, rng=seed)])

        usual = [mean_tau(seed, 1) for seed in range(10)]
        harder = [mean_tau(seed, 10) for seed in range(5)]
        report(f"{name}: mean τ", np.mean(usual))
        report(f"{name}: its range over 10 seeds", np.ptp(usual), at_most=0.03)
        report(
            f"{name}: its move at effort 10", abs(np.mean(harder) - np.mean(usual)), at_most=0.03
        )


def nulls():
    for name in ("football.gml", "bio-yeast-protein-inter.edges"):
        graph = ns.read(data_file(f"networks/{name}")).graph
        false_positives(
            f"rewired {name}", lambda rng, g=graph: network_from(rewire(g, rng)), null="degrees"
        )
    for alpha, theta in ((0.3, 100), (0.6, 20)):
        false_positives(
            f"growth({alpha}, {theta})",
            lambda rng, a=alpha, t=theta: ns.simulate_growth(a, t, 1500, rng=rng),
            runs=200,
            null="growth",
        )


def survivors():
    for name, (path, *_) in NETWORKS.items():
        network = ns.read(data_file(path))
        for null in ("random", "degrees", "growth"):
            report(
                f"{name}: groups against {null}", len(ns.extract_groups(network, null=null, rng=1))
            )


def main():
    parts = (optimum, calibration, power, stability, nulls, survivors)
    for part in parts:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()


if __name__ == "__main__":
    main()
