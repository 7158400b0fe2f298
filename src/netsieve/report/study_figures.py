"""Figures that set samplers beside the original: τ, residuals and properties."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike
from scipy.special import betainc

from netsieve.compiled import Floats
from netsieve.errors import InputError, require_choice
from netsieve.groups.result import Groups
from netsieve.report import canvas, wording
from netsieve.results import Row
from netsieve.studies.compare import beta_by_moments, studentized_residuals
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.result import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TAU_EDGES = np.arange(11) / 10
MEASURES = {"tau": "mean τ", "groups": "number of groups"}
LONGEST_BAR = 12.0


def tau_histogram(
    data: Study | Groups | ArrayLike,
    sampler: str = ORIGINAL,
    *,
    fraction: float | None = None,
    located: bool = False,
    label: str | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The shares of groups in ten bins of τ, and as a line those that a fitted beta law gives.

    `data` is a study, some groups, or values of τ. The original is drawn behind a study's
    `sampler`, by default at the least `fraction`. Calls with a `label` overlay on one axis.

    >>> from matplotlib.figure import Figure
    >>> ax = tau_histogram([0, 0.5, 1, 1], ax=Figure().add_subplot())
    >>> ax.patches[0].get_data().values.tolist()
    [0.25, 0.0, 0.0, 0.0, 0.0, 0.25, 0.0, 0.0, 0.0, 0.5]

    Figure 5 of Blagus, Šubelj, Weiss and Bajec, Physica A 432 (2015).
    """
    behind = np.empty(0)
    if isinstance(data, Study):
        if sampler != ORIGINAL:
            behind = data.taus(located=located)
        data = data.taus(sampler, fraction, located=located)
    elif isinstance(data, Groups):
        data = [(group.located if located else group).tau for group in data]
    taus = _checked_taus(data)
    ax = canvas.axis(ax)
    ax.set(xlim=(0, 1), xlabel="τ (0: module, 1: community)", ylabel="share of groups")
    if not len(taus):
        if label is None:
            return canvas.say_empty(ax, "No groups, so τ is undefined")
        ax.plot([], [], " ", label=f"{canvas.literal(label)} (no groups)")
    else:
        if len(behind) and label is None:
            ax.stairs(_shares(behind), TAU_EDGES, color=canvas.INK, label=ORIGINAL, zorder=2)
        color = color or canvas.COLOURS[(label is not None) * len(ax.lines) % len(canvas.COLOURS)]
        name = canvas.literal(
            label if label is not None else "samples" if len(behind) else "groups"
        )
        # Fills that overlay would mix into colours of no series, so those are faint and outlined.
        face, line = to_rgba(color, 0.4 if label is None else 0.1), 0 if label is None else 1
        ax.stairs(_shares(taus), TAU_EDGES, fill=True, fc=face, ec=color, lw=line, label=name)
        beta = beta_by_moments(taus)
        fitted = np.diff(betainc(*beta, TAU_EDGES)) if beta else np.full(10, np.nan)
        legend = "beta fit" if beta and label is None else None
        ax.plot(TAU_EDGES[1:] - 0.05, fitted, ".-", color=color, lw=1.2, ms=4, label=legend)
    if label is not None:
        ax.legend(loc="upper center", frameon=False, handlelength=1.2)
    elif len(behind) or beta:
        canvas.legend_above(ax)
    return ax


