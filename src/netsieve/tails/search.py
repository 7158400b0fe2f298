"""The maximum-likelihood exponent at each xmin, and the xmin of least distance."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, kernel, subroutine
from netsieve.tails.histogram import Histogram

# B(2j) / (2j)!, the coefficients of the Euler-Maclaurin formula.
_BERNOULLI = (
    1 / 12,
    -1 / 720,
    1 / 30240,
    -1 / 1209600,
    1 / 47900160,
    -691 / 1307674368000,
    1 / 74724249600,
)
# Two values are fitted exactly by some exponent, whatever law they came from.
FEWEST_VALUES = 3
# A bounded law's sums are differences of terms that have a pole at γ = 1.
POLE_MARGIN = 1e-4


class PowerLaw(NamedTuple):
    """A fitted law. `scale` is the sum, or the integral, of (x / xmin)^−γ from xmin to xmax."""

    gamma: float
    xmin: float
    distance: float
    scale: float
    information: float
    discrete: bool
    xmax: float | None = None

    def log_density(self, values: Floats) -> Floats:
        return -self.gamma * np.log(values / self.xmin) - math.log(self.scale)

    def survival(self, values: Floats) -> Floats:
        """The chance of a value at or above each of `values`, which are at least xmin."""
        stop = _stop(self.xmax, self.discrete)
        values = np.minimum(values, stop or math.inf)
        sums = [_moments(self.gamma, x, stop, self.discrete)[0] for x in values.tolist()]
        return np.exp(self.log_density(values)) * sums


def best_power_law(
    data: Histogram, discrete: bool, xmin: float | None, xmax: float | None = None
) -> PowerLaw | None:
    """The fit from `xmin`, or from the best one. None if the tail has too few distinct values."""
    values, counts = data if xmin is None else data.at_least(xmin)
    if len(values) < FEWEST_VALUES:
        return None
    if xmin is not None and values[0] > xmin:
        values, counts = np.append(xmin, values), np.append(0, counts)
    n_candidates = len(values) - FEWEST_VALUES + 1 if xmin is None else 1
    if xmax is not None:
        # Just under the bound, any law looks like a power law.
        n_candidates = min(n_candidates, max(int(np.searchsorted(values, xmax / 2, "right")), 1))
    found = _scan(values, counts, discrete, n_candidates, _stop(xmax, discrete))
    return PowerLaw(*found, discrete, xmax)


def _stop(xmax: float | None, discrete: bool) -> float | None:
    """Where the part that a bound cuts off starts."""
    return None if xmax is None else xmax + discrete


@subroutine
def _zeta_moments(gamma: float, start: float) -> tuple[float, float, float]:
    """The sums over k ≥ start of (k / start)^−γ times 1, t and t², where t = log(k / start).

    Dividing by `start` keeps them in range at any γ.
    """
    total = first = second = t = 0.0
    k, term = start, 1.0
    while k < abs(gamma) + 10.0:
        total += term
        first += term * t
        second += term * t * t
        k += 1.0
        t = math.log(k / start)
        term = math.exp(-gamma * t)
        if term * t <= 1e-17 * first:
            return total, first, second

    # The remainder by Euler-Maclaurin, with its two derivatives in γ.
    pole, step = 1.0 / (gamma - 1.0), 1.0 / k
    rest, slope, curve = k * pole + 0.5, -k * pole * pole, 2.0 * k * pole * pole * pole
    rising, rising_slope, rising_curve = gamma * step, step, 0.0
    factor = gamma
    for coefficient in _BERNOULLI:
        rest += coefficient * rising
        slope += coefficient * rising_slope
        curve += coefficient * rising_curve
        if coefficient * coefficient * rising * rising < 1e-24 * rest * rest:
            break
        for _ in range(2):
            factor += 1.0
            rising_curve = (rising_curve * factor + 2.0 * rising_slope) * step
            rising_slope = (rising_slope * factor + rising) * step
            rising *= factor * step
    return (
        total + term * rest,
        first + term * (t * rest - slope),
        second + term * (t * t * rest - 2.0 * t * slope + curve),
    )


@subroutine
def _discrete_exponent(mean_log: float, xmin: float) -> tuple[float, float, float]:
    """γ, the scale and the Fisher information, by Newton's method on the log of E[t]."""
    gamma = 1.0 + 1.0 / (mean_log - math.log1p(-0.5 / xmin))
    total = variance = 1.0
    for _ in range(100):
        total, first, second = _zeta_moments(gamma, xmin)
        mean = first / total
        variance = second / total - mean * mean
        step = math.log(mean / mean_log) * mean / variance
        if abs(step) < 1e-10 * (gamma - 1.0):
            break
        gamma += step if step > 0.5 * (1.0 - gamma) else 0.5 * (1.0 - gamma)
    return gamma, total, variance


@subroutine
def _moments(
    gamma: float, start: float, stop: float | None, discrete: bool
) -> tuple[float, float, float]:
    """The sums of `_zeta_moments`, or the integrals, from `start` to just before `stop`.

    The formulas continue analytically to γ < 1, where a bounded law still exists.
    """
    total, first, second = _endless_moments(gamma, start, discrete)
    if stop is not None:
        t = math.log(stop / start)
        weight = math.exp(-gamma * t)
        cut, cut_first, cut_second = _endless_moments(gamma, stop, discrete)
        total -= weight * cut
        first -= weight * (cut_first + t * cut)
        second -= weight * (cut_second + t * (2.0 * cut_first + t * cut))
    return total, first, second


