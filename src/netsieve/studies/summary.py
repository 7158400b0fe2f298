"""The tables that set the groups of samples beside those of the original."""

from collections.abc import Sequence

import numpy as np

from netsieve.results import Row
from netsieve.studies.compare import Mean, difference, studentized_residuals
from netsieve.studies.curve import detectable_columns
from netsieve.studies.facts import ORIGINAL, GroupOrigin, Measurement

# Blagus et al. leave these out when they set the original against its samples.
SPARSE_SAMPLERS = ("rls", "ffs")


def group_measures(measurement: Measurement) -> Row:
    """One network's numbers of groups and their means, which are None where it has no group."""
    groups = measurement.groups
    pairs, taus = groups.records, groups.taus()
    means = {"s": pairs["s"], "t": pairs["t"], "tau": taus}
    means["located_tau"] = groups.taus(located=True)
    return (
        {"groups": len(groups), "real_groups": int(groups.real.sum())}
        | {name: float(values.mean()) if len(groups) else None for name, values in means.items()}
        | {"median_tau": float(np.median(taus)) if len(groups) else None}
    )


def original_row(searches: Sequence[Measurement]) -> Row:
    """The groups of the first search, with the spread over all. What only samples have is None."""
    original, measures = searches[0], [group_measures(one) for one in searches]
    row = _sizes([original], original)
    for name, value in measures[0].items():
        row |= {name: value, f"{name}_sd": Mean.of(one[name] for one in measures).sd}
    row |= _kinds([original]) | _fates([], original, searched=False)
    return row | _shifts([], row, len(searches))


def sample_row(
    cell: Sequence[Measurement], original: Measurement, baseline: Row, searched: bool
) -> Row:
    """The groups of one sampler at one fraction, against the `original_row`."""
    row, measures = _sizes(cell, original), [group_measures(one) for one in cell]
    for name in measures[0]:
        mean = Mean.of(one[name] for one in measures)
        row |= {name: mean.value, f"{name}_sd": mean.sd}
    row |= _kinds(cell) | _fates(cell, original, searched=searched)
    return row | _shifts(measures, baseline, baseline["searches"])


def _sizes(cell: Sequence[Measurement], original: Measurement) -> Row:
    return {
        "sampler": cell[0].draw.sampler,
        "fraction": cell[0].draw.fraction,
        "samples": len(cell),
        "nodes": Mean.of(len(one.nodes) for one in cell).value,
        "links_kept": Mean.of(one.n_links / original.n_links for one in cell).value,
        "no_group": Mean.of(len(one.groups) == 0 for one in cell).value,
    }


def _kinds(cell: Sequence[Measurement]) -> Row:
    """The three kinds of Blagus et al., as shares of the groups and of the links in groups."""
    taus = np.concatenate([one.groups.taus() for one in cell])
    links = np.concatenate([one.groups.records["links_removed"] for one in cell])
    kinds = {"communities": taus == 1, "mixtures": (taus > 0) & (taus < 1), "modules": taus == 0}
    return {
        kind + suffix: float(weights[flags].sum() / weights.sum()) if weights.any() else None
        for suffix, weights in (("", np.ones(len(taus))), ("_by_links", links))
        for kind, flags in kinds.items()
    }


def _fates(cell: Sequence[Measurement], original: Measurement, *, searched: bool) -> Row:
    """What samples keep of the original's real groups, and where their own come from."""
    real = original.groups.real
    compared = [one.matching for one in cell if one.matching]
    row = detectable_columns([one.seen for one in compared], original.groups)
    recovered = [(one.partner[real] >= 0).mean() for one in compared if searched and real.any()]
    row |= Mean.of_shares(recovered).columns("recovered")
    tallies = [np.bincount(one.origin, minlength=len(GroupOrigin)) for one in compared]
    passing = [
        (tally, total) for tally in tallies if (total := tally.sum() - tally[GroupOrigin.CHANCE])
    ]
    for origin in GroupOrigin:
        if origin != GroupOrigin.CHANCE:
            row |= Mean.of_shares(tally[origin] / total for tally, total in passing).columns(
                origin.word
            )
    return row


def _shifts(measures: Sequence[Row], baseline: Row, n_searches: int) -> Row:
    row: Row = {"searches": n_searches}
    for name in ("tau", "located_tau"):
        value, sd = baseline[name], baseline[f"{name}_sd"]
        # The baseline is one search, so its error is the whole spread between searches.
        before = Mean(n_searches, value, sd and sd * np.sqrt(n_searches))
        after = Mean.of(one[name] for one in measures)
        # Samples too few to have an interval of their own give none for their shift.
        shift = difference(after._replace(sd=None) if after.low is None else after, before)
        row |= {f"original_{name}": value} | shift.columns(f"{name}_shift", least=-1.0, most=1.0)
    return row


def residual_rows(summary: Sequence[Row]) -> list[Row]:
    """The comparisons of Figures 4 and 6 of Blagus et al., wherever three values exist."""
    original, *sampled = summary
    rows = []
    for fraction in dict.fromkeys(row["fraction"] for row in sampled):
        samplers = [row for row in sampled if row["fraction"] == fraction]
        dense = [row for row in samplers if row["sampler"] not in SPARSE_SAMPLERS]
        for comparison, compared in {"samplers": samplers, ORIGINAL: [original, *dense]}.items():
            for measure in ("groups", "tau"):
                values = {r["sampler"]: r[measure] for r in compared if r[measure] is not None}
                if len(values) >= 3 and (comparison != ORIGINAL or ORIGINAL in values):
                    key = {"comparison": comparison, "measure": measure, "fraction": fraction}
                    rows += [key | row for row in studentized_residuals(values)]
    return rows
