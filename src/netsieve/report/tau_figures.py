"""The figures of Blagus et al.: the distribution of τ, and studentized residuals."""

from __future__ import annotations

from collections.abc import Mapping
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
    """Draw the shares of groups in ten bins of τ, and as a line those of a fitted beta law.

    Parameters
    ----------
    data : Study, Groups, or values of τ
    sampler : str
        Whose groups of a study to draw. The original's are drawn behind a sampler's.
    fraction : float, optional
        By default the study's least.
    located : bool
        Take τ from the pairs that were tested, which differ only in a study of format 1.
    label, color : str, optional
        Calls with a label overlay on one axis.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.plot.tau_histogram([0, 0.5, 1, 1]).patches[0].get_data().values.tolist()
    [0.25, 0.0, 0.0, 0.0, 0.0, 0.25, 0.0, 0.0, 0.0, 0.5]

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, Physica A 432 (2015), Figure 5.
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
    """Draw studentized residuals as bars. One that leaves its shaded band is an outlier at 0.1.

    A bar that is cut off shows its value, or says that all the other values are equal.

    Parameters
    ----------
    data : Study, or dict
        A study, one value a sampler, or a dictionary of either with one entry a network.
    measure : {"tau", "groups"}
    comparison : {"samplers", "original"}
    fraction : float, optional
        These three pick rows of `Study.residuals`, by default at the least fraction.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> ax = ns.plot.residual_plot({"rnd": 1, "rli": 2, "bfs": 6})
    >>> [round(float(bar.get_width()), 1) for bar in ax.containers[-1]]
    [-0.9, -0.3, 5.2]

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, Physica A 432 (2015), Figures 4 and 6.
    """
    measure = require_choice("measure", measure, MEASURES)
    comparison = require_choice("comparison", comparison, ("samplers", ORIGINAL))

    def residuals(one: Study | Mapping[str, float | None]) -> list[Row]:
        if isinstance(one, Study):
            key = {"measure": measure, "fraction": chosen_fraction(one, fraction)}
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
                finite = np.isfinite(row["residual"])
                text = wording.number(row["residual"]) if finite else "the others are equal"
                ax.text(length / 2, at, text, color="white", ha="center", va="center", size="small")
    ax.axvline(0, color=canvas.INK, lw=0.8)
    ax.set_xlim(-limit, limit)
    canvas.name_rows(ax, names)
    if several:
        canvas.legend_above(ax, 4)
    return ax


def chosen_fraction(study: Study, fraction: float | None) -> float | None:
    """One of a study's fractions, by default the least."""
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
