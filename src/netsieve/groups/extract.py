"""Find the groups of a network."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np

from netsieve.compiled import Flags
from netsieve.errors import InputError, require_choice, require_count
from netsieve.groups.describing import chosen_groups, taken_groups
from netsieve.groups.finder import Finder, find_groups
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Judge
from netsieve.groups.pairs import Pairs
from netsieve.groups.paper.published import PublishedSettings
from netsieve.groups.paper.rounds import Taken, published_pairs, strong_pairs
from netsieve.groups.proposing.partition import Manner
from netsieve.groups.result import Group, Groups
from netsieve.io import NetworkLike, as_network
from netsieve.network import Network
from netsieve.streams import RngLike, seed_from
from netsieve.workers import Progress, no_progress, thread_map

PROTOCOLS = ("calibrated", "published")
NULLS = ("degrees", "random", "growth", "none")
MOST_EFFORT = 1000


def extract_groups(
    network: NetworkLike,
    *,
    protocol: str = "calibrated",
    max_groups: int | None = None,
    null: str | None = "degrees",
    refine: bool | None = None,
    effort: float = 1.0,
    shuffle: bool = False,
    use_direction: bool = False,
    use_weights: bool = False,
    published: PublishedSettings | None = None,
    workers: int | None = None,
    rng: RngLike = None,
    progress: Progress = no_progress,
) -> Groups:
    """Find the communities, modules, cores and mixtures of a network that are not chance.

    A group is a set of nodes S with the set T that it links to. Groups may overlap and nest, and
    a node may belong to none. At most 1 in 100 networks without structure gives any.

    Parameters
    ----------
    network : network, path, graph, matrix, pairs or data frame
        A two-mode network, and a crawl with unvisited ends, are tested as such.
    protocol : {"calibrated", "published"}
        "published" is the search and test of Blagus et al., for reproducing their paper.
    max_groups : int, optional
        Return only so many, the strongest first.
    null : {"degrees", "random", "growth", None}
        What chance means: random graphs with the same degrees, or only with as many links. The
        edge-growth model is random given its degrees, so "growth" is the same as "degrees". None
        also returns what fails the test. The published protocol has its own null.
    refine : bool, optional
        False gives the pairs that maximize W (see `score_pair`), removing the links of each.
    effort : float
        Each unit above 1 adds a search, up to 1,000. The joint score never falls with it.
    shuffle : bool
        Visit the nodes in random order. By default their links set the order, so that the seed
        does not matter. Shuffled searches show which boundaries could as well lie elsewhere.
    use_direction : bool
        Find senders S and their receivers T, given the in- and out-degrees.
    use_weights : bool
        Find groups that are heavy as well as dense. Repeated links add up.
    published : PublishedSettings, optional
        The settings of the published protocol.
    workers : int, optional
        The number of threads, by default one a core. It never changes the result.
    rng : int or numpy.random.Generator, optional
        The source of randomness.
    progress : callable, optional
        Called now and then with the number of groups so far. An error that it raises ends the work.

    Returns
    -------
    Groups
        The top level by falling evidence, and then the groups inside those.

    Examples
    --------
    >>> import netsieve as ns
    >>> ring = [(i, (i + 1) % 200) for i in range(200)]
    >>> clique = [(u, v) for u in range(0, 200, 25) for v in range(0, u, 25)]
    >>> (group,) = ns.extract_groups(ring + clique, rng=1)
    >>> group.kind, group.S
    ('community', (0, 25, 50, 75, 100, 125, 150, 175))

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", arXiv:1504.03097, section 3.
    """
    protocol, null = require_choice("protocol", protocol, PROTOCOLS), checked_null(null)
    seeks_w = protocol == "published" or (refine is not None and not refine)
    _check_options(protocol, null, refine, effort, published)
    if seeks_w and (use_direction or use_weights):
        raise InputError("the searches for W cannot use direction or weights; the default one can")
    network = as_network(network)
    n_links = network.graph.n_links
    most = n_links if max_groups is None else min(require_count("max_groups", max_groups), n_links)
    seed = seed_from(rng)
    judge = Judge(
        network,
        use_direction,
        use_weights,
        keep_degrees=null != "random" or protocol == "published",
    )
    taken: list[Taken] = []
    score = None

    def pause() -> None:
        # A caller cancels by raising from `progress`, so long searches must call it too.
        progress("groups", len(taken), max_groups)

    def passes(pairs: Pairs) -> Flags:
        return judge.evidence(pairs) >= REAL_EVIDENCE

    with thread_map(workers) as mapped:

        def run(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            for outcome in mapped(task, items):
                pause()
                yield outcome

        pause()
        if seeks_w or not n_links:
            graph, settings = network.graph, published or PublishedSettings()
            for pair in (
                published_pairs(graph, settings, bool(null), most, seed, run)
                if protocol == "published"
                else strong_pairs(graph, passes if null else None, most, float(effort), seed, run)
            ):
                taken.append(pair)
                pause()
            groups = taken_groups(network, judge, taken)
        else:
            manner = Manner(judge.court.keep_degrees, float(effort), shuffle, pause)
            judge, chosen, score = find_groups(Finder(judge, bool(null), manner, seed, run))
            groups = chosen_groups(network, judge, chosen.strongest(most))

    ignored = unused(network, use_direction, use_weights)
    stopped = _why_no_more(network, groups, max_groups, null, ignored)
    stopped += "" if protocol == "published" else crawl_remark(judge)
    null = "random" if null and protocol == "published" else null
    return Groups(
        tuple(groups),
        protocol,
        null,
        seed,
        stopped,
        ignored,
        score,
        network,
        use_direction,
        use_weights,
    )


def checked_null(null: str | None) -> str | None:
    """The standard name of a null, or None for "none"."""
    name = "none" if null is None else require_choice("null", null, NULLS)
    return None if name == "none" else name


def crawl_remark(judge: Judge) -> str:
    """What to add to a sentence, if the network was taken for a crawl."""
    return (
        f"; {judge.n_unvisited:,} nodes have no links among them, so they were taken for the "
        "unvisited ends of a crawl (--crawled says which nodes were visited)"
    ) * bool(judge.n_unvisited)


def unused(network: Network, use_direction: bool, use_weights: bool) -> tuple[str, ...]:
    """Which of "direction" and "weights" a network has, and was not asked to use."""
    used = {"direction": use_direction, "weights": use_weights}
    return tuple(name for name in network.ignored_by_graph if not used.get(name))


def _check_options(
    protocol: str, null: str | None, refine: bool | None, effort: object, published: object
) -> None:
    if not isinstance(effort, Real) or not 0 < float(effort) <= MOST_EFFORT:
        raise InputError(f"effort must be above 0 and at most {MOST_EFFORT}, not {effort!r}")
    if protocol == "published" and (refine or effort != 1 or null == "growth"):
        raise InputError("refine, effort and the other nulls need the calibrated protocol")
    if protocol == "calibrated" and published is not None:
        raise InputError("the published search's settings need the published protocol")


def _why_no_more(
    network: Network,
    groups: list[Group],
    max_groups: int | None,
    null: str | None,
    ignored: tuple[str, ...],
) -> str:
    n_links, n_linked = network.graph.n_links, np.count_nonzero(network.degrees)
    if len(groups) == max_groups:
        return "that many were asked for"
    if not groups and "weights" in ignored and 2 * n_links == n_linked * (n_linked - 1):
        return "every pair is linked, so only the weights could show any (--use-weights)"
    if all(group.in_remainder for group in groups) and n_links == sum(
        group.links_removed for group in groups
    ):
        return "no links are left"
    return "chance explains the rest" if null else "the search found no more"
