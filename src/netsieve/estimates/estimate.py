"""Choose the correction that fits a sample's design, or say why there is none."""

from collections.abc import Iterable
from typing import Any

from netsieve.errors import InputError, require_level
from netsieve.estimates.design import Degrees, Design, design_of, stated_design
from netsieve.estimates.interactions import from_interactions
from netsieve.estimates.result import NUMBERS, Estimates, landmarks
from netsieve.estimates.uniform import from_links, from_nodes, triangle_weights
from netsieve.estimates.walks import from_walk
from netsieve.io import NetworkLike, as_network
from netsieve.network import Network
from netsieve.sampling.catalog import SAMPLERS, Spec, parse_sampler
from netsieve.sampling.result import Sample
from netsieve.streams import RngLike

REWEIGHTED_WALKS = ("walk", "metropolis", "non-backtracking", "loop-erased", "frontier")
INSTEAD = "draw by nodes, rls, interactions, " + ", ".join(REWEIGHTED_WALKS) + " instead"


def estimate(
    network: NetworkLike,
    sampler: str | None = None,
    *,
    n_nodes: int | None = None,
    fraction: float | None = None,
    degrees: Degrees | None = None,
    visits: Iterable[Any] | None = None,
    level: float = 0.95,
    rng: RngLike = None,
) -> Estimates:
    """Estimate the size, degrees and clustering of a network from one sample of it.

    A `Sample` knows how it was drawn. For one that you collected, name the `sampler` and give what
    you know: the original's `n_nodes`, the `fraction` of nodes, links or interactions drawn, the
    true `degrees` by label, and a walk's `visits` in order. What the design cannot give is
    withheld, with the reason. `rng` seeds the growth model's forecast and its goodness of fit.

    >>> import numpy as np
    >>> from netsieve.network import Interactions
    >>> path = Network("abcd", Interactions(np.int32([0, 1, 1, 2, 2, 3])))
    >>> estimate(path, "nodes", fraction=0.5).links.value
    12.0
    >>> estimate(path, "bfs").links is None
    True

    Frank, "Sampling and estimation in large social networks", Social Networks 1 (1978). Hardiman
    and Katzir, "Estimating clustering coefficients and size of social networks via random walk",
    WWW (2013).
    """
    network = as_network(network)
    if isinstance(network, Sample) and degrees is None and visits is None:
        named = None if sampler is None else parse_sampler(sampler)
        design = design_of(network).amended(n_nodes, fraction)
        return estimate_by_design(network, design, named, level, rng)
    if sampler is None:
        raise InputError("name the sampler that drew this sample, such as nodes, rls or walk")
    design = stated_design(network, sampler, n_nodes, fraction, degrees, visits)
    return estimate_by_design(network, design, None, level, rng)


def estimate_by_design(
    sample: Network, design: Design, named: Spec | None, level: float, rng: RngLike
) -> Estimates:
    """`estimate`, once the design is known. It must agree with any sampler `named`."""
    require_level(level)
    if not design.graph.n_nodes:
        raise InputError("the sample has no nodes")
    sampler = str(design.spec or "a function of your own")
    if named and (design.spec is None or named.name != design.spec.name):
        raise InputError(f"this sample was drawn by {sampler}, not by {named}")
    found = _corrected(sample, design, level, rng)
    if isinstance(found, str):
        reasons = dict.fromkeys((*NUMBERS, "degree_distribution"), found)
        return Estimates(sampler, level, {}, withheld=reasons)
    wording = {name: found.pop(name) for name in ("method", "describes") if name in found}
    withheld = {name: why for name, why in found.items() if isinstance(why, str)}
    given = {name: value for name, value in found.items() if name not in withheld}
    raw = measure(design, clustering="clustering" in given or "local_clustering" in given)
    if table := given.get("degree_distribution"):
        seen = design.graph.degrees
        raw |= {name: float((seen >= degree).mean()) for name, degree in landmarks(table).items()}
    return Estimates(sampler, level, raw, withheld=withheld, **wording, **given)


def measure(design: Design, *, clustering: bool = True) -> dict[str, float]:
    """The values of the sample itself."""
    graph = design.graph
    values = {
        "nodes": graph.n_nodes,
        "links": graph.n_links,
        "mean_degree": 2 * graph.n_links / graph.n_nodes,
    }
    if clustering:
        degrees = graph.degrees
        closed = design.at_nodes(design.triangles_of_links) / 2
        values["clustering"] = float(closed.sum() / max((degrees * (degrees - 1) / 2).sum(), 1))
        values["local_clustering"] = float((closed * triangle_weights(degrees)).mean())
    return values


def _corrected(sample: Network, design: Design, level: float, rng: RngLike) -> dict[str, Any] | str:
    spec = design.spec
    if spec is None:
        return f"nothing is known of its chances; {INSTEAD}"
    if design.followed:
        return f"it followed {' and '.join(design.followed)}, which degrees do not correct for"
    if spec.options.get("keep") == "all":
        return "it holds nodes that were not drawn"
    if spec.name == "nodes":
        return from_nodes(design, level)
    if spec.name == "interactions":
        return from_interactions(sample, design.fraction, level, rng)
    if spec.name in ("rls", "rli", "rlp") and spec.options["keep"] == "picked":
        return from_links(design, level)
    if spec.name in REWEIGHTED_WALKS:
        return from_walk(design, spec, level)
    is_walk = SAMPLERS[spec.name].family == "walks"
    chance = "rate at which it visits a node" if is_walk else "chance that it keeps a node or link"
    return f"the {chance} depends on more than the sample shows; {INSTEAD}"
