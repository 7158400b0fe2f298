"""The design of a sample that a user collected, checked against that sample."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from netsieve.compiled import Counts
from netsieve.errors import InputError
from netsieve.estimates.design import IMPLAUSIBLE, UNKNOWN, Design
from netsieve.network import Graph, Network, label_array
from netsieve.sampling.catalog import SAMPLERS, Spec
from netsieve.sampling.result import are_linked
from netsieve.sampling.seeds import node_numbers, numbering

Degrees: TypeAlias = Mapping[Any, float] | Iterable[tuple[Any, float]] | Iterable[float]

# A crawl may have been restarted now and then.
STRAY_JUMPS = 0.02


def stated_design(
    network: Network,
    spec: Spec,
    *,
    n_nodes: int | None = None,
    fraction: float | None = None,
    degrees: Degrees | None = None,
    visits: Iterable[Any] | None = None,
    use_direction: bool | None = None,
    use_weights: bool = False,
) -> Design:
    """The design that a user describes. With `use_direction` None, the sample tells."""
    visited = None if visits is None else list(_collection(visits, "visits"))
    stated = None if degrees is None else _by_label(degrees, network.labels.tolist())
    if spec.options.get("keep") == "all" and network.crawled is None:
        network = _with_crawled(network, visited or stated)
    design = Design.of_drawn_nodes(network, spec)
    if visited is not None:
        design = _with_visits(design, spec, visited)
    if use_direction is None:
        use_direction = _follows_direction(design, spec)
    followed = ("direction",) * bool(use_direction) + ("weights",) * bool(use_weights)
    if followed:
        return replace(design, followed=followed).amended(n_nodes, fraction)
    # An edge list leaves out the sampled nodes that have no link, unless they have a loop.
    lists_unlinked = not np.bincount(network.interactions.ends, minlength=network.n_nodes).all()
    may_lack_nodes = spec.name in ("nodes", "rnd") and not lists_unlinked and design.degrees is None
    if stated is not None:
        design = _with_degrees(design, stated, may_lack_nodes)
    elif may_lack_nodes and design.graph.n_links:
        linked = np.flatnonzero(design.graph.degrees).astype(np.int32)
        design = replace(design, labels=design.labels[linked], graph=design.graph.induced(linked))
    design = _with_links_kept(design.amended(n_nodes, fraction))
    if design.degrees is not None and design.graph.n_nodes > network.n_nodes:
        _require_drawn(design, design.degrees, network.n_nodes)
    return design


def _with_crawled(network: Network, crawled: Iterable[Any] | None) -> Network:
    if crawled is None:
        raise InputError(
            "with keep=all, say which nodes were crawled: give their visits or degrees, "
            "or read the file with crawled= (--crawled)"
        )
    flags = np.zeros(network.n_nodes, np.bool_)
    flags[node_numbers(network.labels, crawled, "the list of crawled nodes")] = True
    return Network(
        network.labels,
        network.interactions,
        origin=network.origin,
        attributes=network.attributes,
        modes=network.modes,
        crawled=flags,
    )


def _with_visits(design: Design, spec: Spec, visited: list[Any]) -> Design:
    family = SAMPLERS[spec.name].family
    if family not in ("walks", "traversals"):
        raise InputError(f"visits belong to a walk or a crawl, and {spec.name} is neither")
    visits = node_numbers(design.labels, visited, "the list of visits")
    if family == "traversals":
        visits = visits[np.sort(np.unique(visits, return_index=True)[1])]
        if len(visits) < len(design.labels):
            raise InputError(
                f"the visits name {len(visits):,} of the sample's {len(design.labels):,} nodes; if "
                f"the others were only seen from afar, name the sampler {spec.name}:keep=all"
            )
    return replace(design, visits=visits)


def _follows_direction(design: Design, spec: Spec) -> bool:
    """Whether a sample of one-way links looks as if its collector could not go against them."""
    network, family = design.network, SAMPLERS[spec.name].family
    if not network.directed or not (family in ("walks", "traversals") or design.keep == "all"):
        return False
    arcs = network.arcs(use_direction=True)
    if len(arcs.indices) == len(network.graph.indices):
        return False
    sources = arcs.sources()
    if network.crawled is not None and not network.crawled.all():
        return bool(network.crawled[sources].all())
    if design.visits is None:
        # A crawl along the links leaves none but its seeds without a link that leads there.
        return len(np.unique(arcs.indices)) >= (1 - STRAY_JUMPS) * network.n_nodes - 1
    if family == "walks" and spec.name != "frontier":
        steps = np.column_stack((design.visits[:-1], design.visits[1:]))
        along, back = are_linked(arcs, steps), are_linked(arcs, steps[:, ::-1])
        return bool((back & ~along).sum() < STRAY_JUMPS * (along & ~back).sum())
    first_visit = np.full(network.n_nodes, len(design.visits))
    np.minimum.at(first_visit, design.visits, np.arange(len(design.visits)))
    led_to = np.unique(arcs.indices[first_visit[sources] < first_visit[arcs.indices]])
    return len(led_to) >= (1 - STRAY_JUMPS) * network.n_nodes - spec.options.get("walkers", 1)


def _with_degrees(design: Design, stated: dict[Any, int], may_lack_nodes: bool) -> Design:
    number, labels, graph = numbering(design.labels), design.labels.tolist(), design.graph
    if may_lack_nodes:
        # A drawn node with no link in the sample may be named here alone.
        labels += [label for label in stated if label not in number]
        number |= {label: node for node, label in enumerate(labels) if node >= graph.n_nodes}
        graph = Graph(np.pad(graph.indptr, (0, len(labels) - graph.n_nodes), "edge"), graph.indices)
    stated = {label: degree for label, degree in stated.items() if label in number}
    degrees = np.full(len(labels), UNKNOWN) if design.degrees is None else design.degrees.copy()
    degrees[[number[label] for label in stated]] = list(stated.values())
    for node in np.flatnonzero((degrees != UNKNOWN) & (degrees < graph.degrees))[:1]:
        raise InputError(
            f"node {labels[node]!r} has {graph.degrees[node]:,} neighbours in the sample, "
            f"but a true degree of {degrees[node]:,}"
        )
    if design.visits is not None:
        for node in design.visits[degrees[design.visits] == UNKNOWN][:1]:
            raise InputError(f"the visited node {labels[node]!r} has no true degree")
    return replace(design, labels=label_array(labels), graph=graph, degrees=degrees)


def _with_links_kept(design: Design) -> Design:
    """What the sample shows of the links that were kept overrules the sampler's default."""
    graph, spec, visits = design.graph, design.spec, design.visits
    if spec is None or design.degrees is None or design.keep == "all":
        return design
    family = SAMPLERS[spec.name].family
    if family == "traversals" and design.keep == "tree" and graph.n_links >= graph.n_nodes:
        return replace(design, spec=spec.keeping("induced"))
    if family == "walks" and design.keep == "induced" and visits is not None:
        walked = Graph.from_links(graph.n_nodes, np.column_stack((visits[:-1], visits[1:])))
        if are_linked(walked, design.links).all() and (graph.degrees < design.degrees).any():
            return replace(design, spec=spec.keeping("picked"))
    return design


def _require_drawn(design: Design, degrees: Counts, n_listed: int) -> None:
    """Refuse degrees of nodes that were not drawn, which show as hubs without a sampled link."""
    fraction = design.fraction or (len(degrees) / design.n_nodes if design.n_nodes else 0)
    if design.spec is not None and design.spec.name == "rnd" and fraction < 1:
        fraction /= 2  # a hub's neighbours may all be leaves, which rnd seldom draws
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
