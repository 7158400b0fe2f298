"""The built-in network: known communities and modules in a sparse random graph."""

from typing import NamedTuple

import numpy as np

from netsieve.network import Graph, Interactions, Network
from netsieve.streams import RngLike, seed_from, stream

N_NODES = 2000
BACKGROUND_LINKS = 3000
COMMUNITY_SIZES = (60, 50, 40, 30)
MODULE_SIZES = ((45, 45), (30, 40), (20, 50))
DENSITY = 0.6


class Planted(NamedTuple):
    """A group that was put into a network: its kind, and the labels of S and T."""

    kind: str
    S: tuple[int, ...]
    T: tuple[int, ...]


def planted_network(*, rng: RngLike = None) -> Network:
    """Four communities and three modules, planted among 2,000 nodes with 3,000 random links.

    The groups share no node, and each pair from S to T is linked with probability 0.6. The
    network's `origin` lists them, so that a result can be checked against the truth.

    Parameters
    ----------
    rng : int or numpy.random.Generator, optional
        A seed. `study` uses 1 when it is given no network.

    Returns
    -------
    Network

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> [(group.kind, len(group.S), len(group.T)) for group in net.origin[3:5]]
    [('community', 30, 30), ('module', 45, 45)]
    """
    generator = stream(seed_from(rng), "planted")
    free = iter(generator.permutation(N_NODES).tolist())

    def take(size: int) -> tuple[int, ...]:
        return tuple(sorted(next(free) for _ in range(size)))

    groups = [Planted("community", nodes, nodes) for nodes in map(take, COMMUNITY_SIZES)]
    groups += [Planted("module", take(s), take(t)) for s, t in MODULE_SIZES]
    links = [generator.integers(N_NODES, size=(BACKGROUND_LINKS, 2))]
    for kind, s_nodes, t_nodes in groups:
        pairs = np.array([(u, v) for u in s_nodes for v in t_nodes if kind == "module" or u < v])
        links.append(pairs[generator.random(len(pairs)) < DENSITY])
    ends = Graph.from_links(N_NODES, np.concatenate(links)).links().ravel()
    return Network(np.arange(N_NODES), Interactions(ends), origin=tuple(groups))
