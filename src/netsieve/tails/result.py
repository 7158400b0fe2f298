"""What a tail fit returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from netsieve.compiled import Floats
from netsieve.results import Result, Row, format_cell
from netsieve.tails.histogram import Histogram
from netsieve.tails.search import PowerLaw

LEVEL = 0.1
FEW_VALUES = 50


@dataclass(frozen=True)
class Rival:
    """Another law on the same tail. `log_ratio` is positive where the power law is likelier.

    `p_value` is the chance of so large a ratio if neither law were better. A lognormal without
    `parameters` is at its limit, which is the power law itself.
    """

    name: str
    log_ratio: float
    p_value: float
    parameters: dict[str, float]

    @property
    def favoured(self) -> str:
        """The law that fits better at the 0.1 level, or "neither"."""
        if self.p_value >= LEVEL:
            return "neither"
        return "power law" if self.log_ratio > 0 else self.name


@dataclass(frozen=True, repr=False, eq=False)
class TailFit(Result):
    """A power law with exponent `gamma`, fitted to the `n_tail` values from `xmin` upwards.

    Attributes
    ----------
    gamma, xmin : float
        The exponent, and the least value that it describes.
    xmax : float or None
        The upper bound that was given. The `n_above` values beyond it are left out.
    n_tail, n_values : int
        The number of values in the fit, and of all values above 0 and within the bound.
    direction : {"in", "out", None}
        Which of a directed network's degrees were fitted.
    distance : float
        The Kolmogorov-Smirnov distance from the tail to the law.
    standard_error, bootstrap_error : float
        The error of `gamma` with xmin taken as known, and with the search for xmin included.
    p_value : float or None
        Under 0.1 it rejects the power law. It, `bootstrap_error` and `seed` need a bootstrap.
    rivals : tuple of Rival
        Comparisons with other laws, if asked for.
    ignored : tuple of str
        What the network holds that its degrees leave out.

    Examples
    --------
    >>> import netsieve as ns
    >>> tail = ns.fit_tail([1] * 60 + [2] * 15 + [3] * 7 + [4] * 4 + [9], xmin=2)
    >>> tail.n_tail, tail.n_values, tail.p_value
    (27, 87, None)
    """

    gamma: float
    xmin: float
    xmax: float | None
    standard_error: float
    distance: float
    n_tail: int
    n_values: int
    n_above: int
    direction: str | None
    discrete: bool
    p_value: float | None
    bootstrap_error: float | None
    replicates: int
    seed: int | None
    rivals: tuple[Rival, ...]
    ignored: tuple[str, ...]
    _histogram: Histogram
    _law: PowerLaw

    @property
    def histogram(self) -> Histogram:
        """The distinct values above 0, and their counts."""
        return self._histogram

    def survival(self, values: ArrayLike) -> Floats:
        """The fitted share of all the data at or above each of `values`, which are in the tail."""
        x = np.atleast_1d(np.asarray(values, np.float64))
        return self.n_tail / self.n_values * self._law.survival(x)

    def headline(self) -> str:
        name = f"Tail of the {self.direction}-degrees" if self.direction else "Tail"
        bound = "" if self.xmax is None else f" to xmax = {format_cell(self.xmax)}"
        sentences = [
            f"{name}: γ = {self.gamma:.4f} ± {self.standard_error:.4f} from xmin = "
            f"{format_cell(self.xmin)}{bound}, on {self.n_tail:,} of {self.n_values:,} "
            f"{'whole' if self.discrete else 'real'} values."
        ]
        if self.n_above:
            sentences.append(f"Values above xmax are left out ({self.n_above:,} in all).")
        if self.n_tail < FEW_VALUES:
            sentences.append("So few values say little about the shape of the tail.")
        if self.p_value is not None:
            verdict = "rejected" if self.p_value < LEVEL else "not rejected"
            evidence = f"p = {self.p_value:.2g}, {self.replicates:,} replicates"
            sentences.append(f"A power law is {verdict} ({evidence}).")
        if self.ignored:
            sentences.append(f"Ignored: {' and '.join(self.ignored)}.")
        return " ".join(sentences)

    def rows(self) -> list[Row]:
        own = {"law": "power law", "gamma": self.gamma, "xmin": self.xmin, "n_tail": self.n_tail}
        if not self.rivals:
            return [own | {"distance": self.distance, "p_value": self.p_value}]
        return [own | {"log_ratio": None, "p_value": self.p_value, "favoured": ""}] + [
            own
            | {"law": rival.name, "gamma": rival.parameters.get("gamma")}
            | {"log_ratio": rival.log_ratio, "p_value": rival.p_value, "favoured": rival.favoured}
            for rival in self.rivals
        ]
