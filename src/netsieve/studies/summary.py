"""The tables that set samples beside the original: groups, properties and residuals."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from netsieve.results import Row
from netsieve.studies.compare import Mean, difference, studentized_residuals
from netsieve.studies.facts import ORIGINAL, Measurement

Cells: TypeAlias = Mapping[tuple[str, float], Sequence[Measurement]]
"""The replicates of each sampler and fraction."""

PROPERTIES = {
    "degree_ks": "degree distribution (KS distance)",
    "mean_degree": "mean degree",
    "clustering": "clustering",
    "assortativity": "assortativity",
    "path_length": "path length",
    "largest_component": "share of the largest component",
    "modularity": "modularity",
    "gamma": "tail exponent γ",
    "alpha": "growth parameter α",
}

# Blagus et al. leave these out when they set the original against its samples.
SPARSE_SAMPLERS = ("rls", "ffs")


def group_measures(measurement: Measurement) -> Row:
    """One network's number of groups and their means, which are None where it has no group."""
    groups = measurement.groups
    pairs, taus = groups.evidence["refined"], groups.taus()
    means = {"s": pairs["s"], "t": pairs["t"], "tau": taus}
    means["located_tau"] = groups.taus(located=True)
    return (
        {"groups": len(groups)}
        | {name: float(values.mean()) if len(groups) else None for name, values in means.items()}
        | {"median_tau": float(np.median(taus)) if len(groups) else None}
    )


def mean_of(measurements: Sequence[Measurement], name: str) -> Mean:
    """One of the `group_measures`, over the networks in which it is defined."""
    return Mean.of(group_measures(one)[name] for one in measurements)


def summary_row(cell: Sequence[Measurement], searches: Sequence[Measurement]) -> Row:
    """The groups of one sampler at one fraction, as in Tables 2 to 5 of Blagus et al."""
    measures, original = [group_measures(one) for one in cell], searches[0]
    row: Row = {"sampler": cell[0].draw.sampler, "fraction": cell[0].draw.fraction}
    row["samples"] = len(cell)
    for name in measures[0]:
        mean = Mean.of(one[name] for one in measures)
        row |= {name: mean.value, f"{name}_sd": mean.sd}
    taus = np.concatenate([one.groups.taus() for one in cell])
    kinds = {"communities": taus == 1, "mixtures": (taus > 0) & (taus < 1), "modules": taus == 0}
    row |= {kind: float(flags.mean()) if len(taus) else None for kind, flags in kinds.items()}
    row["links_kept"] = Mean.of(one.n_links / original.n_links for one in cell).value
    row["no_group"] = Mean.of(len(one.groups) == 0 for one in cell).value
    row["searches"] = len(searches)
    for name in ("tau", "located_tau"):
        before = mean_of(searches, name)
        after = Mean(0) if cell[0] is original else Mean.of(one[name] for one in measures)
        row |= {f"original_{name}": before.value, f"original_{name}_sd": before.sd}
        row |= difference(after, before).columns(f"{name}_shift", least=-1.0, most=1.0)
    return row


def distortion_rows(cells: Cells, original: Measurement) -> list[Row]:
    """For each property, fraction and sampler: how far samples lie from the original."""
    rows = []
    for name in (name for name in PROPERTIES if name in original.properties):
        truth = original.properties[name]
        values = {key: [one.properties[name] for one in cell] for key, cell in cells.items()}
        errors = {key: Mean.of(map(abs, _shifts(values[key], truth))) for key in cells}
        # The few samples in which a property happens to be defined would flatter their sampler.
        ranked = {key: error for key, error in errors.items() if 2 * error.n >= len(cells[key])}
        for (sampler, fraction), error in errors.items():
            mean = Mean.of(values[sampler, fraction])
            rivals = [rival for (_, size), rival in ranked.items() if size == fraction]
            rows.append(
                {"property": name, "sampler": sampler, "fraction": fraction, "samples": mean.n}
                | {"original": truth, "mean": mean.value, "sd": mean.sd}
                | Mean.of(_shifts(values[sampler, fraction], truth)).columns("shift")
                | error.columns("error", least=0.0)
                | _standing(ranked.get((sampler, fraction), Mean(0)), rivals)
            )
    return rows


def fit_row(cell: Sequence[Measurement]) -> Row:
    """The tail and growth fits of one sampler at one fraction."""
    row: Row = {"sampler": cell[0].draw.sampler, "fraction": cell[0].draw.fraction}
    for exponent, scale in (("gamma", "xmin"), ("alpha", "theta")):
        mean = Mean.of(one.properties[exponent] for one in cell)
        scales = [value for one in cell if (value := one.properties[scale]) is not None]
        row |= mean.columns(exponent) | {scale: float(np.median(scales)) if scales else None}
        row[f"{exponent}_samples"] = mean.n
    return row | {"power_law": Mean.of((one.properties["alpha"] or 0) > 0 for one in cell).value}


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


def _shifts(values: Sequence[float | None], truth: float | None) -> list[float]:
    return [] if truth is None else [value - truth for value in values if value is not None]


def _standing(error: Mean, rivals: Sequence[Mean]) -> Row:
    if error.value is None:
        return {"rank": None, "among_best": None}
    closer = [rival for rival in rivals if rival.value is not None and rival.value < error.value]
    return {"rank": len(closer) + 1, "among_best": not any(map(error.exceeds, closer))}
