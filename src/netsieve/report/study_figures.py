"""Figures of what samplers do to a network's groups and properties."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from netsieve.compiled import Floats
from netsieve.errors import InputError, require_choice
from netsieve.report import canvas, wording
from netsieve.report.tau_figures import chosen_fraction
from netsieve.report.terms import sampler_words
from netsieve.results import Row
from netsieve.studies.curve import GOALS, LEVELS
from netsieve.studies.result import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ORIGINS = {
    "same": canvas.BLUE,
    "piece": "#6fb0e0",
    "merger": "#9a8fd0",
    "missed": "#b9c2cc",
    "made": canvas.ORANGE,
}
# An interval this many times as wide as the usual one does not set the scale.
WIDEST_INTERVAL = 4


def usually_has_groups(row: Row) -> bool:
    """Whether at least half of the samples hold a group. The odd one is no guide to a sampler."""
    return row["no_group"] <= 0.5


def size_curve(study: Study, goal: str = "groups", *, ax: Axes | None = None) -> Axes:
    """Draw the share of the real groups that a sample of each size can show, with 95% bands.

    Parameters
    ----------
    study : Study
    goal : {"groups", "links"}
        Whether each group counts once, or by its links.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", realizations=2, rng=1)
    >>> ns.plot.size_curve(study).get_ylabel()
    'real groups shown (%)'
    """
    column = GOALS[require_choice("goal", goal, GOALS)]
    ax = canvas.axis(ax)
    counted = "real groups" if column == GOALS["groups"] else "links of real groups"
    ax.set(xlabel="sample size (%)", ylabel=f"{counted} shown (%)")
    if not study.curve:
        return canvas.say_empty(ax, "No real groups" if study.format > 1 else "Not recorded")
    for level in LEVELS:
        ax.axhline(100 * level, color=canvas.GREY, lw=0.7, ls=":")
    _curves(ax, study, study.curve, column, 100)
    ax.set(xlim=(0, None), ylim=(-2, 102))
    return ax


def origin_plot(study: Study, *, fraction: float | None = None, ax: Axes | None = None) -> Axes:
    """Draw what the groups found in samples are, as a bar of shares for each sampler.

    Each is the same as a group of the original, a piece of one, a merger of several, one that the
    search of the original missed, or one that sampling made.

    Parameters
    ----------
    study : Study
    fraction : float, optional
        By default the study's least.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", realizations=2, curve=False, rng=1)
    >>> [label.get_text() for label in ns.plot.origin_plot(study).get_yticklabels()]
    ['degree-weighted nodes']
    """
    rows = study.summary[1:].where(fraction=chosen_fraction(study, fraction))
    ax = canvas.axis(ax)
    ax.set(xlabel="share of a sample's groups (%)", xlim=(0, 100))
    drawn = {i: row for i, row in enumerate(rows) if usually_has_groups(row)}
    drawn = {i: row for i, row in drawn.items() if row["same"] is not None}
    if not drawn:
        return canvas.say_empty(
            ax, "Most samples hold no group" if study.format > 1 else "Not recorded"
        )
    left = np.zeros(len(drawn))
    for origin, colour in ORIGINS.items():
        shares = 100 * np.nan_to_num(_columns(drawn.values(), origin)[0])
        if shares.any():
            ax.barh(list(drawn), shares, 0.66, left, color=colour, label=origin)
            left += shares
    _name_samplers(ax, rows["sampler"], drawn, "most samples hold no group")
    canvas.legend_above(ax, len(ORIGINS))
    return ax


def tau_shifts(
    study: Study, *, fraction: float | None = None, located: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw how far each sampler moves mean τ from the original's, with 95% intervals.

    Hollow marks are the control's. A sampler is left out where most of its samples hold no group,
    and an interval far wider than the others runs off the axis.

    Parameters
    ----------
    study : Study
    fraction : float, optional
        By default, each is drawn.
    located : bool
        As in `tau_histogram`.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", realizations=2, curve=False, rng=1)
    >>> ns.plot.tau_shifts(study).get_xlabel()
    'shift in mean τ'
    """
    chosen_fraction(study, fraction)
    series = {
        (share, control): [
            row for row in one.summary[1:] if row["fraction"] == share and usually_has_groups(row)
        ]
        for share in (study.fractions if fraction is None else [fraction])
        for control, one in ((False, study), (True, study.control))
        if one
    }
    ax = canvas.axis(ax)
    ax.set_xlabel(f"shift in mean {'located ' * located}τ")
    column = "located_tau_shift" if located else "tau_shift"
    _intervals(ax, study, series, column, 0, "most samples hold no group")
    # Without a least range, a shift of no account would fill the axis.
    ax.set_xlim(min(ax.get_xlim()[0], -0.1), max(ax.get_xlim()[1], 0.1))
    return ax


def property_plot(study: Study, name: str, *, ax: Axes | None = None) -> Axes:
    """Draw a property's mean under each sampler and fraction, with 95% intervals.

    The vertical line is the original's value.

    Parameters
    ----------
    study : Study
    name : str
        A `property` of `Study.distortions`.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", realizations=2, curve=False, rng=1)
    >>> ns.plot.property_plot(study, "mean_degree").get_xlabel()
    'mean degree'
    """
    name, rows = _distortions(study, name)
    truth = study.original.properties[name]
    series = {
        (share, False): [r for r in rows if r["fraction"] == share] for share in study.fractions
    }
    ax = canvas.axis(ax)
    ax.set_xlabel(wording.shortened(study.titles[name]), parse_math=False)
    if truth is None:
        return canvas.say_empty(ax, "Undefined in the original")
    return _intervals(ax, study, series, "shift", truth, "undefined")


