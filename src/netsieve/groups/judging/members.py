"""Judge single nodes: whether each links to a group as its members do, or as others do."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena, Ties
from netsieve.groups.judging.tilt import Records
from netsieve.groups.pairs import COVERS, IN_BOTH, IN_S, IN_T, Pairs, covers, sums

LEAST_LINKS_TO_JOIN = 2
# An outsider also needs this share of the links that a typical member has.
LEAST_SHARE_TO_JOIN = 0.4
# What a pair has for each role: its `holders`, their `volume` and their links `inside`; and the
# same for the members that a holder would be linked to.
BY_ROLE = np.dtype(
    [(name, np.float64) for name in ("holders", "volume", "inside")]
    + [(name, np.float64) for name in ("partners", "their_volume", "their_inside")]
)


class Reach(NamedTuple):
    """For each part and role, the nodes that a holder could be linked to, and their volume."""

    nodes: Counts
    volume: Floats


class Fit(NamedTuple):
    """Each member's log likelihood ratio, and the outsiders who fit as well: pair, node, role."""

    members: Floats
    pair: Nodes
    node: Nodes
    role: Nodes


def fit_of_nodes(arena: Arena, pairs: Pairs, bars: Floats) -> Fit:
    """Weigh the members of each pair, and list outsiders whose log odds exceed their `bars`.

    With no bars, no outsider is looked at.
    """
    rows = 4 * arena.part + arena.roles
    volumes = sums(rows, arena.degrees, 4 * arena.n_parts).reshape(-1, 4)
    reach = Reach(arena.role_counts @ COVERS, volumes @ COVERS)
    return Fit(*_weigh(arena.ties, reach, pairs, arena.parts_of(pairs), bars))


def log_odds_of_members(arena: Arena, pairs: Pairs) -> Floats:
    """For pairs of the network's nodes, the log odds that each member belongs."""
    placed = arena.placed(pairs)
    ratios = fit_of_nodes(arena, placed, np.zeros(0)).members
    keys = pairs.owners() << 32 | pairs.nodes
    places = np.searchsorted(keys, placed.owners() << 32 | arena.origin[placed.nodes])
    ratios = sums(places, ratios, len(keys))
    # The arena lacks the nodes without a link, so they count neither as members nor as outsiders.
    members = pairs.summed(np.bincount(places, minlength=len(keys)) > 0)
    outsiders = len(arena.origin) // (1 + arena.directed) - members
    return ratios + np.log((members + 1) / (outsiders + 1))[pairs.owners()]


