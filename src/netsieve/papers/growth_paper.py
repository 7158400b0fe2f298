"""The data of Figures 1 and 2 of Crane and Dempsey, as plain values that JSON can hold."""

from collections.abc import Mapping

import numpy as np

from netsieve.compiled import Counts
from netsieve.errors import require_choice
from netsieve.growth import fit_growth, simulate_growth
from netsieve.growth.fit import theta_from_equation_2
from netsieve.network import Network
from netsieve.results import Row, plain
from netsieve.streams import RngLike, seed_from, stream
from netsieve.tails import fit_tail
from netsieve.tails.degrees import count_ends

PUBLISHED = {
    "actors": (0.75, 1.14),
    "enron": (0.85, -0.63),
    "wiki-vote": (0.15, 350.0),
    "facebook": (0.30, 168.0),
}
FIGURE_2_SETTINGS = ((0.67, 1.0), (0.25, 1.0))


def figure_1(networks: Mapping[str, Network]) -> dict[str, list[Row]]:
    """The published (α, θ) beside θ from equation 2, the fitted tail and maximum likelihood.

    The names are those of `PUBLISHED`. Casts count as their co-star pairs, as in the paper, but
    maximum likelihood takes them as casts, since the pairs of one film are not separate draws.
    The result has "rows" and "histograms", with one entry a network in each.
    """
    rows, histograms = [], []
    for name, network in networks.items():
        alpha, theta = PUBLISHED[require_choice("a network of Figure 1", name, PUBLISHED)]
        degrees = _pair_degrees(network)
        n_nodes, n_ends = int(np.count_nonzero(degrees)), int(degrees.sum())
        rows.append(
            {
                "network": name,
                "nodes": n_nodes,
                "links": n_ends // 2,
                "published_alpha": alpha,
                "published_theta": theta,
                "equation_2_theta": theta_from_equation_2(alpha, n_nodes, n_ends),
            }
            | _fits(degrees, network)
        )
        histograms.append(_histogram(name, degrees, 1 + alpha))
    return plain({"rows": rows, "histograms": histograms})


def figure_2(*, n_interactions: int = 10**7, rng: RngLike = None) -> dict[str, list[Row]]:
    """The exponents of a simulated multigraph and of its simple graph, at the paper's settings.

    The result has "rows" and "histograms", with one entry a graph in each.
    """
    rows, histograms, seed = [], [], seed_from(rng)
    for number, (alpha, theta) in enumerate(FIGURE_2_SETTINGS):
        grown = simulate_growth(alpha, theta, n_interactions, rng=stream(seed, "figure", number))
        for graph, degrees in (("multigraph", count_ends(grown)), ("simple", grown.degrees)):
            setting = {"alpha": alpha, "theta": theta, "graph": graph}
            sizes = {"nodes": np.count_nonzero(degrees), "links": degrees.sum() // 2}
            rows.append(setting | sizes | {"model_gamma": 1 + alpha} | _fits(degrees, degrees))
            name = f"α = {alpha:g}, θ = {theta:g}, {graph}"
            histograms.append(_histogram(name, degrees, 1 + alpha))
    return plain({"rows": rows, "histograms": histograms})


def _pair_degrees(network: Network) -> Counts:
    record = network.interactions
    if record.offsets is None:
        return count_ends(network)
    sizes = np.diff(record.offsets)
    return np.bincount(record.ends, np.repeat(sizes - 1, sizes)).astype(np.int64)


def _fits(degrees: Counts, data: Network | Counts) -> Row:
    tail, fit = fit_tail(degrees), fit_growth(data)
    return {
        "tail_gamma": tail.gamma,
        "tail_xmin": tail.xmin,
        "mle_alpha": fit.alpha,
        "mle_theta": fit.theta,
        "regime": fit.regime,
    }


def _histogram(name: str, degrees: Counts, paper_gamma: float) -> Row:
    values, counts = np.unique(degrees[degrees > 0], return_counts=True)
    tail = fit_tail(degrees)
    laws = {"paper_gamma": paper_gamma, "tail_gamma": tail.gamma, "tail_xmin": tail.xmin}
    return {"name": name, "degrees": values, "counts": counts} | laws
