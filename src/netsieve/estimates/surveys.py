"""Estimates from a respondent-driven survey, with a bootstrap over branches of its tree."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.estimates.corrected import NO_DEGREES, NO_SIZE, Corrected, Withheld
from netsieve.estimates.design import Design
from netsieve.estimates.doubt import Doubt
from netsieve.estimates.intervals import (
    NO_ANSWERS,
    degree_table,
    from_the_top,
    mean_interval,
    positive_interval,
    sums_by,
    widening,
)
from netsieve.estimates.result import DegreeDistribution, Estimate, SurveyDetails
from netsieve.estimates.successive import LEAST_NODES, effort
from netsieve.estimates.trees import Tree
from netsieve.streams import stream

REPLICATES = 1000
# Few large branches are nearer independent than many small ones, and Student's t pays for it.
BRANCH_SHARE = 1 / 8
LEAST_BRANCHES, MOST_BRANCHES = 2.5, 50
# The bootstrap sees most of what homophily does, since chains start apart.
HOMOPHILY = 0.65


class Bootstrap:
    """Estimates from the survey itself and from replicates that redraw its branches.

    With `n_nodes` the weights are Gile's, solved anew for each replicate. Without, they are
    Volz and Heckathorn's 1/degree.
    """

    def __init__(
        self,
        tree: Tree,
        degrees: Counts,
        branches: Counts,
        n_nodes: int | None,
        level: float,
        seed: int,
    ) -> None:
        self.degrees, self.level = degrees, level
        self.values, column = np.unique(degrees, return_inverse=True)
        sizes = np.bincount(branches)
        self._shape = (len(sizes), len(self.values))
        self._cells = branches * len(self.values) + column
        even = np.full(len(sizes), 1 / len(sizes))
        drawn = stream(seed, "bootstrap").multinomial(len(sizes), even, REPLICATES)
        # The first row is the survey as it is. Every row stands for as many people.
        times = np.vstack((np.ones(len(sizes)), drawn))
        self._times: Floats = np.asarray(times * len(degrees) / (times @ sizes)[:, None], float)
        self._counts = self._by_degree(np.ones(len(degrees)))
        self._weights = _weights(self.values, self._counts, n_nodes)
        n_units = n_even_parts(sizes)
        unseen = 1 - len(degrees) / n_nodes if n_nodes else 1.0
        self._factor = unseen * widening(level, n_units) / (1 - 1 / n_units)
        self.n_units = n_units / max(unseen, 1e-12)
        mean, variance = self.moments(degrees.astype(np.float64))
        self._doubt = Doubt(tree, degrees, mean, unseen, HOMOPHILY)
        self.mean_degree = positive_interval(mean, variance + self._doubt.of_mean_degree(), level)

    def _by_degree(self, terms: Floats) -> Floats:
        return self._times @ sums_by(self._cells, terms, math.prod(self._shape)).reshape(
            self._shape
        )

    def moments(self, values: Floats) -> tuple[float, float]:
        """The mean of values that are NaN where missing, and its variance."""
        above, below = (
            (self._by_degree(terms) * self._weights).sum(axis=1)
            for terms in (np.nan_to_num(values), 1.0 - np.isnan(values))
        )
        means = above[below > 0] / below[below > 0]
        return float(means[0]), float(self._factor * means[1:].var())

    def mean(self, values: Floats) -> Estimate | str:
        known = values[~np.isnan(values)]
        if len(known) < 2:
            return NO_ANSWERS
        mean, variance = self.moments(values)
        variance += self._doubt.of_mean(values, mean)
        return mean_interval(known, mean, variance, self.level, self.n_units)

    def distribution(self) -> DegreeDistribution:
        at_least = from_the_top(self._counts * self._weights)
        at_least /= at_least[:, :1]
        variance = self._factor * at_least[1:].var(axis=0)
        variance += self._doubt.of_shares(at_least[0])
        return degree_table(self.values, at_least[0], variance, self.level, self.n_units)


def n_even_parts(sizes: Counts) -> float:
    """The number of equal parts that would be worth as much as parts of these sizes."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def _weights(degrees: Counts, counts: Floats, n_nodes: float | None) -> Floats:
    return -1 / np.expm1(-effort(degrees, counts, n_nodes) * degrees) if n_nodes else 1 / degrees


