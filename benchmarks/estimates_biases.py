"""Check the directions that `Estimates.biases` states, on the ten networks of the manual.

python -m benchmarks.estimates_biases
"""

import igraph
import numpy as np

import netsieve as ns
from benchmarks.estimates import NETWORKS, largest
from benchmarks.timing import data_file
from netsieve.estimates import Design, design_for
from netsieve.estimates.biases import FIGURES, HIGH, LOW, pattern_of
from netsieve.estimates.estimate import measure

SAMPLERS = "nodes rnd rli rls interactions bfs snowball ffs rds walk metropolis bfs:keep=all"


def figures(network):
    own = measure(Design(network, None, network.labels, network.graph))
    graph = igraph.Graph(network.n_nodes, network.graph.links())
    giant = graph.connected_components().giant()
    sources = np.linspace(0, giant.vcount() - 1, 10).astype(int).tolist()
    own["assortativity"] = graph.assortativity_degree()
    own["path_length"] = np.mean(giant.distances(source=sources))
    own["communities"] = graph.community_leiden("modularity").modularity
    return np.array([own[name] for name in FIGURES])


def main(runs=3):
    networks = [largest(ns.read(data_file(f"networks/{file}"))) for file in NETWORKS.values()]
    truths = np.array([figures(network) for network in networks])
    print(f"Networks that agree, of {len(networks)}")
    for sampler in SAMPLERS.split():
        parts = [[ns.sample(net, sampler, rng=run) for run in range(runs)] for net in networks]
        means = np.mean([[figures(part) for part in own] for own in parts], axis=1)
        agree = {HIGH: (means > truths).sum(axis=0), LOW: (means < truths).sum(axis=0)}
        stated = pattern_of(design_for(parts[0][0])).directions.items()
        counts = (
            f"{name} {way}: {agree[way][FIGURES.index(name)]}"
            for name, way in stated
            if way in agree
        )
        print(f"| {sampler} | {', '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
