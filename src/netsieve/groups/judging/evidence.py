"""Evidence: a group's log likelihood ratio against the null, less the cost of naming it.

The costs are those of a prior over all groups. So the chance that any group at all of a null graph
has evidence above x is at most e^−x, and no search needs to be allowed for.
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from scipy.special import gammaln

from netsieve.compiled import Counts, Floats
from netsieve.groups.arena import UNCRAWLED, Arena
from netsieve.groups.judging.crawls import unlinked_set
from netsieve.groups.judging.null import fit_null
from netsieve.groups.judging.ratio import likelihood_ratios
from netsieve.groups.pairs import IN_BOTH, IN_S, IN_T, Pairs, Sides, sums
from netsieve.network import Network

LEVEL = 0.01
REAL_EVIDENCE = -math.log(LEVEL)
# Communities have half of the prior, and the other kinds share the rest.
COST_OF_COMMUNITY, COST_OF_OTHER_KIND = math.log(2), math.log(8)


class Court:
    """An arena with its null, fitted part by part."""

    def __init__(self, arena: Arena, keep_degrees: bool) -> None:
        self.arena, self.keep_degrees = arena, keep_degrees
        self.null = fit_null(arena, keep_degrees)
        # A sender and its receiver are named as one node.
        counted = np.where(arena.twin >= 0, 0.5, 1.0)
        self._n_nodes = sums(arena.part, counted, arena.n_parts)

    def evidence(self, pairs: Pairs) -> Floats:
        """The evidence for pairs of the arena's nodes, each within its part."""
        if not pairs.n_pairs:
            return np.zeros(0)
        ratios, returned = likelihood_ratios(self.arena, self.null, pairs)
        if self.arena.directed:
            # An arc and its reverse are not independent, so they must not count twice.
            ratios /= 1 + np.maximum(returned, self._mirrored_share(pairs))
        return np.subtract(ratios, self.naming_costs(pairs))

    def naming_costs(self, pairs: Pairs) -> Floats:
        """What it costs to name each pair among the nodes of its part."""
        arena = self.arena
        if arena.directed:
            counts = arena.in_network(pairs).role_counts()
        else:
            counts = pairs.role_counts()
            # Where the arena sets the roles, only the nodes need naming.
            is_set = pairs.summed(pairs.roles != arena.roles[pairs.nodes]) == 0
            counts[is_set] = 0
            counts[is_set, IN_BOTH] = pairs.sizes[is_set]
        return naming_cost(self._n_nodes[arena.parts_of(pairs)], counts)

    def _mirrored_share(self, pairs: Pairs) -> Floats:
        """How far two-way links widen the spread of a pair's arcs: most if T is S or all but S."""
        arena, parts = self.arena, self.arena.parts_of(pairs)
        degrees = arena.degrees
        volumes = np.maximum(np.bincount(arena.part, degrees, arena.n_parts), 1)
        returned = np.diff(np.cumsum(np.append(0, arena.two_way))[arena.graph.indptr[arena.starts]])
        shares = (degrees + np.where(arena.twin >= 0, degrees[arena.twin], 0)) / volumes[arena.part]
        weight = shares[pairs.nodes]
        follows_twin = arena.twin[pairs.nodes] == np.roll(pairs.nodes, 1)
        follows_twin &= pairs.owners() == np.roll(pairs.owners(), 1)
        follows_twin &= pairs.roles == IN_T
        s, t = (pairs.summed(weight * (pairs.roles == side)) for side in (IN_S, IN_T))
        covariance = pairs.summed(weight * follows_twin) - s * t
        correlation = covariance**2 / np.maximum(s * (1 - s) * t * (1 - t), 1e-12)
        return (returned / volumes)[parts] * np.minimum(correlation, 1)


class Judge:
    """Gives the evidence for any pairs of one network's nodes, with no search.

    A crawler's file seldom says which nodes were visited, and the others then look like one vast
    periphery. So a network that has such a periphery, with no link at all, is judged as a crawl.
    `n_unvisited` counts the nodes that were taken for unvisited.
    """

    def __init__(
        self,
        network: Network,
        use_direction: bool = False,
        use_weights: bool = False,
        *,
        keep_degrees: bool = True,
    ) -> None:
        self.arena = Arena.of(network, use_direction, use_weights)
        self.court = Court(self.arena, keep_degrees)
        self.n_unvisited = 0
        roles = self.arena.roles
        is_one_mode = len(roles) > 0 and bool((roles == IN_BOTH).all())
        self.may_be_crawl = is_one_mode and keep_degrees and network.crawled is None
        if self.may_be_crawl:
            self._unlinked = unlinked_set(*self.arena.graph)
            roles = np.where(self._unlinked, IN_T, roles)
            periphery = Pairs(self.arena.starts, self.arena.ties.nodes, roles)
            if self.court.evidence(periphery)[0] > 0:
                self._take_for_crawl()

    def as_crawl(self) -> "Judge":
        """A judge that takes this network for a crawl, whatever the evidence for that."""
        judge = copy(self)
        judge._take_for_crawl()
        return judge

    def _take_for_crawl(self) -> None:
        self.arena = replace(self.arena, bans=np.where(self._unlinked, UNCRAWLED, self.arena.bans))
        self.court = Court(self.arena, True)
        self.n_unvisited, self.may_be_crawl = int(self._unlinked.sum()), False

    def evidence(self, pairs: Pairs | Sequence[Sides]) -> Floats:
        """The evidence for pairs of node numbers, in the whole network."""
        batch = pairs if isinstance(pairs, Pairs) else Pairs.of_sides(pairs)
        return self.court.evidence(self.arena.placed(batch))


def naming_cost(n_nodes: Floats, role_counts: Counts) -> Floats:
    """Minus the log prior of pairs with so many members of each role, among `n_nodes`."""
    sizes = role_counts[:, IN_S:]
    members = sizes.sum(1)
    which = gammaln(n_nodes + 1) - gammaln(n_nodes - members + 1) - gammaln(sizes + 1).sum(1)
    how_many = np.log(np.maximum(sizes * (sizes + 1), 1)).sum(1)
    is_community = role_counts[:, IN_BOTH] == members
    return which + how_many + np.where(is_community, COST_OF_COMMUNITY, COST_OF_OTHER_KIND)
