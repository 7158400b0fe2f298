"""The one network type: labelled nodes, their attributes, and the interactions among them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.network.arcs import Arcs
from netsieve.network.graph import Graph
from netsieve.network.interactions import TWO_MODE_REMEDY, Interactions

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Flags


class Network:
    """Labelled nodes and the interactions among them.

    Get one from `read`, `as_network`, `sample` or `simulate_growth`. Samplers and the group search
    work on `graph`, the simple undirected graph, or on `arcs`. The growth model works on
    `interactions`.

    Parameters
    ----------
    labels
        Node i has the label ``labels[i]``. What follows is in the same order.
    interactions
        The links as they were recorded.
    origin
        What the network was made from.
    attributes
        For each name, an array with one value a node. A missing value is NaN among numbers, and
        otherwise None.
    modes
        True for the second kind of node, in a network that is declared to have two.
    crawled
        False for nodes that a crawl saw only as the far end of a link, so that the links among
        them are unknown.

    Examples
    --------
    >>> import numpy as np, netsieve as ns
    >>> ns.Network(["a", "b", "c"], ns.Interactions(np.int32([0, 1, 1, 0, 2, 2])))
    Network(3 nodes, 1 links, 3 interactions)
    """

    def __init__(
        self,
        labels: Iterable[Any],
        interactions: Interactions,
        *,
        origin: Any = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
        modes: Flags | None = None,
        crawled: Flags | None = None,
    ) -> None:
        self.labels = label_array(labels)
        self.origin = origin
        self.attributes = {
            name: self._per_node(f"the attribute {name!r}", values)
            for name, values in (attributes or {}).items()
        }
        self.modes = None if modes is None else self._per_node("modes", np.asarray(modes, bool))
        self.crawled = (
            None if crawled is None else self._per_node("crawled", np.asarray(crawled, bool))
        )
        self._interactions = interactions
        self._arcs: dict[tuple[bool, bool], Arcs] = {}
        ends = interactions.ends
        # Kernels do not check bounds, so this is checked once for all of them.
        if ends.dtype != np.int32 or (len(ends) and ends.view(np.uint32).max() >= self.n_nodes):
            raise InputError(f"ends must be int32 node numbers from 0 to {self.n_nodes - 1}")

    def _per_node(self, name: str, values: Iterable[Any]) -> NDArray[Any]:
        array = values if isinstance(values, np.ndarray) else attribute_array(values)
        if array.shape != (self.n_nodes,):
            raise InputError(f"{name} has {array.size:,} values for {self.n_nodes:,} nodes")
        return array

    @property
    def interactions(self) -> Interactions:
        """The interactions as recorded."""
        return self._interactions

    @cached_property
    def graph(self) -> Graph:
        """The simple undirected graph, without negative links. It is built on first use."""
        try:
            return Graph.from_links(self.n_nodes, self.interactions.positive().pairs())
        except MemoryError:
            remedy = f"; {TWO_MODE_REMEDY}" * self.is_projection
            raise InputError(f"the network's links do not fit in memory{remedy}") from None

    def arcs(self, *, use_direction: bool = False, use_weights: bool = False) -> Arcs:
        """The links of `graph` with their direction, their weights, or both.

        Weights are 1 unless used. Repeats then add up, and count 1 each if they have no weights.
        Every weight is positive: `use_weights` declares an unnamed column to be the weights, so
        its zeros are then no links. Among directed links, one without direction is two arcs.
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
        recorded = self.interactions
        if use_weights:
            self._require_usable_weights()
            recorded = replace(recorded, weights_declared=True)
        links = recorded.positive().as_arcs() if use_direction else recorded.positive().as_pairs()
        pairs, weights = links.pairs(), links.weights
        if weights is None or not use_weights:
            weights = np.ones(len(pairs))
        if not use_direction:
            pairs, weights = np.concatenate((pairs, pairs[:, ::-1])), np.tile(weights, 2)
        arcs = Arcs.from_pairs(self.n_nodes, pairs, weights)
        return arcs if use_weights else arcs._replace(weights=np.ones(len(arcs.indices)))

    def _require_usable_weights(self) -> None:
        recorded = self.interactions
        if recorded.weights is None:
            return
        if recorded.may_hold_times():
            raise InputError(
                "use_weights: the unnamed third column looks like Unix times; give --columns "
                "1,2,time=3 (columns='1,2,time=3') if so, or --columns 1,2,3 if it holds weights"
            )
        unusable = {
            "negative": recorded.weights < 0,
            "infinite or NaN": ~np.isfinite(recorded.weights),
        }
        for kind, flags in unusable.items():
            if flags.any():
                first = recorded.select(np.flatnonzero(flags)[:1])
                ends = " and ".join(f"{end!r:.40}" for end in self.labels[first.ends[:2]].tolist())
                raise InputError(
                    f"use_weights (--use-weights) cannot use {kind} weights, and this network has "
                    f"{flags.sum():,}, such as {recorded.weights[flags][0]:g} between {ends}"
                )

    @property
    def n_nodes(self) -> int:
        """The number of nodes, linked or not."""
        return len(self.labels)

    @property
    def n_links(self) -> int:
        """The number of distinct undirected pairs, without loops. Negative links count."""
        return self._n_signed_links if self.signed else self.graph.n_links

    @cached_property
    def _n_signed_links(self) -> int:
        linked = self.interactions.select(np.asarray(self.interactions.weights) != 0)
        return Graph.from_links(self.n_nodes, linked.pairs()).n_links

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

    @cached_property
    def signed(self) -> bool:
        """Whether some links have a declared negative weight, and so are not in `graph`."""
        weights = self.interactions.weights
        return bool(
            weights is not None and self.interactions.weights_declared and (weights < 0).any()
        )

    @property
    def is_projection(self) -> bool:
        """Whether `graph` joins all the members of each cast, which makes cliques by itself."""
        offsets = self.interactions.offsets
        return offsets is not None and bool(np.diff(offsets).max(initial=0) > 2)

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


def attribute_array(values: Iterable[Any]) -> NDArray[Any]:
    """Values as booleans, integers, floats with NaN for None, or else the objects themselves.

    >>> attribute_array([1, None]), attribute_array(["a", float("nan")])
    (array([ 1., nan]), array(['a', None], dtype=object))
    """
    items = [value.item() if isinstance(value, np.generic) else value for value in values]
    items = [None if isinstance(item, float) and item != item else item for item in items]
    kinds = set(map(type, items))
    if kinds == {bool}:
        return np.array(items)
    exact = all(abs(item) <= 2**53 for item in items if type(item) is int)
    if exact and kinds - {int} and kinds <= {int, float, type(None)}:
        return np.array(items, np.float64)
    return label_array(items)
