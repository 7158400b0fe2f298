"""What `estimate` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from netsieve.compiled import Counts, Floats
from netsieve.results import Result, Row, printable

if TYPE_CHECKING:
    from netsieve.growth import GrowthCheck

NUMBERS = ("nodes", "links", "mean_degree", "clustering", "local_clustering")
QUANTITIES = (*NUMBERS, "degree_distribution")


@dataclass(frozen=True)
class Estimate:
    """A corrected `value`, and the `low` and `high` limits of its interval.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.estimate([(1, 2), (2, 3)], "nodes", fraction=0.5).links.value
    8.0
    """

    value: float
    low: float
    high: float

    def times(self, factor: float) -> Estimate:
        """The estimate of a positive multiple of the quantity."""
        return Estimate(self.value * factor, self.low * factor, self.high * factor)


@dataclass(frozen=True)
class Bias:
    """Which way a sample's own figure errs, and the `reason`.

    `direction` is "too high", "too low", "either way" or "about right".

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.estimate([(1, 2), (2, 3)], "dfs").biases["clustering"].direction
    'too low'
    """

    direction: str
    reason: str


@dataclass(frozen=True, repr=False, eq=False)
class SurveyDetails(Result):
    """Both estimators for a respondent-driven survey, and how its estimates came about.

    Attributes
    ----------
    volz_heckathorn, successive : mapping of str to Estimate
        Each attribute's estimate with weights of 1/degree, and by successive sampling. The second
        needs the size of the population, and is empty without it.
    seeds : ndarray
        The labels of those whom nobody recruited.
    chains : ndarray
        For each respondent, in the order of interview, the place of their seed in `seeds`.
    convergence : mapping of str to ndarray
        The estimate after each respondent. It should have settled well before the end.
    bottleneck : mapping of str to ndarray
        The same within each respondent's own chain. Chains that settle apart show a divided
        population.

    Examples
    --------
    >>> import netsieve as ns
    >>> part = ns.sample(ns.planted_network(rng=1), "rds", size=200, rng=1)
    >>> even = {label: label % 2 == 0 for label in part.labels}
    >>> len(ns.estimate(part, attributes={"even": even}, rng=1).survey.convergence["even"])
    200
    """

    volz_heckathorn: Mapping[str, Estimate]
    successive: Mapping[str, Estimate]
    seeds: NDArray[Any]
    chains: Counts
    convergence: Mapping[str, Floats]
    bottleneck: Mapping[str, Floats]

    def headline(self) -> str:
        return f"A survey of {len(self.chains):,} people from {len(self.seeds):,} seeds."

    def rows(self) -> list[Row]:
        both = {"Volz-Heckathorn": self.volz_heckathorn, "successive sampling": self.successive}
        return [
            {"attribute": name, "estimator": estimator} | asdict(estimates[name])
            for name in self.convergence
            for estimator, estimates in both.items()
            if name in estimates
        ]


@dataclass(frozen=True, repr=False, eq=False)
class DegreeDistribution(Result):
    """For each of `degrees`, the share of nodes with `at_least` that degree, and its interval.

    Each interval, from `low` to `high`, holds by itself, and not all of them at once.

    Examples
    --------
    >>> import netsieve as ns
    >>> part = ns.sample(ns.planted_network(rng=1), "rnd", rng=1)
    >>> share, low, high = ns.estimate(part).degree_distribution.at(10)
    >>> bool(low < share < high)
    True
    """

    degrees: Counts
    at_least: Floats
    low: Floats
    high: Floats
    _high_beyond: float

    def at(self, degrees: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The share of nodes with at least any given degrees, with its low and high limits."""
        place = np.searchsorted(self.degrees, np.asarray(degrees))
        return (
            np.append(self.at_least, 0)[place],
            np.append(self.low, 0)[place],
            np.append(self.high, self._high_beyond)[place],
        )

    @property
    def shares(self) -> Floats:
        """The share of nodes with exactly each of `degrees`."""
        return self.at_least - np.append(self.at_least[1:], 0)

    def headline(self) -> str:
        return "The share of nodes with each degree, and with at least that degree."

    def rows(self) -> list[Row]:
        names = ("degree", "share", "at_least", "low", "high")
        columns = (self.degrees, self.shares, self.at_least, self.low, self.high)
        lines = zip(*(column.tolist() for column in columns), strict=True)
        return [dict(zip(names, line, strict=True)) for line in lines]


