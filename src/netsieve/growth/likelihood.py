"""The likelihood of a degree histogram, its maximum, and its profile intervals."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

from scipy.optimize import brentq, minimize_scalar

from netsieve.errors import InputError
from netsieve.growth.model import population_of, require_parameters
from netsieve.growth.observed import Data, observe
from netsieve.growth.series import harmonic, log_rising
from netsieve.tails.data import numbers_or_network
from netsieve.tails.histogram import Histogram

Interval = tuple[float, float]

# Searches run in s = 1 / (2 − α), which maps every regime into (0, 1) and is smooth at α = −∞.
LEAST_S, MOST_S = 1e-9, 1 - 1e-12
LEAST_LOG_EXCESS = -28.0


def alpha_at(s: float) -> float:
    return 2 - 1 / s


def growth_log_likelihood(alpha: float, theta: float, data: Data, *, casts: bool = False) -> float:
    """The log probability of a sequence of interactions, given as a network or by its degrees.

    This is equation 3 of Crane and Dempsey, in a form that holds at θ ≤ 0 and α ≤ 0. Nodes are
    named by their order of arrival, and the order of the interactions does not matter.

    Parameters
    ----------
    alpha, theta : float
    data, casts
        As for `fit_growth`.

    Returns
    -------
    float

    Examples
    --------
    >>> import math, netsieve as ns
    >>> round(math.exp(ns.growth_log_likelihood(0.5, 1.0, [1, 1])), 6)
    0.75

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    alpha, theta = require_parameters(alpha, theta)
    likelihood = Likelihood(observe(numbers_or_network(data, casts)).degrees)
    if likelihood.n_nodes > population_of(alpha, theta):
        return -math.inf
    return likelihood(alpha, theta)