def from_survey(design: Design, level: float, seed: int) -> Corrected:
    """Gile's estimates if the size of the population is known, otherwise Volz-Heckathorn."""
    degrees, n_nodes = design.known_degrees, design.n_nodes
    if degrees is None:
        raise Withheld(NO_DEGREES)
    if len(degrees) < LEAST_NODES:
        raise Withheld(f"it has {len(degrees)} people, and intervals need {LEAST_NODES}")
    degrees = np.maximum(degrees, 1)
    if design.found_by is None or design.visits is None:
        tree = Tree.of_crawl(design.graph, degrees, design.visits)
    else:
        tree = Tree(design.found_by, design.visits)
    roots, branches = np.unique(tree.blocks(BRANCH_SHARE * len(degrees)), return_inverse=True)
    # Numbered by label, so that the order of a table's rows changes nothing.
    by_label = np.argsort(np.argsort([str(label) for label in design.labels[roots].tolist()]))
    branches = by_label[branches] % MOST_BRANCHES
    if n_even_parts(np.bincount(branches)) < LEAST_BRANCHES:
        raise Withheld("most of it was recruited by one or two people")
    plain = Bootstrap(tree, degrees, branches, None, level, seed)
    chosen = Bootstrap(tree, degrees, branches, n_nodes, level, seed) if n_nodes else plain
    mean_degree = chosen.mean_degree
    found = Corrected(
        "Gile's successive sampling" if n_nodes else "Volz-Heckathorn weights",
        "the population",
        {
            "mean_degree": mean_degree,
            "degree_distribution": chosen.distribution(),
            "links": mean_degree.times(n_nodes / 2) if n_nodes else NO_SIZE,
        },
        mean=chosen.mean,
        survey=partial(_details, design, tree, plain, chosen),
    )
    if not n_nodes:
        found.notes = (
            "These weights hold only if the survey reached a small part of the population, "
            "about a tenth at most; otherwise give its size (n_nodes, --nodes).",
        )
    why = "a survey shows who recruited whom, and not the other links"
    return found.withhold(why, "clustering", "local_clustering")


def _details(
    design: Design, tree: Tree, plain: Bootstrap, chosen: Bootstrap, columns: dict[str, Floats]
) -> SurveyDetails:
    def estimates(bootstrap: Bootstrap) -> dict[str, Estimate]:
        means = {name: bootstrap.mean(values) for name, values in columns.items()}
        return {name: mean for name, mean in means.items() if isinstance(mean, Estimate)}

    seeds, chains = np.unique(tree.blocks(np.inf)[tree.order], return_inverse=True)
    degrees = plain.degrees[tree.order]
    values, column, counts = np.unique(degrees, return_inverse=True, return_counts=True)
    # The curves keep the final weights, so that they show the answers and not the weights change.
    weights = _weights(values, counts.astype(np.float64), design.n_nodes)[column]
    ordered = {name: of_nodes[tree.order] for name, of_nodes in columns.items()}
    return SurveyDetails(
        estimates(plain),
        {} if chosen is plain else estimates(chosen),
        design.labels[seeds],
        chains,
        {name: _running_means(each, weights, 0 * chains) for name, each in ordered.items()},
        {name: _running_means(each, weights, chains) for name, each in ordered.items()},
    )


def _running_means(values: Floats, weights: Floats, chains: Counts) -> Floats:
    """For each respondent, the weighted mean so far within their chain."""
    order = np.argsort(chains, kind="stable")
    starts = np.searchsorted(chains[order], chains[order])
    above, below = (
        (sums := np.append(0, np.cumsum(terms[order])))[1:] - sums[starts]
        for terms in (weights * np.nan_to_num(values), weights * ~np.isnan(values))
    )
    means = np.full(len(values), np.nan)
    means[order[below > 0]] = above[below > 0] / below[below > 0]
    return means
