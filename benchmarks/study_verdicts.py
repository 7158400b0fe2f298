"""How often the verdicts are right on networks whose groups are known."""

import networkx as nx
import numpy as np

import netsieve as ns
from benchmarks.timing import report
from netsieve.studies.planted import Planted


def built_in(seed):
    network = ns.planted_network(rng=seed)
    return network, network.origin


def small_groups(seed):
    """Groups of 12 to 30 nodes, of which a 15% sample holds few, in a denser background."""
    generator = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(1500, 3000, seed)
    free = iter(generator.permutation(1500).tolist())
    planted = []
    for s, t, density in [(12, 0, 0.9), (20, 0, 0.6), (30, 0, 0.4), (12, 12, 0.8), (5, 25, 0.9)]:
        one, other = ([next(free) for _ in range(size)] for size in (s, t))
        pairs = [(u, v) for u in one for v in other or one if t or u < v]
        graph.add_edges_from(pair for pair in pairs if generator.random() < density)
        planted.append(Planted("module" if t else "community", one, other or one))
    return graph, planted


def noise(seed):
    return nx.gnm_random_graph(1000, 3000, seed), []


def score(title, make, networks, **options):
    planted = recognized = others = wrongly = 0
    for seed in range(networks):
        network, truth = make(seed)
        study = ns.study(network, properties=False, rng=seed, **options)
        truth = [{*group.S, *group.T} for group in truth]
        planted += len(truth)
        for group, row in zip(study.groups, study.verdicts, strict=True):
            nodes = {*group.S, *group.T}
            is_planted = any(len(nodes & other) > len(nodes | other) / 2 for other in truth)
            recognized += is_planted and row["verdict"] == "real"
            others += not is_planted
            wrongly += not is_planted and row["verdict"] == "real"
    if planted:
        report(
            f"{title}: planted groups called real", recognized, f"of {planted}", at_least=planted
        )
    report(f"{title}: other groups called real", wrongly, f"of {others}", at_most=0)


def main():
    score("Built-in", built_in, 10)
    score("Built-in, 10 realizations", built_in, 20, realizations=10)
    score("Small groups", small_groups, 10)
    score("Small groups, fraction 0.5", small_groups, 10, realizations=20, fractions=0.5)
    # The published protocol's lax null is what lets enough noise through to be judged.
    lax = {"protocol": "published", "samplers": "rnd,bfs", "realizations": 10}
    score("Built-in, published", built_in, 1, **lax)
    score("G(n, m), published", noise, 3, **lax)


if __name__ == "__main__":
    main()
