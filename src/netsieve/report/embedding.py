"""Charts as inline SVG, drawn without pyplot and whatever the user's matplotlib settings."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine

from netsieve.report.canvas import GREY, INK
from netsieve.report.tables import Download
from netsieve.results import Row

WIDTH, HEIGHT = 5.0, 3.5
TITLE_LETTERS = 58
STYLE: dict[Any, Any] = {
    # Text stays text, so the browser finds a font for any script.
    "svg.fonttype": "none",
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}
_styling = threading.RLock()


class Chart(NamedTuple):
    """A figure of a page. Its `title` is drawn in it, so that a saved copy says what it shows."""

    name: str
    title: str
    caption: str
    svg: Markup
    data: Download

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        caption: str,
        draw: Callable[..., object],
        data: Sequence[Row],
        height: float = HEIGHT,
    ) -> "Chart":
        """What `draw(ax=...)` draws, on a figure of this height in inches."""
        with _page_style(name):
            figure = Figure((WIDTH, height), dpi=72)
            draw(ax=figure.add_subplot())
            heading = textwrap.fill(title, TITLE_LETTERS)
            look: dict[str, Any] = {"ha": "left", "size": 11, "weight": "bold"}
            figure.suptitle(heading, x=0.005, y=1 - 0.04 / height, parse_math=False, **look)
            # Laid out here, because `savefig` would draw everything twice for it.
            TightLayoutEngine(pad=0.5).execute(figure)
            svg = io.StringIO()
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(svg, format="svg", dpi=200, metadata=metadata)
        return cls(name, title, caption, _inline(svg.getvalue()), Download.of(data))


@contextmanager
def _page_style(salt: str) -> Iterator[None]:
    with _styling, mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does")
        mpl.rcdefaults()
        # The salt keeps the ids of a page's charts apart, and the same from run to run.
        mpl.rcParams.update(STYLE | {"svg.hashsalt": salt})
        yield


def _inline(document: str) -> Markup:
    """An SVG file as an element. Matplotlib has escaped all text, so only its own tags match."""
    svg = re.sub(r'<g id="[^"]*"', "<g", document[document.index("<svg") :])
    svg = re.sub(r'<a xlink:href="#(group|node)-(\d+)"[^>]*>', r'<a data-\1="\2">', svg)
    return Markup(re.sub(r"\n +", "\n", svg))
