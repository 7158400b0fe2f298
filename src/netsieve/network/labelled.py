"""The one network type: labelled nodes, their attributes, and the interactions among them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags
from netsieve.errors import InputError
from netsieve.network.arcs import Arcs
from netsieve.network.graph import Graph
from netsieve.network.interactions import Interactions


class Network:
    """Labelled nodes and the interactions among them.

    Get one from `read`, `as_network`, `sample` or `simulate_growth`. Node i has the label
    `labels[i]`. Samplers and group extraction work on `graph`, the simple undirected graph;
    the growth model works on `interactions`. `origin` records what the network was made from.

    Three things hold one value a node, in the order of `labels`. `attributes` maps names to such
    arrays. `modes` is true for the second kind of node of a network declared to have two.
    `crawled` is false for nodes that a crawl saw only as the far end of a link, so that links
    among them are unknown. The last two are None where they do not apply.

    >>> net = Network(["a", "b", "c"], Interactions(np.int32([0, 1, 1, 0, 2, 2])))
    >>> net
    Network(3 nodes, 1 links, 3 interactions)
    """

    def __init__(
        self,
        labels: Iterable[Any],
        interactions: Interactions,
        *,
        origin: Any = None,
        attributes: Mapping[str, NDArray[Any]] | None = None,
        modes: Flags | None = None,
        crawled: Flags | None = None,
    ) -> None:
        self.labels = label_array(labels)
        self.origin = origin
        self.attributes = dict(attributes or {})
        self.modes = modes
        self.crawled = crawled
        self._interactions = interactions
        self._arcs: dict[tuple[bool, bool], Arcs] = {}
        ends = interactions.ends
        # Kernels do not check bounds, so this is checked once for all of them.
        if ends.dtype != np.int32 or (len(ends) and ends.view(np.uint32).max() >= self.n_nodes):
            raise InputError(f"ends must be int32 node numbers from 0 to {self.n_nodes - 1}")

    @property
    def interactions(self) -> Interactions:
        """The interactions as recorded."""
        return self._interactions

    @cached_property
    def graph(self) -> Graph:
        """The simple undirected graph, built on first use."""
        return Graph.from_links(self.n_nodes, self.interactions.pairs())

    def arcs(self, *, use_direction: bool = False, use_weights: bool = False) -> Arcs:
        """The links of `graph` with their direction, their weights, or both.

        Weights are 1 unless used. Repeats then add up, and count 1 each if they have no weights.
        """
        if not (use_direction or use_weights):
            return Arcs(*self.graph, np.ones(len(self.graph.indices)))
        key = (use_direction, use_weights)
        if key not in self._arcs:
            self._arcs[key] = self._build_arcs(*key)
        return self._arcs[key]

    def _build_arcs(self, use_direction: bool, use_weights: bool) -> Arcs:
        if use_direction and not self.directed:
            raise InputError(
                "use_direction needs a directed network; read it with directed=True (--directed)"
            )
        pairs, weights = self.interactions.pairs(), self.interactions.weights
        if weights is None or not use_weights:
            weights = np.ones(len(pairs))
        elif (weights < 0).any():
            raise InputError("use_weights cannot use negative weights, and this network has some")
        if not use_direction:
            pairs, weights = np.concatenate((pairs, pairs[:, ::-1])), np.tile(weights, 2)
        arcs = Arcs.from_pairs(self.n_nodes, pairs, weights)
        return arcs if use_weights else arcs._replace(weights=np.ones(len(arcs.indices)))

    @property
    def n_nodes(self) -> int:
        """The number of nodes, linked or not."""
        return len(self.labels)

    @property
    def n_links(self) -> int:
        """The number of distinct undirected pairs, without loops."""
        return self.graph.n_links

    @property
    def n_interactions(self) -> int:
        """The number of interactions, with loops and repeats."""
        return len(self.interactions)

    @property
    def degrees(self) -> Counts:
        """Each node's number of neighbours in the simple graph."""
        return self.graph.degrees

    @property
    def directed(self) -> bool:
        """Whether the interactions have a direction."""
        return self.interactions.directed

    @property
    def ignored_by_graph(self) -> tuple[str, ...]:
        """Which of "direction" and "weights" the network has, and its simple graph drops."""
        held = {"direction": self.directed, "weights": self.interactions.weights is not None}
        return tuple(name for name, present in held.items() if present)

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({self.n_nodes:,} nodes, {self.n_links:,} links, "
            f"{self.n_interactions:,} interactions)"
        )


def label_array(labels: Iterable[Any]) -> NDArray[Any]:
    """Labels as an integer array where all fit one, and otherwise as the objects themselves."""
    if isinstance(labels, np.ndarray):
        return labels if labels.dtype.kind in "iuO" else labels.astype(object)
    values = list(labels)
    if all(type(value) is int and -(2**63) <= value < 2**63 for value in values):
        return np.array(values, np.int64)
    return np.fromiter(values, object, len(values))
