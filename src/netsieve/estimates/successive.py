"""Successive sampling: nodes drawn in proportion to degree, without replacement.

A node of degree k is then in the sample with chance 1 − exp(−t k), where t makes the inverse
chances of the sampled nodes add up to the size of the original (Gile, JASA 106, 2011).
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netsieve.compiled import Counts, Flags, Floats, Nodes, kernel
from netsieve.estimates.corrected import NO_DEGREES, NO_SIZE, Corrected, Withheld
from netsieve.estimates.design import Design, triangle_weights
from netsieve.estimates.intervals import (
    NO_ANSWERS,
    Jackknife,
    Total,
    degree_table,
    from_the_top,
    mean_interval,
    positive_interval,
    sums_by,
)
from netsieve.estimates.result import DegreeDistribution, Estimate
from netsieve.sampling.steps import common_neighbours

METHOD = "successive sampling"
LEAST_NODES = 20
CERTAIN = 50.0


def effort(degrees: Counts, counts: Floats, n_nodes: float) -> Floats:
    """The t for a sample with `counts` nodes of each of `degrees`, or for each row of counts."""
    # The sum falls and is convex in t, so Newton's steps from below never overshoot.
    t = (counts / degrees).sum(axis=-1, keepdims=True) / n_nodes
    for _ in range(200):
        chances = -np.expm1(-t * degrees)
        excess = (counts / chances).sum(axis=-1, keepdims=True) - n_nodes
        if (excess < 1e-10 * n_nodes).all():
            break
        slope = (counts * degrees * (1 - chances) / chances**2).sum(axis=-1, keepdims=True)
        t = np.minimum(t + np.maximum(excess, 0) / np.maximum(slope, 1e-300), CERTAIN)
    return t


@dataclass(frozen=True, eq=False)
class Successive:
    """Weights and variances for nodes of the given true `degrees`, as if drawn independently."""

    degrees: Counts
    n_nodes: int
    level: float

    @classmethod
    def of(cls, design: Design, level: float) -> Successive:
        degrees = design.known_degrees
        if degrees is None or design.n_nodes is None:
            lacking = [NO_DEGREES] * (degrees is None) + [NO_SIZE] * (design.n_nodes is None)
            raise Withheld(", and ".join(lacking))
        if not degrees.all():
            raise Withheld("it holds nodes without a link, which no draw by degree reaches")
        if len(degrees) < min(LEAST_NODES, design.n_nodes):
            raise Withheld(f"it has {len(degrees)} nodes, and intervals need {LEAST_NODES}")
        return cls(degrees, design.n_nodes, level)

    @cached_property
    def t(self) -> float:
        values, counts = np.unique(self.degrees, return_counts=True)
        return float(effort(values, counts.astype(np.float64), self.n_nodes)[0])

    @cached_property
    def chances(self) -> Floats:
        return -np.expm1(-self.t * self.degrees)

    @cached_property
    def weights(self) -> Floats:
        return 1 / self.chances

    @cached_property
    def _sensitivity(self) -> Floats:
        """How each node's weight answers to t, scaled so that the weights' answers sum to 1."""
        slopes = self.degrees * (1 - self.chances) * self.weights
        return slopes / max(float(slopes @ self.weights), 1e-300)

    def changes(self, lost: Floats) -> Floats:
        """Terms whose squares sum to the variance of a total that loses `lost` with each node.

        Without a node, t is solved again, and the others make up for its weight.
        """
        return np.sqrt(1 - self.chances) * (lost - (lost @ self._sensitivity) * self.weights)

    def inflation(self, changes: Floats) -> float:
        """The factor on a variance for nodes that depend on each other, which here they do not."""
        return 1.0

    def moments(self, values: Floats) -> tuple[float, float]:
        """The mean of values that are NaN where missing, and its variance."""
        weights = self.weights * ~np.isnan(values)
        mean = float(weights @ np.nan_to_num(values) / weights.sum())
        changes = self.changes(weights * np.nan_to_num(values - mean) / weights.sum())
        return mean, self.inflation(changes) * float(changes @ changes)

    def mean_of_attribute(self, values: Floats) -> tuple[float, float]:
        return self.moments(values)

    def mean(self, values: Floats) -> Estimate | str:
        known = ~np.isnan(values)
        if np.count_nonzero(known) < 2:
            return NO_ANSWERS
        return mean_interval(
            values[known], *self.mean_of_attribute(values), self.level, self.n_units(known)
        )

    def n_units(self, known: Flags | slice = slice(None)) -> float:
        """The number of independent draws that the weighted nodes are worth."""
        weights = self.weights[known]
        return float(weights.sum() ** 2 / max(weights @ (weights - 1), 1e-12))

    def shares(self) -> tuple[Counts, Floats, Floats]:
        """The distinct degrees, the share of nodes with at least each, and its variance."""
        values, column = np.unique(self.degrees, return_inverse=True)
        shares = self.weights / self.weights.sum()
        at_least, made_up, squares = (
            from_the_top(sums_by(column, terms, len(values)))
            for terms in (shares, self.weights * self._sensitivity, (1 - self.chances) * shares**2)
        )
        variance = squares * (1 - 2 * made_up) + made_up**2 * squares[0]
        return values, at_least / at_least[0], np.maximum(variance, 0)

    def mean_degree(self) -> tuple[float, float]:
        return self.moments(self.degrees.astype(np.float64))

    def distribution(self) -> DegreeDistribution:
        return degree_table(*self.shares(), self.level, self.n_units())

    def corrected(self, describes: str) -> Corrected:
        """All that the true degrees give."""
        mean_degree = positive_interval(*self.mean_degree(), self.level)
        found = Corrected(METHOD, describes, mean=self.mean)
        found.values = {
            "links": mean_degree.times(self.n_nodes / 2),
            "mean_degree": mean_degree,
            "degree_distribution": self.distribution(),
        }
        return found


@dataclass(frozen=True, eq=False)
class EndsOfLinks(Successive):
    """Drawing a link brings in both its ends, so the ends of each of `links` are correlated."""

    links: Nodes

    def inflation(self, changes: Floats) -> float:
        (ours, theirs), odds = self.links.T, np.expm1(self.t)
        both_missed = (1 - self.chances[ours]) * (1 - self.chances[theirs])
        both_drawn = self.chances[ours] * self.chances[theirs] + odds * both_missed
        shared = 2 * odds * (changes[ours] * changes[theirs]) @ (np.sqrt(both_missed) / both_drawn)
        return max(1 + float(shared) / max(float(changes @ changes), 1e-300), 1)


def from_draws_by_degree(design: Design, level: float, seed: int) -> Corrected:
    """Estimates from nodes drawn by degree, or as the ends of uniform links."""
    draws = Successive.of(design, level)
    by_links = design.spec is not None and design.spec.name != "rnd"
    if by_links:
        draws = EndsOfLinks(draws.degrees, draws.n_nodes, level, design.links)
    found = draws.corrected("the nodes that have a link")
    if not design.is_induced:
        why = "it takes all links among the sampled nodes"
        return found.withhold(why, "clustering", "local_clustering")
    degrees = draws.degrees
    closed, local = _weighted_triangles(
        *design.graph, draws.chances, np.expm1(draws.t) * by_links, triangle_weights(degrees)
    )
    around = draws.weights * degrees * (degrees - 1) / 2
    if not around.any():
        return found.withhold("no node has two neighbours", "clustering", "local_clustering")
    # What an unseen triangle would weigh: at the usual ends of links, or at a usual node.
    at_end = np.average(draws.weights, weights=degrees * draws.weights)
    at_node = np.average(draws.weights, weights=draws.weights)
    unseen = at_end**2 * (len(degrees) < draws.n_nodes)
    jackknife = Jackknife(level, 1.0, centred=False)
    closed_triples = Total(closed.sum(), draws.changes(3 * closed), 3 * unseen * at_end)
    local_sum = Total(
        local.sum() / 3, draws.changes(local), unseen * (at_end if by_links else at_node)
    )
    found.values |= {
        "clustering": jackknife.ratio(
            closed_triples, Total(around.sum(), draws.changes(around)), most=1
        ),
        "local_clustering": jackknife.ratio(local_sum, Total(draws.n_nodes), most=1),
    }
    return found


@kernel
def _weighted_triangles(
    indptr: Counts, indices: Nodes, chances: Floats, link_odds: float, values: Floats
) -> tuple[Floats, Floats]:
    """For each node, its triangles over their chances: counted, and as sums of three `values`."""
    counted, summed = np.zeros(len(chances)), np.zeros(len(chances))
    thirds = np.empty(len(chances), np.int32)
    for u in range(len(chances)):
        for i in range(indptr[u], indptr[u + 1]):
            v = indices[i]
            if v > u:
                break
            for j in range(common_neighbours(indptr, indices, u, v, thirds)):
                w = thirds[j]
                if w > v:
                    break
                # By inclusion and exclusion: two neighbours both stay out 1 + odds times as often.
                a, b, c = 1 - chances[u], 1 - chances[v], 1 - chances[w]
                together = a * b + a * c + b * c - a * b * c * (3 + link_odds * (3 + link_odds))
                weight = 1 / (chances[u] * chances[v] * chances[w] + link_odds * together)
                for node in (np.int32(u), v, w):
                    counted[node] += weight
                    summed[node] += weight * (values[u] + values[v] + values[w])
    return counted, summed