@kernel
def _weigh(
    ties: Ties, reach: Reach, pairs: Pairs, parts: Nodes, bars: Floats
) -> tuple[Floats, Nodes, Nodes, Nodes]:
    indptr, n, weighted = ties.indptr, len(ties.roles), len(ties.heft) > 0
    role, near = np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    # Column r of these is about the members that a node of role r would be linked to.
    support, heavy = np.zeros((n, 4), np.int32), np.zeros((n * weighted, 4))
    by_role, ratios = np.zeros(4, BY_ROLE), np.zeros(len(pairs.nodes))
    joiners, n_joiners = np.zeros((3, len(pairs.nodes)), np.int32), 0

    for pair in range(len(parts)):
        part, first = parts[pair], pairs.offsets[pair]
        members = pairs.nodes[first : pairs.offsets[pair + 1]]
        for i in range(len(members)):
            role[members[i]] = pairs.roles[first + i]
        n_near = _count_support(ties, members, role, near, support, heavy)
        density, mean_heft = _sum_up(indptr, members, role, support, heavy, by_role)
        n_nodes = ties.starts[part + 1] - ties.starts[part]
        mean_degree = reach.volume[part, IN_BOTH] / n_nodes
        prior = math.log(max(len(members), 1) / (n_nodes + 1))

        for i in range(len(members) + (n_near if len(bars) else 0)):
            is_member = i < len(members)
            node = members[i] if is_member else near[i - len(members)]
            if not is_member and (role[node] or support[node, IN_BOTH] < LEAST_LINKS_TO_JOIN):
                continue
            degree, possible = indptr[node + 1] - indptr[node], ties.roles[node]
            best, best_role = -np.inf, 0
            for r in range(IN_S, 4):
                tally, found = by_role[r], support[node, r]
                others = tally.partners - (is_member and r == IN_BOTH)
                needed = max(LEAST_LINKS_TO_JOIN, LEAST_SHARE_TO_JOIN * density * others)
                may_join = tally.holders > 0 and possible in (r, IN_BOTH) and found >= needed
                if not (r == role[node] if is_member else may_join):
                    continue
                # The share of an outsider's links that would reach the group by chance.
                by_chance = tally.their_volume - tally.their_inside + 1
                by_chance /= reach.volume[part, possible] - tally.their_inside + 2
                chance = max(
                    max(degree, mean_degree) * by_chance / max(others, 1),
                    (degree - found) / (reach.nodes[part, possible] - tally.partners + 0.5),
                )
                ratio = _binomial_ratio(found, others, density, min(chance, density))
                if is_member:
                    # In a loose group a member's links go with its degree.
                    share = (tally.inside + 0.5) / (tally.volume + 1)
                    ratio = max(ratio, _binomial_ratio(found, degree, share, min(by_chance, share)))
                if weighted:
                    ratio += mean_heft * (heavy[node, r] - found * mean_heft / 2)
                if ratio > best:
                    best, best_role = ratio, r
            if is_member:
                ratios[first + i] = best
            elif best + prior > bars[node] and n_joiners < len(ratios):
                joiners[0, n_joiners], joiners[1, n_joiners] = pair, node
                joiners[2, n_joiners] = best_role
                n_joiners += 1

        for node in members:
            role[node] = 0
        for node in near[:n_near]:
            for r in range(4):
                support[np.uint32(node), r] = 0
                if weighted:
                    heavy[node, r] = 0
    return ratios, joiners[0, :n_joiners], joiners[1, :n_joiners], joiners[2, :n_joiners]


@subroutine
def _count_support(
    ties: Ties, members: Nodes, role: Nodes, near: Nodes, support: Nodes, heavy: Floats
) -> int:
    """Count the members' links at their other ends, which are listed in `near`; count those."""
    indptr, indices, heft, n_near = ties.indptr, ties.indices, ties.heft, 0
    for node in members:
        own = role[node]
        for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other = np.uint32(indices[i])
            near[np.uint64(n_near)] = other
            n_near += support[other, IN_BOTH] == 0
            support[other, IN_S] += own >> 1
            support[other, IN_T] += own & 1
            support[other, IN_BOTH] += 1
            if len(heft):
                for r in range(IN_S, 4):
                    heavy[other, r] += covers(r, own) * heft[i]
    return n_near


@subroutine
def _sum_up(
    indptr: Counts, members: Nodes, role: Nodes, support: Nodes, heavy: Floats, by_role: Records
) -> tuple[float, float]:
    """Fill in `by_role`; return the pair's density, and its links' mean heft if that is above 0."""
    links = pairs = heft = 0.0
    for tally in by_role:
        tally.holders = tally.volume = tally.inside = 0
        tally.partners = tally.their_volume = tally.their_inside = 0
    for node in members:
        tally = by_role[role[node]]
        tally.holders += 1
        tally.volume += indptr[node + 1] - indptr[node]
        tally.inside += support[node, role[node]]
        heft += heavy[node, role[node]] if len(heavy) else 0.0
    for r in range(IN_S, 4):
        tally = by_role[r]
        for other in range(IN_S, 4):
            if covers(r, other):
                tally.partners += by_role[other].holders
                tally.their_volume += by_role[other].volume
                tally.their_inside += by_role[other].inside
        links += tally.inside
        pairs += tally.holders * (tally.partners - (r == IN_BOTH))
    return (links + 1) / (pairs + 2), max(heft / max(links, 1), 0.0)


@subroutine
def _binomial_ratio(found: float, tries: float, as_member: float, as_outsider: float) -> float:
    hits = found * math.log(as_member / as_outsider) if found else 0.0
    return hits + (tries - found) * math.log((1 - as_member) / (1 - as_outsider))
