"""Simulate the edge-growth model, whole or in pieces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Nodes
from netsieve.errors import InputError, require_count
from netsieve.growth.model import require_parameters
from netsieve.growth.urn import MAX_ENDS, Urn, blocks, require_room
from netsieve.io import NetworkLike, as_network
from netsieve.network import Interactions, Network
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails.degrees import count_ends

ENDS_A_PIECE = 1 << 21
LARGEST_SIZE = 1_000_000


def simulate_growth(
    alpha: float,
    theta: float,
    n_interactions: int,
    *,
    size: int | Sequence[int] | Counts = 2,
    directed: bool | None = None,
    simple: bool = False,
    start: NetworkLike | None = None,
    rng: RngLike = None,
) -> Network:
    """Grow a network by `n_interactions`, each of which picks its ends in turn.

    With N nodes so far, an end goes to a node of degree D with weight D − α, or to a new node with
    weight θ + αN. The regimes are 0 < α < 1 with θ > −α; α = 0 with θ > 0; and a population of K
    nodes, α < 0 with θ = −Kα. Nodes are numbered from 0 as they arrive.

    Parameters
    ----------
    alpha, theta : float
    n_interactions : int
        The network may have up to 2³¹ − 1 ends in all.
    size : int or sequence of int
        The number of ends of every interaction, up to 1,000,000, or of each.
    directed : bool, optional
        Whether links point from their first end to their second. By default as in `start`.
    simple : bool
        Whether to drop loops and merge repeats.
    start : network in any form, optional
        The result holds its interactions, without weights or times, and then the new ones.
    rng : int or numpy.random.Generator, optional

    Returns
    -------
    Network

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.simulate_growth(0.67, 1.0, 1000, rng=1).n_interactions
    1000

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    alpha, theta = require_parameters(alpha, theta)
    n_interactions = require_count("n_interactions", n_interactions, least=0)
    n_new, sizes = _sizes(size, n_interactions)
    start = Network([], Interactions(np.empty(0, np.int32))) if start is None else as_network(start)
    before = start.interactions.positive()
    directed = before.directed if directed is None else bool(directed)
    offsets = None
    if sizes is not None or before.offsets is not None:
        if directed:
            raise InputError("only interactions with two ends can be directed")
        known = np.full(len(before), 2) if before.offsets is None else np.diff(before.offsets)
        offsets = np.cumsum(
            np.concatenate(([0], known, np.full(n_interactions, 2) if sizes is None else sizes))
        )

    degrees = count_ends(start)
    linked = np.flatnonzero(degrees)
    urn = Urn(alpha, theta, n_new, degrees[linked])
    ends = np.empty(len(before.ends) + n_new, np.int32)
    ends[: len(before.ends)] = before.ends
    new_ends = urn.fill(ends[len(before.ends) :], stream(seed_from(rng), "growth"))
    n_arrivals = urn.n_nodes - len(linked)
    del urn
    if len(linked) < start.n_nodes:
        number = np.append(linked, start.n_nodes + np.arange(n_arrivals))
        for block in blocks(new_ends):
            block[:] = number[block]

    record = Interactions(ends, offsets, directed)
    return Network(_more_labels(start.labels, n_arrivals), _merged(record) if simple else record)


def stream_growth(
    alpha: float, theta: float, n_interactions: int, *, size: int = 2, rng: RngLike = None
) -> Iterator[Nodes]:
    """The interactions of `simulate_growth` with the same seed, in arrays of `size` columns."""
    alpha, theta = require_parameters(alpha, theta)
    size = require_count("size", size, most=LARGEST_SIZE)
    n_ends = require_count("n_interactions", n_interactions, least=0) * size
    urn, generator = Urn(alpha, theta, n_ends), stream(seed_from(rng), "growth")
    step = max(ENDS_A_PIECE // size, 1) * size
    return (
        urn.fill(np.empty(min(step, n_ends - first), np.int32), generator).reshape(-1, size)
        for first in range(0, n_ends, step)
    )


def _sizes(size: Any, n_interactions: int) -> tuple[int, Counts | None]:
    """The number of ends, and each interaction's unless all have two."""
    if not isinstance(size, Iterable):
        n_ends = require_count("size", size, most=LARGEST_SIZE) * n_interactions
        require_room(n_ends)
        return n_ends, None if size == 2 else np.full(n_interactions, size, np.int64)
    sizes = np.asarray(size if hasattr(size, "dtype") else [require_count("size", n) for n in size])
    if (
        sizes.shape != (n_interactions,)
        or sizes.dtype.kind not in "iu"
        or not ((sizes >= 1) & (sizes <= MAX_ENDS)).all()
    ):
        raise InputError(
            "size must be a whole number of at least 1, "
            f"or one such number for each of the {n_interactions:,} interactions"
        )
    return int(sizes.sum()), None if (sizes == 2).all() else sizes.astype(np.int64)


def _merged(record: Interactions) -> Interactions:
    keys = np.sort(record.link_keys())
    keys = keys[np.diff(keys, prepend=-1) > 0]
    pairs = np.column_stack(((keys >> 32).astype(np.int32), keys.astype(np.int32)))
    return Interactions(pairs[pairs[:, 0] != pairs[:, 1]].ravel(), directed=record.directed)


def _more_labels(labels: NDArray[Any], n_new: int) -> NDArray[Any]:
    """`labels`, then the next integers, or "new-1" and so on where the labels are not integers."""
    if labels.dtype.kind in "iu" and (first := int(labels.max()) + 1 if len(labels) else 0) < 2**62:
        return np.append(labels.astype(np.int64), np.arange(first, first + n_new))
    taken = set(labels.tolist())
    names = (name for number in count(1) if (name := f"new-{number}") not in taken)
    return np.append(labels.astype(object), np.fromiter(islice(names, n_new), object, n_new))
