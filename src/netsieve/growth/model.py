"""The edge-growth model's parameters and closed forms.

With M ends placed on N nodes, the next end goes to node i with weight D(i) − α, or to a new node
with weight θ + αN.

Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks", 2015.
"""

import math
from numbers import Real
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import exprel

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError, require_count
from netsieve.growth.series import log_growth, log_rising

POWER_LAW, LOGARITHMIC, FINITE = "power law", "logarithmic", "finite population"
MAX_PARAMETER = 1e100
EXACT_DEGREES, STRIDES = 4000, 4000


def require_parameters(alpha: Any, theta: Any) -> tuple[float, float]:
    """Return (α, θ) as floats if they lie in one of the three regimes, or refuse them."""
    for name, value in (("alpha", alpha), ("theta", theta)):
        if not isinstance(value, Real) or not -MAX_PARAMETER <= cast(float, value) <= MAX_PARAMETER:
            raise InputError(f"{name} must be a finite number, not {value!r}")
    alpha, theta = float(alpha), float(theta)
    if alpha >= 1:
        raise InputError(f"alpha must be below 1, not {alpha:g}")
    if alpha >= 0 and theta <= -alpha:
        raise InputError(f"theta must be above -alpha = {0 - alpha:g}, not {theta:g}")
    if alpha < 0:
        size = min(theta / -alpha, MAX_PARAMETER)
        if size < 0.5 or not math.isclose(size, round(size), rel_tol=1e-9):
            raise InputError(
                "with alpha below 0, theta must be -alpha times a whole number of nodes, "
                f"such as {-alpha * round(max(size, 1)):.12g}, not {theta:g}"
            )
    return alpha, theta


def regime_of(alpha: float) -> str:
    """How nodes grow with the number of ends: as its power, as its logarithm, or to a limit."""
    return POWER_LAW if alpha > 0 else LOGARITHMIC if alpha == 0 else FINITE


def population_of(alpha: float, theta: float) -> float:
    """The number of nodes there are to find, which is infinite unless α < 0."""
    return round(min(theta / -alpha, MAX_PARAMETER)) if alpha < 0 else math.inf


def whole_population(alpha: Any, theta: Any, least: int) -> Any:
    """θ, moved where α < 0 to the nearest population that is whole and at least `least`."""
    weight = np.where(alpha < 0, -alpha, 1.0)
    return np.where(alpha < 0, weight * np.maximum(np.round(theta / weight), least), theta)


def degree_law(alpha: float, degrees: ArrayLike, *, asymptotic: bool = False) -> Floats:
    """The share of nodes with each of `degrees` in a large network, for 0 < α < 1.

    Parameters
    ----------
    alpha : float
    degrees : array of int
    asymptotic : bool
        The share is α Γ(k − α) / (Γ(1 − α) k!). True gives the paper's α k^−(1 + α) / Γ(1 − α),
        which holds for large k only.

    Returns
    -------
    array of float

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.degree_law(0.5, [1, 2, 3]).round(4).tolist()
    [0.5, 0.125, 0.0625]

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise InputError(f"the degrees have a limiting law only for 0 < alpha < 1, not {alpha!r}")
    k = np.asarray(degrees)
    if k.dtype.kind not in "iuf" or not (np.isfinite(k) & (k >= 1) & (k == np.floor(k))).all():
        raise InputError("the degrees must be whole numbers of at least 1")
    k = k.astype(np.float64)
    if asymptotic:
        return alpha * k ** -(1 + alpha) / math.gamma(1 - alpha)
    log_ratio = np.vectorize(log_rising, otypes=[float])(k - alpha, 1 + alpha)
    return alpha * np.exp(-log_ratio) / math.gamma(1 - alpha)


def expected_nodes(
    alpha: float, theta: float, n_interactions: int, *, size: int = 2, asymptotic: bool = False
) -> float:
    """The expected number of nodes after `n_interactions` of `size` ends each.

    Parameters
    ----------
    alpha, theta : float
    n_interactions, size : int
    asymptotic : bool
        True gives the paper's equation 2 in place of the exact value. It needs α > 0, and is poor
        unless the ends far outnumber θ.

    Returns
    -------
    float

    Examples
    --------
    >>> import netsieve as ns
    >>> round(ns.expected_nodes(0.5, 1.0, 1), 6)
    1.75

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    alpha, theta = require_parameters(alpha, theta)
    n_ends = require_count("n_interactions", n_interactions, least=0) * require_count("size", size)
    if n_ends > MAX_PARAMETER:
        raise InputError(f"the interactions may have at most {MAX_PARAMETER:g} ends")
    if asymptotic and alpha <= 0:
        raise InputError(f"equation 2 needs alpha above 0, not {alpha:g}")
    if not n_ends:
        return 0.0
    if asymptotic:
        return math.exp(log_rising(theta + alpha, 1 - alpha)) * n_ends**alpha / alpha
    return nodes_after(alpha, theta, n_ends)


