"""Other people's ways to find groups, as functions `(network, rng)` like a user's own."""

import inspect
import random
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats, Nodes
from netsieve.errors import InputError, require_choice
from netsieve.groups.given import as_pairs
from netsieve.groups.pairs import IN_BOTH, Pairs
from netsieve.network import Network
from netsieve.studies.facts import Settings
from netsieve.studies.modularity import louvain

FinderFunction: TypeAlias = Callable[[Network, np.random.Generator], Any]
OURS = "netsieve"

# igraph has one generator for the whole process.
_IGRAPH = threading.Lock()


def _links(network: Network, settings: Settings) -> tuple[Nodes, Floats]:
    arcs = network.arcs(**settings.link_options())
    pairs = np.column_stack((arcs.sources(), arcs.indices))
    once = (pairs[:, 0] < pairs[:, 1]) | settings.use_direction
    return pairs[once], arcs.weights[once]


def _leiden(network: Network, settings: Settings, rng: np.random.Generator) -> Nodes:
    import igraph

    pairs, weights = _links(network, settings)
    graph = igraph.Graph(network.n_nodes, pairs, directed=settings.use_direction)
    with _IGRAPH:
        igraph.set_random_number_generator(random.Random(int(rng.integers(2**53))))
        try:
            found = graph.community_leiden("modularity", weights=weights.tolist(), n_iterations=-1)
        finally:
            igraph.set_random_number_generator(random)
    return np.array(found.membership, np.int32)


def _infomap(network: Network, settings: Settings, rng: np.random.Generator) -> Nodes:
    import infomap

    pairs, weights = _links(network, settings)
    seed = int(rng.integers(1, 2**31))
    search = infomap.Infomap(
        two_level=True, silent=True, directed=settings.use_direction, seed=seed
    )
    search.add_links(zip(*pairs.T.tolist(), weights.tolist(), strict=True))
    modules = search.run().modules()
    parts = np.zeros(network.n_nodes, np.int32)
    parts[list(modules)] = list(modules.values())
    return parts


def _louvain(network: Network, settings: Settings, rng: np.random.Generator) -> Nodes:
    return louvain(network.graph, rng)[1]


class Partitioner(NamedTuple):
    """A method that gives each node a part, and the package that it needs."""

    parts: Callable[[Network, Settings, np.random.Generator], Nodes]
    package: str | None = None


FINDERS = {
    "leiden": Partitioner(_leiden, "igraph"),
    "infomap": Partitioner(_infomap, "infomap"),
    "louvain": Partitioner(_louvain),
}


def checked_finder(finder: str | FinderFunction | None, *, plain_links: bool) -> str | None:
    """Refuse a finder that cannot run, and return its name."""
    if finder is None:
        return None
    if callable(finder):
        name = getattr(finder, "__name__", type(finder).__name__)
        _with_arguments(finder, None, None)
        return "your function" if name in ("<lambda>", "partial", OURS, *FINDERS) else name
    name = require_choice("finder, unless a function,", finder, (OURS, *FINDERS))
    if name == "louvain" and not plain_links:
        raise InputError("the finder louvain uses neither direction nor weights; leiden does")
    if name != OURS and (package := FINDERS[name].package) and not find_spec(package):
        raise InputError(
            f"the finder {name} needs {package}; install it with: pip install {package}"
        )
    return name


def found_by(
    finder: str | FinderFunction, network: Network, settings: Settings, rng: np.random.Generator
) -> Pairs:
    """The groups that a function or one of the `FINDERS` gives, without those of a single node."""
    if not network.graph.n_links:
        return Pairs.of_sides([])
    if callable(finder):
        pairs = _read(_with_arguments(finder, network, rng)(), network)
    else:
        pairs = _of_parts(FINDERS[finder].parts(network, settings, rng), network)
    return pairs.taken(np.flatnonzero((pairs.sizes > 1) & (np.minimum(*pairs.side_sizes()) > 0)))


def _with_arguments(finder: Callable[..., Any], network: Any, rng: Any) -> Callable[[], Any]:
    """The call of a user's finder, which may take its generator by name or not at all."""
    signature = inspect.signature(finder)
    by_name = [((network,), {"rng": rng})] * ("rng" in signature.parameters)
    for arguments, keywords in (*by_name, ((network, rng), {}), ((network,), {})):
        with suppress(TypeError):
            signature.bind(*arguments, **keywords)
            return partial(finder, *arguments, **keywords)
    raise InputError(f"a finder must take (network, rng), not {signature}")


def _read(found: Any, network: Network) -> Pairs:
    if (
        isinstance(found, list | np.ndarray)
        and len(found) == network.n_nodes
        and all(map(np.isscalar, found))
    ):
        return _of_parts(np.asarray(found), network)
    try:
        return Pairs.of_sides(as_pairs(network, found))
    except InputError as error:
        raise InputError(f"the finder gave no usable groups: {error}") from None


def _of_parts(parts: NDArray[Any], network: Network) -> Pairs:
    """Communities from a part for each node, the largest first, without unlinked nodes."""
    linked = np.flatnonzero(network.degrees)
    _, part, sizes = np.unique(parts[linked], return_inverse=True, return_counts=True)
    pairs = Pairs.gathered(len(sizes), part, linked, np.full(len(linked), IN_BOTH))
    return pairs.taken(np.argsort(-sizes, kind="stable"))
