"""The nodes behind a sample of interactions, by the edge-growth model."""

from typing import Any

from netsieve.errors import InputError
from netsieve.estimates.result import NUMBERS, Estimate
from netsieve.network import Network
from netsieve.streams import RngLike, seed_from


def from_interactions(
    sample: Network, fraction: float | None, level: float, rng: RngLike
) -> dict[str, Any] | str:
    """The model ignores order, so the interactions not drawn are like those still to come."""
    from netsieve.growth import check_growth, forecast_nodes

    if fraction is None:
        raise InputError("give the fraction of interactions that was drawn")
    missing = round(sample.n_interactions * (1 / fraction - 1))
    seed = seed_from(rng)
    try:
        ahead = forecast_nodes(sample, missing, level=level, rng=seed)
        check = check_growth(sample, rng=seed)
    except InputError as error:
        return str(error)
    value, low, high = (float(ahead.n_nodes + new) for new in (ahead.new_nodes, *ahead.interval))
    unknown = "the model counts interactions, not distinct links"
    return dict.fromkeys((*NUMBERS, "degree_distribution"), unknown) | {
        "method": "the edge-growth model",
        "describes": "the nodes that interact",
        "nodes": Estimate(value, min(low, value), max(high, value)),
        "growth_check": check,
    }
