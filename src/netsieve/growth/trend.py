"""New nodes by the recent trend, with an interval from backtests on the data's own past."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts
from netsieve.growth.history import History
from netsieve.growth.likelihood import Likelihood
from netsieve.growth.model import new_nodes_after
from netsieve.tails.histogram import Histogram

BACKTESTS = 24
# The first backtest starts from this many times fewer interactions than the last, at most.
WIDEST_SPAN = 16
FEWEST_INTERACTIONS = 20
# The sizes of the trend's error, in logs, that are taken as equally likely before the backtests.
SPREADS = np.linspace(0.005, 2, 400)


class Trend(NamedTuple):
    """The `new_nodes` ahead, judged from the `recent_nodes` of the last `window` interactions."""

    new_nodes: float
    recent_nodes: int
    window: int


def follow_trend(history: History, known: int, ahead: float) -> Trend:
    """The trend after the first `known` interactions: the mean of two extrapolations.

    One keeps the latest exponent of nodes against interactions, which suits joining that slows.
    The other adds to the model's forecast a steady stream of the newcomers that the model missed
    lately, which suits joining that goes on.
    """
    # The trend looks back by the factor that the forecast looks ahead, within limits.
    before = int(known * min(max(known / (known + ahead), 1 / 2), 3 / 4))
    nodes, earlier = int(history.nodes_in_first(known)), int(history.nodes_in_first(before))
    recent, window = nodes - earlier, known - before
    exponent = min(math.log(nodes / earlier) / math.log(known / before), 2)
    by_exponent = nodes * math.expm1(exponent * math.log1p(ahead / known))

    modelled, hindcast = _by_model(history, known, ahead), _by_model(history, before, window)
    if recent >= hindcast:
        by_stream = modelled + (recent - hindcast) * ahead / window
    else:
        by_stream = modelled * recent / hindcast
    return Trend((by_exponent + by_stream) / 2, recent, window)


def can_backtest(history: History, ahead: float) -> bool:
    """Whether the past is long enough to try forecasts that reach as far, in proportion."""
    return _last_origin(history, ahead) >= 2 * FEWEST_INTERACTIONS


def draw_from_trend(
    history: History, ahead: float, draws: int, rng: np.random.Generator
) -> tuple[float, Counts]:
    """The trend's forecast, and draws that err as its backtests did."""
    last, growth = _last_origin(history, ahead), math.log1p(ahead / history.length)
    span = min(max(math.exp(BACKTESTS * growth), 2), WIDEST_SPAN, last / FEWEST_INTERACTIONS)
    origins = np.geomspace(last / span, last, BACKTESTS).astype(np.int64)
    errors, noise = np.array([_backtest(history, int(known), ahead) for known in origins]).T
    variances = SPREADS[:, None] ** 2 + noise
    log_likelihood = -(np.log(variances) + errors**2 / variances).mean(axis=1) / 2
    # Backtests that overlap repeat each other, so only as many count as fit end to end.
    independent = min(1 + math.log(span) / max(growth, 1e-9), BACKTESTS)
    weights = np.exp(independent * (log_likelihood - log_likelihood.max()))
    spreads = rng.choice(SPREADS, draws, p=weights / weights.sum())

    trend = follow_trend(history, history.length, ahead)
    # A window without newcomers does not show that there will be none.
    centre = max(trend.new_nodes, 0.5 * math.log1p(ahead / trend.window))
    means = centre * rng.lognormal(0, np.sqrt(spreads**2 + 1 / (trend.recent_nodes + 1)))
    return trend.new_nodes, rng.poisson(np.minimum(means, 2.0**53))


def _last_origin(history: History, ahead: float) -> int:
    return int(history.length**2 // (history.length + max(ahead, 1)))


def _backtest(history: History, known: int, ahead: float) -> tuple[float, float]:
    """The log error of a forecast from `known` interactions, and its variance by chance alone."""
    reach = max(int(known * ahead / history.length), 1)
    trend = follow_trend(history, known, reach)
    truth = history.nodes_in_first(known + reach) - history.nodes_in_first(known)
    noise = 1 / (trend.new_nodes + 1) + 1 / (trend.recent_nodes + 1)
    return math.log((truth + 1) / (trend.new_nodes + 1)), noise


def _by_model(history: History, known: int, ahead: float) -> float:
    """The new nodes that the model fitted to the first `known` interactions expects."""
    degrees = Histogram.of(np.bincount(history.ends[: history.offsets[known]]))
    if len(degrees.values) == 1:  # No fit exists, and the stream then carries the whole trend.
        return 0.0
    fit = Likelihood(degrees)
    more_ends = round(ahead * fit.n_ends / known)
    return max(new_nodes_after(*fit.maximum(), fit.n_nodes, fit.n_ends, more_ends), 0.0)
