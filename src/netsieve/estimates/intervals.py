"""Intervals from a variance, and variances from what each unit of a sample adds to a total."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.estimates.result import DegreeDistribution, Estimate

NO_ANSWERS = "fewer than two of the sampled nodes have a value"
NO_SPREAD = "all sampled nodes have the same value, which says nothing of its spread"


def widening(level: float, n_units: float) -> float:
    """The factor on a variance from few units that turns a normal interval into Student's."""
    upper = (1 + level) / 2
    return float(scipy.special.stdtrit(n_units - 1, upper) / scipy.special.ndtri(upper)) ** 2


def mean_interval(
    values: Floats, mean: float, variance: float, level: float, n_units: float
) -> Estimate | str:
    """The interval of the `mean` of `values`, which is a share if they are all 0 or 1.

    A share of 0 or 1 has no variance to go by, and counts as seen in `n_units` independent draws.
    """
    if ((values == 0) | (values == 1)).all():
        share = float(np.clip(mean, values.min(), values.max()))
        spread = share * (1 - share)
        size = spread / max(variance, 1e-13) if spread else n_units
        low, high = _binomial_limits(np.array([share]), np.array([size]), level)
        return Estimate(share, float(low[0]), float(high[0]))
    if values.min() == values.max():
        return NO_SPREAD
    margin = float(scipy.special.ndtri((1 + level) / 2) * np.sqrt(variance))
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def positive_interval(value: float, variance: float, level: float) -> Estimate:
    """An interval that is symmetric in the logarithm."""
    factor = np.exp(scipy.special.ndtri((1 + level) / 2) * np.sqrt(variance) / value)
    return Estimate(float(value), float(value / factor), float(value * factor))


def degree_table(
    degrees: Counts, at_least: Floats, variance: Floats, level: float, n_units: float
) -> DegreeDistribution:
    """The shares of nodes with `at_least` each of the ascending `degrees`, with their intervals."""
    at_least = np.minimum(at_least, 1)
    spread = at_least * (1 - at_least)
    # Where no unit moves a share, its variance says nothing, and the others' is used.
    varies = (spread > 1e-12) & (variance > 1e-15)
    fallback = spread.sum() / variance.sum() if varies.any() else n_units
    size = np.minimum(
        np.divide(spread, variance, np.full(len(degrees), float(fallback)), where=varies), 1e12
    )
    beyond = 1 - ((1 - level) / 2) ** (1 / size[0])
    return DegreeDistribution(
        degrees, at_least, *_binomial_limits(at_least, size, level), float(beyond)
    )


def from_the_top(values: Floats, axis: int = -1) -> Floats:
    """For each place, the sum of the values from there on."""
    return np.flip(np.flip(values, axis).cumsum(axis), axis)


def sums_by(keys: Nodes | Counts, values: Floats, n_keys: int) -> Floats:
    """The sum of the values that have each key from 0 to n_keys − 1."""
    return np.asarray(np.bincount(keys, values, n_keys), np.float64)


def _binomial_limits(shares: Floats, sizes: Floats, level: float) -> tuple[Floats, Floats]:
    # Exact limits for the number of independent nodes that would give the same variance
    # (Korn and Graubard, Survey Methodology 24, 1998).
    hits, misses = sizes * shares, sizes * (1 - shares)
    low = scipy.special.betaincinv(np.maximum(hits, 1e-12), misses + 1, (1 - level) / 2)
    high = scipy.special.betaincinv(hits + 1, np.maximum(misses, 1e-12), (1 + level) / 2)
    return np.fmin(low, shares), np.fmax(high, shares)


class Total(NamedTuple):
    """An estimated total, what it loses with each unit, and what one unseen item would add."""

    value: float
    lost: Floats | float = 0.0
    step: float = 0.0

    def times(self, factor: float) -> Total:
        return Total(self.value * factor, self.lost * factor, self.step * factor)


ONE = Total(1.0)


