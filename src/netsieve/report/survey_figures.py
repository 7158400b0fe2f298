"""Figures that show whether the estimates of a respondent-driven survey can be trusted."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from netsieve.errors import InputError
from netsieve.estimates import SurveyDetails
from netsieve.report import canvas, wording

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# An estimate from fewer answers than this swings too widely to set the scale.
SETTLING = 10


def convergence_plot(estimates: Any, name: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw a survey's estimate after each respondent. It should settle well before the end.

    Parameters
    ----------
    estimates : Estimates, SampleStudy or SurveyDetails
        Those of a respondent-driven survey.
    name : str, optional
        One of the estimated attributes. It may be left out if there is only one.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> part = ns.sample(ns.planted_network(rng=1), "rds", size=200, rng=1)
    >>> even = {label: label % 2 == 0 for label in part.labels}
    >>> ns.plot.convergence_plot(ns.estimate(part, attributes={"even": even}, rng=1)).get_ylabel()
    'estimate of even'

    References
    ----------
    Gile, Johnston and Salganik, "Diagnostics for respondent-driven sampling", Journal of the Royal
    Statistical Society A 178 (2015).
    """
    survey, name = _chosen(estimates, name)
    running = survey.convergence[name]
    ax = _estimate_axis(ax, survey, name)
    ax.plot(np.arange(len(running)) + 1, running, color=canvas.BLUE, label="estimate so far")
    settled = running[np.isfinite(running)][SETTLING:]
    if len(settled) and (margin := 0.25 * np.ptp(settled)):
        ax.set_ylim(settled.min() - margin, settled.max() + margin)
    canvas.legend_above(ax)
    return ax


def bottleneck_plot(estimates: Any, name: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the running estimate within each seed's chain. Chains that end apart show a divide.

    Parameters
    ----------
    estimates : Estimates, SampleStudy or SurveyDetails
        Those of a respondent-driven survey.
    name : str, optional
        One of the estimated attributes. It may be left out if there is only one.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> part = ns.sample(ns.planted_network(rng=1), "rds:seeds=4", size=200, rng=1)
    >>> even = {label: label % 2 == 0 for label in part.labels}
    >>> ns.plot.bottleneck_plot(ns.estimate(part, attributes={"even": even}, rng=1)).get_xlabel()
    'respondents, in order of interview'

    References
    ----------
    Gile, Johnston and Salganik, "Diagnostics for respondent-driven sampling", Journal of the Royal
    Statistical Society A 178 (2015).
    """
    survey, name = _chosen(estimates, name)
    ax = _estimate_axis(ax, survey, name)
    for chain, colour in zip(range(len(survey.seeds)), cycle(canvas.GROUP_COLOURS)):
        places = np.flatnonzero(survey.chains == chain)
        look: dict[str, Any] = {"color": colour, "lw": 1.2, "ms": 4, "markevery": [-1]}
        label = None if chain else "the chain of one seed"
        ax.plot(places + 1, survey.bottleneck[name][places], "o-", label=label, **look)
    canvas.legend_above(ax)
    return ax


def _chosen(estimates: Any, name: str | None) -> tuple[SurveyDetails, str]:
    survey = getattr(estimates, "survey", estimates)
    if not isinstance(survey, SurveyDetails):
        raise InputError("this plot needs the estimates of a respondent-driven survey (rds)")
    names = list(survey.convergence)
    if not names:
        raise InputError("these estimates have no attribute to plot; give estimate some attributes")
    if name is None and len(names) == 1:
        return survey, names[0]
    if name not in names:
        raise InputError(f"name one of {', '.join(map(repr, names))} to plot, not {name!r}")
    return survey, name


def _estimate_axis(ax: Axes | None, survey: SurveyDetails, name: str) -> Axes:
    ax = canvas.axis(ax)
    ax.axhline(survey.convergence[name][-1], color=canvas.INK, lw=0.8, ls="--", label="at the end")
    ax.set_xlabel("respondents, in order of interview")
    ax.set_ylabel(f"estimate of {wording.shortened(name)}", parse_math=False)
    return ax