@dataclass(frozen=True, repr=False, eq=False)
class Estimates(Result):
    """What a sample says of the network that it came from.

    Attributes
    ----------
    nodes, links, mean_degree, clustering, local_clustering : Estimate or None
        `clustering` is the share of connected triples that are closed, and `local_clustering` the
        mean of that share over nodes. None is what the sample cannot give.
    degree_distribution : DegreeDistribution or None
    attributes : mapping of str to Estimate
        An attribute's mean under its name, and the share of each class as ``"name=class"``.
    withheld : mapping of str to str
        Why each quantity that has no estimate has none.
    raw : mapping of str to float
        The sample's own values.
    given : tuple of str
        The facts about the original that the estimates rest on, beside the sample.
    describes : str
        The part of the network that the estimates are of.
    biases : mapping of str to Bias
        Which way the sample's own figure errs, for what has no estimate.
    advice : tuple of str
        What to record or do next time.
    notes : tuple of str
        What was mended in the data, or assumed.
    survey : SurveyDetails or None
        More on a respondent-driven survey.
    growth_check : GrowthCheck or None
        The goodness of fit behind an estimate from interactions.

    Examples
    --------
    >>> import netsieve as ns
    >>> found = ns.estimate([(1, 2), (2, 3)], "nodes", fraction=0.5)
    >>> found.given, found.mean_degree
    (('the fraction drawn (0.5)',), None)
    """

    sampler: str
    level: float
    raw: Mapping[str, float]
    method: str | None = None
    describes: str = "the network"
    nodes: Estimate | None = None
    links: Estimate | None = None
    mean_degree: Estimate | None = None
    clustering: Estimate | None = None
    local_clustering: Estimate | None = None
    degree_distribution: DegreeDistribution | None = None
    growth_check: GrowthCheck | None = None
    withheld: Mapping[str, str] = field(default_factory=dict)
    attributes: Mapping[str, Estimate] = field(default_factory=dict)
    given: tuple[str, ...] = ()
    biases: Mapping[str, Bias] = field(default_factory=dict)
    advice: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    survey: SurveyDetails | None = None

    def headline(self) -> str:
        reasons: dict[str, list[str]] = {}
        for name, reason in self.withheld.items():
            reasons.setdefault(reason, []).append(printable(name))
        if self.method is None:
            why = next(iter(reasons))
            return f"There is no sound correction for this sample by {self.sampler}: {why}."
        return "\n".join(
            [
                f"Estimates of {self.describes} by {self.method}, "
                f"with {100 * self.level:g}% intervals.",
                f"Beside the sample, they use {'; '.join(self.given) or 'nothing'}.",
                *map(printable, self.notes),
                *(f"No estimate of {', '.join(names)}: {why}." for why, names in reasons.items()),
            ]
        )

    def rows(self) -> list[Row]:
        """The attributes, the single numbers, then the degree distribution at powers of 2."""
        shown = dict(self.attributes)
        shown |= {name: getattr(self, name) for name in NUMBERS if getattr(self, name)}
        if table := self.degree_distribution:
            for name, degree in landmarks(table).items():
                shown[name] = Estimate(*map(float, table.at(degree)))
        return [
            {"quantity": name} | asdict(estimate) | {"raw": self.raw[name]}
            for name, estimate in shown.items()
        ]


def landmarks(table: DegreeDistribution) -> dict[str, int]:
    """The degrees at which a table of estimates shows the distribution, by the name of the row."""
    powers = range(1, int(table.degrees[-1]).bit_length())
    return {f"share of degree ≥ {2**power}": 2**power for power in powers}
