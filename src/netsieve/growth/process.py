"""The process behind a simple graph, whose repeats and loops have been dropped.

That graph has no likelihood in closed form, so this is approximate Bayesian computation with a
regression adjustment (Beaumont, Zhang and Balding, Genetics 162, 2002). Each simulation runs until
it has the graph's number of links, which turns the number of interactions into an outcome. The
summaries are the number of nodes and the mean log degree, which nearly exhaust what degrees say.

Parameters are drawn as s = 1 / (2 − α) and y = log E[nodes after 2L ends], with a flat prior. The
data pin y down almost apart from α, so the posterior has no thin ridge in these coordinates.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.errors import InputError, require_count
from netsieve.growth.check import MOST_SIMULATIONS
from netsieve.growth.fit import central_levels
from netsieve.growth.likelihood import LEAST_LOG_EXCESS, Interval, Likelihood, alpha_at
from netsieve.growth.model import nodes_after, regime_of, whole_population
from netsieve.growth.observed import Data, degree_histogram
from netsieve.growth.result import describe_regime, estimate_row
from netsieve.growth.urn import BLOCK, MAX_ENDS, Urn
from netsieve.network import Graph, Network
from netsieve.results import Result, Row, format_cell
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails.data import numbers_or_network
from netsieve.workers import Progress, no_progress, thread_map

S_RANGE = (0.002, 0.995)
# The share of the simulations that each round gets. All but the last narrow the proposal.
ROUNDS = (0.15, 0.15, 0.1, 0.1, 0.5)
PROPOSAL_RADIUS = 3.5
# A simulation is given up after this many interactions a link, or this many in all if more.
MOST_REPEATS, LEAST_LIMIT = 30, 2_000_000
FEWEST_RUNS = 8
# The distance from the data to the runs, in standard deviations, beyond which none matches.
UNMATCHED = 4.0


@dataclass(frozen=True, repr=False, eq=False)
class ProcessFit(Result):
    """The process that, after `n_interactions`, leaves a simple graph like the one given.

    Attributes
    ----------
    alpha, theta, n_interactions
        `simulate_growth(alpha, theta, n_interactions, simple=True)` draws such a graph.
    alpha_interval, theta_interval, interactions_interval : (float, float) or None
        Intervals at `level`. An upper end of ∞ for the interactions means that the data allow more
        than the simulations reach.
    matched : bool
        If false, no simulated process gave such a graph, and the estimates are only the nearest.

    Examples
    --------
    >>> import netsieve as ns
    >>> merged = ns.simulate_growth(0.5, 30, 500, simple=True, rng=1)
    >>> fit = ns.fit_process(merged, rng=1)
    >>> fit.matched, fit.n_interactions > fit.n_links
    (True, True)
    """

    alpha: float
    theta: float
    n_interactions: int
    alpha_interval: Interval | None
    theta_interval: Interval | None
    interactions_interval: Interval | None
    level: float
    matched: bool
    n_nodes: int
    n_links: int
    seed: int

    @property
    def regime(self) -> str:
        """One of "power law" (α > 0), "logarithmic" (α = 0) and "finite population" (α < 0)."""
        return regime_of(self.alpha)

    def headline(self) -> str:
        estimate = (
            f"α = {self.alpha:.3f}, θ = {format_cell(self.theta)}, "
            f"{self.n_interactions:,} interactions"
        )
        graph = f"this simple graph of {self.n_nodes:,} nodes and {self.n_links:,} links"
        if not self.matched:
            return f"No simulated process leaves {graph}. The nearest, no estimate, is {estimate}."
        return (
            f"The process behind {graph}, by simulation: {estimate}. "
            f"{describe_regime(self.alpha, self.theta, self.alpha_interval)} "
            f"Intervals are at {100 * self.level:g}%."
        )

    def rows(self) -> list[Row]:
        return [
            estimate_row("alpha", self.alpha, self.alpha_interval),
            estimate_row("theta", self.theta, self.theta_interval),
            estimate_row("interactions", float(self.n_interactions), self.interactions_interval),
        ]


def fit_process(
    data: Data,
    *,
    casts: bool = False,
    simulations: int = 600,
    level: float = 0.95,
    rng: RngLike = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> ProcessFit:
    """Estimate α, θ and the number of interactions from a simple graph or its degrees.

    Merging repeats thins the hubs most, so `fit_growth` on a simple graph does not estimate the
    process behind it. This does, by simulating processes and merging their repeats.

    Parameters
    ----------
    data : network in any form, or degrees
    casts : bool
        Casts record the process itself, and are refused.
    simulations : int
        The number of processes simulated, from 200 to 100,000.
    level : float
        The level of the intervals.
    rng, workers, progress
        As for `check_growth`.

    Returns
    -------
    ProcessFit

    Examples
    --------
    >>> import netsieve as ns
    >>> graph = ns.simulate_growth(0.6, 20.0, 5000, simple=True, rng=1)
    >>> fit = ns.fit_process(graph, simulations=200, rng=1)
    >>> fit.n_interactions > graph.n_links
    True

    References
    ----------
    Beaumont, Zhang and Balding, "Approximate Bayesian computation in population genetics",
    Genetics 162, 2002.
    """
    simulations, levels = (
        require_count("simulations", simulations, least=200, most=MOST_SIMULATIONS),
        central_levels(level),
    )
    data = numbers_or_network(data, casts)
    if isinstance(data, Network) and data.interactions.offsets is not None:
        raise InputError(
            "casts are a record of the process itself, so fit them directly; "
            "the process behind a simple graph is one of links with two ends"
        )
    histogram = degree_histogram(data.degrees if isinstance(data, Network | Graph) else data)
    totals = Likelihood(histogram)
    totals.require_estimable()
    n_nodes, n_links = totals.n_nodes, totals.n_ends // 2
    if histogram.values[-1] >= n_nodes:
        raise InputError(
            f"a simple graph of {n_nodes:,} nodes has no degree of {histogram.values[-1]:,.0f}"
        )
    limit = min(max(MOST_REPEATS * n_links, min(1000 * n_links, LEAST_LIMIT)), MAX_ENDS // 2)
    observed = _summaries(np.repeat(histogram.values, histogram.counts))
    seed = seed_from(rng)
    bounds = np.array([[S_RANGE[0], 0.01], [S_RANGE[1], math.log(2 * n_links - 0.5)]])

    def simulate(task: tuple[int, Floats]) -> Floats:
        generator = stream(seed, "process", task[0])
        degrees, used = grow_to_links(*_parameters(task[1], n_links), n_links, limit, generator)
        outcome = _summaries(degrees) - observed if len(degrees) else [np.inf, np.inf]
        return np.array([*task[1], math.log(math.log((used + 1) / n_links)), *outcome])

    # The first proposal spans every α, and networks from far smaller to a little larger.
    centre, axes = np.array([0.55, math.log(n_nodes) - 0.8]), np.diag([0.5, 1.6])
    done, reached = 0, np.empty((0, 5))
    with thread_map(workers) as mapped:
        for number, share in enumerate(ROUNDS):
            points = _in_ellipse(
                centre, axes, bounds, round(share * simulations), stream(seed, "proposal", number)
            )
            runs = []
            for run in mapped(simulate, enumerate(points, done)):
                runs.append(run)
                progress("Process behind the graph", done + len(runs), simulations)
            done += len(runs)
            # A round in which few runs reach the graph's links leans on the round before.
            earlier, reached = reached, np.array(runs)[np.isfinite(runs).all(axis=1)]
            if len(reached) < 2 * FEWEST_RUNS:
                reached = np.vstack((reached, earlier))
            sample, mismatch = _adjust(reached, bounds)
            centre = sample[:, :2].mean(axis=0)
            covariance = np.cov(sample[:, :2].T) + np.diag([1e-8, 1e-8])
            # Shrinking by steps keeps a curved response from misleading the regression.
            axes = np.linalg.cholesky(PROPOSAL_RADIUS**2 * covariance + axes @ axes.T / 36)

    alphas, thetas = np.array([_parameters(point, n_links) for point in sample[:, :2]]).T
    counts = n_links * np.exp(np.minimum(np.exp(sample[:, 2]), math.log(limit / n_links)))
    low, middle, high = np.quantile([alphas, thetas, counts], levels, axis=1, method="weibull")
    if high[2] > limit / 2:
        high[2] = math.inf
    alpha, theta = _parameters(np.median(sample[:, :2], axis=0), n_links)
    matched = mismatch < UNMATCHED
    intervals = [(float(a), float(b)) if matched else None for a, b in zip(low, high, strict=True)]
    return ProcessFit(
        alpha=alpha,
        theta=theta,
        n_interactions=round(middle[2]),
        alpha_interval=intervals[0],
        theta_interval=intervals[1],
        interactions_interval=intervals[2],
        level=level,
        matched=matched,
        n_nodes=n_nodes,
        n_links=n_links,
        seed=seed,
    )


def grow_to_links(
    alpha: float, theta: float, n_links: int, limit: int, rng: np.random.Generator
) -> tuple[Counts, int]:
    """The simple graph's degrees once it has `n_links`, and the interactions that took.

    There are no degrees if `limit` interactions are not enough.
    """
    urn = Urn(alpha, theta, 2 * limit)
    table, degrees = np.zeros(2 << n_links.bit_length(), np.int64), np.zeros(0, np.int64)
    missing, used = n_links, 0
    while missing:
        size = min(max(n_links, used // 2), BLOCK, limit - used)
        ends = urn.fill(np.empty(2 * size, np.int32), rng)
        if urn.n_nodes > len(degrees):
            degrees = np.append(degrees, np.zeros(urn.n_nodes, np.int64))
        added, read = _add_links(ends, table, degrees, missing)
        missing, used = missing - added, used + read
        # New links only get rarer, so their present rate bounds what is still to come.
        if missing > (added + 3 * math.sqrt(added + 1)) / size * (limit - used):
            return degrees[:0], limit
    return degrees[degrees > 0], used


@kernel
def _add_links(ends: Nodes, table: Counts, degrees: Counts, wanted: int) -> tuple[int, int]:
    """Put links in a hash table until `wanted` are new; return the links added and those read."""
    mask, added = len(table) - 1, 0
    for i in range(0, len(ends), 2):
        u, v = np.int64(ends[i]), np.int64(ends[i + 1])
        if u == v:
            continue
        key = (u << 32 | v) if u < v else (v << 32 | u)
        mixed = key * 0x2545F4914F6CDD1D
        slot = ((mixed ^ (mixed >> 32)) * 0x2545F4914F6CDD1D >> 32) & mask
        while table[slot] != 0 and table[slot] != key:
            slot = (slot + 1) & mask
        if table[slot] == 0:
            table[slot] = key
            degrees[u] += 1
            degrees[v] += 1
            added += 1
            if added == wanted:
                return added, i // 2 + 1
    return added, len(ends) // 2


def _summaries(degrees: Counts | Floats) -> Floats:
    # By Jensen's inequality the second is at most 0, which is its value for equal degrees.
    spread = np.log(degrees - 0.5).mean() - math.log(degrees.mean() - 0.5)
    return np.array([math.log(len(degrees)), spread])


def _parameters(point: Floats, n_links: int) -> tuple[float, float]:
    """(α, θ) from (s, y)."""
    alpha = alpha_at(float(point[0]))

    def surplus(log_excess: float) -> float:
        return math.log(nodes_after(alpha, math.exp(log_excess) - alpha, 2 * n_links)) - point[1]

    theta = math.exp(brentq(surplus, LEAST_LOG_EXCESS, 60, xtol=1e-6)) - alpha
    return alpha, float(whole_population(alpha, theta, 2))


def _in_ellipse(
    centre: Floats, axes: Floats, bounds: Floats, size: int, rng: np.random.Generator
) -> Floats:
    """Uniform points of an ellipse within `bounds`. Under a flat prior they need no weights."""
    points = np.empty((0, 2))
    while len(points) < size:
        square = rng.uniform(-1, 1, (4 * size, 2))
        drawn = centre + square[np.hypot(*square.T) < 1] @ axes.T
        points = np.vstack((points, drawn[((drawn > bounds[0]) & (drawn < bounds[1])).all(axis=1)]))
    return points[:size]


def _adjust(runs: Floats, bounds: Floats) -> tuple[Floats, float]:
    """Rows of (s, y, log log interactions a link) as if each near run had hit the data exactly.

    Also the distance from the data to those runs, in their standard deviations.
    """
    if len(runs) < FEWEST_RUNS:
        raise InputError("the simulated processes repeat too often to reach this graph's links")

    def precision(gaps: Floats) -> np.ndarray:
        return np.linalg.inv(np.cov(gaps.T) + 1e-10 * np.eye(2))

    gaps = runs[:, 3:]
    nearest = np.argsort((gaps @ precision(gaps) * gaps).sum(axis=1))[
        : max(len(runs) // 2, FEWEST_RUNS)
    ]
    outcomes, gaps = runs[nearest, :3], gaps[nearest]
    design = np.column_stack((np.ones(len(gaps)), gaps))
    coefficients = np.linalg.lstsq(design, outcomes)[0]
    residuals = (outcomes - design @ coefficients) * math.sqrt((len(gaps) + 3) / (len(gaps) - 3))
    mismatch = math.sqrt(gaps.mean(axis=0) @ precision(gaps) @ gaps.mean(axis=0))
    # Far outside the runs, the regression is followed only part of the way.
    reach = min(1.0, UNMATCHED / max(mismatch, 1e-9))
    sample = coefficients[0] + (1 - reach) * gaps.mean(axis=0) @ coefficients[1:] + residuals
    sample[:, :2] = np.clip(sample[:, :2], *bounds)
    return sample, mismatch
