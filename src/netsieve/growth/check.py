"""Whether the model describes a network's degrees at all, by parametric bootstrap."""

import math
from dataclasses import dataclass

import numpy as np

from netsieve.compiled import Counts, Floats, kernel
from netsieve.errors import require_count
from netsieve.growth.likelihood import Likelihood
from netsieve.growth.model import expected_survival, population_of
from netsieve.growth.observed import Data, observe
from netsieve.growth.urn import Urn
from netsieve.results import Result, Row
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails.data import numbers_or_network
from netsieve.tails.histogram import Histogram
from netsieve.workers import Progress, no_progress, thread_map

LEVEL = 0.05
# Drawing a node's whole degree costs about as much as placing this many ends.
ENDS_A_NODE = 12


@dataclass(frozen=True, repr=False, eq=False)
class GrowthCheck(Result):
    """A goodness-of-fit test of the edge-growth model.

    `distance` is the Kolmogorov-Smirnov distance from the degrees to those that the fitted model
    expects at this size. `statistic` is that times the root of the number of nodes, and
    `null_statistics` holds the same for networks drawn from the fit and fitted again.
    """

    distance: float
    statistic: float
    p_value: float
    null_statistics: Floats
    seed: int

    @property
    def rejected(self) -> bool:
        """Whether the model is rejected at the 0.05 level."""
        return self.p_value <= LEVEL

    def headline(self) -> str:
        verdict = (
            "The edge-growth model does not describe these degrees, so its estimates are only "
            "a summary of them and its intervals do not hold"
            if self.rejected
            else "The edge-growth model is not rejected"
        )
        return f"{verdict} (p = {self.p_value:.2g}, {len(self.null_statistics):,} simulations)."

    def rows(self) -> list[Row]:
        typical = float(np.median(self.null_statistics))
        row = {"distance": self.distance, "statistic": self.statistic, "null_median": typical}
        return [row | {"p_value": self.p_value}]


def check_growth(
    data: Data,
    *,
    simulations: int = 199,
    casts: bool = False,
    weighted: bool = False,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> GrowthCheck:
    """Test whether the edge-growth model describes the degrees of `data`.

    The model is fitted by maximum likelihood. The p-value is the share of networks drawn from
    that fit whose degrees lie as far from their own fit.

    >>> check_growth([1] * 300 + [20] * 300, simulations=99, rng=1).p_value
    0.01
    """
    simulations = require_count("simulations", simulations, least=round(1 / LEVEL) - 1)
    data = numbers_or_network(data, casts)
    likelihood = Likelihood(observe(data, weighted=weighted).degrees)
    likelihood.require_estimable()
    alpha, theta = likelihood.maximum()
    seed = seed_from(rng)

    def simulated(replicate: int) -> float:
        generator = stream(seed, "check", replicate)
        while True:  # Like the data, a replicate is a network that has a fit.
            drawn = draw_degrees(alpha, theta, likelihood.n_ends, likelihood.n_nodes, generator)
            if len((degrees := Histogram.of(drawn)).values) > 1:
                return _distance(Likelihood(degrees)) * math.sqrt(degrees.size)

    null: list[float] = []
    with thread_map(workers) as mapped:
        for value in mapped(simulated, range(simulations)):
            null.append(value)
            progress("Goodness of fit", len(null), simulations)
    distance = _distance(likelihood)
    statistic = distance * math.sqrt(likelihood.n_nodes)
    p_value = (1 + sum(value >= statistic for value in null)) / (1 + simulations)
    return GrowthCheck(distance, statistic, p_value, np.array(null), seed)


def draw_degrees(
    alpha: float, theta: float, n_ends: int, usual_nodes: int, rng: np.random.Generator
) -> Counts:
    """The degrees of a network from the model, by ends or by nodes, whichever is quicker."""
    if n_ends < ENDS_A_NODE * usual_nodes:
        return np.bincount(Urn(alpha, theta, n_ends).fill(np.empty(n_ends, np.int32), rng))
    degrees: list[Counts] = []
    found, population = 0, population_of(alpha, theta)
    while n_ends and found < population - 1:
        block = np.zeros(int(min(2 * usual_nodes, population - 1 - found)), np.int64)
        n_ends = _break_off(alpha, theta + found * alpha, n_ends, block, rng)
        degrees.append(block)
        found += len(block)
    drawn = np.concatenate((*degrees, [n_ends]))
    return drawn[drawn > 0]


@kernel
def _break_off(
    alpha: float, theta: float, n_ends: int, degrees: Counts, rng: np.random.Generator
) -> int:
    """The first node takes a beta-binomial share of the ends; the rest grow with θ + α."""
    for node in range(len(degrees)):
        if n_ends == 0:
            break
        share = rng.beta(1.0 - alpha, theta + (node + 1) * alpha)
        degrees[node] = 1 + rng.binomial(n_ends - 1, share)
        n_ends -= degrees[node]
    return n_ends


def _distance(likelihood: Likelihood) -> float:
    """The greatest gap between the observed and the fitted share of nodes above a degree."""
    values, seen = likelihood.degrees.values.astype(np.int64), likelihood.degrees.survival()
    degrees = np.append(values, values + 1)
    fitted = expected_survival(*likelihood.maximum(), likelihood.n_ends, degrees)
    return float(np.abs(np.concatenate((seen, seen[1:], [0])) - fitted).max())
