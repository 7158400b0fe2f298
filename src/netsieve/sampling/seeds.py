"""Where an exploration starts, and where it goes on when a component is used up."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.errors import InputError
from netsieve.sampling.routes import Routes
from netsieve.sampling.steps import pop_random


def choose_seeds(routes: Routes, size: int, rng: np.random.Generator, start: Any) -> Nodes:
    """Rows of (seed, the size that the sample has when that seed's component is left).

    The seed is uniform among the nodes whose component holds `size` nodes. With no such node, or
    a `start` in a smaller component, whole components are taken, each from a new uniform seed.
    With direction, every seed is uniform, and its component is all that it newly leads to.
    """
    if start is not None:
        first = int(node_numbers(routes.network.labels, [start], "start")[0])
    else:
        first = int(rng.integers(routes.n_nodes)) if routes.directed else -1
    return _seeds(*routes.forward, size, first, rng)


def numbering(known: NDArray[Any]) -> dict[Any, int]:
    """Each label's node number. Text also finds a label that prints as that text."""
    labels = known.tolist()
    number: dict[Any, int] = {str(label): node for node, label in enumerate(labels)}
    return number | {label: node for node, label in enumerate(labels)}


def node_numbers(known: NDArray[Any], labels: Iterable[Any], source: str) -> Nodes:
    """The node number of each label. `source` says who gave them, should one be wrong."""
    number = numbering(known)
    try:
        wanted = labels.tolist() if isinstance(labels, np.ndarray) else labels
        return np.array([number[label] for label in wanted], np.int32)
    except KeyError as error:
        raise InputError(f"{source} names {error}, which is not a node of the network") from None
    except TypeError as error:
        raise InputError(f"{source} must give node labels ({error})") from None


@kernel
def _seeds(
    indptr: Counts, indices: Nodes, size: int, first: int, rng: np.random.Generator
) -> Nodes:
    # A search that stops at `size` nodes tells enough of a component, far sooner than a full one.
    n_nodes = len(indptr) - 1
    untried = np.empty(n_nodes, np.int32)
    for node in range(n_nodes):
        untried[node] = node
    seen = np.zeros(n_nodes, np.bool_)
    queue = np.empty(n_nodes + 1, np.int32)
    seeds = np.empty((size, 2), np.int32)
    n_seeds, total, left = 0, 0, n_nodes
    while left and (first < 0 or total < size):
        seed = first
        if first < 0 or n_seeds:
            seed = pop_random(rng, untried, 0, left)
            left -= 1
        if seen[seed]:
            continue
        seen[seed] = True
        queue[0] = seed
        head, reached = 0, 1
        while head < reached < size:
            for i in range(indptr[queue[head]], indptr[queue[head] + 1]):
                queue[reached] = indices[i]
                reached += not seen[indices[i]]
                seen[indices[i]] = True
            head += 1
        if reached >= size and first < 0:
            n_seeds, total, left = 0, 0, 0
        if total < size:
            total = min(size, total + reached)
            seeds[n_seeds, 0] = seed
            seeds[n_seeds, 1] = total
            n_seeds += 1
    return seeds[:n_seeds]
