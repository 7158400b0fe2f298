"""Other programs that find groups, and the measures by which all are compared.

Preparing a peer on a graph gives its search, and the search gives a function that fetches each
node's class. So neither loading nor fetching counts in a peer's time.
"""

import random

import numpy as np
from scipy.sparse import csr_array

from netsieve.groups.composition import adjusted_mutual_information
from netsieve.network import Graph


def _links_and_weights(graph, directed):
    sources = np.repeat(np.arange(len(graph.indptr) - 1), graph.degrees)
    kept = directed | (sources < graph.indices)
    weights = getattr(graph, "weights", None)
    return np.column_stack((sources, graph.indices))[kept], None if weights is None else weights[
        kept
    ]


def infomap(graph, directed=False):
    from infomap import Infomap

    links, weights = _links_and_weights(graph, directed)
    program = Infomap(two_level=True, silent=True, directed=directed, seed=1)
    program.add_links(links if weights is None else np.column_stack((links, weights)))

    def search():
        program.run()
        return lambda: _classes(program.get_modules(), len(graph.indptr) - 1)

    return search


def leiden(graph, directed=False):
    """Modularity to convergence, in igraph."""
    import igraph

    links, weights = _links_and_weights(graph, directed)
    known = igraph.Graph(len(graph.indptr) - 1, links, directed=directed)

    def search():
        random.seed(1)
        found = known.community_leiden("modularity", weights=weights, n_iterations=-1)
        return lambda: np.array(found.membership)

    return search


def plm(graph):
    """networkit's parallel Louvain method, on every core."""
    import networkit

    known = networkit.GraphFromCoo(
        tuple(graph.links().T.astype(np.int64, order="C")), graph.n_nodes
    )

    def search():
        found = networkit.community.PLM(known).run()
        return lambda: np.array(found.getPartition().getVector())

    return search


PEERS = {"Infomap": infomap, "Leiden": leiden, "PLM": plm}


def _classes(mapping, n):
    return np.array([mapping.get(node, 0) for node in range(n)])


def lfr(n, mixing, seed):
    """A graph of Lancichinetti, Fortunato and Radicchi, and each node's community.

    The mean degree is 20 and the largest 50, and communities have 20 to 100 nodes.
    """
    import networkit

    threads = networkit.getMaxNumberOfThreads()
    networkit.setNumberOfThreads(1)
    networkit.setSeed(seed, False)
    maker = networkit.generators.LFRGenerator(n)
    maker.generatePowerlawDegreeSequence(20, 50, -2)
    maker.generatePowerlawCommunitySizeSequence(20, 100, -1)
    maker.setMu(mixing)
    maker.run()
    networkit.setNumberOfThreads(threads)
    links = np.fromiter(maker.getGraph().iterEdges(), np.dtype((np.int32, 2)))
    return Graph.from_links(n, links), np.array(maker.getPartition().getVector())


def sets_of(classes):
    order = np.argsort(classes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(classes[order])) + 1)


def top_level(found):
    return [group.nodes for group in found if group.parent is None]


def best_jaccard(sets, others, n):
    """For each of `sets`, its highest Jaccard index with one of `others`."""

    def matrix(some):
        offsets = np.cumsum([0, *map(len, some)])
        members = np.concatenate([*some, np.zeros(0, int)])
        return csr_array((np.ones(offsets[-1]), members, offsets), (len(some), n))

    first, second = matrix(sets), matrix(others)
    shared = (first @ second.T).tocoo()
    either = first.sum(1)[shared.row] + second.sum(1)[shared.col] - shared.data
    best = np.zeros(len(sets))
    np.maximum.at(best, shared.row, shared.data / either)
    return best


def f1(sets, truth):
    """The mean, over both directions, of each set's best F1 with a set of the other side."""
    if not sets:
        return 0.0
    true_sets, n = sets_of(truth), len(truth)
    matches = best_jaccard(sets, true_sets, n), best_jaccard(true_sets, sets, n)
    return np.mean([np.mean(2 * jaccard / (1 + jaccard)) for jaccard in matches])


def ami(sets, truth):
    """A node counts for its first set, and the nodes of none are one class."""
    classes = np.zeros(len(truth), int)
    for number, nodes in reversed(list(enumerate(sets, 1))):
        classes[nodes] = number
    return adjusted_mutual_information(classes, truth)
