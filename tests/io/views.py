"""A network as plain values that tests can compare."""

from pathlib import Path

INPUTS = Path(__file__).parents[1] / "inputs"


def links(network):
    return [tuple(pair) for pair in network.labels[network.interactions.pairs()].tolist()]


def weights(network):
    return None if network.interactions.weights is None else network.interactions.weights.tolist()


def times(network):
    return None if network.interactions.times is None else network.interactions.times.tolist()


def whole(network):
    labels = network.labels.tolist()
    return labels, links(network), network.directed, weights(network), times(network)


def attributes(network):
    return {
        name: [None if value != value else value for value in values.tolist()]
        for name, values in network.attributes.items()
    }
