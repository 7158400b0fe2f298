"""Extract the groups of a network, after Šubelj, Blagus and Bajec."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np

from netsieve.errors import InputError, require_choice, require_count
from netsieve.groups.null_grid import GridNull
from netsieve.groups.nulls import ModelNull, Null, PublishedNull
from netsieve.groups.objective import IN_S, IN_T
from netsieve.groups.published import PublishedSettings
from netsieve.groups.random_graphs import degree_model, growth_model
from netsieve.groups.result import Group, Groups, Pair
from netsieve.groups.rounds import Extraction, calibrated_groups, pair_of, published_groups
from netsieve.io import NetworkLike, as_network
from netsieve.streams import RngLike, seed_from
from netsieve.workers import Mapper, Progress, no_progress, thread_map

PROTOCOLS = ("calibrated", "published")
NULLS = ("random", "degrees", "growth")
MOST_EFFORT = 1000


def extract_groups(
    network: NetworkLike,
    *,
    protocol: str = "calibrated",
    max_groups: int | None = None,
    null: str | None = "random",
    refine: bool | None = None,
    effort: float = 1.0,
    published: PublishedSettings | None = None,
    workers: int | None = None,
    rng: RngLike = None,
    progress: Progress = no_progress,
) -> Groups:
    """Find the communities, modules and mixtures of a network, strongest first.

    A group is a set of nodes S with the set T that it links to. Each round finds the pair with
    the highest W (see `score_pair`), stops if random graphs do as well, and otherwise removes the
    links between S and T. Groups may overlap and nest.

    Args:
        network: The network. Direction, weights, loops and repeats are ignored.
        protocol: "calibrated" searches hard, tests at a true 1% level and then reads each
            group's shape. "published" is the paper's search and test, for reproducing it.
        max_groups: Stop after this many groups.
        null: The random graphs to beat. "random" is G(n, m); "degrees" keeps every degree;
            "growth" is the fitted edge-growth model; None tests nothing.
        refine: Whether to read the shape. By default the calibrated protocol does.
        effort: Scales the calibrated search, in the network and in its null alike.
        published: The settings of the published protocol.
        workers: The number of threads, by default one a core. It never changes the result.
        rng: A seed or a NumPy generator.
        progress: Called with the number of groups so far. An error that it raises ends the work.

    >>> import netsieve as ns
    >>> ring = [(i, (i + 1) % 200) for i in range(200)]
    >>> clique = [(u, v) for u in range(0, 200, 25) for v in range(0, u, 25)]
    >>> (group,) = ns.extract_groups(ring + clique, rng=1)
    >>> group.kind, group.S
    ('community', (0, 25, 50, 75, 100, 125, 150, 175))

    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", section 3.
    """
    network = as_network(network)
    protocol = require_choice("protocol", protocol, PROTOCOLS)
    null = None if null is None else require_choice("null", null, NULLS)
    if not isinstance(effort, Real) or not 0 < effort <= MOST_EFFORT:
        raise InputError(f"effort must be above 0 and at most {MOST_EFFORT}, not {effort!r}")
    if protocol == "published" and (refine or effort != 1 or null not in (None, "random")):
        raise InputError("refine, effort and the other nulls need the calibrated protocol")
    if protocol == "calibrated" and published is not None:
        raise InputError("the published search's settings need the published protocol")
    n_links = network.n_links
    most_groups = n_links if max_groups is None else require_count("max_groups", max_groups)
    seed = seed_from(rng)

    groups: list[Group] = []
    with thread_map(workers) as mapped:

        def run(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            # A caller cancels by raising from `progress`, so long searches must call it too.
            for outcome in mapped(task, items):
                progress("groups", len(groups), max_groups)
                yield outcome

        settings = (published or PublishedSettings()) if protocol == "published" else None
        test = _make_null(null, settings, float(effort), seed, run)
        job = Extraction(network.graph, network.labels, test, min(most_groups, n_links), seed, run)
        progress("groups", 0, max_groups)
        for group in (
            published_groups(job, settings)
            if settings
            else calibrated_groups(job, float(effort), refine is None or bool(refine))
        ):
            groups.append(group)
            progress("groups", len(groups), max_groups)

    if sum(group.links_removed for group in groups) == n_links:
        stopped = "no links are left"
    elif len(groups) == max_groups:
        stopped = "that many were asked for"
    elif null:
        stopped = "random graphs do as well as the best pair left"
    else:
        stopped = "the search found no further linked pair"
    return Groups(tuple(groups), protocol, null, seed, stopped, network.ignored_by_graph)


def score_pair(network: NetworkLike, S: Iterable[Any], T: Iterable[Any]) -> Pair:
    """Score two sets of labels of your own: their W, τ, kind and link counts.

    With s and t their sizes, n the number of nodes that have a link, and μ = 2st / (s + t),
    W = μ (n − μ) · [L(S, T) / st − L(S, not T) / s(n − t)], where L counts linked ordered pairs.

    >>> import netsieve as ns
    >>> pair = ns.score_pair([(1, 3), (1, 4), (2, 3), (2, 4), (4, 5)], [1, 2], [3, 4])
    >>> pair.kind, pair.links, pair.W
    ('module', 4, 6.0)
    """
    network = as_network(network)
    linked = np.flatnonzero(network.degrees)
    numbers = dict(zip(network.labels[linked].tolist(), linked.tolist(), strict=True))
    role = np.zeros(network.n_nodes, np.int32)
    for name, labels, side in (("S", S, IN_S), ("T", T, IN_T)):
        for label in labels:
            if label not in numbers:
                raise InputError(f"{name} holds {label!r}, which is not a node with a link")
            role[numbers[label]] |= side
        if not 0 < np.count_nonzero(role & side) < len(linked):
            raise InputError(f"{name} must hold some, but not all, of the nodes that have a link")
    return pair_of(network.graph, role, len(linked), network.labels)


def _make_null(
    name: str | None, settings: PublishedSettings | None, effort: float, seed: int, run: Mapper
) -> Null | None:
    if name is None:
        return None
    if settings:
        return PublishedNull(settings, seed, run)
    if name == "random":
        return GridNull(effort, run)
    return ModelNull(degree_model if name == "degrees" else growth_model, effort, seed, run)
