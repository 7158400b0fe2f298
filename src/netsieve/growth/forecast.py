"""How many new nodes the next interactions will bring."""

from dataclasses import dataclass

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError, require_count
from netsieve.growth.fit import central_levels
from netsieve.growth.likelihood import Likelihood
from netsieve.growth.observed import SIMPLE_GRAPH, Data, observe
from netsieve.growth.posterior import Posterior
from netsieve.network import Network
from netsieve.results import Result, Row
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails.data import numbers_or_network
from netsieve.tails.degrees import MAX_ENDS

# A leap adds at most this share to the ends so far.
LEAP = 0.005


@dataclass(frozen=True, repr=False, eq=False)
class Forecast(Result):
    """The `new_nodes` expected in the next `n_interactions`, with an interval at `level`."""

    new_nodes: float
    interval: tuple[int, int]
    level: float
    n_interactions: int
    n_nodes: int
    describes: str
    seed: int
    _draws: Counts

    @property
    def draws(self) -> Counts:
        """Draws from the predictive distribution."""
        return self._draws

    def headline(self) -> str:
        merged = " Links do not repeat in these data, so each counts as one interaction."
        return (
            f"The next {self.n_interactions:,} interactions should add {self.new_nodes:,.1f} nodes "
            f"to the {self.n_nodes:,} seen ({100 * self.level:g}% interval {self.interval[0]:,} to "
            f"{self.interval[1]:,}), if the model holds and does not change with time."
            + (merged if self.describes == SIMPLE_GRAPH else "")
        )

    def rows(self) -> list[Row]:
        low, high = self.interval
        row = {"interactions": self.n_interactions, "new_nodes": self.new_nodes}
        return [row | {"low": low, "high": high}]


def forecast_nodes(
    data: Data,
    n_interactions: int,
    *,
    size: int | None = None,
    casts: bool = False,
    weighted: bool = False,
    level: float = 0.95,
    draws: int = 4000,
    rng: RngLike = None,
) -> Forecast:
    """Forecast the number of new nodes in the next `n_interactions`.

    The interval is that of the posterior predictive distribution, so it covers both the doubt
    about (α, θ) and the chance in the process. Interactions have `size` ends; by default their
    sizes are like those of `data`, or 2 for a degree sequence.

    >>> ahead = forecast_nodes([1] * 60 + [2] * 15 + [3] * 7 + [9, 15, 40], 100, rng=1)
    >>> ahead.interval[0] < ahead.new_nodes < ahead.interval[1]
    True
    """
    n_interactions = require_count("n_interactions", n_interactions, least=0)
    levels, draws = central_levels(level), require_count("draws", draws)
    data = numbers_or_network(data, casts)
    observed = observe(data, weighted=weighted)
    likelihood = Likelihood(observed.degrees)
    likelihood.require_estimable()
    seed = seed_from(rng)
    generator = stream(seed, "forecast")

    sizes = np.array([2 if size is None else require_count("size", size)])
    if size is None and isinstance(data, Network) and data.interactions.offsets is not None:
        sizes = np.diff(data.interactions.offsets)
    if n_interactions > MAX_ENDS / sizes.mean():
        raise InputError(f"a forecast reaches at most {MAX_ENDS:.1e} ends ahead")
    # The total of the coming sizes varies, and so does the estimate of their mean.
    spread = sizes.std() * np.sqrt(n_interactions * (1 + n_interactions / len(sizes)))
    more_ends = np.rint(generator.normal(n_interactions * sizes.mean(), spread, draws))

    alphas, thetas = Posterior.of(likelihood).draw(draws, generator).T
    more_ends = np.maximum(more_ends, n_interactions).astype(np.int64)
    arrivals = draw_arrivals(
        alphas, thetas, likelihood.n_nodes, likelihood.n_ends, more_ends, generator
    )
    low, _, high = np.quantile(arrivals, levels, method="inverted_cdf").tolist()
    return Forecast(
        new_nodes=float(arrivals.mean()),
        interval=(low, high),
        level=level,
        n_interactions=n_interactions,
        n_nodes=likelihood.n_nodes,
        describes=observed.describes,
        seed=seed,
        _draws=arrivals,
    )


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
