"""The score W of two sets of a user's own."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from netsieve.errors import InputError
from netsieve.groups.claims import claims_of
from netsieve.groups.pairs import Pairs
from netsieve.groups.paper.objective import objective
from netsieve.groups.result import Pair
from netsieve.io import NetworkLike, as_network


def score_pair(network: NetworkLike, S: Iterable[Any], T: Iterable[Any]) -> Pair:
    """Score two sets of labels by the W of Blagus et al. To test them, use `assess_groups`.

    With s and t their sizes, n the number of nodes that have a link, and μ = 2st / (s + t),
    W = μ (n − μ) · [L(S, T) / st − L(S, not T) / s(n − t)], where L counts linked ordered pairs.

    Parameters
    ----------
    network : network, path, graph, matrix, pairs or data frame
        Direction and weights are ignored.
    S, T : iterable of labels
        Each holds some, but not all, of the nodes that have a link.

    Returns
    -------
    Pair
        Their W, τ, kind and link counts.

    Examples
    --------
    >>> import netsieve as ns
    >>> pair = ns.score_pair([(1, 3), (1, 4), (2, 3), (2, 4), (4, 5)], [1, 2], [3, 4])
    >>> pair.kind, pair.links, pair.W
    ('module', 4, 6.0)

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", arXiv:1504.03097, section 3.
    """
    network = as_network(network)
    linked = np.flatnonzero(network.degrees)
    numbers = dict(zip(network.labels[linked].tolist(), linked.tolist(), strict=True))

    def nodes_of(name: str, labels: Iterable[Any]) -> Any:
        held = set(labels)
        for label in held.difference(numbers):
            raise InputError(f"{name} holds {label!r}, which is not a node with a link")
        if not 0 < len(held) < len(linked):
            raise InputError(f"{name} must hold some, but not all, of the nodes that have a link")
        return np.array(sorted(numbers[label] for label in held), np.int32)

    s_nodes, t_nodes = nodes_of("S", S), nodes_of("T", T)
    pairs = Pairs.of_sides([(s_nodes, t_nodes)])
    links, volume = (
        int(claims_of(network.graph, pairs).links[0]),
        int(network.degrees[s_nodes].sum()),
    )
    s, t = len(s_nodes), len(t_nodes)
    score = objective(len(linked), s, t, links, volume)
    return Pair(
        s_nodes, t_nodes, s + t - len(pairs.nodes), score, links, volume - links, network.labels
    )
