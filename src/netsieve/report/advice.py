"""Which samplers distort which properties, and which to use for what."""

import math
from collections import Counter
from typing import NamedTuple

from netsieve.report.findings import (
    Finding,
    first_points,
    has_groups,
    sampler_rows,
    some_of,
    tau_gaps,
)
from netsieve.report.wording import code, direction, estimate, listed, number, samplers, size
from netsieve.results import Row
from netsieve.studies.compare import Mean
from netsieve.studies.properties import titles_of
from netsieve.studies.result import Study

KS = "degree_ks"


class Choice(NamedTuple):
    """The samplers that come closest in one quantity, the closest first.

    `gives` is the mean under that one, with its interval, and `bias` the `direction` of its error.
    """

    quantity: str
    original: float
    best: list[Row]
    gives: Row
    bias: int | None
    too_high: list[Row]
    too_low: list[Row]

    @property
    def far_off(self) -> bool:
        """Whether even the closest sampler errs by more than half of the original's value."""
        return self.best[0]["error"] > max(abs(self.original) / 2, 0.02 if self.original else 0.1)


def choices(study: Study, fraction: float) -> list[Choice]:
    """A choice for mean τ and for each property that is defined in most samples of a sampler."""
    found = [_choice("mean τ of the groups", _tau_rows(study, fraction))]
    for name, title in study.titles.items():
        choice = _choice(title, _ranked(study, fraction, property=name))
        # A distance is never too low, and any sample has some.
        unsigned = choice and name == KS and choice._replace(bias=None, too_high=[], too_low=[])
        found.append(unsigned or choice)
    return [choice for choice in found if choice]


def distortions(study: Study, fraction: float) -> Finding | None:
    """What each sampler does to the properties."""
    rows = [row for row in _ranked(study, fraction) if row["property"] != KS]
    judged = dict.fromkeys(row["sampler"] for row in rows if direction(row, "shift") is not None)
    if not judged:
        return None
    worst: dict[str, list[Row]] = {}
    for row in sorted(rows, key=_gravity, reverse=True):
        if direction(row, "shift"):
            worst.setdefault(row["sampler"], []).append(row)
    if not worst:
        text = f"In samples of {size(fraction)}, no shift is beyond what chance gives."
        return Finding("Sampling and properties", "No property is shown to be distorted", text)
    points = [f"{code(sampler)} {listed(map(_change, own[:2]))}." for sampler, own in worst.items()]
    if len(worst) == len(judged) > 1:
        title = "Every sampler distorts some of the network's properties"
    else:
        names = some_of([own[0] for own in worst.values()], sampler_rows(study, fraction))
        title = f"Sampling by {names} distorts some of the network's properties"
    text = f"The largest shifts of each in samples of {size(fraction)}, with 95% intervals:"
    return Finding("Sampling and properties", title, text, first_points(points))


def recommendation(study: Study, fraction: float, options: list[Choice]) -> Finding | None:
    """Which sampler is the closest most often. The page lists the `options` under it."""
    if not options:
        return None
    topic, rows = "Which sampler to use", sampler_rows(study, fraction)
    if len(rows) == 1:
        title = f"Only {samplers(rows)} was tried"
        return Finding(topic, title, f"This is what its samples of {size(fraction)} give.")
    if min(row["samples"] for row in rows) == 1:
        text = "These came closest, but with a single sample that may be luck."
        return Finding(topic, "Too few samples to recommend a sampler", text)
    # Counting all that are not significantly worse would reward a sampler for being erratic.
    wins = Counter(
        row["sampler"]
        for option in options
        for row in option.best
        if math.isclose(row["error"], option.best[0]["error"], abs_tol=1e-9)
    )
    most = max(wins.values())
    leaders = [code(sampler) for sampler, count in wins.items() if count == most]
    names = listed(leaders, most=3) + (" come" if leaders[1:] else " comes")
    if len(leaders) == len(rows) or all(len(option.best) == len(rows) for option in options):
        title = "No sampler comes out ahead"
    elif len(options) == 1:
        title = f"{names} closest in {options[0].quantity}"
    elif most == len(options):
        title = f"{names} closest in every measure"
    else:
        title = f"It depends: {names} closest in {most} of {len(options)} measures"
    text = (
        f"For each measure, the sampler with the least mean error at {size(fraction)}, and those "
        "not significantly worse. Where even that error exceeds half of the value, none is close."
    )
    return Finding(topic, title, text)