class Likelihood:
    """The log-likelihood as a function of (α, θ). Where α < 0, the population is a real number."""

    def __init__(self, degrees: Histogram) -> None:
        self.degrees = degrees
        self.n_nodes = degrees.size
        self.n_ends = int(degrees.values @ degrees.counts)
        self._returns, self._counts = degrees.values - 1, degrees.counts.astype(float)

    def __call__(self, alpha: float, theta: float) -> float:
        return self.of_arrivals(alpha, theta) + self.of_returns(alpha)

    def of_arrivals(self, alpha: float, theta: float) -> float:
        """The part that holds θ: the weights of the new nodes, over all the total weights."""
        arrivals = log_rising(theta + alpha, self.n_nodes - 1, alpha) if self.n_nodes > 1 else 0
        return float(arrivals - log_rising(theta + 1, self.n_ends - 1))

    def of_returns(self, alpha: float) -> float:
        """The part that holds the degrees: the weights of the ends on known nodes."""
        return float(log_rising(1 - alpha, self._returns) @ self._counts)

    def require_estimable(self) -> None:
        """Refuse degrees whose likelihood has no maximum."""
        if self.n_nodes == 1:
            raise InputError("a single linked node cannot determine alpha and theta")
        if len(self.degrees.values) == 1:
            raise InputError(
                f"every linked node has degree {self.degrees.values[0]:.0f}, "
                "and equal degrees cannot determine alpha and theta"
            )

    def least_theta(self, alpha: float) -> float:
        """θ exceeds −α, and a finite population holds every node seen."""
        return -alpha * (1 if alpha >= 0 else self.n_nodes)

    def best_theta(self, alpha: float) -> float:
        """The likeliest θ at this α."""
        least = self.least_theta(alpha)

        def score(log_excess: float) -> float:
            theta = least + math.exp(log_excess)
            gain = harmonic(theta + alpha, self.n_nodes - 1, alpha)
            return math.log(gain / harmonic(theta + 1, self.n_ends - 1))

        if score(LEAST_LOG_EXCESS) <= 0:
            return least + math.exp(LEAST_LOG_EXCESS)
        most = math.log(4 * (2 - alpha) * self.n_ends**2)
        return least + math.exp(brentq(score, LEAST_LOG_EXCESS, most, xtol=1e-9))

    def profile(self, s: float) -> float:
        """The greatest log-likelihood at α = 2 − 1 / s."""
        alpha = alpha_at(s)
        return self(alpha, self.best_theta(alpha))

    @cached_property
    def peak(self) -> tuple[float, float]:
        """The likeliest s, and the log-likelihood there."""
        s, height = _maximize(self.profile, LEAST_S, MOST_S, 1e-9)
        at_limit = self.profile(LEAST_S)
        rounding = 1e-13 * self.n_ends
        return (LEAST_S, at_limit) if at_limit >= height - rounding else (s, height)

    def maximum(self) -> tuple[float, float]:
        """The likeliest (α, θ), with a whole population where α < 0."""
        alpha = alpha_at(self.peak[0])
        theta = self.best_theta(alpha)
        if alpha >= 0:
            return alpha, theta

        def best_with(size: int) -> tuple[float, float, float]:
            def height(log_factor: float) -> float:
                return self(alpha * math.exp(log_factor), -alpha * math.exp(log_factor) * size)

            at_limit = self.peak[0] == LEAST_S
            log_factor, top = (0.0, height(0.0)) if at_limit else _maximize(height, -2, 2, 1e-7)
            return top, alpha * math.exp(log_factor), -alpha * math.exp(log_factor) * size

        below = max(math.floor(theta / -alpha), self.n_nodes)
        return max(best_with(below), best_with(below + 1))[1:]

    def s_range(self, drop: float) -> Interval:
        """The values of s whose profile lies within `drop` of the maximum."""
        s, height = self.peak

        def surplus(s: float) -> float:
            return _signed_root(height - self.profile(s)) - math.sqrt(drop)

        low, high = (
            end if surplus(end) <= 0 else brentq(surplus, s, end, xtol=1e-9)
            for end in (LEAST_S, MOST_S)
        )
        return low, high

    def theta_edge(self, alpha: float, best: float, drop: float, *, upper: bool) -> float:
        """The θ above or below `best` at which the log-likelihood has fallen by `drop`."""
        least, height = self.least_theta(alpha), self.of_arrivals(alpha, best)
        if drop <= 0 or (best <= least and not upper):
            return best

        def surplus(log_excess: float) -> float:
            fall = height - self.of_arrivals(alpha, least + math.exp(log_excess))
            return _signed_root(fall) - math.sqrt(drop)

        near = math.log(best - least) if best > least else LEAST_LOG_EXCESS
        reach = 1.0
        while True:
            far = near + reach if upper else max(near - reach, LEAST_LOG_EXCESS)
            if surplus(far) > 0:
                return least + math.exp(brentq(surplus, near, far, xtol=1e-7))
            if far == LEAST_LOG_EXCESS:
                return least + math.exp(far)
            reach *= 3

    def intervals(self, drop: float) -> tuple[Interval, Interval]:
        """The extent in α and in θ of the region within `drop` of the maximum."""
        low, high = self.s_range(drop)

        def edge(s: float, upper: bool) -> float:
            alpha = alpha_at(s)
            best = self.best_theta(alpha)
            left = drop - (self.peak[1] - self(alpha, best))
            return self.theta_edge(alpha, best, left, upper=upper)

        tolerance = 2e-3 * (high - low)
        least = -_maximize(lambda s: -edge(s, False), low, high, tolerance)[1]
        if low == LEAST_S:
            return (-math.inf, alpha_at(high)), (least, math.inf)
        most = _maximize(lambda s: edge(s, True), low, high, tolerance)[1]
        return (alpha_at(low), alpha_at(high)), (least, most)


def _maximize(
    function: Callable[[float], float], low: float, high: float, tolerance: float
) -> tuple[float, float]:
    found = minimize_scalar(
        lambda x: -function(float(x)),
        bounds=(low, high),
        method="bounded",
        options={"xatol": tolerance},
    )
    return float(found.x), -float(found.fun)


def _signed_root(fall: float) -> float:
    """A fall in log-likelihood is about quadratic, so its root is found in fewer steps."""
    return math.copysign(math.sqrt(abs(fall)), fall)
