"""Every sampler by name, with its options, and how a name with options is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from netsieve.errors import InputError, require_choice
from netsieve.sampling import expansion, links, nodes, paths, referrals, spiky, traversals, walks
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes
from netsieve.sampling.walk_steps import Step


class Number(NamedTuple):
    """An option that is a number in a closed range, and whole if its default is."""

    default: float
    least: float = 0
    most: float = 1

    def read(self, name: str, value: Any) -> float:
        whole = isinstance(self.default, int)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not self.least <= number <= self.most or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            raise InputError(
                f"{name} must be {kind} from {self.least:,} to {self.most:,}, not {value!r}"
            )
        return int(number) if whole else number


class Choice(NamedTuple):
    """An option that is one of a few words."""

    default: str
    choices: tuple[str, ...]

    def read(self, name: str, value: Any) -> str:
        return require_choice(name, value, self.choices)


class Label(NamedTuple):
    """An option that names a node."""

    default: None = None

    def read(self, name: str, value: Any) -> Any:
        return value


Option = Number | Choice | Label


@dataclass(frozen=True)
class Sampler:
    """One way to sample. `follows` says which of direction and weights can change its picks."""

    family: str
    description: str
    pick: Callable[..., Picked] = field(repr=False)
    options: Mapping[str, Option] = field(default_factory=dict, repr=False)
    follows: tuple[str, ...] = ("direction", "weights")

    @property
    def defaults(self) -> dict[str, Any]:
        """Each option with its default value."""
        return {name: option.default for name, option in self.options.items()}

    def draw(self, routes: Routes, size: int, rng: np.random.Generator, **options: Any) -> Picked:
        """Pick `size` nodes, given every option, and the links that `keep` asks for."""
        keep = options.get("keep")
        if self.options.get("keep") is KEEP_OF_NODES:
            del options["keep"]
        elif keep == "all":
            options["keep"] = "induced"
        picked = self.pick(routes, size, rng, **options)
        if keep != "all":
            return picked
        ways_out = Routes(routes.network, use_direction=routes.directed).links_from(picked.nodes)
        far_ends = np.setdiff1d(ways_out[:, 1], picked.nodes)
        seen = np.append(picked.nodes, far_ends)
        return picked._replace(nodes=seen, links=ways_out, crawled=picked.nodes)


# For samplers that pick no links of their own.
KEEP_OF_NODES = Choice("induced", ("induced", "all"))


def _without_weights(sampler: Sampler) -> Sampler:
    return replace(sampler, follows=("direction",))


def _nodes(description: str, draw: Callable[..., Picked], **options: Option) -> Sampler:
    return Sampler("nodes", description, draw, options | {"keep": KEEP_OF_NODES})


def _links(description: str, keep: str, by_node: float = 0.0, **options: Option) -> Sampler:
    options["keep"] = Choice(keep, ("picked", "induced", "partial", "all"))
    options["unit"] = Choice("nodes", ("nodes", "links"))
    return Sampler("links", description, partial(links.pick_links, p=by_node), options)


def _traversal(description: str, draw: Callable[..., Picked], **options: Option) -> Sampler:
    return Sampler("traversals", description, draw, options | {"keep": KEEP_OF_NODES})


def _tree(description: str, draw: Callable[..., Picked], keep: str, **options: Option) -> Sampler:
    options["keep"] = Choice(keep, ("induced", "tree", "all"))
    if draw is not referrals.recruit:
        options["start"] = Label()
    return Sampler("traversals", description, draw, options)


def _walk(description: str, step: Step, keep: str = "induced", **options: Option) -> Sampler:
    options["keep"] = Choice(keep, ("induced", "picked", "tree", "all"))
    options["patience"] = Number(200, 1, 10_000)
    if step != Step.FRONTIER:
        options["start"] = Label()
    return Sampler("walks", description, partial(walks.walk, step=step), options)


SAMPLERS: Mapping[str, Sampler] = MappingProxyType(
    {
        "nodes": replace(_nodes("uniform nodes", nodes.uniform), follows=()),
        "rnd": _nodes("nodes in proportion to degree", nodes.by_degree),
        "pagerank": _nodes(
            "nodes in proportion to PageRank", nodes.by_pagerank, damping=Number(0.85, 0, 0.99)
        ),
        "neighbours": _nodes(
            "uniform nodes with their neighbours",
            nodes.with_neighbours,
            unit=Choice("nodes", ("nodes", "centres")),
        ),
        "rls": _links("uniform links", "picked"),
        "rli": _links("uniform links, and all links among their ends", "induced"),
        "rlp": _links("uniform links of a stream, and later links among their ends", "partial"),
        "node-link": _links("a uniform link of a uniform node", "picked", by_node=1.0),
        "hybrid": _links("node-link with chance p, otherwise rls", "picked", p=Number(0.8)),
        "interactions": Sampler(
            "links",
            "uniform interactions, with their repeats",
            links.pick_interactions,
            {"unit": Choice("interactions", ("interactions", "nodes"))},
            follows=("weights",),
        ),
        "bfs": _tree("breadth-first search", traversals.spread, "induced"),
        "dfs": _tree("depth-first search", partial(traversals.spread, depth_first=True), "tree"),
        "snowball": _tree(
            "breadth first, each node naming k neighbours",
            traversals.spread,
            "induced",
            k=Number(50, 1, 10**9),
        ),
        "ffs": _tree("forest fire", traversals.spread, "tree", p=Number(0.7)),
        "rds": _tree(
            "respondent-driven survey: seeds recruit their contacts with coupons",
            referrals.recruit,
            "tree",
            seeds=Number(10, 1, 10**9),
            coupons=Number(3, 1, 10**9),
            p=Number(1.0),
        ),
        "spiky": _traversal(
            "spiky ball: layers that follow a weighted share of links",
            spiky.spiky_ball,
            mode=Choice("fireball", spiky.MODES),
            p=Number(0.2, 0.001),
            power=Number(1.0, -20, 20),
            initial=Number(0.1),
        ),
        "exs": _without_weights(
            _traversal(
                "expansion towards nodes with new neighbours",
                expansion.expand,
                beta=Number(0.9),
                start=Label(),
            )
        ),
        "greedy-expansion": _without_weights(
            _traversal(
                "expansion to the node with the most new neighbours",
                expansion.expand_greedily,
                start=Label(),
            )
        ),
        "diffusion": _tree("diffusion from uniform sampled nodes", traversals.diffuse, "induced"),
        "diffusion-tree": _tree("the tree of a diffusion", traversals.diffuse, "tree"),
        "paths": _without_weights(
            _traversal("shortest paths between uniform nodes", paths.shortest_paths)
        ),
        "walk": _walk("simple random walk", Step.SIMPLE),
        "restart": _walk(
            "walk that returns to its seed with chance p", Step.RESTART, p=Number(0.1)
        ),
        "jump": _walk("walk that jumps to a uniform node with chance p", Step.JUMP, p=Number(0.1)),
        "metropolis": _walk(
            "Metropolis-Hastings walk, which visits nodes uniformly",
            Step.METROPOLIS,
            alpha=Number(1.0, 0, 10),
        ),
        "non-backtracking": _walk("walk that turns back only at a leaf", Step.NON_BACKTRACKING),
        "loop-erased": _walk("walk without the links that close a loop", Step.SIMPLE, "tree"),
        "circulated": _without_weights(
            _walk("walk that uses each of a node's links in turn", Step.CIRCULATED)
        ),
        "common-neighbour": _walk(
            "walk that avoids links with common neighbours", Step.COMMON_NEIGHBOUR
        ),
        "frontier": _walk(
            "several walkers, which move in proportion to degree",
            Step.FRONTIER,
            "picked",
            walkers=Number(10, 1, 10_000),
        ),
    }
)
"""Each built-in sampler by name, with its `description` and the `defaults` of its options.

