"""How far a crawl or survey may be from successive sampling, judged from its own tree.

That error does not shrink with the size of the sample, so no resampling shows it. On real and
simulated networks it grows with five signs, whose weights here are standard errors in log odds.
They were chosen from the errors on the ten networks of the manual and on fifteen others.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.estimates.trees import Tree

LIKENESS, UNLIKENESS = 1.55, 1.1  # nodes resemble those that found them, or are their opposites
SIBLINGS, USUAL_SIBLINGS = 3.5, 0.65  # and those found by one node are more alike than usual
CONFINEMENT = 0.42  # part of the network seems out of reach
FEW_FINDERS = 1.85  # a few nodes found most of the others
FEW_LINKS = 0.7  # nodes have so few links that chains often die
CORRECTION = 0.2  # the log of the factor by which the mean degree was corrected
CORRECTION_WITHOUT_REACH = 0.32  # which must also stand for confinement, in a survey
MOST_GINI = 0.42
# An attribute that correlates this much with degree or along links gets the whole doubt.
TIED = 0.25


@dataclass(frozen=True, eq=False)
class Doubt:
    """Variances to add to those of sampling. `unseen` is the share of nodes outside the sample.

    `homophily` is the weight of an attribute's likeness along the tree's links.
    """

    tree: Tree
    degrees: Counts
    mean_degree: float
    unseen: float
    homophily: float
    reach: float | None = None

    def of_mean_degree(self) -> float:
        # Shifting every share's log odds moves the log of the mean by the Gini coefficient times
        # as much. Hubs add to that coefficient, but are all but sure to be reached.
        ranks = np.linspace(-1, 1, len(self.degrees))
        gini = np.minimum(np.sort(self.degrees) @ ranks / self.degrees.sum(), MOST_GINI)
        return self._of_degrees * (float(gini) * self.mean_degree) ** 2

    def of_shares(self, at_least: Floats) -> Floats:
        """For shares of the degree distribution."""
        return self._of_degrees * np.square(at_least * (1 - at_least))

    def of_mean(self, values: Floats, mean: float) -> float:
        """For the mean of an attribute, which is NaN where missing."""
        scores = standardized(values)
        likeness = self.tree.correlation(scores)
        with_degree = float(scores @ self._degree_scores) / len(scores)
        tied = min((abs(likeness) + abs(with_degree)) / TIED, 1)
        known = values[~np.isnan(values)]
        # A share moves by p (1 − p) for each unit of log odds, which at 1/2 is half its spread.
        slope = mean * (1 - mean) if np.isin(known, (0, 1)).all() else known.std() / 2
        in_log_odds = (self.homophily * likeness) ** 2 + tied**2 * self._of_shape
        return float(in_log_odds * (self.unseen * slope) ** 2)

    @cached_property
    def _degree_scores(self) -> Floats:
        return standardized(np.log(self.degrees))

    @cached_property
    def _of_degrees(self) -> float:
        correlation = self.tree.correlation(self._degree_scores)
        to_finder = max(LIKENESS * correlation, -UNLIKENESS * correlation)
        to_siblings = SIBLINGS * (self.tree.likeness(self._degree_scores) - USUAL_SIBLINGS)
        weight = CORRECTION_WITHOUT_REACH if self.reach is None else CORRECTION
        correction = weight * np.log(self.degrees.mean() / self.mean_degree)
        return (max(to_finder, to_siblings) ** 2 + correction**2 + self._of_shape) * self.unseen**2

    @cached_property
    def _of_shape(self) -> float:
        found = np.bincount(self.tree.parents)
        return float(
            (0 if self.reach is None else CONFINEMENT * (1 - self.reach)) ** 2
            + FEW_FINDERS**2 * (found @ found) / found.sum() ** 2
            + (FEW_LINKS / self.mean_degree) ** 2
        )


def standardized(values: Floats) -> Floats:
    """Values with mean 0 and variance 1, and 0 where they are missing."""
    spread = np.nanstd(values)
    return np.nan_to_num(values - np.nanmean(values)) / (spread if spread > 0 else 1)
