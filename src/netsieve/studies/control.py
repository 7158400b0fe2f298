"""The control of a study: a network with the same degrees and no other structure."""

import numpy as np

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.groups import rewire
from netsieve.network import Interactions, Network
from netsieve.studies.facts import Settings

SWAP_ROUNDS = 40


def rewired(network: Network, settings: Settings, rng: np.random.Generator) -> Network:
    """Keep every degree, with in and out apart if direction is used, and each link between modes.

    The weights, if they are used, are dealt out at random.
    """
    if network.crawled is not None:
        raise InputError(
            "a crawl with uncrawled nodes has no control: some of its pairs are unknown"
        )
    arcs = network.arcs(**settings.link_options())
    links = np.column_stack((arcs.sources(), arcs.indices))
    once = np.ones(len(links), bool) if settings.use_direction else links[:, 0] < links[:, 1]
    links, modes = links[once], network.modes
    if modes is None and not settings.use_direction:
        links = rewire(network.graph, rng).links()
    else:
        side = np.zeros(len(links), bool) if modes is None else modes[links[:, 0]]
        if not settings.use_direction:
            links[side], side = links[side, ::-1], np.zeros_like(side)
        links = np.concatenate([_swapped(links[side == one], rng) for one in (False, True)])
    weights = rng.permutation(arcs.weights[once]) if settings.use_weights else None
    recorded = Interactions(links.astype(np.int32).ravel(), None, settings.use_direction, weights)
    return Network(network.labels, recorded, attributes=network.attributes, modes=modes)


def _swapped(arcs: Counts, rng: np.random.Generator) -> Counts:
    """Let random pairs of arcs trade targets, wherever that makes no loop and no repeat."""
    sources, targets = arcs.astype(np.int64).T.copy()
    half = len(arcs) // 2
    for _ in range(SWAP_ROUNDS):
        pairs = rng.permutation(len(arcs))[: 2 * half].reshape(half, 2)
        offered = targets[pairs[:, ::-1]]
        keys = np.append(sources[pairs] << 32 | offered, sources << 32 | targets)
        _, place, counts = np.unique(keys, return_inverse=True, return_counts=True)
        new = (counts[place[: 2 * half]] == 1).reshape(half, 2)
        allowed = (new & (sources[pairs] != offered)).all(axis=1)
        targets[pairs[allowed]] = offered[allowed]
    return np.column_stack((sources, targets))