def sizes(study: Study) -> Finding | None:
    """Whether errors shrink from the least fraction to the greatest, and how τ shifts at each."""
    if len(study.fractions) < 2:
        return None
    least, greatest = study.fractions[0], study.fractions[-1]
    before = {(row["property"], row["sampler"]): row for row in _ranked(study, least)}
    pairs = [
        (small, large)
        for large in _ranked(study, greatest)
        if (small := before.get((large["property"], large["sampler"])))
        and None not in (small["error_low"], large["error_low"])
    ]
    fall = sum(large["error_high"] < small["error_low"] for small, large in pairs)
    rise = sum(large["error_low"] > small["error_high"] for small, large in pairs)
    title, text = "The effect of sample size", ""
    if pairs:
        if 2 * fall > len(pairs):
            title = "Larger samples mostly distort less"
        text = (
            f"From {size(least)} to {size(greatest)}, the error clearly falls for "
            f"{fall or 'none'} of {len(pairs)} pairs of a sampler and a property, and clearly "
            f"grows for {rise or 'none'}."
        )
    points = []
    for fraction in study.fractions:
        rows = _tau_rows(study, fraction)
        ways = {"raised by": 1, "lowered by": -1, "not clearly shifted by": 0}
        parts = [
            f"{verb} {samplers(going)}"
            for verb, way in ways.items()
            if (going := [row for row in rows if direction(row, "shift") == way])
        ]
        if parts:
            points.append(f"At {size(fraction)}, τ is {'; '.join(parts)}.")
    return Finding("Sample size", title, text, first_points(points)) if text or points else None


def _ranked(study: Study, fraction: float, **wanted: str) -> list[Row]:
    return [row for row in study.distortions.where(fraction=fraction, **wanted) if row["rank"]]


def _tau_rows(study: Study, fraction: float) -> list[Row]:
    """Mean τ as one more property, in the columns of `Study.distortions`."""
    names = [row["sampler"] for row in sampler_rows(study, fraction) if has_groups(row)]
    gaps = {name: tau_gaps(study, name, fraction) for name in names if study.groups}
    errors = {name: Mean.of(map(abs, values)) for name, values in gaps.items()}
    return [
        {"sampler": name, "original": study.summary[0]["tau"], "error": error.value}
        | {"samples": error.n, "among_best": not any(map(error.exceeds, errors.values()))}
        | Mean.of(gaps[name]).columns("shift", least=-1.0, most=1.0)
        for name, error in errors.items()
    ]


def _choice(quantity: str, rows: list[Row]) -> Choice | None:
    if not rows:
        return None
    rows = sorted(rows, key=lambda row: row["error"])
    closest = rows[0]
    best = [row for row in rows if row is closest or (row["among_best"] and row["samples"] > 1)]
    high, low = ([r for r in rows[::-1] if direction(r, "shift") == way] for way in (1, -1))
    bias = direction(closest, "shift")
    return Choice(quantity, closest["original"], best, _mean(closest), bias, high, low)


def _mean(row: Row) -> Row:
    shifts = {f"mean{end}": row[f"shift{end}"] for end in ("", "_low", "_high")}
    means = {name: None if x is None else row["original"] + x for name, x in shifts.items()}
    return means | {"samples": row["samples"]}


def _gravity(row: Row) -> float:
    """A shift on one scale: a ratio for unbounded properties, a difference for those within ±1.

    The fitted exponents come last, since they swing widely where the degrees have no heavy tail.
    """
    larger = max(1, abs(row["original"]), abs(row["mean"]))
    return abs(row["shift"]) / larger - 2 * (row["property"] in ("gamma", "alpha"))


def _change(row: Row) -> str:
    return (
        f"{'raises' if row['shift'] > 0 else 'lowers'} the {titles_of([row['property']])[row['property']]} from "
        f"{number(row['original'])} to {estimate(_mean(row), 'mean')}"
    )
