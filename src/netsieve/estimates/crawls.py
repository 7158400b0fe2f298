"""Estimates from a crawl, which reaches nodes nearly as successive sampling does, if it spreads."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from netsieve.compiled import Counts, Flags, Floats
from netsieve.estimates.corrected import Corrected, Withheld
from netsieve.estimates.design import Design
from netsieve.estimates.doubt import Doubt, standardized
from netsieve.estimates.mixing import require_spread
from netsieve.estimates.successive import Successive
from netsieve.estimates.trees import Tree

MOST_CORRELATION = 0.5
# Without the links that close loops, only a strong correction of well-mixed degrees is trusted.
LEAST_BLIND_CORRECTION, MOST_BLIND_CORRELATION, BLIND_REACH = 1.6, 0.2, 0.15
# All of a crawl lies around one seed, so homophily counts for much.
HOMOPHILY = 2.4


@dataclass(frozen=True, eq=False)
class Crawl(Successive):
    """Successive sampling whose nodes resemble their neighbours in a tree."""

    doubt: Doubt

    def inflation(self, changes: Floats) -> float:
        return self.doubt.tree.inflation(self.doubt.tree.likeness(changes - changes.mean()))

    def mean_degree(self) -> tuple[float, float]:
        mean, variance = super().mean_degree()
        return mean, variance + self.doubt.of_mean_degree()

    def mean_of_attribute(self, values: Floats) -> tuple[float, float]:
        mean, variance = self.moments(values)
        return mean, variance + self.doubt.of_mean(values, mean)

    def shares(self) -> tuple[Counts, Floats, Floats]:
        values, at_least, variance = super().shares()
        variance *= self.inflation(self.changes(self.weights * self.degrees))
        return values, at_least, variance + self.doubt.of_shares(at_least)

    def n_units(self, known: Flags | slice = slice(None)) -> float:
        # With no variation to go by, the whole crawl may be one draw.
        return super().n_units(known) / self.doubt.tree.inflation(1.0)


def from_crawl(design: Design, level: float, seed: int) -> Corrected:
    """Estimates from a breadth-first crawl, a snowball or a forest fire."""
    draws = Successive.of(design, level)
    degrees, tree = draws.degrees, Tree.of_crawl(design.graph, draws.degrees, design.visits)
    unseen = 1 - len(degrees) / draws.n_nodes
    in_reach = _reach(draws, tree, design.neighbours_inside) if unseen else 1.0
    doubt = Doubt(tree, degrees, draws.mean_degree()[0], unseen, HOMOPHILY, in_reach)
    found = Crawl(degrees, draws.n_nodes, level, doubt).corrected("the component that was crawled")
    why = "a crawl takes in neighbours together, at a rate that the sample does not show"
    return found.withhold(why, "clustering", "local_clustering")


def _reach(draws: Successive, tree: Tree, inside: Counts | None) -> float:
    correlation = tree.correlation(standardized(np.log(draws.degrees)))
    if correlation > MOST_CORRELATION:
        raise Withheld(
            "neighbours are so alike in degree that the parts not reached may be quite different"
        )
    if inside is not None:
        return require_spread(draws, inside, tree.degrees)
    alike = correlation > MOST_BLIND_CORRELATION
    if alike or draws.degrees.mean() < LEAST_BLIND_CORRECTION * draws.mean_degree()[0]:
        raise Withheld(
            "its tree alone does not show that the crawl spread over the network; "
            "keep all links among the crawled nodes"
        )
    return BLIND_REACH
