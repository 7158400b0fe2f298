"""The degrees that the fits read from a network."""

import numpy as np
from numpy.typing import ArrayLike

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.network import Graph, Network

# Whole numbers are exact as floats up to here.
MAX_ENDS = 2**53


def degrees_of(data: Network | Graph | ArrayLike, *, weighted: bool = False) -> ArrayLike:
    """The degrees that the fits read from a network or a simple graph. Numbers stay as they are."""
    if weighted and not (isinstance(data, Network) and data.interactions.weights is not None):
        raise InputError("the data have no weights to count as repeats")
    if isinstance(data, Network):
        return count_ends(data, weighted=weighted)
    return data.degrees if isinstance(data, Graph) else data


def count_ends(network: Network, *, weighted: bool = False) -> Counts:
    """Each node's degree in the model: repeats count, and a loop counts twice."""
    record = network.interactions
    if not weighted or record.weights is None:
        # np.bincount would first copy every end to 64 bits.
        degrees = np.zeros(network.n_nodes, np.int64)
        np.add.at(degrees, record.ends, 1)
        return degrees
    weights = record.weights
    if not ((weights >= 0) & (weights <= MAX_ENDS) & (weights == np.floor(weights))).all():
        raise InputError("to count as repeats, weights must be whole numbers of at least 0")
    per_end = np.repeat(weights, 2 if record.offsets is None else np.diff(record.offsets))
    return np.bincount(record.ends, per_end, network.n_nodes).astype(np.int64)