Examples
--------
>>> import netsieve as ns
>>> ns.SAMPLERS["ffs"].defaults["p"]
0.7
"""


class Spec(NamedTuple):
    """A sampler's name and all its options, checked. It prints in the form that it is read from."""

    name: str
    options: dict[str, Any]

    def keeping(self, keep: str) -> Spec:
        """The same sampler with another rule for the links that it keeps."""
        return Spec(self.name, self.options | {"keep": keep})

    def __str__(self) -> str:
        defaults = SAMPLERS[self.name].defaults
        changed = (
            f"{key}={value}" for key, value in self.options.items() if value != defaults[key]
        )
        return ":".join((self.name, *changed))


def parse_sampler(text: str, **options: Any) -> Spec:
    """Read and check a name with options, before any work is done.

    >>> print(parse_sampler("FFS:p=.5", keep="induced"))
    ffs:p=0.5:keep=induced
    """
    head, *parts = text.split(":") if isinstance(text, str) else [text]
    name = require_choice("the sampler", head, SAMPLERS)
    known = SAMPLERS[name].options
    given = list(options.items())
    for part in parts:
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"write a sampler's options as in ffs:p=0.5, not as in {text!r}")
        given.append((key.strip(), value.strip()))
    checked = {}
    for key, value in given:
        if key not in known:
            offered = f"its options are {', '.join(known)}" if known else "it has none"
            raise InputError(f"the sampler {name} has no option {key!r}; {offered}")
        if key in checked:
            raise InputError(f"the option {key} of {name} is given twice")
        checked[key] = known[key].read(f"the option {key} of {name}", value)
    return Spec(name, SAMPLERS[name].defaults | checked)
