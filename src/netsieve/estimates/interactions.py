"""The nodes behind a sample of interactions, by the edge-growth model."""

from netsieve.errors import InputError
from netsieve.estimates.corrected import Corrected, MissingFact, Withheld
from netsieve.estimates.design import Design
from netsieve.estimates.result import QUANTITIES, Estimate


def from_interactions(design: Design, level: float, seed: int) -> Corrected:
    """The interactions not drawn are like more to come, in no order."""
    from netsieve.growth import forecast_nodes

    if design.fraction is None:
        raise MissingFact("give the fraction of interactions that was drawn")
    missing = round(design.network.n_interactions * (1 / design.fraction - 1))
    try:
        ahead = forecast_nodes(
            design.network, missing, method="auto", ordered=False, level=level, rng=seed
        )
    except InputError as error:
        raise Withheld(str(error)) from None
    method = "the edge-growth model" if ahead.method == "model" else "bounds that need no model"
    unknown = "the model counts interactions, not distinct links"
    found = Corrected(method, "the nodes that interact", mean=unknown, growth_check=ahead.check)
    found.withhold(unknown, *QUANTITIES)
    if ahead.check is not None:
        found.notes = (ahead.check.headline(),)
    if ahead.new_nodes is None:
        return found.withhold(str(ahead.withheld), "nodes")
    value, low, high = (float(ahead.n_nodes + new) for new in (ahead.new_nodes, *ahead.interval))
    found.values["nodes"] = Estimate(value, min(low, value), max(high, value))
    return found