def error_curves(study: Study, name: str, *, ax: Axes | None = None) -> Axes:
    """Draw how a property's mean absolute error changes with the size of samples, with 95% bands.

    Parameters
    ----------
    study : Study
    name : str
        A `property` of `Study.distortions`.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> study = ns.study(samplers="rnd", fractions=[0.1, 0.2], realizations=2, curve=False, rng=1)
    >>> ns.plot.error_curves(study, "clustering").get_ylabel()
    'mean error in clustering'
    """
    name, rows = _distortions(study, name)
    ax = canvas.axis(ax)
    ax.set_xlabel("sample size (%)")
    ax.set_ylabel(f"mean error in {wording.shortened(study.titles[name])}", parse_math=False)
    if all(row["error"] is None for row in rows):
        return canvas.say_empty(ax, "Undefined")
    _curves(ax, study, rows, "error", 1)
    errors, highs = _columns(rows, "error", "error_high")
    ax.set_ylim(0, 1.05 * min(np.nanmax([errors, highs]), 1.5 * np.nanmax(errors)) or 1)
    return ax


def _styles() -> Iterator[dict[str, Any]]:
    colours = zip(cycle(canvas.COLOURS), cycle(canvas.MARKERS))
    return ({"color": colour, "marker": marker} for colour, marker in colours)


def _curves(ax: Axes, study: Study, rows: Sequence[Row], name: str, scale: float) -> None:
    """A line for each sampler against the fraction, and a band unless there are many."""
    for sampler, style in zip(study.samplers, _styles(), strict=False):
        own = sorted((r for r in rows if r["sampler"] == sampler), key=lambda r: r["fraction"])
        if own:
            x = 100 * _columns(own, "fraction")[0]
            y, low, high = scale * _columns(own, name, f"{name}_low", f"{name}_high")
            # Where all samples agree, the interval is a bound on those unseen, and would be a blot.
            low, high = np.where((y == 0) | (y == 100) & (scale == 100), y, (low, high))
            if len(study.samplers) <= len(canvas.COLOURS):
                ax.fill_between(x, low, high, color=style["color"], alpha=0.1, lw=0)
            ax.plot(x, y, ms=3.5, lw=1.4, label=canvas.literal(sampler_words(sampler)), **style)
    longest = max(len(sampler_words(sampler)) for sampler in study.samplers)
    canvas.legend_above(ax, 3 if longest <= 21 else 2)


def _intervals(
    ax: Axes,
    study: Study,
    series: Mapping[tuple[float, bool], list[Row]],
    name: str,
    zero: float,
    why_not: str,
) -> Axes:
    """Shifts from `zero`, a row a sampler. Series are keyed by fraction and by being a control."""
    place = {sampler: i for i, sampler in enumerate(study.samplers)}
    defined = {
        key: kept
        for key, rows in series.items()
        if (kept := [row for row in rows if row[name] is not None and row["sampler"] in place])
    }
    if not defined:
        return canvas.say_empty(ax, "Undefined in the original\nor in most samples")
    ax.axvline(zero, color=canvas.INK, lw=0.8)
    keys = name, f"{name}_low", f"{name}_high"
    for i, ((fraction, control), rows) in enumerate(defined.items()):
        colour = canvas.COLOURS[study.fractions.index(fraction) % len(canvas.COLOURS)]
        y = [place[row["sampler"]] + 0.8 * canvas.offset(i, len(defined)) for row in rows]
        shift, low, high = zero + _columns(rows, *keys)
        ax.hlines(y, low, high, color=colour, lw=1.5)
        label = wording.size(fraction) + ", control" * control
        ax.plot(shift, y, "o", ms=5, color=colour, mfc="white" if control else colour, label=label)
    every = [row for rows in defined.values() for row in rows]
    _fit_to_usual(ax, zero, *(zero + _columns(every, *keys)))
    _name_samplers(ax, study.samplers, {place[row["sampler"]] for row in every}, why_not)
    ax.grid(axis="y", color=canvas.PALE, lw=0.6)
    ax.set_axisbelow(True)
    ax.locator_params(axis="x", nbins=5)
    if len(defined) > 1 or len(study.fractions) > 1:
        canvas.legend_above(ax)
    return ax


def _fit_to_usual(ax: Axes, zero: float, means: Floats, lows: Floats, highs: Floats) -> None:
    widths = highs - lows
    known = np.sort(widths[widths > 0])
    usual = widths <= WIDEST_INTERVAL * (known[(len(known) - 1) // 2] if len(known) else 0)
    shown = np.concatenate(([zero], means, lows[usual], highs[usual]))
    if margin := 0.08 * np.ptp(shown):
        ax.set_xlim(shown.min() - margin, shown.max() + margin)


def _name_samplers(ax: Axes, samplers: Sequence[str], drawn: Iterable[int], why_not: str) -> None:
    look: dict[str, Any] = {"ha": "center", "va": "center", "backgroundcolor": "white"}
    for place in sorted(set(range(len(samplers))) - set(drawn)):
        across = ax.get_yaxis_transform()
        ax.text(0.5, place, why_not, transform=across, c=canvas.GREY, size="small", **look)
    canvas.name_rows(ax, [sampler_words(sampler) for sampler in samplers])


def _columns(rows: Iterable[Row], *names: str) -> Floats:
    return np.array([[row[name] for name in names] for row in rows], float).T


def _distortions(study: Study, name: str) -> tuple[str, list[Row]]:
    if not study.titles:
        raise InputError("this study measured no properties; run it with properties=True")
    if not isinstance(name, str) or name not in study.titles:
        name = require_choice("the property", name, study.titles)
    return name, study.distortions.where(property=name).rows()