def residual_plot(
    data: Study | Mapping[str, Any],
    *,
    measure: str = "tau",
    comparison: str = "samplers",
    fraction: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Studentized residuals as bars. One that leaves its shaded band is an outlier at 0.1.

    `data` is a study, a dictionary of one value a sampler, or a dictionary of those with one
    entry a network. `measure` ("tau" or "groups") and `comparison` ("samplers" or "original")
    pick rows of `Study.residuals`, by default at the least `fraction`. A bar that is cut off shows
    its value.

    >>> from matplotlib.figure import Figure
    >>> ax = residual_plot({"rnd": 1, "rli": 2, "bfs": 6}, ax=Figure().add_subplot())
    >>> [round(float(bar.get_width()), 1) for bar in ax.containers[-1]]
    [-0.9, -0.3, 5.2]

    Figures 4 and 6 of Blagus, Šubelj, Weiss and Bajec, Physica A 432 (2015).
    """
    measure = require_choice("measure", measure, MEASURES)
    comparison = require_choice("comparison", comparison, ("samplers", ORIGINAL))

    def residuals(one: Study | Mapping[str, float | None]) -> list[Row]:
        if isinstance(one, Study):
            key = {"measure": measure, "fraction": _fraction_of(one, fraction)}
            return one.residuals.where(comparison=comparison, **key).rows()
        values = {name: value for name, value in one.items() if value is not None}
        return studentized_residuals(values).rows() if len(values) >= 3 else []

    if not isinstance(data, Study | Mapping):
        raise InputError(f"data must be a study or a dictionary, not a {type(data).__name__}")
    several = not isinstance(data, Study) and all(
        isinstance(one, Study | Mapping) for one in data.values()
    )
    networks: Any = data if several else {"": data}
    series = {name: residuals(one) for name, one in networks.items()}
    names = list(dict.fromkeys(row["name"] for rows in series.values() for row in rows))
    ax = canvas.axis(ax)
    ax.set_xlabel(f"residual of {MEASURES[measure]}")
    if not names:
        return canvas.say_empty(ax, "Residuals need three values")
    widest = max(
        max(abs(row["residual"]), row["critical"]) for rows in series.values() for row in rows
    )
    limit, height = 1.1 * min(widest, LONGEST_BAR), 0.8 / len(series)
    for i, ((network, rows), colour) in enumerate(zip(series.items(), cycle(canvas.COLOURS))):
        if not rows:
            continue
        y = [names.index(row["name"]) + canvas.offset(i, len(series)) for row in rows]
        # The band is each bar's own: it is wider for a network with fewer values.
        critical = rows[0]["critical"]
        ax.barh(y, 2 * critical, height, -critical, color=canvas.PALE)
        lengths = np.clip([row["residual"] for row in rows], -limit, limit)
        colours = [canvas.ORANGE if row["significant"] and not several else colour for row in rows]
        thickness = height * (0.85 if several else 0.55)
        ax.barh(y, lengths, thickness, color=colours, label=canvas.literal(network))
        for row, at, length in zip(rows, y, lengths, strict=True):
            if abs(row["residual"]) > limit:
                text = wording.number(row["residual"], signed=True)
                ax.text(length / 2, at, text, color="white", ha="center", va="center", size="small")
    ax.axvline(0, color=canvas.INK, lw=0.8)
    ax.set_xlim(-limit, limit)
    canvas.name_rows(ax, names)
    if several:
        canvas.legend_above(ax, 4)
    return ax


def tau_shifts(
    study: Study, *, fraction: float | None = None, located: bool = False, ax: Axes | None = None
) -> Axes:
    """How far each sampler moves mean τ from the original's, with 95% intervals.

    Each fraction is drawn unless `fraction` picks one, and hollow marks are the control's.
    `located` takes τ from the pairs that located the groups, before their shape was read.
    """
    _fraction_of(study, fraction)
    wanted = study.fractions if fraction is None else [fraction]
    series = {
        (share, control): one.summary.where(fraction=share).rows()
        for share in wanted
        for control, one in ((False, study), (True, study.control))
        if one
    }
    ax = canvas.axis(ax)
    ax.set_xlabel(f"shift in mean {'located ' * located}τ")
    return _intervals(ax, study, series, "located_tau_shift" if located else "tau_shift", 0)


def property_plot(study: Study, name: str, *, ax: Axes | None = None) -> Axes:
    """A property's mean under each sampler and fraction, with 95% intervals.

    The vertical line is the original's value. `name` is a `property` of `Study.distortions`.
    """
    name, rows = _distortions(study, name)
    truth = study.original.properties[name]
    series = {
        (share, False): [r for r in rows if r["fraction"] == share] for share in study.fractions
    }
    ax = canvas.axis(ax)
    ax.set_xlabel(study.titles[name])
    if truth is None:
        return canvas.say_empty(ax, "Undefined in the original")
    return _intervals(ax, study, series, "shift", truth)


def error_curves(study: Study, name: str, *, ax: Axes | None = None) -> Axes:
    """How a property's mean absolute error changes with the size of samples, with 95% bands."""
    name, rows = _distortions(study, name)
    ax = canvas.axis(ax)
    ax.set(xlabel="nodes sampled (%)", ylabel="mean absolute error")
    if all(row["error"] is None for row in rows):
        return canvas.say_empty(ax, "Undefined")
    for sampler, colour, marker in zip(study.samplers, cycle(canvas.COLOURS), cycle("os^Dv")):
        own = sorted((r for r in rows if r["sampler"] == sampler), key=lambda r: r["fraction"])
        x, error, low, high = _columns(own, "fraction", "error", "error_low", "error_high")
        ax.fill_between(100 * x, low, high, color=colour, alpha=0.15, lw=0)
        ax.plot(100 * x, error, marker=marker, ms=4, color=colour, label=canvas.literal(sampler))
    ax.set_ylim(bottom=0)
    canvas.legend_above(ax)
    return ax


def _intervals(
    ax: Axes, study: Study, series: Mapping[tuple[float, bool], list[Row]], name: str, zero: float
) -> Axes:
    """Shifts from `zero`, a row a sampler. Series are keyed by fraction and by being a control."""
    place = {sampler: i for i, sampler in enumerate(study.samplers)}
    defined = {
        key: kept
        for key, rows in series.items()
        if (kept := [row for row in rows if row[name] is not None and row["sampler"] in place])
    }
    if not defined:
        return canvas.say_empty(ax, "Undefined in the original\nor in every sample")
    ax.axvline(zero, color=canvas.INK, lw=0.8)
    for i, ((fraction, control), rows) in enumerate(defined.items()):
        colour = canvas.COLOURS[study.fractions.index(fraction) % len(canvas.COLOURS)]
        y = [place[row["sampler"]] + 0.8 * canvas.offset(i, len(defined)) for row in rows]
        shift, low, high = zero + _columns(rows, name, f"{name}_low", f"{name}_high")
        ax.hlines(y, low, high, color=colour, lw=1.5)
        label = wording.size(fraction) + ", control" * control
        ax.plot(shift, y, "o", ms=5, color=colour, mfc="white" if control else colour, label=label)
    drawn = {row["sampler"] for rows in defined.values() for row in rows}
    for sampler in (sampler for sampler in place if sampler not in drawn):
        look: dict[str, Any] = {"ha": "center", "va": "center", "backgroundcolor": "white"}
        across = ax.get_yaxis_transform()
        ax.text(0.5, place[sampler], "undefined", transform=across, c=canvas.GREY, size=8, **look)
    canvas.name_rows(ax, study.samplers)
    ax.grid(axis="y", color=canvas.PALE, lw=0.6)
    ax.set_axisbelow(True)
    ax.locator_params(axis="x", nbins=5)
    if len(defined) > 1 or len(study.fractions) > 1:
        canvas.legend_above(ax)
    return ax


def _columns(rows: Iterable[Row], *names: str) -> Floats:
    return np.array([[row[name] for name in names] for row in rows], float).T


def _distortions(study: Study, name: str) -> tuple[str, list[Row]]:
    if not study.settings.properties:
        raise InputError("this study measured no properties; run it with properties=True")
    name = require_choice("the property", name, study.titles) if name not in study.titles else name
    return name, study.distortions.where(property=name).rows()


def _fraction_of(study: Study, fraction: float | None) -> float | None:
    if fraction is not None and fraction not in study.fractions:
        raise InputError(f"this study has the fractions {list(study.fractions)}, not {fraction!r}")
    return min(study.fractions, default=None) if fraction is None else fraction


def _checked_taus(values: Any) -> Floats:
    try:
        taus = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"values of τ must be numbers: {error}") from None
    if taus.ndim != 1 or not ((taus >= 0) & (taus <= 1)).all():
        raise InputError("values of τ must be a flat list of numbers from 0 to 1")
    return taus


def _shares(taus: Floats) -> Floats:
    return np.histogram(taus, TAU_EDGES)[0] / len(taus)
