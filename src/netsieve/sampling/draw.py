"""Draw a sample with a named sampler or with a user's own function."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from netsieve.errors import InputError, require_count
from netsieve.io import NetworkLike, as_network
from netsieve.network import Network
from netsieve.sampling.catalog import SAMPLERS, parse_sampler
from netsieve.sampling.result import Picked, Sample, are_linked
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
    rng: RngLike = None,
    **options: Any,
) -> Sample:
    """Draw `size` nodes of a network, or a `fraction` of them (by default 15%, rounded).

        `sampler` is a name in `SAMPLERS`, with options as keywords or in the name (`"ffs:p=0.5"`).
        It may also be a function `(network, size, rng)` that returns labels, whose links are then
        induced, or a part of the network. Link samplers may give one node more than asked, and
        `interactions` counts interactions instead of nodes.

        >>> from netsieve.io import NetworkLike, as_network
    from netsieve.network import Interactions
        >>> ring = Network("abcdef", Interactions(np.int32([0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0])))
        >>> sample(ring, "bfs", size=3, start="a").labels.tolist()
        ['a', 'b', 'f']

        Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
        information networks", Physica A 432 (2015), section 2.
    """
    network = as_network(network)
    seed = seed_from(rng)
    generator = stream(seed, "sample")
    if callable(sampler):
        name = check_sampler(sampler)
        returned = sampler(network, _size(network, "nodes", fraction, size), generator, **options)
        return Sample(
            network, _picked_by_user(network, returned, f"the sampler {name}"), name, seed
        )
    spec = parse_sampler(sampler, **options)
    size = _size(network, spec.options.get("unit", "nodes"), fraction, size)
    picked = SAMPLERS[spec.name].draw(network, size, generator, **spec.options)
    return Sample(network, picked, spec, seed)


def check_sampler(sampler: SamplerLike) -> str:
    """Refuse a bad sampler before any work is done, and return its standard name."""
    if callable(sampler):
        return getattr(sampler, "__name__", type(sampler).__name__)
    return str(parse_sampler(sampler))


def _size(network: Network, unit: str, fraction: float | None, size: int | None) -> int:
    unit = "nodes" if unit == "centres" else unit
    total = getattr(network, f"n_{unit}")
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
        nodes = node_numbers(network, returned.labels, source)
        links = nodes[returned.graph.links()]
    elif isinstance(returned, Iterable) and not isinstance(returned, str):
        nodes = node_numbers(network, returned, source)
        if hasattr(returned, "edges"):  # a networkx graph
            ends = (end for u, v in returned.edges() if u != v for end in (u, v))
            links = node_numbers(network, ends, source).reshape(-1, 2)
    else:
        raise InputError(f"{source} must return labels or a network, not {type(returned).__name__}")
    if not len(nodes):
        raise InputError(f"{source} returned no nodes")
    if links is not None and not are_linked(network.graph, links).all():
        raise InputError(f"{source} returned a link that the network does not have")
    return Picked(np.unique(nodes), links)
