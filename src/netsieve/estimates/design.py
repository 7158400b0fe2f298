"""How a sample was drawn, and what its collector saw beside its links."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError, require_count
from netsieve.estimates.intervals import sums_by
from netsieve.network import Graph, Network
from netsieve.network.triangles import link_triangles
from netsieve.sampling.catalog import SAMPLERS, Spec
from netsieve.sampling.draw import require_fraction
from netsieve.sampling.result import Sample

UNKNOWN = -1
IMPLAUSIBLE = 1e-4
# Past these, powers of the chance of being drawn leave the range of a float.
LEAST_FRACTION, MOST_NODES = 1e-15, 10**15


@dataclass(frozen=True, eq=False)
class Design:
    """A sample with all that is known of its drawing.

    `network` is the sample as it came, and `spec` its sampler, or None for a user's own function.
    Everything else is about the drawn nodes alone, in the order of `labels`: `graph` holds the
    links among them, and `degrees` are those in the original, or `UNKNOWN`. `inside` counts each
    one's neighbours among them, where `graph` does not show all. `visits` are a walk's steps, or
    the order of a crawl or survey, and `found_by[i]` recruited node i.

    `n_nodes` counts the nodes that could have been drawn, and `fraction` is the share of nodes,
    links or interactions that were. `followed` names what the sampler followed that cannot be
    undone: direction, weights, or the links of a crawl in place of the network's.
    """

    network: Network
    spec: Spec | None
    labels: NDArray[Any]
    graph: Graph
    n_nodes: int | None = None
    fraction: float | None = None
    degrees: Counts | None = None
    inside: Counts | None = None
    visits: Nodes | None = None
    found_by: Nodes | None = None
    forced_moves: int = 0
    followed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def of_drawn_nodes(cls, network: Network, spec: Spec | None) -> Design:
        """The bare design. A crawl that keeps every link shows the true degrees by itself."""
        if network.crawled is None:
            return cls(network, spec, network.labels, network.graph)
        drawn = np.flatnonzero(network.crawled).astype(np.int32)
        if spec is not None and "keep" in spec.options:
            spec = spec.keeping("all")
        graph = network.graph.induced(drawn)
        return cls(network, spec, network.labels[drawn], graph, degrees=network.degrees[drawn])

    def amended(self, n_nodes: int | None, fraction: float | None) -> Design:
        """This design, with what a user states of the two in place of what was recorded."""
        if n_nodes is not None and require_count("n_nodes", n_nodes) < self.graph.n_nodes:
            raise InputError(
                f"the original cannot have {n_nodes:,} nodes: its sample has {self.graph.n_nodes:,}"
            )
        if n_nodes is not None and n_nodes > MOST_NODES:
            raise InputError(f"n_nodes may be at most {MOST_NODES:.0e}")
        if fraction is not None and require_fraction(fraction) < LEAST_FRACTION:
            raise InputError(f"fraction must be at least {LEAST_FRACTION:g}, not {fraction:g}")
        return replace(
            self,
            n_nodes=self.n_nodes if n_nodes is None else int(n_nodes),
            fraction=self.fraction if fraction is None else float(fraction),
        )

    @property
    def keep(self) -> str:
        """Which links the sample holds."""
        return "induced" if self.spec is None else self.spec.options.get("keep", "picked")

    @property
    def is_induced(self) -> bool:
        """Whether `graph` holds every link among the drawn nodes."""
        return self.keep in ("induced", "all")

    @property
    def neighbours_inside(self) -> Counts | None:
        """How many of each node's neighbours in the original were drawn, if that is known."""
        return self.graph.degrees if self.is_induced else self.inside

    @property
    def known_degrees(self) -> Counts | None:
        """The true degrees, if none is missing."""
        return None if self.degrees is None or UNKNOWN in self.degrees else self.degrees

    @cached_property
    def links(self) -> Nodes:
        return self.graph.links()

    @cached_property
    def triangles_of_links(self) -> Floats:
        """The number of triangles that each link is in."""
        return self.triangles(np.ones(self.graph.n_nodes)) / 3

    def triangles(self, weights: Floats) -> Floats:
        """For each link, the sum over its triangles of the `weights` of their three nodes."""
        return link_triangles(self.graph.indptr, self.links, weights)

    def at_nodes(self, on_links: Floats) -> Floats:
        """For each node, the sum of a value over its links."""
        return sums_by(self.links.ravel(), on_links.repeat(2), self.graph.n_nodes)


def triangle_weights(degrees: Counts) -> Floats:
    """What one triangle adds to the local clustering of a node of each degree."""
    return (degrees > 1) * 2 / np.maximum(degrees * (degrees - 1), 1)


def design_of(sample: Sample) -> Design:
    """The design of a sample that netsieve drew. Of the parent it keeps sizes and degrees."""
    parent, spec = sample.parent, sample.spec
    design = replace(Design.of_drawn_nodes(sample, spec), followed=_followed(sample))
    if spec is None:
        return design
    if spec.name == "interactions":
        return replace(design, fraction=sample.n_interactions / len(parent.interactions.positive()))
    drawn = np.ones(sample.n_nodes, np.bool_) if sample.crawled is None else sample.crawled
    number = (np.cumsum(drawn) - 1).astype(np.int32)
    design = replace(
        design, n_nodes=_within_reach(sample, spec), degrees=sample.true_degrees[drawn]
    )
    if parent.crawled is not None:
        return replace(design, followed=("a crawl",))
    if spec.name == "nodes":
        return replace(design, fraction=design.graph.n_nodes / parent.n_nodes)
    if SAMPLERS[spec.name].family == "links" and design.keep == "picked":
        return replace(
            design, n_nodes=parent.n_nodes, fraction=sample.graph.n_links / parent.graph.n_links
        )
    if (visits := sample.order if sample.visits is None else sample.visits) is not None:
        design = replace(design, visits=number[visits], forced_moves=sample.forced_moves)
    if spec.name == "rds" and sample.found_by is not None and sample.order is not None:
        return replace(design, found_by=number[sample.found_by][np.argsort(sample.order)])
    if sample.visits is None and sample.order is not None and not design.is_induced:
        # To choose among the neighbours that are new, a crawler must see which are not.
        design = replace(design, inside=parent.graph.induced(sample.nodes).degrees)
    return design


def _followed(sample: Sample) -> tuple[str, ...]:
    """What the sampler followed, unless all links run both ways or weigh the same."""
    if not sample.followed or sample.sampler.startswith("interactions"):
        return sample.followed
    parent = sample.parent
    arcs = parent.arcs(use_direction=sample.use_direction, use_weights=sample.use_weights)
    matters = {
        "direction": len(arcs.indices) < len(parent.graph.indices),
        "weights": len(arcs.weights) > 0 and arcs.weights.min() < arcs.weights.max(),
    }
    return tuple(name for name in sample.followed if matters[name])


def _within_reach(sample: Sample, spec: Spec) -> int:
    """How many of the parent's nodes the sampler could have drawn."""
    graph = sample.parent.graph
    if spec.name in ("nodes", "frontier"):
        return graph.n_nodes
    if "start" in spec.options:
        component = graph.components()
        return int(np.isin(component, np.unique(component[sample.nodes])).sum())
    return int(np.count_nonzero(graph.degrees) + np.count_nonzero(sample.true_degrees == 0))
