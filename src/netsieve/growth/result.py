"""What a growth fit returns."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from netsieve.compiled import Floats
from netsieve.growth.likelihood import Interval
from netsieve.growth.model import population_of, regime_of
from netsieve.growth.observed import DEGREES, PROCESS, SIMPLE_GRAPH
from netsieve.results import Result, Row, format_cell, plain
from netsieve.tails.histogram import Histogram

METHODS = {"mle": "maximum likelihood", "moments": "the moment method", "bayes": "posterior median"}
CAVEATS = {
    PROCESS: "",
    SIMPLE_GRAPH: "Few or no links repeat, so α and θ describe the simple graph, and not a "
    "process whose repeats were merged; fit_process, or --process, estimates that.",
    DEGREES: "If the degrees come from merged links, α and θ describe that simple graph only.",
}
SUMMARY_ONLY = (
    "The model is rejected, so α and θ only summarize the degrees: they have no intervals, and "
    "imply no exponent and no population."
)


def describe_regime(alpha: float, theta: float, interval: Interval | None) -> str:
    """What an estimate of α says about the exponent."""
    if alpha > 0:
        doubt = ", but the data also allow α ≤ 0" if interval and interval[0] <= 0 else ""
        return f"This is the power-law regime, with exponent 1 + α = {1 + alpha:.4f}{doubt}."
    nodes = f" of about {population_of(alpha, theta):,} nodes" if alpha < 0 else ""
    doubt = ", though they also allow α > 0" if interval and interval[1] > 0 else ""
    name = f"that of a finite population{nodes}" if alpha < 0 else "logarithmic growth"
    return f"The data show no exponent between 1 and 2{doubt}: the regime is {name}."


def estimate_row(name: str, estimate: float, interval: Interval | None) -> Row:
    """A row of a fit's table. An end that the data do not limit is left empty."""
    low, high = interval or (math.nan, math.nan)
    cells = {"estimate": estimate, "low": low, "high": high}
    return {"parameter": name} | {
        column: value if math.isfinite(value) else None for column, value in cells.items()
    }


@dataclass(frozen=True, repr=False, eq=False)
class GrowthFit(Result):
    """The edge-growth model fitted to `n_ends` ends on `n_nodes` linked nodes.

    Attributes
    ----------
    alpha, theta : float
        The estimates. They are NaN where the degrees are more even than any α can make them: each
        of `population` nodes is then as likely as any other.
    alpha_interval, theta_interval : (float, float) or None
        Intervals at `level`, with an infinite end where the data set no limit. None for the moment
        method, and where there is no estimate.
    describes : {"process", "simple graph", "degrees"}
        Whose parameters these are: interactions repeat, they do not, or only degrees were given.
    ignored : tuple of str
        What the network holds that the fit did not use.
    draws, chance_of_power_law
        For the method "bayes", the posterior's rows of (α, θ), and its probability that α > 0.
    summary_only : bool
        Whether `as_summary` has dropped the figures that need the model to hold.

    Examples
    --------
    >>> import netsieve as ns
    >>> fit = ns.fit_growth(ns.simulate_growth(0.5, 30, 2000, rng=1))
    >>> fit.regime, fit.alpha_interval[0] < fit.alpha < fit.alpha_interval[1]
    ('power law', True)
    """

    alpha: float
    theta: float
    alpha_interval: Interval | None
    theta_interval: Interval | None
    level: float | None
    method: str
    describes: str
    log_likelihood: float
    n_nodes: int
    n_ends: int
    ignored: tuple[str, ...]
    _parameters: tuple[float, float]
    _histogram: Histogram
    chance_of_power_law: float | None = None
    draws: Floats | None = None
    seed: int | None = None
    summary_only: bool = False

    def as_summary(self) -> GrowthFit:
        """The fit without what needs the model to hold, for data that `check_growth` rejects."""
        return replace(
            self,
            alpha_interval=None,
            theta_interval=None,
            chance_of_power_law=None,
            draws=None,
            summary_only=True,
        )

    @property
    def regime(self) -> str:
        """One of "power law" (α > 0), "logarithmic" (α = 0) and "finite population" (α < 0)."""
        return regime_of(self._parameters[0])

    @property
    def gamma(self) -> float | None:
        """The exponent of the degrees, 1 + α, or None outside the power-law regime."""
        return 1 + self.alpha if self.alpha > 0 and not self.summary_only else None

    @property
    def population(self) -> int | None:
        """The number of nodes, seen or not, or None where it is infinite."""
        finite = self._parameters[0] < 0 and not self.summary_only
        return int(population_of(*self._parameters)) if finite else None

    @property
    def parameters(self) -> tuple[float, float]:
        """(α, θ) to simulate from. In the limit case they are finite, and act as the limit does."""
        return self._parameters

    @property
    def histogram(self) -> Histogram:
        """The distinct degrees that were fitted, and their counts."""
        return self._histogram

    def headline(self) -> str:
        estimate = (
            f"α = {self.alpha:.4f}, θ = {format_cell(self.theta)}"
            if math.isfinite(self.alpha)
            else "α has no estimate, as the degrees are no more varied than equal chances make them"
        )
        sentences = (
            f"Edge growth by {METHODS[self.method]}, on {self.n_ends:,} ends and "
            f"{self.n_nodes:,} nodes: {estimate}.",
            *self._meaning(),
            f"Ignored: {' and '.join(self.ignored)}." if self.ignored else "",
            f"Intervals are at {100 * self.level:g}%, if the model holds."
            if self.level and self.alpha_interval
            else "",
        )
        return " ".join(filter(None, sentences))

    def _meaning(self) -> list[str]:
        if self.summary_only:
            return [SUMMARY_ONLY] if math.isfinite(self.alpha) else []
        unlimited = self.alpha_interval and math.isinf(self.alpha_interval[0])
        return [
            describe_regime(*self._parameters, self.alpha_interval),
            "They set no lower limit to α, and no upper one to θ." if unlimited else "",
            CAVEATS[self.describes],
        ]

    def rows(self) -> list[Row]:
        return [
            estimate_row("alpha", self.alpha, self.alpha_interval),
            estimate_row("theta", self.theta, self.theta_interval),
        ]

    def to_dict(self) -> dict[str, Any]:
        derived = {"regime": self.regime, "gamma": self.gamma, "population": self.population}
        return super().to_dict() | plain(derived) | {"summary": self.headline()}
