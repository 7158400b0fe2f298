"""Judge single nodes: whether each links to a group as its members do, or as others do."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Floats, Nodes, kernel, subroutine
from netsieve.groups.arena import Arena
from netsieve.groups.pairs import IN_BOTH, IN_S, IN_T, Pairs, covers, sums

LEAST_LINKS_TO_JOIN = 2
# An outsider also needs this share of the links that a typical member has.
LEAST_SHARE_TO_JOIN = 0.4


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
    graph = (*arena.graph, arena.heft, arena.starts, arena.roles)
    return Fit(*_weigh(*graph, *pairs, arena.parts_of(pairs), bars))


def log_odds_of_members(arena: Arena, pairs: Pairs) -> Floats:
    """For pairs of the network's nodes, the log odds that each member belongs."""
    placed = arena.placed(pairs)
    ratios = fit_of_nodes(arena, placed, np.zeros(0)).members
    keys = pairs.owners() << 32 | pairs.nodes
    places = np.searchsorted(keys, placed.owners() << 32 | arena.origin[placed.nodes])
    ratios = sums(places, ratios, len(keys))
    outsiders = len(arena.origin) // (1 + arena.directed) - pairs.sizes
    return ratios + np.log((pairs.sizes + 1) / np.maximum(outsiders + 1, 1))[pairs.owners()]


@kernel
def _weigh(
    indptr: Counts,
    indices: Nodes,
    heft: NDArray[np.float32],
    starts: Counts,
    possible: Nodes,
    offsets: Counts,
    nodes: Nodes,
    roles: Nodes,
    parts: Nodes,
    bars: Floats,
) -> tuple[Floats, Nodes, Nodes, Nodes]:
    n = len(possible)
    role, near = np.zeros(n, np.int32), np.zeros(n + 1, np.int32)
    # Column r of these is about the members that a node of role r would be linked to.
    support, heavy = np.zeros((n, 4), np.int32), np.zeros((n if len(heft) else 0, 4))
    partners, their_volume, their_links = np.zeros(4), np.zeros(4), np.zeros(4)
    reachable, reachable_volume = np.zeros(4), np.zeros(4)
    holders, volume, inside = np.zeros(4), np.zeros(4), np.zeros(4)
    ratios = np.zeros(len(nodes))
    joiners = np.zeros((3, len(nodes)), np.int32)
    n_joiners, counted_part = 0, -1

    for pair in range(len(parts)):
        part, members = parts[pair], range(offsets[pair], offsets[pair + 1])
        for r in range(4):
            partners[r] = their_volume[r] = their_links[r] = holders[r] = volume[r] = inside[r] = 0
            if part != counted_part:
                reachable[r] = reachable_volume[r] = 0
                for node in range(starts[part], starts[part + 1]):
                    reachable[r] += covers(r, possible[node])
                    reachable_volume[r] += covers(r, possible[node]) * (
                        indptr[node + 1] - indptr[node]
                    )
        counted_part = part

        n_near = 0
        for member in members:
            node, own = nodes[member], roles[member]
            role[node] = own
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
        links = pairs = mean_heft = 0.0
        for member in members:
            node, own = nodes[member], roles[member]
            holders[own] += 1
            volume[own] += indptr[node + 1] - indptr[node]
            inside[own] += support[node, own]
            mean_heft += heavy[node, own] if len(heft) else 0.0
        for r in range(IN_S, 4):
            for other_role in range(IN_S, 4):
                if covers(r, other_role):
                    partners[r] += holders[other_role]
                    their_volume[r] += volume[other_role]
                    their_links[r] += inside[other_role]
            links += inside[r]
            pairs += holders[r] * (partners[r] - (r == IN_BOTH))
        density, mean_heft = (links + 1) / (pairs + 2), max(mean_heft / max(links, 1), 0.0)
        mean_degree = (indptr[starts[part + 1]] - indptr[starts[part]]) / (
            starts[part + 1] - starts[part]
        )
        prior = math.log(max(len(members), 1) / (starts[part + 1] - starts[part] + 1))

        for j in range(len(members) + (n_near if len(bars) else 0)):
            is_member = j < len(members)
            node = nodes[offsets[pair] + j] if is_member else near[j - len(members)]
            if not is_member and (role[node] or support[node, IN_BOTH] < LEAST_LINKS_TO_JOIN):
                continue
            degree, best, best_role = indptr[node + 1] - indptr[node], -np.inf, 0
            for r in range(IN_S, 4):
                found, others = support[node, r], partners[r] - (is_member and r == IN_BOTH)
                if is_member:
                    fits = r == role[node]
                else:
                    fits = holders[r] > 0 and possible[node] in (r, IN_BOTH)
                    fits &= found >= max(
                        LEAST_LINKS_TO_JOIN, LEAST_SHARE_TO_JOIN * density * others
                    )
                if not fits:
                    continue
                # The share of an outsider's links that would reach the group by chance.
                by_chance = (their_volume[r] - their_links[r] + 1) / (
                    reachable_volume[possible[node]] - their_links[r] + 2
                )
                chance = max(
                    max(degree, mean_degree) * by_chance / max(others, 1),
                    (degree - found) / (reachable[possible[node]] - partners[r] + 0.5),
                )
                ratio = _binomial_ratio(found, others, density, min(chance, density))
                if is_member:
                    # In a loose group a member's links go with its degree.
                    share = (inside[r] + 0.5) / (volume[r] + 1)
                    ratio = max(ratio, _binomial_ratio(found, degree, share, min(by_chance, share)))
                if len(heft):
                    ratio += mean_heft * (heavy[node, r] - found * mean_heft / 2)
                if ratio > best:
                    best, best_role = ratio, r
            if is_member:
                ratios[offsets[pair] + j] = best
            elif best + prior > bars[node] and n_joiners < len(nodes):
                joiners[0, n_joiners], joiners[1, n_joiners] = pair, node
                joiners[2, n_joiners] = best_role
                n_joiners += 1

        for member in members:
            role[nodes[member]] = 0
        for j in range(n_near):
            for r in range(4):
                support[np.uint32(near[j]), r] = 0
                if len(heft):
                    heavy[near[j], r] = 0
    return ratios, joiners[0, :n_joiners], joiners[1, :n_joiners], joiners[2, :n_joiners]


@subroutine
def _binomial_ratio(found: float, tries: float, as_member: float, as_outsider: float) -> float:
    hits = found * math.log(as_member / as_outsider) if found else 0.0
    return hits + (tries - found) * math.log((1 - as_member) / (1 - as_outsider))
