"""How far the properties of samples lie from those of the original."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from netsieve.results import Row
from netsieve.studies.compare import Mean
from netsieve.studies.facts import Cells, Measurement

CLOSE = 0.1
FITTED = (("gamma", "xmin"), ("alpha", "theta"))


def distortion_rows(
    names: Iterable[str], distances: Collection[str], cells: Cells, original: Measurement
) -> list[Row]:
    """A row for each property, fraction and sampler. An error in `distances` is its own scale."""
    rows = []
    for name in names:
        truth = original.properties[name]
        scale = 1.0 if name in distances else abs(truth or 0)
        values = {key: [one.properties[name] for one in cell] for key, cell in cells.items()}
        errors = {key: Mean.of(map(abs, _shifts(values[key], truth))) for key in cells}
        # The few samples in which a property happens to be defined would flatter their sampler.
        ranked = {key: error for key, error in errors.items() if 2 * error.n >= len(cells[key])}
        for (sampler, fraction), error in errors.items():
            mean = Mean.of(values[sampler, fraction])
            usual = ranked.get((sampler, fraction), Mean(0))
            rivals = [rival for (_, size), rival in ranked.items() if size == fraction]
            rows.append(
                {"property": name, "sampler": sampler, "fraction": fraction, "samples": mean.n}
                | {"original": truth, "mean": mean.value, "sd": mean.sd}
                | Mean.of(_shifts(values[sampler, fraction], truth)).columns("shift")
                | error.columns("error", least=0.0)
                | _closeness(usual, scale)
                | _standing(usual, rivals)
            )
    return rows


def fit_row(cell: Sequence[Measurement]) -> Row:
    """The tail and growth fits of one sampler at one fraction."""
    row: Row = {"sampler": cell[0].draw.sampler, "fraction": cell[0].draw.fraction}
    for exponent, scale in FITTED:
        mean = Mean.of(one.properties[exponent] for one in cell)
        scales = [value for one in cell if (value := one.properties[scale]) is not None]
        row |= mean.columns(exponent) | {scale: float(np.median(scales)) if scales else None}
        row[f"{exponent}_samples"] = mean.n
    return row | {"power_law": Mean.of((one.properties["alpha"] or 0) > 0 for one in cell).value}


def _shifts(values: Sequence[float | None], truth: float | None) -> list[float]:
    return [] if truth is None else [value - truth for value in values if value is not None]


def _closeness(error: Mean, scale: float) -> Row:
    if error.value is None or not scale:
        return {"relative_error": None, "close": None}
    return {"relative_error": error.value / scale, "close": error.value <= CLOSE * scale}


def _standing(error: Mean, rivals: Sequence[Mean]) -> Row:
    if error.value is None:
        return {"rank": None, "among_best": None}
    closer = [rival for rival in rivals if rival.value is not None and rival.value < error.value]
    return {"rank": len(closer) + 1, "among_best": not any(map(error.exceeds, closer))}
