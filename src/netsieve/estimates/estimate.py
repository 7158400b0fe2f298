"""Estimate a network from one sample: find its design, correct for it, and say what is left."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np

from netsieve.compiled import Floats
from netsieve.errors import InputError, require_level
from netsieve.estimates.attributes import Attributes, columns_of
from netsieve.estimates.biases import advice_for, biases_of
from netsieve.estimates.corrected import MissingFact, Withheld
from netsieve.estimates.corrections import correction_for, facts_used
from netsieve.estimates.design import Design, design_of, triangle_weights
from netsieve.estimates.result import QUANTITIES, DegreeDistribution, Estimates, landmarks
from netsieve.estimates.stated import Degrees, stated_design
from netsieve.estimates.survey_tables import Survey, design_of_survey, read_survey
from netsieve.io import NetworkLike, as_network
from netsieve.sampling.catalog import Spec, parse_sampler
from netsieve.sampling.result import Sample
from netsieve.streams import RngLike, seed_from


def estimate(
    network: NetworkLike,
    sampler: str | None = None,
    *,
    n_nodes: int | None = None,
    fraction: float | None = None,
    degrees: Degrees | None = None,
    visits: Iterable[Any] | None = None,
    attributes: Attributes | None = None,
    use_direction: bool | None = None,
    use_weights: bool = False,
    level: float = 0.95,
    rng: RngLike = None,
) -> Estimates:
    """Estimate the size, degrees, clustering and attributes of a network from one sample of it.

    A `Sample` knows how it was drawn, and lends its original's size and the true degrees of its
    nodes. For a sample that you collected, name the sampler and give what you know. The result
    says which facts it used. What cannot be estimated is withheld, with the reason.

    Parameters
    ----------
    network : network-like
        The sample. With the sampler ``"rds"``, a path or data frame is read by `read_survey`,
        unless `degrees` are given.
    sampler : str, optional
        The sampler that matches how it was collected, such as ``"bfs"`` or ``"bfs:keep=all"``.
    n_nodes : int, optional
        The number of nodes that could have been drawn.
    fraction : float, optional
        The share of the nodes, links or interactions that was drawn, if that was uniform.
    degrees : mapping, pairs or data frame, optional
        Each sampled node's number of neighbours in the original, by label.
    visits : iterable of labels, optional
        Every step of a walk, or the order in which a crawl reached its nodes.
    attributes : str, list of str or mapping, optional
        Names of the network's attributes, or ``{name: {label: value}}``. Numbers get a mean, and
        classes get shares. By default, the network's own, but for text of over ten classes.
    use_direction : bool, optional
        Whether the collector could follow links only one way, which cannot be corrected. By
        default a directed sample is examined for that.
    use_weights : bool, default False
        Whether the collector chose links by weight, which cannot be corrected either.
    level : float, default 0.95
        The level of the intervals.
    rng : int or numpy.random.Generator, optional
        Seeds a survey's bootstrap and the growth model's forecast.

    Returns
    -------
    Estimates

    References
    ----------
    Frank, "Sampling and estimation in large social networks", Social Networks 1 (1978).
    Gile, "Improved inference for respondent-driven sampling data with application to HIV
    prevalence estimation", JASA 106 (2011).
    Hardiman and Katzir, "Estimating clustering coefficients and size of social networks via
    random walk", WWW (2013).

    Examples
    --------
    >>> import netsieve as ns
    >>> path = [("a", "b"), ("b", "c"), ("c", "d")]
    >>> ns.estimate(path, "nodes", fraction=0.5).links.value
    12.0
    >>> ns.estimate(path, "bfs", n_nodes=100).withheld["links"]
    'give the true degree of every sampled node'
    """
    design = design_for(
        network,
        sampler,
        n_nodes=n_nodes,
        fraction=fraction,
        degrees=degrees,
        visits=visits,
        use_direction=use_direction,
        use_weights=use_weights,
    )
    return estimate_by_design(design, attributes=attributes, level=level, rng=rng, insist=True)


def design_for(
    network: NetworkLike,
    sampler: str | None = None,
    *,
    n_nodes: int | None = None,
    fraction: float | None = None,
    degrees: Degrees | None = None,
    visits: Iterable[Any] | None = None,
    use_direction: bool | None = None,
    use_weights: bool = False,
) -> Design:
    """The design of a sample, from the arguments of `estimate`."""
    named = None if sampler is None else parse_sampler(sampler)
    told = degrees is not None or visits is not None
    is_table = isinstance(network, str | PathLike | Mapping) or hasattr(network, "columns")
    if named and named.name == "rds" and is_table and not told:
        network = read_survey(network)
    network = as_network(network)
    if isinstance(network, Survey) and not told:
        design = design_of_survey(network, parse_sampler("rds"))
    elif isinstance(network, Sample) and not told:
        design = design_of(network)
    elif named is None:
        raise InputError("name the sampler that drew this sample, such as nodes, bfs, walk or rds")
    else:
        if isinstance(network, Sample) and use_direction is None:
            use_direction, use_weights = network.use_direction, network.use_weights or use_weights
        return stated_design(
            network,
            named,
            n_nodes=n_nodes,
            fraction=fraction,
            degrees=degrees,
            visits=visits,
            use_direction=False if isinstance(network, Survey) else use_direction,
            use_weights=use_weights,
        )
    require_same_sampler(design, named)
    return design.amended(n_nodes, fraction)


def require_same_sampler(design: Design, named: Spec | None) -> None:
    """Refuse a sampler that a user names, if the sample records another."""
    if named and (design.spec is None or named.name != design.spec.name):
        raise InputError(f"this sample was drawn by {_sampler_of(design)}, not by {named}")


def estimate_by_design(
    design: Design,
    *,
    attributes: Attributes | None = None,
    level: float = 0.95,
    rng: RngLike = None,
    insist: bool = False,
) -> Estimates:
    """`estimate`, once the design is known. To `insist` is to refuse one that lacks a key fact."""
    require_level(level)
    if not design.graph.n_nodes:
        raise InputError("the sample has no nodes")
    columns, sampler = columns_of(design, attributes), _sampler_of(design)
    correction = None
    try:
        correction = correction_for(design)
        found = correction.correct(design, level, seed_from(rng))
    except (Withheld, MissingFact) as reason:
        if insist and isinstance(reason, MissingFact):
            raise
        withheld = dict.fromkeys((*QUANTITIES, *columns), str(reason))
        return Estimates(
            sampler,
            level,
            _raw_values(design, columns, {}),
            withheld=withheld,
            biases=biases_of(design, ()),
            advice=advice_for(design, correctable=correction is not None, corrected=False),
            notes=design.notes,
        )
    means = {
        name: found.mean if isinstance(found.mean, str) else found.mean(values)
        for name, values in columns.items()
    }
    withheld = {name: why for name, why in (found.values | means).items() if isinstance(why, str)}
    given: dict[str, Any] = {name: x for name, x in found.values.items() if name not in withheld}
    return Estimates(
        sampler,
        level,
        _raw_values(design, columns, given),
        found.method,
        found.describes,
        **given,
        growth_check=found.growth_check,
        withheld=withheld,
        attributes={name: mean for name, mean in means.items() if not isinstance(mean, str)},
        given=facts_used(design, correction),
        biases=biases_of(design, [*given, *["attributes"] * callable(found.mean)]),
        advice=advice_for(design, correctable=True, corrected=True),
        notes=design.notes + found.notes,
        survey=found.survey(columns) if found.survey else None,
    )


def measure(design: Design, *, clustering: bool = True) -> dict[str, float]:
    """The values of the drawn nodes and the links among them."""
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


def _sampler_of(design: Design) -> str:
    return str(design.spec or "a function of your own")


def _raw_values(
    design: Design, columns: dict[str, Floats], given: dict[str, Any]
) -> dict[str, float]:
    raw = measure(design, clustering="clustering" in given or "local_clustering" in given)
    seen = design.graph.degrees
    if design.degrees is not None and (design.keep == "all" or design.found_by is not None):
        # These designs show each node's degree outright.
        seen = design.degrees
        raw["mean_degree"] = float(seen.mean())
    if isinstance(table := given.get("degree_distribution"), DegreeDistribution):
        raw |= {name: float((seen >= degree).mean()) for name, degree in landmarks(table).items()}
    answered = {name: values[~np.isnan(values)] for name, values in columns.items()}
    return raw | {name: float(values.mean()) for name, values in answered.items() if len(values)}