@dataclass(frozen=True)
class Jackknife:
    """Leave-one-out intervals.

    `scale` turns summed squared changes into a variance. `batches` counts the units where they
    are few: they then get Student's t. `centred` says that their number was fixed beforehand.
    `doubt` multiplies every variance, where the units are known to depend on each other.
    """

    level: float
    scale: float
    centred: bool = True
    batches: int | None = None
    doubt: float = 1.0

    @property
    def factor(self) -> float:
        """All that multiplies the summed squared changes."""
        return self.doubt * self.scale * (widening(self.level, self.batches) if self.batches else 1)

    def changes(self, above: Total, below: Total) -> Floats:
        """What the ratio of two totals loses with each unit."""
        rest = below.value - np.asarray(below.lost)
        rest = np.where(rest > 1e-9 * below.value, rest, below.value)
        changes = np.atleast_1d((above.lost - above.value / below.value * below.lost) / rest)
        return changes - changes.mean() if self.centred else changes

    def ratio(self, above: Total, below: Total = ONE, *, most: float = np.inf) -> Estimate:
        """The estimate of one total over another, with a gamma interval.

        Degrees have heavy tails, so a sample often lacks the units that matter most. Each limit
        therefore allows for one more unit like the one seen to pull hardest its way (Fay and
        Feuer, Statistics in Medicine 16, 1997), or for an unseen item of either total.
        """
        value, changes = above.value / below.value, self.changes(above, below)
        variance = self.factor * float(np.square(changes).sum())
        pulls = self.scale * changes
        up = max(pulls.max(initial=0), self.scale * above.step / below.value)
        down = max(
            -pulls.min(initial=0), self.scale * value * below.step / (below.value + below.step)
        )
        low = _gamma_quantile(value - down, variance + down**2, (1 - self.level) / 2)
        high = _gamma_quantile(value + up, variance + up**2, (1 + self.level) / 2)
        return Estimate(*(float(min(x, most)) for x in (value, min(low, value), max(high, value))))


@dataclass(frozen=True, eq=False)
class Reweighted:
    """Items (nodes, or visits to them) with weights that undo the design.

    Item i is at node `nodes[i]`. Leaving out the unit `units[j]` takes the item `lost[j]` away.
    """

    jackknife: Jackknife
    nodes: Nodes | Counts
    weights: Floats
    units: Counts
    lost: Counts

    def mean(self, of_nodes: Floats) -> Estimate | str:
        """The mean over the original of a value that is NaN where it is missing."""
        values = of_nodes[self.nodes]
        known = ~np.isnan(values)
        if np.count_nonzero(known) < 2:
            return NO_ANSWERS
        above, below = (
            Total(terms.sum(), sums_by(self.units, terms[self.lost], 1))
            for terms in (self.weights * np.nan_to_num(values), self.weights * known)
        )
        variance = self.jackknife.factor * np.square(self.jackknife.changes(above, below)).sum()
        n_units = self._n_units(self.weights[known])
        mean = above.value / below.value
        return mean_interval(values[known], mean, variance, self.jackknife.level, n_units)

    def distribution(self, degrees: Counts) -> DegreeDistribution:
        """The shares of the nodes' `degrees`."""
        values, column = np.unique(degrees[self.nodes], return_inverse=True)
        shares = self.weights / self.weights.sum()
        at_least = from_the_top(sums_by(column, shares, len(values)))
        at_least /= at_least[0]
        lost = scipy.sparse.csr_array(
            (shares[self.lost], (self.units, column[self.lost])),
            (self.units.max(initial=0) + 1, len(values)),
        )
        # products[j, k] sums, over units, the loss at degrees from j times that at degrees from k.
        products = from_the_top(from_the_top((lost.T @ lost).toarray(), 0), 1)
        squares = products.diagonal() - 2 * at_least * products[0] + at_least**2 * products[0, 0]
        variance = self.jackknife.factor * np.maximum(squares, 0)
        if self.jackknife.batches:
            variance /= (1 - 1 / self.jackknife.batches) ** 2
        return degree_table(values, at_least, variance, self.jackknife.level, self._n_units(shares))

    def _n_units(self, weights: Floats) -> float:
        even = weights.sum() ** 2 / np.square(weights).sum()
        return self.jackknife.batches or float(even / max(self.jackknife.scale, 1e-12))


def _gamma_quantile(mean: float, variance: float, chance: float) -> float:
    if mean <= 0 or variance <= 1e-24 * mean**2:
        return max(mean, 0.0)
    return float(scipy.special.gammaincinv(mean**2 / variance, chance) * variance / mean)
