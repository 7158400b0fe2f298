"""Draw a sample with a named sampler or with a user's own function."""

import inspect
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from netsieve.errors import InputError, require_count
from netsieve.io import NetworkLike, as_network
from netsieve.network import Network
from netsieve.sampling.catalog import SAMPLERS, parse_sampler
from netsieve.sampling.picked import Picked
from netsieve.sampling.result import Sample, are_linked
from netsieve.sampling.routes import Routes
from netsieve.sampling.seeds import node_numbers
from netsieve.streams import RngLike, seed_from, stream

DEFAULT_FRACTION = 0.15

SamplerLike: TypeAlias = str | Callable[..., Network | Iterable[Any]]


def sample(
    network: NetworkLike,
    sampler: SamplerLike,
    *,
    fraction: float | None = None,
    size: int | None = None,
    use_direction: bool = False,
    use_weights: bool = False,
    rng: RngLike = None,
    **options: Any,
) -> Sample:
    """Draw part of a network.

    Parameters
    ----------
    network : network-like
        A `Network`, a path, another library's graph, an array of pairs or a data frame.
    sampler : str or callable
        A name in `SAMPLERS`, which may carry options, as in ``"ffs:p=0.5"``. Or a function
        ``(network, size, rng)`` that returns labels, whose links are then kept, or a part of the
        network. It also gets `use_direction` and `use_weights` if it has such parameters.
    fraction : float, optional
        The share of the nodes to draw, rounded. The default is 0.15.
    size : int, optional
        The number of nodes to draw, in place of `fraction`. Link samplers may give one more, and
        ``"interactions"`` counts interactions.
    use_direction : bool, default False
        Follow links only from source to target. At a dead end, a walk jumps to a uniform node, and
        a crawl goes on from a new uniform seed.
    use_weights : bool, default False
        Choose links in proportion to their weights. Repeats of a link add up.
    rng : int or numpy.random.Generator, optional
        The same seed gives the same sample, whatever the order of the network's rows.
    **options
        The sampler's own options. ``keep="all"`` keeps every link of the drawn nodes, as a crawler
        does, and marks the far ends as false in ``crawled``.

    Returns
    -------
    Sample
        A network with the original's labels and attributes, and a record of how it was drawn.

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", Physica A 432 (2015), section 2.

    Examples
    --------
    >>> import netsieve as ns
    >>> ring = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e"), ("e", "a")]
    >>> ns.sample(ring, "bfs", size=3, start="a").labels.tolist()
    ['a', 'b', 'e']
    >>> crawl = ns.sample(ring, "bfs", size=1, start="a", keep="all")
    >>> crawl.labels.tolist(), crawl.crawled.tolist()
    (['a', 'b', 'e'], [True, False, False])
    """
    network = as_network(network)
    seed = seed_from(rng)
    generator = stream(seed, "sample")
    if callable(sampler):
        name = check_sampler(sampler)
        asked = {"use_direction": use_direction, "use_weights": use_weights}
        options |= {key: True for key, on in asked.items() if on and _takes(sampler, key)}
        size = _size(Routes(network), "nodes", fraction, size)
        returned = sampler(network, size, generator, **options)
        picked = _picked_by_user(network, returned, f"the sampler {name}")
        return Sample(network, picked, name, seed)
    spec = parse_sampler(sampler, **options)
    chosen = SAMPLERS[spec.name]
    # What a sampler does not follow must still make sense for this network.
    routes = Routes(network, use_direction=use_direction, use_weights=use_weights)
    # Direction also decides which links are a node's own.
    use_direction = routes.directed and (
        "direction" in chosen.follows or spec.options.get("keep") == "all"
    )
    use_weights = routes.weighted and "weights" in chosen.follows
    if (use_direction, use_weights) != (routes.directed, routes.weighted):
        routes = Routes(network, use_direction=use_direction, use_weights=use_weights)
    size = _size(routes, spec.options.get("unit", "nodes"), fraction, size)
    picked = chosen.draw(routes, size, generator, **spec.options)
    return Sample(network, picked, spec, seed, use_direction=use_direction, use_weights=use_weights)


def check_sampler(sampler: SamplerLike) -> str:
    """Refuse a bad sampler before any work is done, and return its standard name."""
    if callable(sampler):
        return getattr(sampler, "__name__", type(sampler).__name__)
    return str(parse_sampler(sampler))


def _takes(function: Callable[..., Any], name: str) -> bool:
    return name in inspect.signature(function).parameters


def _size(routes: Routes, unit: str, fraction: float | None, size: int | None) -> int:
    unit = "nodes" if unit == "centres" else unit
    if unit == "interactions":
        total = len(routes.network.interactions.positive())
    else:
        total = routes.n_links if unit == "links" else routes.n_nodes
    if not total:
        raise InputError(f"the network has no {unit} to sample")
    if size is None:
        fraction = DEFAULT_FRACTION if fraction is None else require_fraction(fraction)
        size = round(fraction * total)
        if not size:
            raise InputError(
                f"a fraction of {fraction:g} of {total:,} {unit} rounds to none; "
                "give a larger fraction or a size"
            )
    elif fraction is not None:
        raise InputError("give a fraction or a size, not both")
    if require_count("size", size) > total:
        raise InputError(f"cannot sample {size:,} {unit}: the network has only {total:,} {unit}")
    return int(size)


def require_fraction(fraction: object) -> float:
    """Return a sampling fraction as a float, or refuse it."""
    if isinstance(fraction, bool) or not isinstance(fraction, Real) or not 0 < float(fraction) <= 1:
        raise InputError(f"fraction must be above 0 and at most 1, not {fraction!r}")
    return float(fraction)


def _picked_by_user(network: Network, returned: Any, source: str) -> Picked:
    if isinstance(returned, Sample) and returned.parent is network:
        return returned._picked
    links = None
    if getattr(getattr(returned, "dtype", None), "kind", None) == "b":
        raise InputError(f"{source} must return labels, not a mask; return network.labels[mask]")
    if isinstance(returned, Network):
        nodes = node_numbers(network.labels, returned.labels, source)
        links = nodes[returned.graph.links()]
    elif isinstance(returned, Iterable) and not isinstance(returned, str):
        nodes = node_numbers(network.labels, returned, source)
        if hasattr(returned, "edges"):  # a networkx graph
            ends = (end for u, v in returned.edges() if u != v for end in (u, v))
            links = node_numbers(network.labels, ends, source).reshape(-1, 2)
    else:
        raise InputError(f"{source} must return labels or a network, not {type(returned).__name__}")
    if not len(nodes):
        raise InputError(f"{source} returned no nodes")
    if links is not None and not are_linked(network.graph, links).all():
        raise InputError(f"{source} returned a link that the network does not have")
    return Picked(np.unique(nodes), links)
