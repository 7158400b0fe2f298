"""What the figures share: their axis, their colours, and users' text kept literal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from netsieve.report.wording import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

INK, GREY, PALE = "#1d2733", "#7b8794", "#e4e9ee"
BLUE, ORANGE, GREEN = "#1f6fb2", "#d1600a", "#15845f"
COLOURS = (BLUE, ORANGE, GREEN, "#b8538f", "#56b4e9", "#e6a700", "#6a51a3", INK)
GROUP_COLOURS = (
    *("#2b78b8", "#ec7a23", "#2a9d6f", "#d1485f", "#8a63bf", "#e3b505", "#23b0c7", "#e283b8"),
    *("#8c5a3c", "#8cb833", "#27408b", "#a3195b", "#0b6b62", "#f2a07b", "#7fa8f0", "#77771a"),
)
UNGROUPED = "#c3cad2"
MARKERS = "os^Dv"
LABEL_LENGTH = 30


def axis(ax: Axes | None) -> Axes:
    """The given axis, or that of a new pyplot figure."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(layout="constrained").add_subplot()
    return ax


def literal(text: object) -> str:
    r"""A label that matplotlib neither reads as a formula nor leaves out of a legend.

    >>> print(literal("$x$"))
    \$x\$
    """
    label = shortened(text, LABEL_LENGTH).replace("$", r"\$")
    return f" {label}" if label.startswith("_") else label


def name_rows(ax: Axes, names: Sequence[object]) -> None:
    """Make row i of the axis that of `names[i]`, from the top down."""
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def offset(series: int, count: int) -> float:
    """Where one of `count` series lies within a row."""
    return 0.8 * ((series + 0.5) / count - 0.5)


def say_empty(ax: Axes, reason: str) -> Axes:
    """Say in the middle of the axis why nothing is drawn."""
    ax.text(0.5, 0.5, reason, transform=ax.transAxes, ha="center", va="center", color=GREY)
    ax.set_yticks([])
    return ax


def count_on_log_axis(side: Axis, least: float, most: float) -> None:
    """Give a logarithmic axis plain round numbers, which also spares its slow minor ticks."""
    steps = (1, 2, 5) if most < 300 * least else (1,)
    ticks = [step * 10**power for power in range(12) for step in steps]
    ticks = [tick for tick in ticks if least <= tick <= most]
    side.set_ticks(ticks, [f"{tick:,}" for tick in ticks])
    side.set_ticks([], minor=True)


def legend_above(ax: Axes, columns: int = 3) -> None:
    """A legend where it hides no data."""
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        borderaxespad=0.1,
        columnspacing=1,
        handlelength=1.2,
        handletextpad=0.4,
    )
