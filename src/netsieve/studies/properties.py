"""Every property that a study measures on a network, besides its groups."""

import math
from contextlib import suppress

import numpy as np

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.growth import fit_growth
from netsieve.network import Network
from netsieve.studies.modularity import louvain
from netsieve.studies.structure import assortativity, clustering, path_length
from netsieve.tails import fit_tail

# A sample's path length is averaged over replicates; the original's has to be precise by itself.
SAMPLE_SOURCES = 256
ORIGINAL_LINK_VISITS = 10**9


def measure_properties(
    network: Network, original: Network, rng: np.random.Generator
) -> dict[str, float | None]:
    """The properties of `original` or of a sample of it. None marks one that is undefined."""
    graph = network.graph
    largest = graph.induced(graph.largest_component())
    more_sources = ORIGINAL_LINK_VISITS // original.n_links if network is original else 0
    found = {
        "degree_ks": ks_distance(graph.degrees, original.degrees),
        "mean_degree": 2 * graph.n_links / graph.n_nodes,
        "clustering": clustering(graph),
        "assortativity": assortativity(graph),
        "path_length": path_length(largest, max(SAMPLE_SOURCES, more_sources), rng),
        "largest_component": largest.n_nodes / graph.n_nodes,
        "modularity": louvain(graph, rng)[0] if graph.n_links else None,
    } | dict.fromkeys(("gamma", "xmin", "alpha", "theta"))
    # The fits refuse degrees that cannot carry them, such as equal ones.
    with suppress(InputError):
        tail = fit_tail(graph.degrees)
        found |= {"gamma": tail.gamma, "xmin": tail.xmin}
    with suppress(InputError):
        growth = fit_growth(network, level=None)
        found |= {"alpha": growth.alpha, "theta": growth.theta}
    return {
        name: float(value) if value is not None and math.isfinite(value) else None
        for name, value in found.items()
    }


def ks_distance(degrees: Counts, others: Counts) -> float:
    """The largest gap between the cumulative distributions of two degree sequences.

    >>> ks_distance(np.array([1, 1, 2, 2]), np.array([2, 3]))
    0.5
    """
    size = max(degrees.max(), others.max()) + 1
    one, other = (np.bincount(x, minlength=size).cumsum() / len(x) for x in (degrees, others))
    return float(np.abs(one - other).max())
