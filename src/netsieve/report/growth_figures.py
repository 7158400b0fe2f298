"""Figures of degrees and growth. Each draws on `ax`, or on a new axis, and returns it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from netsieve.errors import InputError
from netsieve.growth import GrowthFit
from netsieve.growth.model import expected_survival, nodes_after
from netsieve.growth.trajectory import growth_trajectory
from netsieve.io import NetworkLike, as_network
from netsieve.report.canvas import BLUE, GREY, INK, ORANGE, axis
from netsieve.tails import TailFit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DATA, TAIL, MODEL, CONTRAST = INK, ORANGE, BLUE, GREY
MOST_POINTS = 400


def degree_plot(tail: TailFit, growth: GrowthFit | None = None, *, ax: Axes | None = None) -> Axes:
    """The share of nodes at or above each degree, with the fitted tail and the growth model.

    For contrast it shows preferential attachment with the same mean degree 2m, under which that
    share is m(m + 1) / (k(k + 1)).
    """
    if not isinstance(tail, TailFit):
        raise InputError(f"this plot takes the result of fit_tail, not a {type(tail).__name__}")
    ax = _log_axes(ax, *(("Degree", "Share of nodes") if tail.discrete else ("Value", "Share")))
    ax.set_ylabel(f"{ax.get_ylabel()} at or above")
    values, shares = tail.histogram.values, tail.histogram.survival()
    # Points are thinned evenly along the curve, which keeps a page with many of them small.
    along = np.log(values / shares)
    shown = np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], MOST_POINTS)))
    ax.plot(values[shown], shares[shown], "o", color=DATA, markersize=2.5, label="Data")

    x = np.geomspace(tail.xmin, values[-1], 60)
    label = f"Tail: γ = {tail.gamma:.2f} from {_number(tail.xmin)}"
    ax.plot(x, tail.survival(x), color=TAIL, label=label)
    if growth is not None:
        k = np.geomspace(1, growth.histogram.values[-1], 120).round().astype(np.int64)
        fitted = expected_survival(*growth.parameters, growth.n_ends, k)
        ax.plot(k, np.maximum(fitted, 1e-300), color=MODEL, label=_model_label(growth))
    if tail.discrete:
        m = max(float(values @ tail.histogram.counts) / tail.n_values / 2, 1)
        x = np.geomspace(m, max(values[-1], 2 * m), 60)
        label = "Preferential attachment: γ = 3"
        ax.plot(x, m * (m + 1) / (x * (x + 1)), "--", color=CONTRAST, label=label, zorder=1)
    ax.set_ylim(0.4 / tail.n_values, 1.5)
    ax.legend(frameon=False, fontsize="small", loc="lower left")
    return ax


def growth_plot(
    network: NetworkLike, fit: GrowthFit | None = None, *, ax: Axes | None = None
) -> Axes:
    """Interactions against nodes as the network grew, with the exponent of the last decade.

    The model's exponent tends to 1 / α. Without times, interactions come as recorded, or in a
    random order where they do not repeat.
    """
    path = growth_trajectory(as_network(network))
    ax = _log_axes(ax, "Nodes", "Interactions")
    label = f"Data, in {path.order} order"
    ax.plot(path.nodes, path.interactions, "o", color=DATA, markersize=2.5, label=label)
    if path.exponent is not None:
        late = path.interactions[path.interactions >= path.interactions[-1] / 10]
        nodes = path.nodes[-1] * (late / late[-1]) ** (1 / path.exponent)
        ax.plot(nodes, late, color=TAIL, label=f"Last decade: exponent {path.exponent:.2f}")
    if fit is not None:
        expected = [nodes_after(*fit.parameters, n_ends) for n_ends in path.ends.tolist()]
        limit = f" (exponent tends to {1 / fit.alpha:.2f})" if fit.alpha > 0 else ""
        ax.plot(expected, path.interactions, color=MODEL, label=_model_label(fit) + limit)
    ax.legend(frameon=False, fontsize="small", loc="upper left")
    return ax


def posterior_plot(fit: GrowthFit, *, ax: Axes | None = None) -> Axes:
    """The posterior draws of (α, θ), with the medians and the credible intervals."""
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
    return f"Edge growth: α = {fit.alpha:.2f}" if np.isfinite(fit.alpha) else "Equal chances"
