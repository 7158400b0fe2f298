"""Figures of degrees and growth. Each draws on `ax`, or on a new axis, and returns it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from netsieve.errors import InputError
from netsieve.growth import GrowthFit
from netsieve.growth.history import ORDER_NAMES
from netsieve.growth.model import expected_survival, nodes_after
from netsieve.growth.trajectory import growth_trajectory
from netsieve.io import NetworkLike, as_network
from netsieve.report.canvas import BLUE, GREY, INK, ORANGE, axis
from netsieve.tails import TailFit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DATA, TAIL, MODEL, CONTRAST = INK, ORANGE, BLUE, GREY
MOST_POINTS = 400


def degree_plot(
    tail: TailFit | None, growth: GrowthFit | None = None, *, ax: Axes | None = None
) -> Axes:
    """The share of nodes at or above each degree, with the fitted tail and the growth model.

    For contrast it shows preferential attachment with the same mean degree 2m, under which that
    share is m(m + 1) / (k(k + 1)).

    Parameters
    ----------
    tail : TailFit or None
        None draws the degrees of `growth` without a power law.
    growth : GrowthFit, optional
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.simulate_growth(0.5, 30, 2000, rng=1)
    >>> ns.plot.degree_plot(ns.fit_tail(net), ns.fit_growth(net)).get_xlabel()
    'Degree'
    """
    fitted = growth if tail is None else tail
    if not isinstance(fitted, GrowthFit | TailFit) or isinstance(tail, GrowthFit):
        raise InputError(f"this plot takes the result of fit_tail, not a {type(tail).__name__}")
    degree = f"{tail.direction}-degree".capitalize() if tail and tail.direction else "Degree"
    names = ("Value", "Share") if tail and not tail.discrete else (degree, "Share of nodes")
    ax = _log_axes(ax, names[0], f"{names[1]} at or above")
    histogram = fitted.histogram
    values, shares = histogram.values, histogram.survival()
    # Points are thinned evenly along the curve, which keeps a page with many of them small.
    along = np.log(values / shares)
    shown = np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], MOST_POINTS)))
    ax.plot(values[shown], shares[shown], "o", color=DATA, markersize=2.5, label="Data")

    if tail is not None:
        x = np.geomspace(tail.xmin, values[-1], 60)
        bound = "" if tail.xmax is None else f" to {_number(tail.xmax)}"
        label = f"Power law: exponent {tail.gamma:.2f} from {_number(tail.xmin)}{bound}"
        ax.plot(x, np.maximum(tail.survival(x), 1e-300), color=TAIL, label=label)
    if growth is not None:
        k = np.geomspace(values[0], growth.histogram.values[-1], 120).round().astype(np.int64)
        expected = expected_survival(*growth.parameters, growth.n_ends, k)
        ax.plot(k, np.maximum(expected, 1e-300), color=MODEL, label=_model_label(growth))
    if tail is not None and tail.discrete and tail.direction is None:
        m = max(float(values @ histogram.counts) / histogram.size / 2, 1)
        x = np.geomspace(m, max(values[-1], 2 * m), 60)
        label = "Preferential attachment: exponent 3"
        ax.plot(x, m * (m + 1) / (x * (x + 1)), "--", color=CONTRAST, label=label, zorder=1)
    if values[-1] < 10 * values[0]:  # Such a range may hold no power of ten to label.
        ax.set_xticks(np.unique(values[np.linspace(0, len(values) - 1, 6).astype(int)]))
    ax.set_ylim(0.4 / histogram.size, 1.5)
    ax.legend(frameon=False, fontsize="small", loc="lower left")
    return ax


def growth_plot(
    network: NetworkLike,
    fit: GrowthFit | None = None,
    *,
    ordered: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Interactions against nodes as the network grew, with the exponent of the last decade.

    The model's exponent tends to 1 / α. Interactions without an order in time come in a random one.

    Parameters
    ----------
    network : network in any form
    fit : GrowthFit, optional
        Adds the growth that the model expects.
    ordered : bool, optional
        As for `check_growth`.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.plot.growth_plot(ns.simulate_growth(0.5, 30, 2000, rng=1)).get_xlabel()
    'Nodes'
    """
    path = growth_trajectory(as_network(network), ordered=ordered)
    ax = _log_axes(ax, "Nodes", "Interactions")
    label = f"Data, in {ORDER_NAMES[path.order]}"
    ax.plot(path.nodes, path.interactions, "o", color=DATA, markersize=2.5, label=label)
    if path.exponent is not None:
        late = path.interactions[path.interactions >= path.interactions[-1] / 10]
        nodes = path.nodes[-1] * (late / late[-1]) ** (1 / path.exponent)
        ax.plot(nodes, late, color=TAIL, label=f"Last decade: exponent {path.exponent:.2f}")
    if fit is not None:
        expected = [nodes_after(*fit.parameters, n_ends) for n_ends in path.ends.tolist()]
        limit = f" (exponent tends to {1 / fit.alpha:.2f})" if fit.gamma else ""
        ax.plot(expected, path.interactions, color=MODEL, label=_model_label(fit) + limit)
    ax.legend(frameon=False, fontsize="small", loc="upper left")
    return ax


