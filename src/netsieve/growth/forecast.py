"""How many new nodes the next interactions will bring."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError, require_choice, require_count
from netsieve.growth.bounds import new_node_bounds
from netsieve.growth.check import GrowthCheck, require_simulations, run_check
from netsieve.growth.fit import MOST_DRAWS, central_levels
from netsieve.growth.history import ORDER_NAMES, History, history_of
from netsieve.growth.likelihood import Likelihood
from netsieve.growth.observed import SIMPLE_GRAPH, Data, observe
from netsieve.growth.posterior import Posterior
from netsieve.growth.trend import can_backtest, draw_from_trend
from netsieve.network import Network
from netsieve.results import Result, Row
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails.data import numbers_or_network
from netsieve.tails.degrees import MAX_ENDS
from netsieve.workers import Progress, no_progress

AUTO, MODEL, TREND, BOUNDS = METHODS = ("auto", "model", "trend", "bounds")
# A leap adds at most this share to the ends so far.
LEAP = 0.005
# Beyond this many times the data, bounds that differ by more than the factor give no number.
FAR_REACH, WIDE_FACTOR = 2, 2


@dataclass(frozen=True, repr=False, eq=False)
class Forecast(Result):
    """The nodes that the next `n_interactions` will add to the `n_nodes` seen.

    Attributes
    ----------
    new_nodes : float or None
        None where no honest number exists; `withheld` then says why.
    interval : (int, int)
        The range of the new nodes, at `level`.
    method : {"model", "trend", "bounds"}
        How the forecast was made; see `forecast_nodes`.
    check : GrowthCheck or None
        The tests that chose the method, unless the caller chose it.
    order : {"time", "third column", "recorded", None}
        What gave the interactions their order.

    Examples
    --------
    >>> import netsieve as ns
    >>> grown = ns.simulate_growth(0.5, 30, 2000, rng=1)
    >>> ahead = ns.forecast_nodes(grown, 2000, method="model", rng=1)
    >>> ahead.n_nodes == grown.n_nodes, ahead.withheld, ahead.check
    (True, None, None)
    """

    new_nodes: float | None
    interval: tuple[int, int]
    level: float
    n_interactions: int
    n_nodes: int
    describes: str
    method: str
    order: str | None
    withheld: str | None
    check: GrowthCheck | None
    seed: int
    _draws: Counts | None

    @property
    def draws(self) -> Counts | None:
        """Draws from the predictive distribution, or None where the interval is only a bound."""
        return self._draws

    def headline(self) -> str:
        low, high = self.interval
        coming, seen = f"The next {self.n_interactions:,} interactions", f"{self.n_nodes:,} seen"
        if self.new_nodes is None:
            return (
                f"{coming} may add from {low:,} to {high:,} nodes to the {seen}. "
                f"No single number is given: {self.withheld}."
            )
        merged = " Links do not repeat in these data, so each counts as one interaction."
        return (
            f"{coming} should add {self.new_nodes:,.1f} nodes to the {seen} "
            f"({100 * self.level:g}% interval {low:,} to {high:,}). Method: {self._how()}."
            + (merged if self.describes == SIMPLE_GRAPH else "")
        )

    def _how(self) -> str:
        if self.method == TREND and self.order:
            order = ORDER_NAMES[self.order]
            return f"the recent trend, by {order}, with an interval from backtests on the past"
        if self.method == BOUNDS:
            return "bounds that hold without the model, if the network does not change with time"
        return "the edge-growth model, which assumes that the network does not change with time"

    def rows(self) -> list[Row]:
        low, high = self.interval
        row = {"interactions": self.n_interactions, "new_nodes": self.new_nodes}
        return [row | {"low": low, "high": high, "method": self.method}]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"summary": self.headline()}


class _Outlook(NamedTuple):
    """What one method expects."""

    new_nodes: float | None
    interval: tuple[int, int]
    draws: Counts | None = None
    withheld: str | None = None


def forecast_nodes(
    data: Data,
    n_interactions: int,
    *,
    method: str = "auto",
    ordered: bool | None = None,
    size: int | None = None,
    casts: bool = False,
    weighted: bool = False,
    level: float = 0.95,
    draws: int = 4000,
    simulations: int = 99,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Forecast:
    """Forecast the number of new nodes in the next `n_interactions`.

    Parameters
    ----------
    data : network in any form, list of casts, or degrees
    n_interactions : int
        How far to look ahead.
    method : {"auto", "model", "trend", "bounds"}
        "model" is the edge-growth model's posterior predictive distribution. "trend" follows the
        recent arrival of nodes, with an interval from backtests. "bounds" gives the range that
        holds for any rates of the nodes. "auto" runs `check_growth`, and takes the trend if the
        order matters, the bounds if the degrees reject the model or links do not repeat, and
        otherwise the model.
    ordered : bool, optional
        As for `check_growth`. Give False to ask about interactions that a sample left out.
    size : int, optional
        The ends of each coming interaction. By default as in `data`, or 2 for degrees.
    casts, weighted : bool
        As for `fit_growth`.
    level : float
        The level of the interval.
    draws : int
        The number of predictive draws, up to 1,000,000.
    simulations, rng, workers, progress
        As for `check_growth`.

    Returns
    -------
    Forecast

    Examples
    --------
    >>> import netsieve as ns
    >>> ahead = ns.forecast_nodes(ns.simulate_growth(0.5, 30, 2000, rng=1), 2000, rng=1)
    >>> ahead.method, ahead.interval[0] < ahead.new_nodes < ahead.interval[1]
    ('model', True)

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015. Efron and Thisted, "Estimating the number of unseen species", Biometrika 63, 1976.
    """
    n_interactions = require_count("n_interactions", n_interactions, least=0)
    method = require_choice("method", method, METHODS)
    simulations = require_simulations(simulations)
    levels, draws = central_levels(level), require_count("draws", draws, most=MOST_DRAWS)
    data = numbers_or_network(data, casts)
    observed = observe(data, weighted=weighted)
    likelihood = Likelihood(observed.degrees)
    likelihood.require_estimable()
    seed = seed_from(rng)
    generator = stream(seed, "forecast")
    more_ends = _draw_coming_ends(data, n_interactions, size, draws, generator)

    history = check = None
    merged = observed.describes == SIMPLE_GRAPH
    if method in (AUTO, TREND):
        history = history_of(data, observed, weighted=weighted, ordered=ordered)
    if method == AUTO:
        check = run_check(likelihood, history, simulations, seed, workers, progress)
        # The model's intervals fail on merged links, even where its test does not notice.
        doubted = check.degrees_rejected or merged
        method = TREND if check.order_matters else BOUNDS if doubted else MODEL
    if method == TREND:
        outlook = _by_trend(history, more_ends, levels, generator)
    else:
        outlook = _by_model(likelihood, more_ends, levels, generator)
    if method == BOUNDS:
        # A test that only just rejects is often wrong, and then the model's number is good.
        refuted = check is None or check.statistic > check.null_statistics.max()
        outlook = _within_bounds(outlook, likelihood, more_ends, levels, refuted, merged)
    return Forecast(
        new_nodes=outlook.new_nodes,
        interval=outlook.interval,
        level=level,
        n_interactions=n_interactions,
        n_nodes=likelihood.n_nodes,
        describes=observed.describes,
        method=method,
        order=history.order if history else None,
        withheld=outlook.withheld,
        check=check,
        seed=seed,
        _draws=outlook.draws,
    )


def _draw_coming_ends(
    data: Data, n_interactions: int, size: int | None, draws: int, rng: np.random.Generator
) -> Counts:
    sizes = np.array([2 if size is None else require_count("size", size, most=MAX_ENDS)])
    if size is None and isinstance(data, Network) and data.interactions.offsets is not None:
        sizes = np.diff(data.interactions.offsets)
    if n_interactions > MAX_ENDS / sizes.mean():
        raise InputError(f"a forecast reaches at most {MAX_ENDS:.1e} ends ahead")
    # The total of the coming sizes varies, and so does the estimate of their mean.
    spread = sizes.std() * np.sqrt(n_interactions * (1 + n_interactions / len(sizes)))
    more_ends = np.rint(rng.normal(n_interactions * sizes.mean(), spread, draws))
    return np.maximum(more_ends, n_interactions).astype(np.int64)


def _interval(arrivals: Counts, levels: tuple[float, ...]) -> tuple[int, int]:
    low, _, high = np.quantile(arrivals, levels, method="inverted_cdf").tolist()
    return low, high


def _by_model(
    likelihood: Likelihood, more_ends: Counts, levels: tuple[float, ...], rng: np.random.Generator
) -> _Outlook:
    alphas, thetas = Posterior.of(likelihood).draw(len(more_ends), rng).T
    arrivals = draw_arrivals(alphas, thetas, likelihood.n_nodes, likelihood.n_ends, more_ends, rng)
    return _Outlook(float(arrivals.mean()), _interval(arrivals, levels), arrivals)


def _by_trend(
    history: History | None, more_ends: Counts, levels: tuple[float, ...], rng: np.random.Generator
) -> _Outlook:
    if history is None:
        raise InputError("a trend needs interactions in order: give times, or ordered=True")
    n_ends = float(more_ends.mean())
    ahead = n_ends * history.length / len(history.ends)
    if not can_backtest(history, ahead):
        reason = "the past is too short to test a trend that reaches so far"
        return _Outlook(None, (0, int(more_ends.max())), withheld=reason)
    new_nodes, arrivals = draw_from_trend(history, ahead, len(more_ends), rng)
    arrivals = np.minimum(arrivals, more_ends)
    return _Outlook(min(new_nodes, n_ends), _interval(arrivals, levels), arrivals)


def _within_bounds(
    modelled: _Outlook,
    likelihood: Likelihood,
    more_ends: Counts,
    levels: tuple[float, ...],
    refuted: bool,
    merged: bool,
) -> _Outlook:
    reach = float(more_ends.mean()) / likelihood.n_ends
    bounds = new_node_bounds(likelihood.degrees, reach, float(ndtri(levels[-1])))
    low, high = np.minimum(bounds, more_ends.max()).tolist()
    if refuted and reach > FAR_REACH and high > WIDE_FACTOR * low:
        reason = "the model does not fit, and without it the data say little about so long a span"
        return _Outlook(None, (low, high), withheld=reason)
    # The bounds' ends are extreme cases, so a refuted model's number is held to their middle half.
    # On merged links it is worth nothing, and their very middle is taken.
    margin = (high - low) / (2 if merged else 4) if refuted else 0
    return _Outlook(min(max(modelled.new_nodes or 0.0, low + margin), high - margin), (low, high))


def draw_arrivals(
    alphas: Floats,
    thetas: Floats,
    n_nodes: int,
    n_ends: int,
    more_ends: Counts,
    rng: np.random.Generator,
) -> Counts:
    """The number of new nodes in `more_ends` ends, for each (α, θ).

    An end is new with chance (θ + αN) / (θ + M), which barely moves during a short leap. So a
    leap's count is binomial about its conditional mean, and the cost is logarithmic in the horizon.
    """
    arrivals, left = np.zeros(len(alphas), np.int64), more_ends.copy()
    slopes = np.where(alphas == 0, 1e-100, alphas)
    unseen = np.rint(np.where(alphas < 0, thetas / -slopes - n_nodes, np.inf))
    while left.any():
        leap = max(int(LEAP * n_ends), 1)
        steps = np.minimum(left, leap)
        counted = np.maximum(steps, 1)
        growth = counted * np.log1p(slopes / (thetas + n_ends + (counted - 1) / 2))
        mean = (thetas + alphas * (n_nodes + arrivals)) * np.expm1(growth) / slopes
        new = rng.binomial(steps, np.clip(mean / counted, 0, 1))
        arrivals = np.minimum(arrivals + new, unseen).astype(np.int64)
        left -= steps
        n_ends += leap
    return arrivals
