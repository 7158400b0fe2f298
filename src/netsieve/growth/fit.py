"""Estimate the edge-growth model's parameters."""

import math
from numbers import Real
from typing import Any

from scipy.optimize import brentq
from scipy.special import ndtri

from netsieve.errors import InputError, require_choice, require_count, require_level
from netsieve.growth.likelihood import LEAST_LOG_EXCESS, LEAST_S, Likelihood
from netsieve.growth.model import whole_population
from netsieve.growth.observed import Data, observe
from netsieve.growth.posterior import Posterior
from netsieve.growth.result import METHODS, GrowthFit
from netsieve.growth.series import log_rising
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails import fit_tail
from netsieve.tails.data import numbers_or_network

MOST_DRAWS = 1_000_000


def fit_growth(
    data: Data,
    *,
    method: str = "mle",
    gamma: float | None = None,
    casts: bool = False,
    weighted: bool = False,
    level: float | None = 0.95,
    draws: int = 4000,
    rng: RngLike = None,
) -> GrowthFit:
    """Fit the edge-growth model to a network, a list of interactions or a degree sequence.

    Repeats count towards a node's degree, and a loop counts twice. The fit takes the model as
    given; `check_growth` tests it.

    Parameters
    ----------
    data : network in any form, list of casts, or degrees
        Degrees are a sequence, a mapping from node to degree, or the result of `as_histogram`.
    method : {"mle", "bayes", "moments"}
        Maximum likelihood with profile intervals; posterior medians with credible intervals; or
        the paper's method, α = γ − 1 with θ from its equation 2.
    gamma : float, optional
        The exponent for "moments"; by default that of the fitted tail.
    casts : bool
        Whether each line or row is one interaction among any number of nodes.
    weighted : bool
        Whether to read each weight as a number of repeats.
    level : float or None
        The level of the intervals. None skips them.
    draws : int
        The number of posterior draws for "bayes", up to 1,000,000.
    rng : int or numpy.random.Generator, optional

    Returns
    -------
    GrowthFit

    Examples
    --------
    >>> import netsieve as ns
    >>> fit = ns.fit_growth([1] * 60 + [2] * 15 + [3] * 7 + [4] * 4 + [6, 7, 9, 15, 40])
    >>> round(fit.alpha, 2), fit.regime
    (0.58, 'power law')

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    method = require_choice("method", method, METHODS)
    levels = central_levels(0.95 if level is None else level)
    draws = require_count("draws", draws, most=MOST_DRAWS)
    if gamma is not None and method != "moments":
        raise InputError(f"gamma is for the method moments, not for {method}")
    observed = observe(numbers_or_network(data, casts), weighted=weighted)
    likelihood = Likelihood(observed.degrees)
    likelihood.require_estimable()

    alpha_interval = theta_interval = None
    bayesian: dict[str, Any] = {}
    if method == "mle":
        alpha, theta = likelihood.maximum()
        if level is not None:
            alpha_interval, theta_interval = likelihood.intervals(float(ndtri(levels[0])) ** 2 / 2)
    elif method == "moments":
        alpha = _alpha_from_exponent(gamma, likelihood)
        theta = theta_from_equation_2(alpha, likelihood.n_nodes, likelihood.n_ends)
    else:
        posterior, seed = Posterior.of(likelihood), seed_from(rng)
        alphas = posterior.alpha_quantiles(levels).tolist()
        thetas = posterior.theta_quantiles(levels).tolist()
        alpha = alphas[1]
        if level is not None:
            alpha_interval, theta_interval = tuple(alphas[::2]), tuple(thetas[::2])
        theta = float(whole_population(alpha, thetas[1], likelihood.n_nodes))
        bayesian = {
            "chance_of_power_law": posterior.chance_of_power_law(),
            "draws": posterior.draw(draws, stream(seed, "posterior")),
            "seed": seed,
        }
    at_limit = method == "mle" and likelihood.peak[0] == LEAST_S
    return GrowthFit(
        alpha=math.nan if at_limit else alpha,
        theta=math.nan if at_limit else theta,
        alpha_interval=None if at_limit else alpha_interval,
        theta_interval=None if at_limit else theta_interval,
        level=level,
        method=method,
        describes=observed.describes,
        log_likelihood=likelihood(alpha, theta),
        n_nodes=likelihood.n_nodes,
        n_ends=likelihood.n_ends,
        ignored=observed.ignored,
        _parameters=(alpha, theta),
        _histogram=observed.degrees,
        **bayesian,
    )


def central_levels(level: float) -> tuple[float, float, float]:
    """The quantiles of a central interval's ends, around that of the median."""
    require_level(level)
    return (1 - level) / 2, 0.5, (1 + level) / 2


def theta_from_equation_2(alpha: float, n_nodes: int, n_ends: int) -> float:
    """The θ at which Γ(θ + 1) / (α Γ(θ + α)) · n_ends^α equals `n_nodes`."""
    target = math.log(alpha * n_nodes) - alpha * math.log(n_ends)

    def surplus(log_excess: float) -> float:
        return log_rising(math.exp(log_excess), 1 - alpha) - target

    if surplus(LEAST_LOG_EXCESS) >= 0:
        raise InputError(f"no theta solves equation 2 at alpha = {alpha:g}; use the method mle")
    return math.exp(brentq(surplus, LEAST_LOG_EXCESS, math.log(n_ends) + 2)) - alpha


def _alpha_from_exponent(gamma: float | None, likelihood: Likelihood) -> float:
    if gamma is None:
        gamma = fit_tail(likelihood.degrees).gamma
        if gamma >= 2:
            raise InputError(
                f"the fitted tail has gamma = {gamma:.3f}, so the data show no exponent between "
                "1 and 2, which the method moments needs; give gamma, or use the method mle"
            )
    if not isinstance(gamma, Real) or not 1 < gamma < 2:
        raise InputError(f"gamma must lie between 1 and 2, not {gamma!r}")
    return float(gamma) - 1
