"""How a network's nodes grew with its interactions."""

from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.growth.history import RANDOM, History, history_of
from netsieve.growth.observed import observe
from netsieve.network import Network
from netsieve.streams import stream


class Trajectory(NamedTuple):
    """Nodes and ends after each of some numbers of interactions, taken in the `order` named.

    Interactions grow as nodes to the power `exponent`, fitted over the last decade of growth.
    It is None if no node arrived in that decade.
    """

    interactions: Counts
    ends: Counts
    nodes: Counts
    exponent: float | None
    order: str


def growth_trajectory(
    network: Network, *, ordered: bool | None = None, points: int = 80
) -> Trajectory:
    """The growth in order of time, or in a random order where the interactions have none."""
    record = network.interactions.positive()
    total = len(record)
    if total < 2:
        raise InputError("a growth curve needs at least two interactions")
    history = history_of(network, observe(network), ordered=ordered) or History.of(
        record, stream(0, "trajectory").permutation(total), RANDOM
    )
    steps = np.unique(np.geomspace(1, total, points).round().astype(np.int64))
    nodes = history.nodes_in_first(steps)
    late = steps >= total / 10
    exponent = None
    if nodes[late][0] < nodes[-1]:
        exponent = float(1 / np.polyfit(np.log(steps[late]), np.log(nodes[late]), 1)[0])
    return Trajectory(steps, history.offsets[steps], nodes, exponent, history.order)
