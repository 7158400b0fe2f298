"""Likelihood-ratio comparisons of a power law with three other laws on the same tail."""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq

from netsieve.compiled import Floats
from netsieve.tails.histogram import Histogram
from netsieve.tails.result import Rival
from netsieve.tails.search import PowerLaw

SUMMED_TERMS = 1000
LARGEST_LOG = 300.0
# The range of log b that is searched, with the bend scaled to a mean of 1 in the data.
FAINTEST_BEND, SHARPEST_BEND = -60.0, 12.0


def compare_rivals(tail: Histogram, law: PowerLaw) -> tuple[Rival, ...]:
    """Fit the lognormal, the exponential and the power law with cut-off, and test each."""
    own = law.log_density(tail.values)

    def compare(name: str, rival: Floats, parameters: dict[str, float], nested: bool) -> Rival:
        gain = own - rival
        ratio = float(gain @ tail.counts)
        spread = math.sqrt((gain - ratio / tail.size) ** 2 @ tail.counts)
        # Wilks's test where the rival contains the power law, and otherwise Vuong's.
        score = math.sqrt(2 * abs(ratio)) if nested else abs(ratio) / spread if spread else 0.0
        return Rival(name, ratio, math.erfc(score / math.sqrt(2)), parameters)

    exponential, rate = _fit_exponential(tail, law)
    lognormal, a, b = _fit_bent(tail, law, np.square)
    shape = {"mu": math.log(law.xmin) + (1 - a) / (2 * b), "sigma": (2 * b) ** -0.5} if b else {}
    cut_off, a, b = _fit_bent(tail, law, np.expm1)
    return (
        compare("lognormal", lognormal, shape, nested=False),
        compare("exponential", exponential, {"rate": rate}, nested=False),
        compare("power law with cut-off", cut_off, {"gamma": a, "rate": b / law.xmin}, nested=True),
    )


def _fit_exponential(tail: Histogram, law: PowerLaw) -> tuple[Floats, float]:
    """The log density and the rate of the best exponential law, which matches the data's mean."""
    excess = tail.values - law.xmin
    mean = float(excess @ tail.counts) / tail.size
    if law.xmax is None:
        rate = math.log1p(1 / mean) if law.discrete else 1 / mean
        return -math.log(mean + law.discrete) - rate * excess, rate
    nodes, log_weights = _quadrature(law, math.log(tail.values[-1] / law.xmin))
    ratios = law.xmin * np.expm1(nodes) / mean
    slope = _matching_slope(log_weights, ratios)
    return -slope * excess / mean - _weigh(log_weights - slope * ratios)[1], slope / mean


def _weigh(exponents: Floats) -> tuple[Floats, float]:
    """Weights in proportion to exp(`exponents`), and the log of their divisor."""
    weights = np.exp(exponents - exponents.max())
    return weights / weights.sum(), exponents.max() + math.log(weights.sum())


def _matching_slope(log_weights: Floats, ratios: Floats) -> float:
    """The a at which the weights, times exp(−a `ratios`), give `ratios` a mean of 1."""

    def surplus(x: float) -> float:
        return float(_weigh(log_weights - math.sinh(x) * ratios)[0] @ ratios) - 1

    # Data piled against a bound can lie beyond the last node.
    return math.sinh(brentq(surplus, -40, 40)) if surplus(-40) > 0 else 0.0


def _fit_bent(
    tail: Histogram, law: PowerLaw, bend: Callable[[Floats], Floats]
) -> tuple[Floats, float, float]:
    """The log density, a and b of the best law ∝ exp(−a t − b bend(t)), with t = log(x / xmin).

    This is an exponential family, so the best law matches the data's means of t and bend(t).
    At b = 0 it is the power law.
    """
    t = np.log(tail.values / law.xmin)
    mean_t, mean_bend = t @ tail.counts / tail.size, bend(t) @ tail.counts / tail.size
    nodes, log_weights = _quadrature(law, t[-1])
    slopes, bends = nodes / mean_t, bend(nodes) / mean_bend

    def weigh(a: float, b: float) -> tuple[Floats, float]:
        return _weigh(log_weights - a * slopes - b * bends)

    def best_slope(b: float) -> float:
        return _matching_slope(log_weights - b * bends, slopes)

    def surplus(log_b: float) -> float:
        b = math.exp(log_b)
        return math.log(weigh(best_slope(b), b)[0] @ bends)

    if surplus(FAINTEST_BEND) <= 0:
        return law.log_density(tail.values), law.gamma, 0.0
    sharpest = surplus(SHARPEST_BEND) >= 0
    b = math.exp(SHARPEST_BEND if sharpest else brentq(surplus, FAINTEST_BEND, SHARPEST_BEND))
    a = best_slope(b)
    log_density = -a * t / mean_t - b * bend(t) / mean_bend - weigh(a, b)[1]
    return log_density, float(a / mean_t), float(b / mean_bend)


def _quadrature(law: PowerLaw, largest: float) -> tuple[Floats, Floats]:
    """Nodes in t and log weights that sum, or integrate, a smooth function over the law's range."""
    xmax = law.xmax or math.inf
    n_summed = min(SUMMED_TERMS, xmax - law.xmin + 1) if law.discrete else 0
    summed = np.log1p(np.arange(n_summed) / law.xmin)
    start = math.log1p((n_summed - 0.5) / law.xmin) if law.discrete else 0.0
    reach = min(2 * largest, largest + 5)
    edges = start + np.append(
        reach * np.linspace(0, 1, 64, endpoint=False) ** 2,
        np.geomspace(reach, max(LARGEST_LOG, reach + 1), 48),
    )
    edges = np.unique(np.minimum(edges, math.log((xmax + law.discrete / 2) / law.xmin)))
    points, weights = np.polynomial.legendre.leggauss(8)
    half = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + half * (points + 1)).ravel()
    log_weights = np.log(half * weights).ravel() + nodes + math.log(law.xmin)
    return np.append(summed, nodes), np.append(np.zeros(len(summed)), log_weights)
