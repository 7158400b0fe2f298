"""The network's degrees, and the two laws that are fitted to them."""

import math
from contextlib import suppress

import numpy as np
from matplotlib.axes import Axes

from netsieve.errors import InputError
from netsieve.growth import fit_growth
from netsieve.network import Network
from netsieve.report.document import Charts, Section
from netsieve.report.embedding import Chart
from netsieve.report.growth_figures import degree_plot
from netsieve.report.wording import sentences
from netsieve.tails import fit_tail


def degrees_section(network: Network) -> Section:
    """The degree plot, with whichever fits the degrees can carry."""
    degrees, tail, growth = network.degrees, None, None
    with suppress(InputError):
        tail = fit_tail(degrees)
    with suppress(InputError):
        growth = fit_growth(network, level=None)
    if growth and not math.isfinite(growth.alpha):
        growth = None
    least, most = degrees.min(), degrees.max()
    headline = f"Degrees run from {least:,} to {most:,}, with a median of {np.median(degrees):,g}"
    if least == most:
        headline = f"Every node has degree {most:,}"
    if tail is None:
        text = "They vary too little to fit a power law."
        return Section("degrees", "Degrees", headline, [text])
    text = sentences(
        f"A power law fitted to the {tail.n_tail:,} nodes of degree {tail.xmin:,} or more has the "
        f"exponent {tail.gamma:.2f}, with a standard error of {tail.standard_error:.2f}.",
        "Preferential attachment, in which new nodes link to hubs, is drawn for contrast.",
        "So is the edge-growth model, in which links arrive one by one. Its parameter α is "
        "above 0 if new nodes keep coming, and below 0 if they run out." * (growth is not None),
        "These are fits and not tests: netsieve fit says whether they hold.",
    )
    values, counts = (part.tolist() for part in np.unique_counts(degrees))
    data = [{"degree": k, "nodes": count} for k, count in zip(values, counts, strict=True)]

    def draw(ax: Axes) -> None:
        degree_plot(tail, growth, ax=ax).minorticks_off()

    chart = Chart.of("degrees-chart", "The distribution of degrees", "", draw, data)
    return Section("degrees", "Degrees", headline, [text, Charts([chart])])
