"""Spiky ball: a breadth-first search that follows a weighted share of each layer's links."""

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes
from netsieve.sampling.steps import pop_random

MODES = ("fireball", "edgeball", "hubball", "coreball", "firecoreball")


def spiky_ball(
    routes: Routes,
    size: int,
    rng: np.random.Generator,
    *,
    mode: str,
    p: float,
    power: float,
    initial: float,
) -> Picked:
    """Follow a share p of the links that leave the sample from its last layer.

    A link has weight s^a t^b, where its source has s such links and its target t. The mode sets a
    and b. The first layer is uniform, and makes up the share `initial` of the sample.
    """
    source_power = -1.0 if mode.startswith("fire") else power if mode == "hubball" else 0.0
    target_power = power if mode.endswith("coreball") else 0.0
    n_seeds = max(1, int(initial * size))
    weights = routes.weights if routes.weighted else np.empty(0)
    nodes = _layers(*routes.forward, weights, size, n_seeds, p, source_power, target_power, rng)
    return Picked(nodes, in_order=True)


@kernel
def _layers(
    indptr: Counts,
    indices: Nodes,
    weights: Floats,
    size: int,
    n_seeds: int,
    p: float,
    source_power: float,
    target_power: float,
    rng: np.random.Generator,
) -> Nodes:
    n_nodes = len(indptr) - 1
    untried = np.arange(n_nodes, dtype=np.int32)
    sampled = np.zeros(n_nodes, np.bool_)
    nodes = np.empty(size, np.int32)
    waiting = np.empty(size, np.int32)
    targets = np.empty(len(indices) + 1, np.int32)
    clocks = np.empty(len(indices) + 1)
    arriving = np.zeros(n_nodes, np.int32)
    count, layer_start, n_waiting, n_untried = 0, 0, 0, n_nodes
    while count < size:
        if count < n_seeds or (layer_start == count and not n_waiting):
            nodes[count] = seed = pop_random(rng, untried, 0, n_untried)
            n_untried -= 1
            count += not sampled[seed]
            sampled[seed] = True
            continue
        layer = nodes[layer_start:count]
        if layer_start == count:
            # The ball died, and goes on from a uniform node that may have links left.
            pop_random(rng, waiting, 0, n_waiting)
            n_waiting -= 1
            layer = waiting[n_waiting : n_waiting + 1]
        layer_start, n_links = count, 0
        for node in layer:
            first = n_links
            for i in range(indptr[node], indptr[node + 1]):
                targets[n_links] = indices[i]
                clocks[n_links] = 1 / weights[i] if len(weights) else 1.0
                n_links += not sampled[indices[i]]
            if n_links > first:
                waiting[n_waiting] = node
                n_waiting += 1
                scale = (n_links - first) ** -source_power
                for link in range(first, n_links):
                    clocks[link] *= rng.standard_exponential() * scale
                    arriving[targets[link]] += 1
        if not n_links:
            continue
        if target_power:
            for link in range(n_links):
                clocks[link] *= arriving[targets[link]] ** -target_power
        followed = max(1, round(p * n_links))
        last = np.partition(clocks[:n_links], followed - 1)[followed - 1]
        chosen = np.flatnonzero(clocks[:n_links] <= last)
        if count + followed > size:
            chosen = chosen[np.argsort(clocks[chosen])]
        for target in targets[chosen]:
            if count < size and not sampled[target]:
                sampled[target] = True
                nodes[count] = target
                count += 1
        for link in range(n_links):
            arriving[targets[link]] = 0
    return nodes
