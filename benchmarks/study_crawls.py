"""Whether the groups of one collected sample are real only where the original has them."""

import sys

import networkit as nk
import networkx as nx
import numpy as np

import netsieve as ns
from benchmarks.study_verdicts import noise
from benchmarks.timing import report

# No design that keeps only a tree is here, since no group is sought in one.
DESIGNS = (
    *("nodes", "rnd", "rls", "rli", "bfs", "snowball", "exs", "walk", "metropolis"),
    *("dfs:keep=induced", "ffs:keep=induced", "rds:keep=induced", "walk:keep=picked"),
    *("bfs:keep=all", "walk:keep=all", "nodes:keep=all"),
)
STRUCTURELESS = (
    lambda seed: ns.as_network(nx.gnm_random_graph(5000, 10_000, seed)),
    lambda seed: ns.as_network(nx.gnm_random_graph(3000, 30_000, seed)),
    lambda seed: noise(seed, 5000, 6, 2.1),
    lambda seed: noise(seed, 5000, 12, 2.5),
    lambda seed: ns.as_network(nx.barabasi_albert_graph(5000, 3, seed)),
)
FRACTIONS = (0.05, 0.15, 0.4)


def lfr(seed, mixing):
    nk.setSeed(seed, False)
    nk.setNumberOfThreads(1)
    generator = nk.generators.LFRGenerator(5000)
    generator.generatePowerlawDegreeSequence(20, 50, -2)
    generator.generatePowerlawCommunitySizeSequence(20, 100, -1)
    generator.setMu(mixing)
    generator.run()
    return ns.as_network(generator.getGraph()), np.array(generator.getPartition().getVector())


def crawls(network, design, repeats):
    """Each crawl with the groups that its study calls real."""
    for seed, fraction in enumerate(FRACTIONS * repeats):
        crawl = ns.sample(network, design, fraction=fraction, rng=seed)
        study = ns.study(crawl, sampled_by=design, realizations=1, properties=False, rng=seed)
        yield crawl, [study.groups[n - 1] for n in study.verdicts.where(verdict="real")["group"]]


def is_planted(group, crawl, community):
    """Whether most of a group lies in one community, or in communities that it holds most of."""
    held = np.bincount(community[list({*group.S, *group.T})], minlength=community.max() + 1)
    reached = crawl.labels[(crawl.degrees > 0) & (True if crawl.crawled is None else crawl.crawled)]
    swallowed = 2 * held > np.bincount(community[reached], minlength=len(held))
    return 2 * max(held.max(), held[swallowed].sum()) > held.sum()


def main(designs=DESIGNS, repeats=7):
    graphs = [make(seed) for seed, make in enumerate(STRUCTURELESS)]
    planted = [lfr(seed, mixing) for seed, mixing in enumerate((0.1, 0.3, 0.5))]
    for design in designs:
        runs = [bool(real) for graph in graphs for _, real in crawls(graph, design, repeats)]
        title = f"{design}: crawls of noise with a real group"
        report(title, 100 * np.mean(runs), f"% of {len(runs)}", at_most=2)
        right = [
            is_planted(group, crawl, community)
            for graph, community in planted
            for crawl, real in crawls(graph, design, 1)
            for group in real
        ]
        if right:
            title = f"{design}: real groups in LFR crawls that are planted"
            report(title, 100 * np.mean(right), f"% of {len(right)}", at_least=95)


if __name__ == "__main__":
    main(sys.argv[1:] or DESIGNS)