def nodes_after(alpha: float, theta: float, n_ends: int) -> float:
    """The exact expected number of nodes. Counting on from the first end makes θ ≤ 0 safe."""
    return 1 + new_nodes_after(alpha, theta, 1, 1, n_ends - 1)


def new_nodes_after(alpha: float, theta: float, n_nodes: int, n_ends: int, more_ends: int) -> float:
    """The exact expected number of nodes that `more_ends` add to `n_ends` on `n_nodes`."""
    growth = log_growth(theta + n_ends, more_ends, alpha)
    return (theta + alpha * n_nodes) * growth * float(exprel(alpha * growth))


def expected_survival(alpha: float, theta: float, n_ends: int, degrees: Counts) -> Floats:
    """Of the nodes expected after `n_ends` ends, the share with at least each of `degrees`.

    C(M, k) (1 − α)↑(k − 1) (θ + α)↑(M − k) / (θ + 1)↑(M − 1) nodes are expected to have degree k.
    That is followed from degree to degree by its ratio, in strides where it changes slowly.
    """

    def log_ratio(k: Floats) -> Floats:
        return np.log((n_ends - k) * (k - alpha) / ((k + 1) * (theta + alpha + (n_ends - k - 1))))

    n_nodes, largest = nodes_after(alpha, theta, n_ends), min(int(degrees.max()), n_ends)
    stops = np.arange(1, min(largest, EXACT_DEGREES) + 1)
    if largest > EXACT_DEGREES:
        # Strides are short near 1, near M, and near the mean, where even degrees pile up.
        away, mean = np.geomspace(1, n_ends, STRIDES), n_ends / n_nodes
        more = np.concatenate((degrees, away, n_ends - away, mean - away, mean + away))
        stops = np.append(stops, more[(more > EXACT_DEGREES) & (more <= largest)].astype(np.int64))
        stops.sort()
        stops = stops[np.diff(stops, prepend=0) > 0]
    strides = np.diff(stops).astype(float)
    # Two Gauss points sum the log ratio over a stride, exactly where it is 1 or 2 long.
    middle, half = stops[:-1] + (strides - 1) / 2, np.sqrt((strides**2 - 1) / 12)
    slopes = (log_ratio(middle - half) + log_ratio(middle + half)) / 2
    log_ones = math.log(n_ends) + (alpha - 1) * log_growth(theta + 1, n_ends - 1, alpha - 1)
    at_stops = np.cumsum(np.append(log_ones, slopes * strides))
    # Within a stride the counts are a geometric series, summed from its largest term.
    most = np.exp(np.maximum(at_stops[:-1], at_stops[1:] - slopes))
    counts = most * strides * exprel(-np.abs(slopes) * strides) / exprel(-np.abs(slopes))
    shares = np.concatenate(([1], np.maximum(1 - np.cumsum(counts) / n_nodes, 0), [0]))
    return shares[np.searchsorted(stops, degrees)]
