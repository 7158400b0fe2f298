"""A link's heft: how heavy it is for its two ends, on a scale on which noise is standard normal.

Weights are not counts of independent events, so only their order is trusted. What each end adds
to the log weight is taken out, and the rest is ranked among links with ends of like degrees.
"""

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats, Nodes
from netsieve.network import Graph

FITTING_PASSES = 8
# Under 1, or the two sides of a bipartite graph would swap their effects for ever.
DAMPING = 0.7
DEGREE_CLASSES_PER_DOUBLING = 2
# Ranks would blow up the faint pattern that a formula of the degrees leaves. So variation under
# this share of the weights' whole spread counts for little.
FAINT = 0.2


def heft_of(graph: Graph, part: Nodes, log_weights: Floats) -> NDArray[np.float32]:
    """The heft of each entry of a graph, which is judged part by part."""
    from scipy.sparse import csr_array
    from scipy.special import ndtri

    n, degrees = graph.n_nodes, graph.degrees
    sources = np.repeat(np.arange(n), degrees)
    upper = np.flatnonzero(sources < graph.indices)
    u, v = sources[upper], graph.indices[upper]
    centred, variance = _centred(log_weights[upper], part[u])

    adjacency = csr_array((np.ones(len(sources)), graph.indices, graph.indptr), shape=(n, n))
    totals = np.bincount(u, centred, n) + np.bincount(v, centred, n)
    per_link, effect = 1 / np.maximum(degrees, 1), np.zeros(n)
    for _ in range(FITTING_PASSES):
        effect += DAMPING * ((totals - adjacency @ effect) * per_link - effect)
    residual = centred - effect[u] - effect[v]

    degree_class = (DEGREE_CLASSES_PER_DOUBLING * np.log2(np.maximum(degrees, 1))).astype(np.int64)
    of_u, of_v = degree_class[u], degree_class[v]
    key = part[u].astype(np.int64) << 12 | np.minimum(of_u, of_v) << 6 | np.maximum(of_u, of_v)
    stratum = np.unique_inverse(key).inverse_indices
    residual, left = _centred(residual, stratum)
    spread = left + FAINT**2 * variance + 1e-12
    # Rounding keeps ties as ties, so that the weights' unit changes nothing.
    steps = np.rint(1024 * np.clip(residual / np.sqrt(spread), -16, 16)).astype(np.int64)
    _, tie, tied = np.unique((stratum << 16) + steps, return_inverse=True, return_counts=True)
    sizes = np.bincount(stratum)
    rank = (np.cumsum(tied) - tied / 2)[tie] - (np.cumsum(sizes) - sizes)[stratum]
    heft = _centred(ndtri(rank / sizes[stratum]), stratum)[0] * np.sqrt(left / spread)

    of_entries = np.zeros(len(sources), np.float32)
    of_entries[upper] = heft
    # Rows are sorted, so the lower entries are the upper ones in the order of their columns.
    of_entries[sources > graph.indices] = csr_array((heft, (v, u)), shape=(n, n)).data
    return of_entries


def _centred(values: Floats, group: NDArray[np.integer]) -> tuple[Floats, Floats]:
    """Each value less the mean of its group, and the variance of its group."""
    sizes = np.maximum(np.bincount(group), 1)
    centred = values - (np.bincount(group, values) / sizes)[group]
    return centred, (np.bincount(group, centred**2) / sizes)[group]
