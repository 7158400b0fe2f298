"""How a sample was drawn, and what its collector saw beside its links."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError, require_count
from netsieve.network import Graph, Network
from netsieve.network.triangles import link_triangles
from netsieve.sampling.catalog import SAMPLERS, Spec, parse_sampler
from netsieve.sampling.draw import require_fraction
from netsieve.sampling.result import Sample, are_linked
from netsieve.sampling.seeds import node_numbers, numbering

Degrees: TypeAlias = Mapping[Any, float] | Iterable[tuple[Any, float]] | Iterable[float]

UNKNOWN = -1
IMPLAUSIBLE = 1e-4
# Past these, powers of the chance of being drawn leave the range of a float.
LEAST_FRACTION, MOST_NODES = 1e-15, 10**15


@dataclass(frozen=True, eq=False)
class Design:
    """A sample's graph with all that is known of its drawing.

    `n_nodes` counts the nodes that could have been drawn, and `fraction` is the share of nodes,
    links or interactions that were. `degrees` are those in the original, or `UNKNOWN`. `spec` is
    None for a user's own function.
    """

    graph: Graph
    spec: Spec | None
    n_nodes: int | None = None
    fraction: float | None = None
    degrees: Counts | None = None
    visits: Nodes | None = None
    forced_moves: int = 0
    followed: tuple[str, ...] = ()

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


def sums_by(keys: Nodes | Counts, values: Floats, n_keys: int) -> Floats:
    """The sum of the values that have each key from 0 to n_keys − 1."""
    return np.asarray(np.bincount(keys, values, n_keys), np.float64)


def design_of(sample: Sample) -> Design:
    """The design of a sample that netsieve drew. Of the parent it keeps sizes and degrees."""
    parent, spec = sample.parent, sample.spec
    if spec is None:
        return Design(sample.graph, None)
    n_nodes, fraction = parent.n_nodes, None
    if spec.name == "nodes":
        fraction = sample.n_nodes / n_nodes
    elif spec.name == "interactions":
        return Design(sample.graph, spec, None, sample.n_interactions / parent.n_interactions)
    elif SAMPLERS[spec.name].family == "links" and spec.options["keep"] == "picked":
        fraction = sample.n_links / parent.n_links
    elif sample.visits is not None and spec.name != "frontier":
        component = parent.graph.components()
        n_nodes = int(np.isin(component, np.unique(component[sample.nodes])).sum())
    return Design(
        sample.graph,
        spec,
        n_nodes,
        fraction,
        sample.true_degrees,
        sample.visits,
        sample.forced_moves,
        sample.followed,
    )


def stated_design(
    network: Network,
    sampler: str,
    n_nodes: int | None,
    fraction: float | None,
    degrees: Degrees | None,
    visits: Iterable[Any] | None,
) -> Design:
    """The design of a sample that a user collected, checked against that sample."""
    spec = parse_sampler(sampler)
    graph, true_degrees, steps = network.graph, None, None
    number = numbering(network)
    labels = network.labels.tolist()
    # An edge list leaves out the sampled nodes that have no link, unless they have a loop.
    ends = np.bincount(network.interactions.ends, minlength=network.n_nodes)
    lists_unlinked = not ends.all()
    if degrees is None and spec.name == "nodes" and not lists_unlinked and graph.n_links:
        graph = graph.induced(np.flatnonzero(graph.degrees).astype(np.int32))
    if degrees is not None:
        stated = _by_label(degrees, labels)
        if spec.name != "nodes" or lists_unlinked:
            stated = {label: degree for label, degree in stated.items() if label in number}
        # A uniform node with no link in the sample may be named here alone.
        labels += [label for label in stated if label not in number]
        number |= {label: node for node, label in enumerate(labels) if node >= graph.n_nodes}
        graph = Graph(np.pad(graph.indptr, (0, len(labels) - graph.n_nodes), "edge"), graph.indices)
        true_degrees = np.full(len(labels), UNKNOWN)
        true_degrees[[number[label] for label in stated]] = list(stated.values())
        for node in np.flatnonzero((true_degrees != UNKNOWN) & (true_degrees < graph.degrees))[:1]:
            raise InputError(
                f"node {labels[node]!r} has {graph.degrees[node]:,} neighbours in the sample, "
                f"but a true degree of {true_degrees[node]:,}"
            )
    if visits is not None:
        if SAMPLERS[spec.name].family != "walks":
            raise InputError(f"visits belong to a walk, and {spec.name} is not one")
        steps = node_numbers(network, _collection(visits, "visits"), "the list of visits")
        if true_degrees is not None:
            for node in steps[true_degrees[steps] == UNKNOWN][:1]:
                raise InputError(f"the visited node {labels[node]!r} has no true degree")
            spec = _with_links_kept(spec, graph, steps, true_degrees)
    design = Design(graph, spec, degrees=true_degrees, visits=steps).amended(n_nodes, fraction)
    if true_degrees is not None and graph.n_nodes > network.n_nodes:
        _require_drawn(design, true_degrees, network.n_nodes)
    return design


def _require_drawn(design: Design, degrees: Counts, n_listed: int) -> None:
    """Refuse degrees of nodes that were not drawn, which show as hubs without a sampled link."""
    fraction = design.fraction or (len(degrees) / design.n_nodes if design.n_nodes else 0)
    # A drawn node of degree d lacks a link with chance (1 − fraction)^d, whatever the network.
    by_degree = np.argsort(-degrees)[: np.count_nonzero(degrees > 0)]
    expected = np.cumsum((1 - fraction) ** degrees[by_degree])
    unlinked = np.cumsum(by_degree >= n_listed)
    if (expected < np.where(unlinked < 10, IMPLAUSIBLE, 0.1) * unlinked).any():
        raise InputError(
            "the degrees name well-linked nodes that have no link in the sample; "
            "give those of the drawn nodes only"
        )


def _collection(value: Any, name: str) -> Any:
    if isinstance(value, str | PathLike) or not isinstance(value, Iterable):
        raise InputError(f"{name} must be a collection, not {value!r}")
    return value


def _by_label(degrees: Any, labels: list[Any]) -> dict[Any, int]:
    if hasattr(degrees, "columns"):  # a data frame
        degrees = zip(*(degrees[name].to_list() for name in degrees.columns), strict=True)
    items = list(degrees.items() if hasattr(degrees, "items") else _collection(degrees, "degrees"))
    if items and np.isscalar(items[0]):
        if len(items) != len(labels):
            raise InputError(
                f"there are {len(items):,} degrees for {len(labels):,} nodes; "
                "give a mapping from label to degree"
            )
        items = list(zip(labels, items, strict=True))
    stated: dict[Any, int] = {}
    for item in items:
        try:
            label, degree = (x.item() if isinstance(x, np.generic) else x for x in item)
            hash(label)
        except (TypeError, ValueError):
            raise InputError(
                f"each of the degrees must be a label and a number, not {item!r:.80}"
            ) from None
        if not (isinstance(degree, int | float) and 0 <= degree < 2**31 and degree % 1 == 0):
            raise InputError(f"the degree of node {label!r} must be a whole number, not {degree!r}")
        if stated.setdefault(label, int(degree)) != degree:
            raise InputError(f"node {label!r} has two degrees, {stated[label]} and {degree:g}")
    return stated


def _with_links_kept(spec: Spec, graph: Graph, visits: Nodes, degrees: Counts) -> Spec:
    """A sample with no link but those walked is not taken to hold all links among its nodes."""
    walked = Graph.from_links(graph.n_nodes, np.column_stack((visits[:-1], visits[1:])))
    only_walked = are_linked(walked, graph.links()).all() and (graph.degrees < degrees).any()
    if only_walked and spec.options["keep"] == "induced":
        return Spec(spec.name, spec.options | {"keep": "picked"})
    return spec