@subroutine
def _endless_moments(gamma: float, start: float, discrete: bool) -> tuple[float, float, float]:
    if discrete:
        return _zeta_moments(gamma, start)
    pole = 1.0 / (gamma - 1.0)
    return start * pole, start * pole * pole, 2.0 * start * pole * pole * pole


@subroutine
def _bounded_exponent(
    mean_log: float, xmin: float, stop: float, discrete: bool, endless_gamma: float
) -> tuple[float, float, float]:
    """As `_discrete_exponent`, with bisection as a guard. A bound only lowers the exponent."""
    low, high = 1.0 - 200.0 / math.log(stop / xmin), endless_gamma
    gamma, step, total, variance = high, 0.0, 1.0, 1.0
    for _ in range(100):
        gamma = gamma + step if low <= gamma + step <= high else 0.5 * (low + high)
        at_pole = abs(gamma - 1.0) < POLE_MARGIN
        if at_pole:
            gamma = 1.0 + math.copysign(POLE_MARGIN, gamma - 1.0)
        total, first, second = _moments(gamma, xmin, stop, discrete)
        mean = first / total
        variance = second / total - mean * mean
        step = (mean - mean_log) / variance
        if abs(step) < (2.0 * POLE_MARGIN if at_pole else 1e-8):
            break
        low, high = (gamma, high) if mean > mean_log else (low, gamma)
    return gamma, total, variance


@kernel
def _scan(
    values: Floats, counts: Counts, discrete: bool, n_candidates: int, stop: float | None
) -> tuple[float, float, float, float, float]:
    """The exact least Kolmogorov-Smirnov distance over the first `n_candidates` values as xmin.

    Both distribution functions are monotone, so the distance inside a span of values is bounded
    by its ends, and most spans are never opened. A candidate is dropped at its first value that
    is worse than the best so far; the value that sank the last candidate is tried first.
    """
    size = len(values)
    above, log_sum = np.empty(size + 1), np.empty(size + 1)
    above[size], above[size - 1], log_sum[size - 1] = 0.0, counts[size - 1], 0.0
    for i in range(size - 2, -1, -1):
        above[i] = above[i + 1] + counts[i]
        gap = math.log1p((values[i + 1] - values[i]) / values[i])
        log_sum[i] = log_sum[i + 1] + above[i + 1] * gap

    # A queue of spans: their ends, which are already measured, and the law's survival there.
    spans = np.empty(8 * size + 8)
    best = (0.0, 0.0, 2.0, 0.0, 0.0)
    witness = 0
    coarsest = 1
    while coarsest * 64 < n_candidates:
        coarsest *= 8
    # Coarse passes find a good candidate early, which then sinks the others at once.
    stride = coarsest
    while stride:
        for i in range(0, n_candidates, stride):
            if stride < coarsest and i % (8 * stride) == 0:
                continue
            xmin, mean_log, share = values[i], log_sum[i] / above[i], 1.0 / above[i]
            if discrete:
                gamma, scale, information = _discrete_exponent(mean_log, xmin)
            else:
                gamma, scale, information = 1.0 + 1.0 / mean_log, xmin * mean_log, mean_log**2
            if stop is not None:
                gamma, scale, information = _bounded_exponent(mean_log, xmin, stop, discrete, gamma)
            spans[0], spans[1], spans[2], spans[3] = i - 1.0, size, 1.0, 0.0
            head, tail, distance = 0, 4, 0.0
            while head < tail and distance < best[2]:
                low, high = int(spans[head]), int(spans[head + 1])
                at_low, at_high = spans[head + 2], spans[head + 3]
                head += 4
                if high - low < 2 or (
                    above[low + 1] * share - at_high <= distance
                    and at_low - above[high] * share <= distance
                ):
                    continue
                j = witness if low < witness < high else (low + high) // 2
                density = math.exp(-gamma * math.log(values[j] / xmin)) / scale
                if stop is not None:
                    from_here = density * _moments(gamma, values[j], stop, discrete)[0]
                    beyond = from_here - density * discrete
                elif discrete:
                    from_here = density * _zeta_moments(gamma, values[j])[0]
                    beyond = from_here - density
                else:
                    from_here = beyond = math.exp(-math.log(values[j] / xmin) / mean_log)
                before, after = above[j] * share - from_here, above[j + 1] * share - beyond
                gap = abs(before) if abs(before) > abs(after) else abs(after)
                if gap > distance:
                    distance, witness = gap, j
                spans[tail], spans[tail + 1] = low, j
                spans[tail + 2], spans[tail + 3] = at_low, from_here
                spans[tail + 4], spans[tail + 5] = j, high
                spans[tail + 6], spans[tail + 7] = beyond, at_high
                tail += 8
            if distance < best[2]:
                best = (gamma, xmin, distance, scale, information)
        stride //= 8
    return best
