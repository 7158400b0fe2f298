"""The one table from a design to its correction."""

from collections.abc import Callable
from typing import NamedTuple

from netsieve.estimates.corrected import Corrected, Withheld
from netsieve.estimates.crawls import from_crawl
from netsieve.estimates.design import Design
from netsieve.estimates.interactions import from_interactions
from netsieve.estimates.successive import from_draws_by_degree
from netsieve.estimates.surveys import from_survey
from netsieve.estimates.uniform import from_links, from_nodes
from netsieve.estimates.walks import from_walk
from netsieve.sampling.catalog import SAMPLERS


class Correction(NamedTuple):
    """`correct` takes a design, a level and a seed, and `uses` these fields of the design."""

    correct: Callable[[Design, float, int], Corrected]
    uses: tuple[str, ...]


UNIFORM_LINKS = Correction(from_links, ("n_nodes", "fraction", "degrees"))
BY_DEGREE = Correction(from_draws_by_degree, ("n_nodes", "degrees"))
CRAWL = Correction(from_crawl, ("n_nodes", "degrees", "visits", "inside"))
WALK = Correction(from_walk, ("n_nodes", "degrees", "visits"))

# A name alone stands for every rule of keeping links that has no row of its own.
CORRECTIONS = {
    "nodes": Correction(from_nodes, ("n_nodes", "fraction", "degrees")),
    **dict.fromkeys(("rls:keep=picked", "rli:keep=picked", "rlp:keep=picked"), UNIFORM_LINKS),
    **dict.fromkeys(("rnd", "rls", "rli", "rlp"), BY_DEGREE),
    **dict.fromkeys(("bfs", "ffs", "snowball"), CRAWL),
    **dict.fromkeys(("walk", "metropolis", "non-backtracking", "loop-erased", "frontier"), WALK),
    "rds": Correction(from_survey, ("n_nodes", "degrees")),
    "interactions": Correction(from_interactions, ("fraction",)),
}
INSTEAD = "draw by " + ", ".join(name for name in CORRECTIONS if ":" not in name) + " instead"
UNDONE_BY = {
    "direction": "it followed the links' direction, so a node's chance depends on links into it "
    "that the sample does not show",
    "weights": "it followed the links' weights, so a node's chance is not set by its degree",
    "a crawl": "it was drawn from a crawl, which does not show the degrees of its far ends",
}


def correction_for(design: Design) -> Correction:
    """The design's correction. If it has none, `Withheld` says why."""
    if design.spec is None:
        raise Withheld(f"nothing is known of its chances; {INSTEAD}")
    for followed in design.followed:
        raise Withheld(UNDONE_BY[followed])
    name = design.spec.name
    if found := CORRECTIONS.get(f"{name}:keep={design.keep}", CORRECTIONS.get(name)):
        return found
    is_walk = SAMPLERS[name].family == "walks"
    chance = "rate at which it visits a node" if is_walk else "chance that it keeps a node or link"
    raise Withheld(f"the {chance} depends on more than the sample shows; {INSTEAD}")


def facts_used(design: Design, correction: Correction) -> tuple[str, ...]:
    """What the correction was given of the original, in words."""
    wording = {
        "n_nodes": "the original's number of nodes ({:,})",
        "fraction": "the fraction drawn ({:.3g})",
        "degrees": "the sampled nodes' true degrees"
        if design.found_by is None
        else "the degrees that people reported",
        "visits": "the order of visits",
        "inside": "how many of each node's neighbours were sampled",
    }
    known = {name: getattr(design, name) for name in correction.uses}
    if design.n_nodes and design.fraction == design.graph.n_nodes / design.n_nodes:
        known.pop("fraction", None)
    return tuple(wording[name].format(fact) for name, fact in known.items() if fact is not None)
