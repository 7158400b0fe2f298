"""Turn pairs of node numbers into the groups that users see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.groups.claims import claims_of
from netsieve.groups.finder import Chosen
from netsieve.groups.judging.evidence import Judge
from netsieve.groups.judging.members import log_odds_of_members
from netsieve.groups.pairs import IN_BOTH, IN_S, Pairs, offsets_of
from netsieve.groups.paper.objective import is_better_turned, objective
from netsieve.groups.paper.rounds import Taken
from netsieve.groups.result import Group, Pair
from netsieve.network import Network


class Counted(NamedTuple):
    """For each pair: the n in W, L(S, T), the degrees in S summed, and the links that it took."""

    n_nodes: Counts
    links: Counts
    volume: Counts
    links_removed: Counts


def chosen_groups(network: Network, judge: Judge, chosen: Chosen) -> list[Group]:
    """The default search's groups, each the way round that has the higher W."""
    pairs = chosen.pairs
    counted = _counted(network, judge, pairs)
    if (judge.arena.roles == IN_BOTH).all():
        t_volume = pairs.summed(network.degrees[pairs.nodes] * (pairs.roles >> 1))
        s, t = pairs.side_sizes()
        with np.errstate(divide="ignore", invalid="ignore"):
            turned = is_better_turned(
                counted.n_nodes, s, t, counted.links, counted.volume, t_volume
            )
        swaps = turned[pairs.owners()] & (pairs.roles != IN_BOTH)
        pairs = pairs._replace(roles=np.where(swaps, pairs.roles ^ IN_BOTH, pairs.roles))
        counted = counted._replace(volume=np.where(turned, t_volume, counted.volume))
    families = list(zip(chosen.parents.tolist(), chosen.evidence_in_parent.tolist(), strict=True))
    return _groups(network, judge, pairs, counted, chosen.evidence, families=families)


def given_groups(network: Network, judge: Judge, pairs: Pairs) -> list[Group]:
    """Any pairs as they are, judged in the whole network."""
    return _groups(network, judge, pairs, _counted(network, judge, pairs), judge.evidence(pairs))


def taken_groups(network: Network, judge: Judge, taken: Sequence[Taken]) -> list[Group]:
    """The pairs of a search for W, scored as it met them and judged in the whole network."""
    if not taken:
        return []
    nodes, roles, *counts, thresholds = zip(*taken, strict=True)
    offsets = offsets_of(np.array([len(members) for members in nodes]))
    pairs = Pairs(offsets, np.concatenate(nodes), np.concatenate(roles))
    counted = Counted(*map(np.array, counts))
    return _groups(network, judge, pairs, counted, judge.evidence(pairs), thresholds=thresholds)


def _counted(network: Network, judge: Judge, pairs: Pairs) -> Counted:
    arena, graph = judge.arena, network.graph
    n_nodes = np.full(pairs.n_pairs, np.count_nonzero(graph.degrees))
    if arena.directed:
        graph, pairs = arena.graph, arena.placed(pairs)
    claims = claims_of(graph, pairs)
    volume = pairs.summed(graph.degrees[pairs.nodes] * (pairs.roles & IN_S))
    return Counted(n_nodes, claims.links, volume.astype(np.int64), claims.taken)


def _groups(
    network: Network,
    judge: Judge,
    pairs: Pairs,
    counted: Counted,
    evidence: Floats,
    *,
    families: Sequence[tuple[int, float]] | None = None,
    thresholds: Sequence[float | None] | None = None,
) -> list[Group]:
    s, t = pairs.side_sizes()
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = objective(counted.n_nodes, s, t, counted.links, counted.volume)
    log_odds, ends = log_odds_of_members(judge.arena, pairs), pairs.offsets.tolist()
    columns = (
        s + t - pairs.sizes,
        np.where(t < counted.n_nodes, scores, np.nan),
        counted.links,
        (counted.volume - counted.links).astype(np.int64),
        counted.n_nodes,
        counted.links_removed,
        evidence,
    )
    rows = zip(pairs.sides(), *(column.tolist() for column in columns), strict=True)
    groups: list[Group] = []
    for place, (sides, overlap, W, links, links_out, n_nodes, removed, weight) in enumerate(rows):
        s_nodes, t_nodes = sides
        pair = (s_nodes, t_nodes, overlap, W, links, links_out, network.labels)
        parent, in_parent = families[place] if families else (-1, None)
        groups.append(
            Group(
                *pair,
                located=Pair(*pair),
                threshold=thresholds[place] if thresholds else None,
                n_nodes=n_nodes,
                links_removed=removed,
                evidence=weight,
                parent=groups[parent] if parent >= 0 else None,
                evidence_in_parent=in_parent if parent >= 0 else None,
                number=place + 1,
                log_odds=log_odds[ends[place] : ends[place + 1]],
                in_remainder=thresholds is not None,
            )
        )
    return groups
