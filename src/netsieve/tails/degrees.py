"""The degrees that the fits read from a network."""

import numpy as np
from numpy.typing import ArrayLike

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.network import Graph, Network

# Whole numbers are exact as floats up to here.
MAX_ENDS = 2**53
# In the order of a link's ends.
DIRECTIONS = ("out", "in")


def degrees_of(
    data: Network | Graph | ArrayLike, *, weighted: bool = False, direction: str | None = None
) -> ArrayLike:
    """The degrees that the fits read from a network or a simple graph. Numbers stay as they are."""
    if weighted and not (isinstance(data, Network) and data.interactions.weights is not None):
        raise InputError("the data have no weights to count as repeats")
    if direction is not None and not (isinstance(data, Network) and data.directed):
        raise InputError(
            f"{direction}-degrees need a directed network; read it with directed=True (--directed)"
        )
    if isinstance(data, Network):
        return count_ends(data, weighted=weighted, direction=direction)
    return data.degrees if isinstance(data, Graph) else data


def count_ends(network: Network, *, weighted: bool = False, direction: str | None = None) -> Counts:
    """Each node's ends, or those of one `direction`: repeats count, and a loop has two ends."""
    record = network.interactions if weighted else network.interactions.positive()
    if direction is not None:
        record = record.as_arcs()
    side = slice(None) if direction is None else slice(DIRECTIONS.index(direction), None, 2)
    if not weighted or record.weights is None:
        # np.bincount would first copy every end to 64 bits.
        degrees = np.zeros(network.n_nodes, np.int64)
        np.add.at(degrees, record.ends[side], 1)
        return degrees
    weights = record.weights
    if not ((weights >= 0) & (weights <= MAX_ENDS) & (weights == np.floor(weights))).all():
        raise InputError("to count as repeats, weights must be whole numbers of at least 0")
    per_end = np.repeat(weights, 2 if record.offsets is None else np.diff(record.offsets))
    return np.bincount(record.ends[side], per_end[side], network.n_nodes).astype(np.int64)


def ignored_by_fit(
    data: object, *, weighted: bool, direction: str | None = None
) -> tuple[str, ...]:
    """Which of "direction" and "weights" a network has, and its degrees leave out."""
    if not isinstance(data, Network):
        return ()
    used = {"direction": direction is not None, "weights": weighted}
    return tuple(name for name in data.ignored_by_graph if not used[name])
