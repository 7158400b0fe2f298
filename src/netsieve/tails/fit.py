"""Fit a power law to the tail of a sample."""

import math
from collections.abc import Callable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from netsieve.errors import InputError, require_choice, require_count
from netsieve.io import NetworkLike
from netsieve.streams import RngLike, seed_from
from netsieve.tails.bootstrap import MOST_REPLICATES, bootstrap_fits
from netsieve.tails.data import numbers_or_network
from netsieve.tails.degrees import DIRECTIONS, degrees_of, ignored_by_fit
from netsieve.tails.histogram import Histogram
from netsieve.tails.result import Rival, TailFit
from netsieve.tails.search import FEWEST_VALUES, PowerLaw, best_power_law
from netsieve.workers import Progress, no_progress

SMALLEST, LARGEST = 1e-100, 1e100


class NoTailError(InputError):
    """Values that are too few or too close together to show a power law."""


def fit_tail(
    values: ArrayLike | NetworkLike | Histogram,
    *,
    xmin: float | None = None,
    xmax: float | None = None,
    discrete: bool | None = None,
    direction: str | None = None,
    casts: bool = False,
    weighted: bool = False,
    bootstrap: int = 0,
    rivals: bool = False,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> TailFit:
    """Fit p(x) ∝ x^−γ to the values from `xmin` upwards, by maximum likelihood.

    Parameters
    ----------
    values : numbers, network in any form, list of casts, or the result of `as_histogram`
        A network gives its degrees, in which repeats count. Zeros stay out.
    xmin : float, optional
        Where the tail starts. By default, where its Kolmogorov-Smirnov distance is least.
    xmax : float, optional
        An upper bound. The law ends there, and greater values are left out.
    discrete : bool, optional
        Whether to fit the exact law of whole numbers. By default, if all values are whole.
    direction : {"in", "out"}, optional
        For a directed network, fit these degrees in place of their sum.
    casts, weighted : bool
        As for `fit_growth`.
    bootstrap : int
        The number of replicates for a p-value, up to 100,000.
    rivals : bool
        Whether to compare with the lognormal, the exponential and the power law with cut-off.
    rng, workers, progress
        As for `check_growth`.

    Returns
    -------
    TailFit

    Raises
    ------
    InputError
        If the tail has under three different values, or if xmin is to be searched and the values
        span less than a factor of two.

    Examples
    --------
    >>> import netsieve as ns
    >>> fit = ns.fit_tail([1] * 60 + [2] * 15 + [3] * 7 + [4] * 4 + [6, 7, 9, 15, 40], xmin=1)
    >>> round(fit.gamma, 2), fit.n_tail
    (2.25, 91)

    References
    ----------
    Clauset, Shalizi and Newman, "Power-law distributions in empirical data", SIAM Review 51, 2009.
    """
    replicates = require_count("bootstrap", bootstrap, least=0, most=MOST_REPLICATES)
    direction = None if direction is None else require_choice("direction", direction, DIRECTIONS)
    given = numbers_or_network(values, casts)
    every = Histogram.of(degrees_of(given, weighted=weighted, direction=direction))
    if not SMALLEST <= every.values[0] <= every.values[-1] <= LARGEST:
        raise InputError(f"the values must lie between {SMALLEST:g} and {LARGEST:g}; rescale them")
    if discrete and not every.whole:
        raise InputError("a discrete fit needs whole numbers; leave out discrete=True")
    discrete = every.whole if discrete is None else bool(discrete)
    xmin = _require_end("xmin", xmin, math.ceil if discrete else float)
    xmax = _require_end(
        "xmax", None if xmax == math.inf else xmax, math.floor if discrete else float
    )
    data = every if xmax is None else every.at_most(xmax)
    law = _require_law(data, discrete, xmin, xmax)
    tail = data.at_least(law.xmin)

    p_value = bootstrap_error = seed = None
    if replicates:
        seed = seed_from(rng)
        fits = bootstrap_fits(data, law, xmin, replicates, seed, workers, progress)
        p_value = (1 + sum(fit.distance >= law.distance for fit in fits)) / (1 + replicates)
        if replicates > 1:
            bootstrap_error = float(np.std([fit.gamma for fit in fits], ddof=1))
    compared: tuple[Rival, ...] = ()
    if rivals:
        from netsieve.tails.rivals import compare_rivals

        compared = compare_rivals(tail, law)
    return TailFit(
        gamma=law.gamma,
        xmin=int(law.xmin) if discrete else law.xmin,
        xmax=int(xmax) if discrete and xmax else xmax,
        standard_error=(tail.size * law.information) ** -0.5,
        distance=law.distance,
        n_tail=tail.size,
        n_values=data.size,
        n_above=every.size - data.size,
        direction=direction,
        discrete=discrete,
        p_value=p_value,
        bootstrap_error=bootstrap_error,
        replicates=replicates,
        seed=seed,
        rivals=compared,
        ignored=ignored_by_fit(given, weighted=weighted, direction=direction),
        _histogram=data,
        _law=law,
    )


def _require_end(name: str, end: float | None, rounded: Callable[[float], float]) -> float | None:
    if end is None:
        return None
    if not isinstance(end, Real) or not SMALLEST <= end <= LARGEST:
        raise InputError(f"{name} must be a number above 0, not {end!r}")
    return float(rounded(end))


def _require_law(
    data: Histogram, discrete: bool, xmin: float | None, xmax: float | None
) -> PowerLaw:
    """The best law, unless the values are too few or too close to show one."""
    values = data.values
    if xmin is None and len(values) >= FEWEST_VALUES and values[-1] < 2 * values[0]:
        raise NoTailError(
            f"the values run only from {values[0]:g} to {values[-1]:g}, "
            "too narrow a range to show a power law"
        )
    if law := best_power_law(data, discrete, xmin, xmax):
        return law
    if len(values) >= FEWEST_VALUES:
        cause = f"xmin = {xmin:g} leaves fewer; the largest value is {values[-1]:g}"
    elif xmax is not None:
        cause = f"xmax = {xmax:g} leaves fewer"
    else:
        cause = "every value above 0 is " + " or ".join(f"{value:g}" for value in values)
    raise NoTailError(f"a power law needs at least three different values, but {cause}")
