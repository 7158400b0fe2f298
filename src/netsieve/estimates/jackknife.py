"""Intervals from what each unit of a sample (a node, a link, a stretch of walk) adds to a total."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from netsieve.compiled import Counts, Floats
from netsieve.estimates.result import DegreeDistribution, Estimate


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
    """

    level: float
    scale: float
    centred: bool = True
    batches: int | None = None

    def ratio(self, above: Total, below: Total = ONE, *, most: float = np.inf) -> Estimate:
        """The estimate of one total over another, with a gamma interval.

        Degrees have heavy tails, so a sample often lacks the units that matter most. Each limit
        therefore allows for one more unit like the one seen to pull hardest its way (Fay and
        Feuer, Statistics in Medicine 16, 1997).
        """
        value = above.value / below.value
        rest = below.value - np.asarray(below.lost)
        rest = np.where(rest > 1e-9 * below.value, rest, below.value)
        changes = np.atleast_1d((above.lost - value * below.lost) / rest)
        if self.centred:
            changes = changes - changes.mean()
        variance = self._widening * self.scale * float(np.square(changes).sum())
        pulls = self.scale * changes
        up = max(pulls.max(initial=0), self.scale * above.step / below.value)
        down = -pulls.min(initial=0)
        low = _gamma_quantile(value - down, variance + down**2, (1 - self.level) / 2)
        high = _gamma_quantile(value + up, variance + up**2, (1 + self.level) / 2)
        return Estimate(*(float(min(x, most)) for x in (value, min(low, value), max(high, value))))

    def distribution(
        self, degrees: Counts, weights: Floats, units: Counts, lost_nodes: Counts
    ) -> DegreeDistribution:
        """The weighted shares of `degrees`, where unit `units[i]` takes item `lost_nodes[i]` away.

        Each interval is the exact binomial one for the number of independent nodes that would
        give the same variance (Korn and Graubard, Survey Methodology 24, 1998).
        """
        values, column = np.unique(degrees, return_inverse=True)
        at_least = np.bincount(column, weights)[::-1].cumsum()[::-1]
        total, at_least = at_least[0], at_least / at_least[0]
        lost = scipy.sparse.csr_array(
            (weights[lost_nodes] / total, (units, column[lost_nodes])),
            (units.max(initial=0) + 1, len(values)),
        )
        # products[j, k] sums, over units, the loss at degrees from j times that at degrees from k.
        products = (lost.T @ lost).toarray()[::-1, ::-1].cumsum(0).cumsum(1)[::-1, ::-1]
        squares = products.diagonal() - 2 * at_least * products[0] + at_least**2 * products[0, 0]
        variance = self._widening * self.scale * np.maximum(squares, 0)
        if self.batches:
            variance /= (1 - 1 / self.batches) ** 2
        spread = at_least * (1 - at_least)
        # Where no unit moves a share, its variance says nothing, and the others' is used.
        varies = (spread > 0) & (variance > 1e-15)
        fallback = variance.sum() / spread.sum() if varies.any() else self.scale / len(degrees)
        size = 1 / np.maximum(
            np.divide(variance, spread, np.full(len(values), fallback), where=varies), 1e-12
        )
        hits, misses = size * at_least, size * (1 - at_least)
        low = scipy.special.betaincinv(hits, misses + 1, (1 - self.level) / 2)
        high = scipy.special.betaincinv(hits + 1, np.maximum(misses, 1e-12), (1 + self.level) / 2)
        beyond = 1 - ((1 - self.level) / 2) ** (1 / size[0])
        limits = np.fmin(low, at_least), np.fmax(high, at_least)
        return DegreeDistribution(values, at_least, *limits, float(beyond))

    @property
    def _widening(self) -> float:
        if self.batches is None:
            return 1.0
        upper = (1 + self.level) / 2
        return (
            float(scipy.special.stdtrit(self.batches - 1, upper) / scipy.special.ndtri(upper)) ** 2
        )


def _gamma_quantile(mean: float, variance: float, chance: float) -> float:
    if mean <= 0 or variance <= 1e-24 * mean**2:
        return max(mean, 0.0)
    return float(scipy.special.gammaincinv(mean**2 / variance, chance) * variance / mean)
