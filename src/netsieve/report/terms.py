"""Plain words for samplers, kinds of group and properties."""

from typing import NamedTuple

from netsieve.report.wording import shortened
from netsieve.sampling import SAMPLERS

SAMPLER_WORDS = {
    "nodes": "uniform nodes",
    "rnd": "degree-weighted nodes",
    "pagerank": "PageRank-weighted nodes",
    "neighbours": "neighbourhoods",
    "rls": "uniform links",
    "rli": "induced links",
    "rlp": "partly induced links",
    "node-link": "a link of each node",
    "hybrid": "hybrid links",
    "interactions": "uniform interactions",
    "bfs": "breadth-first search",
    "dfs": "depth-first search",
    "snowball": "snowball",
    "ffs": "forest fire",
    "rds": "referral survey",
    "spiky": "spiky ball",
    "exs": "expansion",
    "greedy-expansion": "greedy expansion",
    "diffusion": "diffusion",
    "diffusion-tree": "diffusion tree",
    "paths": "shortest paths",
    "walk": "random walk",
    "restart": "walk with restarts",
    "jump": "walk with jumps",
    "metropolis": "Metropolis walk",
    "non-backtracking": "non-backtracking walk",
    "loop-erased": "loop-erased walk",
    "circulated": "circulated walk",
    "common-neighbour": "common-neighbour walk",
    "frontier": "frontier walk",
}
# The catalogue describes these by little more than their names.
FULLER_DESCRIPTIONS = {
    "exs": "neighbours of the sample, favouring those that open up new nodes",
    "snowball": "a node, then up to k of its neighbours, then of theirs, and so on",
    "bfs": "a node, then all its neighbours, then all of theirs, and so on",
    "dfs": "the nodes of a path that goes as deep as it can before it turns back",
    "ffs": "a node, then a random few of its neighbours, then of theirs, and so on",
    "walk": "the nodes of a walk that steps to a uniform neighbour each time",
    "hybrid": "a uniform link of a uniform node, or else a uniform link",
}
LINKS_KEPT = {
    "induced": "all links among the sampled nodes",
    "picked": "only the links that it picked",
    "partial": "the picked links and later ones among their ends",
    "tree": "only the links that reached a new node",
    "all": "every link of the sampled nodes, with their far ends",
}


class Kind(NamedTuple):
    """A kind of group in words."""

    singular: str
    plural: str
    meaning: str


KINDS = {
    "community": Kind("community", "communities", "nodes that link to each other"),
    "core-periphery": Kind(
        "core with a periphery", "cores with a periphery", "a tight core, and nodes that link to it"
    ),
    "mixture": Kind("mixture", "mixtures", "two linked sets of nodes that partly overlap"),
    "module": Kind("module", "modules", "one set of nodes that links to a separate set"),
    "hub and spokes": Kind("hub with spokes", "hubs with spokes", "one node and its neighbours"),
}

PROPERTY_MEANINGS = {
    "mean_degree": "links at a node",
    "clustering": "how often two neighbours of a node are linked",
    "assortativity": "whether hubs link to hubs, from −1 to 1",
    "path_length": "mean steps between two nodes",
    "largest_component": "nodes in the largest connected part",
    "max_core": "depth of the densest part",
    "modularity": "how well it divides into communities",
    "gamma": "slope of a power law fitted to the high degrees",
    "alpha": "above 0 if new nodes keep coming, as in a power law",
    "reciprocity": "share of links that are returned",
}


def sampler_words(name: str) -> str:
    """A sampler in words, with its options. One of the user's own keeps its name.

    >>> sampler_words("rnd"), sampler_words("ffs:p=0.5"), sampler_words("mine")
    ('degree-weighted nodes', 'forest fire p=0.5', 'mine')
    """
    head, *options = name.split(":")
    return shortened(" ".join([SAMPLER_WORDS[head], *options]) if head in SAMPLER_WORDS else name)


def sampler_title(name: str) -> str:
    """A sampler in words, and by the name that asks for it.

    >>> sampler_title("rnd"), sampler_title("snowball:k=3")
    ('degree-weighted nodes (rnd)', 'snowball k=3')
    """
    head, words = name.partition(":")[0], sampler_words(name)
    return words if SAMPLER_WORDS.get(head, head) == head else f"{words} ({head})"


def sampler_picks(name: str) -> str | None:
    """What a built-in sampler picks."""
    head = name.partition(":")[0]
    return FULLER_DESCRIPTIONS.get(head, SAMPLERS[head].description) if head in SAMPLERS else None


def sampler_keeps(name: str) -> str | None:
    """Which links a built-in sampler keeps."""
    head, *options = name.split(":")
    if head not in SAMPLERS:
        return None
    chosen = SAMPLERS[head].defaults | dict(option.partition("=")[::2] for option in options)
    return LINKS_KEPT.get(chosen.get("keep", "picked"))


def property_meaning(name: str) -> str:
    """What a property measures, where its title does not say."""
    if name.endswith(": homophily"):
        return "whether like links to like: 0 by chance, 1 always"
    return PROPERTY_MEANINGS.get(name, "")