def posterior_plot(fit: GrowthFit, *, ax: Axes | None = None) -> Axes:
    """The posterior draws of (α, θ), with the medians and the credible intervals.

    Parameters
    ----------
    fit : GrowthFit
        A fit by the method "bayes".
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.simulate_growth(0.5, 30, 2000, rng=1)
    >>> ns.plot.posterior_plot(ns.fit_growth(net, method="bayes", rng=1)).get_xlabel()
    'α'
    """
    if fit.draws is None or not (fit.level and fit.alpha_interval and fit.theta_interval):
        raise InputError('the posterior needs a fit with method="bayes" and a level')
    ax = _axes(ax, "α", "θ")
    ax.plot(*fit.draws.T, ".", color=MODEL, alpha=0.2, markersize=3, mew=0, rasterized=True)
    label = f"Medians and {100 * fit.level:g}% intervals"
    ax.plot(fit.alpha_interval, [fit.theta] * 2, "|-", color=TAIL, label=label)
    ax.plot([fit.alpha] * 2, fit.theta_interval, "_-", color=TAIL)
    low, high = np.quantile(fit.draws, [0.005, 0.995], axis=0)
    x_limits, y_limits = np.transpose([low - 0.15 * (high - low), high + 0.15 * (high - low)])
    ax.set(xlim=x_limits, ylim=y_limits)
    ax.legend(frameon=False, fontsize="small")
    return ax


def exponent_plot(histogram: Mapping[str, Any], *, ax: Axes | None = None) -> Axes:
    """A panel of Crane and Dempsey's Figure 1 or 2, from one of `growth_paper`'s histograms.

    It shows the share of nodes of each degree in logarithmic bins, the paper's slope through the
    middle of the data, and the fitted tail.

    Parameters
    ----------
    histogram : mapping
        With `name`, `degrees`, `counts`, `paper_gamma`, `tail_gamma` and `tail_xmin`.
    ax : matplotlib axis, optional

    Returns
    -------
    matplotlib axis

    Examples
    --------
    >>> import netsieve as ns
    >>> panel = {"name": "Small", "degrees": [1, 2, 4], "counts": [16, 4, 1]}
    >>> panel |= {"paper_gamma": 2.0, "tail_gamma": 2.1, "tail_xmin": 1}
    >>> ns.plot.exponent_plot(panel).get_title()
    'Small'
    """
    ax = _log_axes(ax, "Degree", "Share of nodes")
    degrees, counts = np.array(histogram["degrees"]), np.array(histogram["counts"])
    edges = np.unique(np.geomspace(1, degrees[-1] + 1, 45).round())
    shares = np.histogram(degrees, edges, weights=counts)[0] / np.diff(edges) / counts.sum()
    k, shares = np.sqrt(edges[:-1] * (edges[1:] - 1))[shares > 0], shares[shares > 0]
    ax.plot(k, shares, "o", color=DATA, markersize=3)
    for name, gamma, used, style, color in (
        ("Paper", histogram["paper_gamma"], k > 0, "--", MODEL),
        (
            "Fitted tail",
            histogram["tail_gamma"],
            k >= min(histogram["tail_xmin"], k[-1]),
            "-",
            TAIL,
        ),
    ):
        height = np.median(np.log(shares[used]) + gamma * np.log(k[used]))
        line = np.exp(height - gamma * np.log(k[used]))
        ax.plot(k[used], line, style, color=color, label=f"{name}: γ = {gamma:.2f}")
    ax.set_title(histogram["name"], parse_math=False)
    ax.legend(frameon=False, fontsize="small", loc="lower left")
    return ax


def _axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    ax = axis(ax)
    ax.set(xlabel=x_label, ylabel=y_label)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _log_axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    from matplotlib.ticker import NullFormatter

    ax = _axes(ax, x_label, y_label)
    ax.set(xscale="log", yscale="log")
    for side in (ax.xaxis, ax.yaxis):
        side.set_major_formatter(lambda value, _: _number(value))
        side.set_minor_formatter(NullFormatter())
    return ax


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"


def _model_label(fit: GrowthFit) -> str:
    name = "Edge growth (rejected)" if fit.summary_only else "Edge growth"
    return f"{name}: α = {fit.alpha:.2f}" if np.isfinite(fit.alpha) else "Equal chances"
