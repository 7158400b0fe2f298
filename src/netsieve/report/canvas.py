"""What the figures share: their axis, their colours, and users' text kept literal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from netsieve.report.wording import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, GREY, PALE = "#1d2733", "#7b8794", "#e4e9ee"
BLUE, ORANGE, GREEN = "#1f6fb2", "#d1600a", "#15845f"
COLOURS = (BLUE, ORANGE, GREEN, "#b8538f", "#56b4e9", "#e6a700", "#6a51a3", INK)
VERDICT_COLOURS = {"real": GREEN, "fragile": ORANGE, "undecided": "#6b8fb5", "unseen": "#b4bdc7"}
VERDICT_COLOURS["chance"] = ORANGE
LABEL_LENGTH = 24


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
