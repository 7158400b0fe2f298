"""Fit a power law to the tail of a sample."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from netsieve.errors import InputError, require_count
from netsieve.io import NetworkLike
from netsieve.streams import RngLike, seed_from
from netsieve.tails.bootstrap import bootstrap_fits
from netsieve.tails.data import numbers_or_network
from netsieve.tails.degrees import degrees_of
from netsieve.tails.histogram import Histogram
from netsieve.tails.result import Rival, TailFit
from netsieve.tails.search import best_power_law
from netsieve.workers import Progress, no_progress

SMALLEST, LARGEST = 1e-100, 1e100


def fit_tail(
    values: ArrayLike | NetworkLike | Histogram,
    *,
    xmin: float | None = None,
    discrete: bool | None = None,
    casts: bool = False,
    weighted: bool = False,
    bootstrap: int = 0,
    rivals: bool = False,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> TailFit:
    """Fit p(x) ∝ x^−γ to the values from `xmin` upwards, by maximum likelihood.

    Whole numbers get the exact discrete law and others the continuous one, unless `discrete`
    says otherwise. Zeros stay out. Without `xmin`, the one with the least Kolmogorov-Smirnov
    distance is taken. `bootstrap` is the number of replicates for a p-value. `rivals` adds
    comparisons with the lognormal, the exponential and the power law with cut-off.

    >>> fit = fit_tail([1] * 60 + [2] * 15 + [3] * 7 + [4] * 4 + [6, 7, 9, 15, 40], xmin=1)
    >>> round(fit.gamma, 2), fit.n_tail
    (2.25, 91)

    Clauset, Shalizi and Newman, "Power-law distributions in empirical data", SIAM Review 51, 2009.
    """
    replicates = require_count("bootstrap", bootstrap, least=0)
    values = degrees_of(numbers_or_network(values, casts), weighted=weighted)
    data = values if isinstance(values, Histogram) else Histogram.of(values)
    if not SMALLEST <= data.values[0] <= data.values[-1] <= LARGEST:
        raise InputError(f"the values must lie between {SMALLEST:g} and {LARGEST:g}; rescale them")
    if discrete and not data.whole:
        raise InputError("a discrete fit needs whole numbers; leave out discrete=True")
    discrete = data.whole if discrete is None else bool(discrete)
    if xmin is not None:
        if not isinstance(xmin, Real) or not SMALLEST <= xmin <= LARGEST:
            raise InputError(f"xmin must be a number above 0, not {xmin!r}")
        xmin = float(math.ceil(xmin) if discrete else xmin)

    law = best_power_law(data, discrete, xmin)
    if law is None:
        cause = (
            f"every value above 0 is {data.values[0]:g}"
            if len(data.values) == 1
            else f"xmin = {xmin:g} leaves fewer; the largest value is {data.values[-1]:g}"
        )
        raise InputError(f"a power law needs at least two different values, but {cause}")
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
        standard_error=(tail.size * law.information) ** -0.5,
        distance=law.distance,
        n_tail=tail.size,
        n_values=data.size,
        discrete=discrete,
        p_value=p_value,
        bootstrap_error=bootstrap_error,
        replicates=replicates,
        seed=seed,
        rivals=compared,
        _histogram=data,
    )
