"""The range of new nodes that holds without the model, if only the order does not matter.

Each node is met at a rate of its own. Among all mixtures of rates that agree with the numbers of
nodes met once, twice and so on, linear programs find those that bring fewest and most new nodes.

Efron and Thisted, "Estimating the number of unseen species", Biometrika 63, 1976.
"""

import math

import numpy as np
from scipy.optimize import linprog
from scipy.special import gammaln

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.tails.histogram import Histogram

MATCHED_DEGREES = np.arange(1, 11)
N_RATES, FASTEST_RATE = 150, 30.0


def new_node_bounds(degrees: Histogram, reach: float, z: float) -> tuple[int, int]:
    """The fewest and most new nodes in `reach` times as many ends, within `z` standard errors."""
    counts = (degrees.values == MATCHED_DEGREES[:, None]) @ degrees.counts
    rates = np.geomspace(0.01 / max(reach, 1), FASTEST_RATE, N_RATES)
    # The unknowns are the numbers of nodes of each rate that were met, which stay finite.
    met = -np.expm1(-rates)
    k = MATCHED_DEGREES[:, None]
    chances = np.exp(k * np.log(rates) - rates - gammaln(k + 1)) / met
    gains = np.exp(-rates) * -np.expm1(-rates * reach) / met

    # The shift of z² / 4 allows for the skew of a small count.
    errors = np.sqrt(counts + 1)
    scaled, target = chances / errors[:, None], (counts + z * z / 4) / errors
    sides, limits = np.vstack((scaled, -scaled)), np.concatenate((target, -target))
    slack = max(z, _least_slack(sides, limits) + 1)
    fewest, most = _least(gains, sides, limits + slack), -_least(-gains, sides, limits + slack)
    # The coming count varies too. One standard error suffices beside such extreme means.
    return math.floor(max(fewest - math.sqrt(abs(fewest)), 0)), math.ceil(most + math.sqrt(most))


def _least_slack(sides: Floats, limits: Floats) -> float:
    """How many standard errors the counts lie from the nearest mixture."""
    cost = np.append(np.zeros(N_RATES), 1)
    return _least(cost, np.column_stack((sides, -np.ones(len(sides)))), limits)


def _least(cost: Floats, sides: Floats, limits: Floats) -> float:
    """The least `cost @ x` over x ≥ 0 with `sides @ x` ≤ `limits`."""
    solved = linprog(cost, sides, limits)
    if solved.fun is None:
        raise InputError(f"these degrees give no bounds on the new nodes ({solved.message})")
    return float(solved.fun)
