"""The statistics that compare samplers: intervals over replicates, and studentized residuals."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtr, stdtrit

from netsieve.compiled import Counts, Flags
from netsieve.errors import InputError, require_level
from netsieve.results import Row, Table

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
# Fewer samples than this may all agree by luck, so they show no spread of 0.
UNANIMOUS = 30


class Mean(NamedTuple):
    """The mean of `n` replicates, their standard deviation, and Student's 95% interval.

    What too few replicates leave undefined is None.
    """

    n: int
    value: float | None = None
    sd: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> "Mean":
        """Summarize the values that are not None.

        >>> [round(x, 2) for x in Mean.of([1.0, None, 2.0, 3.0])]
        [3, 2.0, 1.0, -0.48, 4.48]
        """
        defined = np.array([value for value in values if value is not None], float)
        n = len(defined)
        if n < 2:
            return cls(n, *defined.tolist())
        mean, sd = float(defined.mean()), float(defined.std(ddof=1))
        sd *= sd > 1e-12 * abs(mean)
        if not sd and n < UNANIMOUS:
            return cls(n, mean, sd)
        margin = float(stdtrit(n - 1, 1 - TAIL) * sd / np.sqrt(n))
        return cls(n, mean, sd, mean - margin, mean + margin)

    @classmethod
    def of_shares(cls, shares: Iterable[float | None]) -> "Mean":
        """The same for values from 0 to 1. If all agree, the interval allows for unseen others.

        >>> [round(x, 2) for x in Mean.of_shares([0.0] * 10)]
        [10, 0.0, 0.0, 0.0, 0.31]
        """
        mean = cls.of(shares)
        if mean.value is None or mean.sd is None:
            return mean
        if mean.low is not None and mean.high is not None and mean.sd:
            return mean._replace(low=max(mean.low, 0.0), high=min(mean.high, 1.0))
        alike = TAIL ** (1 / mean.n)
        return mean._replace(low=mean.value * alike, high=1 - (1 - mean.value) * alike)

    def columns(self, name: str, *, least: float = -np.inf, most: float = np.inf) -> Row:
        """The mean and its interval as three columns, cut to the range of the quantity."""
        low = None if self.low is None else max(self.low, least)
        high = None if self.high is None else min(self.high, most)
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}

    def exceeds(self, other: "Mean") -> bool:
        """Whether this mean is the larger beyond chance, by Welch's two-tailed test at 5%."""
        low = difference(self, other).low
        return other.sd is not None and low is not None and low > 0


def difference(after: Mean, before: Mean) -> Mean:
    """The difference of two means, with Welch's interval. A single `before` counts as exact."""
    return contrast([after], [before])


def contrast(added: Sequence[Mean], subtracted: Sequence[Mean]) -> Mean:
    """A signed sum of independent means, with Welch's interval if the first has a spread."""
    values = [mean.value for mean in (*added, *subtracted) if mean.value is not None]
    if len(values) < len(added) + len(subtracted):
        return Mean(0)
    total = sum(values[: len(added)]) - sum(values[len(added) :])
    parts = [(mean.sd**2 / mean.n, mean.n - 1) for mean in (*added, *subtracted) if mean.sd]
    if added[0].sd is None or (not parts and added[0].n < UNANIMOUS):
        return Mean(added[0].n, total)
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts) if parts else 1
    margin = float(stdtrit(freedom, 1 - TAIL) * np.sqrt(variance))
    return Mean(added[0].n, total, None, total - margin, total + margin)


def rate_columns(name: str, hits: Counts, trials: Counts) -> dict[str, list[float | None]]:
    """Rates with Clopper and Pearson's exact intervals, as three columns. None without trials."""
    misses = trials - hits
    columns = {
        name: hits / trials.clip(1),
        f"{name}_low": np.where(hits > 0, betaincinv(hits, misses + 1, TAIL), 0),
        f"{name}_high": np.where(misses > 0, betaincinv(hits + 1, misses, 1 - TAIL), 1),
    }
    return {title: where_defined(values, trials > 0) for title, values in columns.items()}


def where_defined(values: NDArray[Any], defined: Flags | bool) -> list[Any]:
    """An array as a column of a table, with None where it is not `defined`."""
    return np.where(defined, values.astype(object), np.array(None)).tolist()


def studentized_residuals(
    values: Mapping[str, float] | Iterable[float], *, level: float = 0.1
) -> Table:
    """How far each of k values lies from the other k − 1, with a two-tailed t-test.

    The externally studentized residual is (x − mean) / (sd · √(1 + 1/(k − 1))), with the mean and
    standard deviation of the others. For normal values it follows Student's t with k − 2 degrees
    of freedom. Two outliers on one side mask each other.

    Parameters
    ----------
    values : mapping or iterable of float
        At least three finite values, by name or in order.
    level : float
        The level of the test.

    Returns
    -------
    Table
        For each value its `name`, `residual` and `p_value`, whether it is `significant`, and the
        `critical` size of residual at which it would be.

    Examples
    --------
    >>> import netsieve as ns
    >>> table = ns.studentized_residuals({"rnd": 0.85, "rli": 0.84, "bfs": 0.79, "ffs": 0.0})
    >>> [(row["name"], round(row["residual"], 1)) for row in table if row["significant"]]
    [('ffs', -22.3)]

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", Physica A 432 (2015), section 4.3.
    """
    named = dict(values) if isinstance(values, Mapping) else dict(enumerate(values))
    try:
        x = np.array(list(named.values()), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"values must be numbers: {error}") from None
    if x.ndim != 1 or len(x) < 3 or not np.isfinite(x).all():
        raise InputError(f"residuals need at least 3 values, all finite, not {x.tolist()}")
    require_level(level)
    k = len(x)
    rows = []
    for i, name in enumerate(named):
        # Differences are exactly 0 for equal values, where a mean would leave rounding noise.
        gaps = x[i] - np.delete(x, i)
        with np.errstate(divide="ignore"):
            spread = (gaps - gaps[0]).std(ddof=1) * np.sqrt(1 + 1 / (k - 1))
            residual = float(gaps.mean() / spread) if gaps.any() else 0.0
        p_value = float(2 * stdtr(k - 2, -abs(residual)))
        rows.append(
            {
                "name": name,
                "value": float(x[i]),
                "residual": residual,
                "critical": float(stdtrit(k - 2, 1 - level / 2)),
                "p_value": p_value,
                "significant": p_value < level,
            }
        )
    return Table(f"Externally studentized residuals, tested two-tailed at {level:g}.", rows)


def beta_by_moments(taus: ArrayLike) -> tuple[float, float] | None:
    """The (a, b) of the beta law with the mean and variance of `taus`, if there is one.

    Moments, because τ is often exactly 0 or 1, where the likelihood is unbounded.

    >>> beta_by_moments([0.25, 0.75]), beta_by_moments([0, 1, 1])
    ((1.5, 1.5), None)
    """
    x = np.asarray(taus, float)
    if not (x * (1 - x)).any() or np.ptp(x) == 0:
        return None
    concentration = (x * (1 - x)).mean() / x.var()
    return float(x.mean() * concentration), float((1 - x.mean()) * concentration)
