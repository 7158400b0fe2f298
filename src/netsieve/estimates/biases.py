"""Which way a sample's own figures err under each design, and what to record next time."""

from collections.abc import Collection
from typing import NamedTuple

from netsieve.estimates.design import Design
from netsieve.estimates.result import Bias
from netsieve.sampling.catalog import SAMPLERS

HIGH, LOW, EITHER, RIGHT = "too high", "too low", "either way", "about right"
# "communities" is the modularity of the best partition, and "path_length" is that of the largest
# component.
FIGURES = (
    "mean_degree",
    "clustering",
    "local_clustering",
    "assortativity",
    "path_length",
    "communities",
)


class Pattern(NamedTuple):
    """What a kind of sample does, and the figures that this pushes one way on most networks."""

    cause: str
    directions: dict[str, str]


THINNED = {"mean_degree": LOW, "clustering": LOW, "local_clustering": LOW, "communities": HIGH}
PATTERNS = {
    "uniform nodes": Pattern(
        "every node loses the same share of its links, and the sample falls into pieces",
        THINNED | {"clustering": RIGHT},
    ),
    "picked links": Pattern("most links are missing, even among the sampled nodes", THINNED),
    "tree": Pattern(
        "only the links that led to new nodes are kept", THINNED | {"path_length": HIGH}
    ),
    "by degree": Pattern(
        "hubs and the dense core among them are favoured, and each node loses some links",
        {"clustering": HIGH, "path_length": LOW},
    ),
    "ball": Pattern(
        "a breadth-first crawl takes whole neighbourhoods around one seed",
        {"local_clustering": HIGH, "assortativity": LOW, "path_length": LOW, "communities": LOW},
    ),
    "walk": Pattern(
        "a walk takes neighbours together and lingers in dense parts", {"clustering": HIGH}
    ),
    "far ends": Pattern(
        "the far ends show only their links to crawled nodes",
        {"mean_degree": LOW, "clustering": LOW, "assortativity": LOW},
    ),
    "other": Pattern("what it favours depends on the network", {}),
}
INDUCED = {
    "nodes": "uniform nodes",
    **dict.fromkeys(("rnd", "rls", "rli"), "by degree"),
    **dict.fromkeys(("bfs", "snowball"), "ball"),
    **dict.fromkeys(("walk", "non-backtracking", "jump", "metropolis"), "walk"),
}


def pattern_of(design: Design) -> Pattern:
    """The kind of sample that a design gives."""
    if design.keep == "all":
        return PATTERNS["far ends"]
    if design.keep in ("picked", "tree"):
        return PATTERNS["tree" if design.keep == "tree" else "picked links"]
    if design.spec is None or design.keep != "induced" or design.followed:
        return PATTERNS["other"]
    return PATTERNS[INDUCED.get(design.spec.name, "other")]


def biases_of(design: Design, estimated: Collection[str]) -> dict[str, Bias]:
    """The bias of each figure of the sample as it stands, but for those that were `estimated`."""
    cause, directions = pattern_of(design)
    biases = dict.fromkeys(("nodes", "links"), Bias(LOW, "a sample holds only some of them"))
    biases |= {name: Bias(directions.get(name, EITHER), cause) for name in FIGURES}
    biases["degree_distribution"] = biases["mean_degree"]
    if design.spec is not None and design.spec.name == "nodes" and design.keep != "all":
        biases["attributes"] = Bias(RIGHT, "every node has the same chance, if none is left out")
    else:
        biases["attributes"] = Bias(EITHER, "whatever goes with many links is overrepresented")
    return {name: bias for name, bias in biases.items() if name not in estimated}


def advice_for(design: Design, *, correctable: bool, corrected: bool) -> tuple[str, ...]:
    """What would have given more. A `correctable` design may still not have been `corrected`."""
    name = "" if design.spec is None else design.spec.name
    family = SAMPLERS[name].family if name else ""
    if name == "interactions":
        share = ("Record the share of all interactions that was kept.",) * (design.fraction is None)
        return (*share, "Draw nodes or distinct links to estimate degrees and clustering.")
    explores, lacks_degrees = family in ("walks", "traversals"), design.known_degrees is None
    lacks_facts = lacks_degrees or design.n_nodes is None
    advice = {
        "Follow links both ways and without regard to weight, so that a node's chance depends "
        "on its degree alone.": bool(design.followed),
        "Use a design that can be corrected: uniform nodes or links if you can list them, and "
        "otherwise a simple random walk.": not correctable and not design.followed,
        "Record each sampled node's true degree, counting the neighbours that you do not "
        "visit, or keep all its links (keep=all).": lacks_degrees,
        "Find out how many nodes the whole network has, even roughly.": design.n_nodes is None,
        "Record every step in order, with the returns to known nodes.": family == "walks"
        and design.visits is None,
        "Record the order in which nodes were reached.": family == "traversals"
        and design.visits is None,
        "Keep every link among the sampled nodes, and not only those that were followed.": name
        not in ("", "rds")
        and explores
        and not design.is_induced,
        "Start from several seeds far apart, and go on for longer.": explores
        and correctable
        and not (corrected or lacks_facts),
        "Walk instead of crawling: its correction is exact, and it gives clustering too.": name
        in ("bfs", "snowball", "ffs"),
        "Choose many seeds from different circles, and give few coupons so that chains grow "
        "long.": name == "rds",
    }
    return tuple(sentence for sentence, applies in advice.items() if applies)
