"""Whether the model describes a network at all: its degrees, and its order in time."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from netsieve.compiled import Counts, Floats, kernel
from netsieve.errors import require_count
from netsieve.growth.history import ORDER_NAMES, History, compare_with_shuffles, history_of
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
# A stricter level, since a forecast that follows a trend where there is none loses accuracy.
ORDER_LEVEL = 0.005
FEWEST_SIMULATIONS, MOST_SIMULATIONS = round(1 / LEVEL) - 1, 100_000
# Drawing a node's whole degree costs about as much as placing this many ends.
ENDS_A_NODE = 12


@dataclass(frozen=True, repr=False, eq=False)
class GrowthCheck(Result):
    """Two tests of the edge-growth model: of the degrees, and of the order in time.

    Attributes
    ----------
    p_value : float
        The share of networks drawn from the fit whose degrees lie as far from their own fit.
    distance, statistic : float
        The Kolmogorov-Smirnov distance from the degrees to those that the fit expects, and that
        distance times the root of the number of nodes.
    null_statistics : array
        The statistic of each network drawn.
    order : {"time", "third column", "recorded", None}
        What gave the interactions their order. Without one, the next three are None.
    order_p_value : float or None
        The share of shuffles in which nodes arrive as unusually as in the data.
    early_nodes, shuffled_early_nodes : number or None
        The nodes in the first half of the interactions, and their mean number in shuffles.

    Examples
    --------
    >>> import netsieve as ns
    >>> check = ns.check_growth(ns.simulate_growth(0.5, 30, 2000, rng=1), rng=1)
    >>> check.order, check.degrees_rejected, check.order_matters
    ('recorded', False, False)
    """

    distance: float
    statistic: float
    p_value: float
    null_statistics: Floats
    seed: int
    order: str | None = None
    order_p_value: float | None = None
    early_nodes: int | None = None
    shuffled_early_nodes: float | None = None

    @property
    def degrees_rejected(self) -> bool:
        """Whether the degrees reject the model at the 0.05 level."""
        return self.p_value <= LEVEL

    @property
    def order_matters(self) -> bool:
        """Whether the order of the interactions rejects the model at the 0.005 level."""
        return self.order_p_value is not None and self.order_p_value <= ORDER_LEVEL

    @property
    def rejected(self) -> bool:
        """Whether the degrees or the order reject the model."""
        return self.degrees_rejected or self.order_matters

    def headline(self) -> str:
        verdict = "does not describe these data" if self.rejected else "is not rejected"
        degrees = (
            f"The edge-growth model {verdict}. The degrees are "
            f"{'unlike' if self.degrees_rejected else 'like'} those that it gives "
            f"(p = {self.p_value:.2g}, {len(self.null_statistics):,} simulations)."
        )
        if self.order is None:
            return f"{degrees} No order in time was tested."
        order = ORDER_NAMES[self.order].capitalize()
        if not self.order_matters:
            return f"{degrees} {order} is like a random one (p = {self.order_p_value:.2g})."
        return (
            f"{degrees} {order} matters, which the model denies (p = {self.order_p_value:.2g}): "
            f"the first half of the interactions has {self.early_nodes:,} nodes, and "
            f"{self.shuffled_early_nodes:,.0f} when they are shuffled."
        )

    def rows(self) -> list[Row]:
        typical = float(np.median(self.null_statistics))
        row = {"distance": self.distance, "statistic": self.statistic, "null_median": typical}
        return [row | {"p_value": self.p_value, "order_p_value": self.order_p_value}]

    def to_dict(self) -> dict[str, Any]:
        verdicts = ("rejected", "degrees_rejected", "order_matters")
        return super().to_dict() | {name: getattr(self, name) for name in verdicts}


def check_growth(
    data: Data,
    *,
    simulations: int = 199,
    ordered: bool | None = None,
    casts: bool = False,
    weighted: bool = False,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> GrowthCheck:
    """Test whether the edge-growth model describes the degrees of `data`, and its order in time.

    The degrees are compared with those of networks drawn from the fitted model. The model also
    says that the order of the interactions does not matter, so the arrival of new nodes is
    compared with that in 199 shuffles.

    Parameters
    ----------
    data : network in any form, list of casts, or degrees
    simulations : int
        The number of networks drawn, from 19 to 100,000.
    ordered : bool, optional
        Whether the interactions have an order in time. By default they do if they have times, or
        if links repeat and the rows are not sorted by node.
    casts, weighted : bool
        As for `fit_growth`.
    rng : int or numpy.random.Generator, optional
    workers : int, optional
        The number of threads; all cores by default.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.

    Returns
    -------
    GrowthCheck

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.check_growth([1] * 300 + [20] * 300, simulations=99, rng=1).p_value
    0.01

    References
    ----------
    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    2015.
    """
    simulations = require_simulations(simulations)
    data = numbers_or_network(data, casts)
    observed = observe(data, weighted=weighted)
    likelihood = Likelihood(observed.degrees)
    likelihood.require_estimable()
    history = history_of(data, observed, weighted=weighted, ordered=ordered)
    return run_check(likelihood, history, simulations, seed_from(rng), workers, progress)


def require_simulations(simulations: object, name: str = "simulations") -> int:
    return require_count(name, simulations, least=FEWEST_SIMULATIONS, most=MOST_SIMULATIONS)


def run_check(
    likelihood: Likelihood,
    history: History | None,
    simulations: int,
    seed: int,
    workers: int | None,
    progress: Progress,
) -> GrowthCheck:
    """Both tests, on data that have been read and checked."""
    alpha, theta = likelihood.maximum()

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
    of_degrees = GrowthCheck(distance, statistic, p_value, np.array(null), seed)
    if history is None:
        return of_degrees
    return replace(
        of_degrees, order=history.order, **compare_with_shuffles(history, seed)._asdict()
    )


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
