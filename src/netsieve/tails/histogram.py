"""Values as a histogram, which is all that a tail fit or a growth fit reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError

# The bootstrap and the growth model draw a number for each value.
MAX_COUNT = 2**31 - 1


class Histogram(NamedTuple):
    """Distinct positive values in ascending order, and how often each occurs."""

    values: Floats
    counts: Counts

    @classmethod
    def of(cls, data: ArrayLike | Histogram, name: str = "values") -> Histogram:
        """The histogram of a user's numbers, without the zeros."""
        if isinstance(data, Histogram):
            return data
        if isinstance(data, np.ma.MaskedArray):
            data = data.compressed()
        try:
            numbers = np.asarray(data if hasattr(data, "__array__") else list(data))  # type: ignore[arg-type]
            if numbers.dtype.kind in "cmM":
                raise TypeError(f"these are {numbers.dtype}")
            if numbers.dtype.kind not in "iuf":
                numbers = numbers.astype(np.float64, casting="unsafe")
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"the {name} must be a sequence of numbers ({error})") from None
        if numbers.ndim != 1:
            raise InputError(f"the {name} must be one column, not of shape {numbers.shape}")
        values, counts = np.unique(numbers, return_counts=True)
        if not len(values) or not values.any():
            raise InputError(f"there are no {name} above 0 to fit")
        for extreme in values[[0, -1]]:
            if not 0 <= extreme < np.inf:
                raise InputError(f"the {name} must be finite and not negative; one is {extreme}")
        first = int(values[0] == 0)
        histogram = cls(values[first:].astype(np.float64), counts[first:])
        if values[-1] > 2**53 and not np.diff(histogram.values).all():
            return cls.of(numbers.astype(np.float64), name)
        return histogram

    @classmethod
    def of_counts(cls, values: ArrayLike, counts: ArrayLike) -> Histogram:
        """The histogram in which each of `values` occurs as often as `counts` says."""
        try:
            numbers, times = np.asarray(values, np.float64), np.asarray(counts, np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"a histogram must hold numbers only ({error})") from None
        if not ((times >= 0) & (times == np.floor(times))).all():
            raise InputError("a histogram's counts must be whole numbers of at least 0, not shares")
        if times.sum() > MAX_COUNT:
            raise InputError(f"a histogram is limited to {MAX_COUNT:,} values in all")
        distinct = cls.of(numbers[times > 0]).values
        kept = (numbers > 0) & (times > 0)
        totals = np.bincount(np.searchsorted(distinct, numbers[kept]), times[kept])
        return cls(distinct, totals.astype(np.int64))

    @property
    def size(self) -> int:
        """The number of values, with repeats."""
        return int(self.counts.sum())

    @property
    def whole(self) -> bool:
        """Whether every value is a whole number."""
        return bool((self.values == np.floor(self.values)).all())

    def at_least(self, least: float) -> Histogram:
        """The part from `least` upwards."""
        first = np.searchsorted(self.values, least)
        return Histogram(self.values[first:], self.counts[first:])

    def at_most(self, most: float) -> Histogram:
        """The part up to `most`."""
        last = np.searchsorted(self.values, most, side="right")
        return Histogram(self.values[:last], self.counts[:last])

    def survival(self) -> Floats:
        """The share of the data at or above each value."""
        return np.cumsum(self.counts[::-1])[::-1] / self.size
