"""What `estimate` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from netsieve.compiled import Counts, Floats
from netsieve.results import Result, Row

if TYPE_CHECKING:
    from netsieve.growth import GrowthCheck

NUMBERS = ("nodes", "links", "mean_degree", "clustering", "local_clustering")


@dataclass(frozen=True)
class Estimate:
    """A corrected value and its interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, repr=False, eq=False)
class DegreeDistribution(Result):
    """For each of `degrees`, the share of nodes with `at_least` that degree, and its interval."""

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

    `clustering` is the share of connected triples that are closed, and `local_clustering` the
    mean of that share over nodes. `raw` holds the sample's own values. A quantity that the sample
    cannot give is None, and `withheld` says why. `describes` names the part of the network that
    the estimates are of. `growth_check` is the goodness of fit behind a model's estimate.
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

    def headline(self) -> str:
        reasons: dict[str, list[str]] = {}
        for name, reason in self.withheld.items():
            reasons.setdefault(reason, []).append(name)
        if self.method is None:
            why = next(iter(reasons))
            return f"There is no sound correction for this sample by {self.sampler}: {why}."
        return " ".join(
            [
                f"Estimates of {self.describes} by {self.method}, "
                f"with {100 * self.level:g}% intervals.",
                *([self.growth_check.headline()] if self.growth_check else []),
                *(f"No estimate of {', '.join(names)}: {why}." for why, names in reasons.items()),
            ]
        )

    def rows(self) -> list[Row]:
        """The single numbers, then the degree distribution at powers of 2."""
        shown = {name: getattr(self, name) for name in NUMBERS}
        if table := self.degree_distribution:
            for name, degree in landmarks(table).items():
                shown[name] = Estimate(*map(float, table.at(degree)))
        return [
            {"quantity": name} | asdict(estimate) | {"raw": self.raw[name]}
            for name, estimate in shown.items()
            if estimate
        ]


def landmarks(table: DegreeDistribution) -> dict[str, int]:
    """The degrees at which a table of estimates shows the distribution, by the name of the row."""
    powers = range(1, int(table.degrees[-1]).bit_length())
    return {f"share of degree ≥ {2**power}": 2**power for power in powers}
