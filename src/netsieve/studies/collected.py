"""What follows from the design of a sample that a user collected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from netsieve.errors import InputError
from netsieve.estimates import Bias, Design, Estimates, Survey, design_for, estimate_by_design
from netsieve.estimates.result import QUANTITIES
from netsieve.results import Row, plain
from netsieve.sampling import SAMPLERS
from netsieve.studies.result import Study

# What `estimate` calls some of a study's properties.
SPELLINGS = {"clustering": "local_clustering", "modularity": "communities"}
TITLES = {
    "mean_degree": "mean degree",
    "clustering": "share of connected triples that are closed",
    "local_clustering": "mean local clustering",
}

# What is said to be a tree may have a few more links than one.
STRAY_LINKS = 1.1

CORE_BIAS = Bias("too low", "every core of a sample lies within one of the original")
UNKNOWN_BIAS = Bias("either way", "it depends on the network")

GROUP_NOTES = {
    "induced": "The groups are tested against the sample's own degrees. A real one may be a piece "
    "of a larger group of the original, or several of them together.",
    "all": "The groups are tested on the pairs that the crawl could observe: those with a crawled "
    "node. A real one may be a piece of a larger group of the original, or several together.",
    "thinned": "This design leaves out links among the sampled nodes, so it shows few groups or "
    "none, whatever the original holds.",
    "tree": "No group is sought, since this sample holds only the link that led to each node. The "
    "shape of such a tree comes from the drawing, and can pass for groups even in pure noise.",
}


class CollectedSample(NamedTuple):
    """A sample's design, and the estimates that it allows."""

    design: Design
    estimates: Estimates

    @classmethod
    def of(
        cls,
        network: Any,
        sampled_by: str | Design,
        known: dict[str, Any],
        attributes: str | Iterable[str] | None,
        seed: int,
    ) -> CollectedSample:
        """From a sampler's name and the facts that are `known`, as `estimate` takes them."""
        if network is None:
            raise InputError("sampled_by needs the network that you collected")
        design = (
            sampled_by
            if isinstance(sampled_by, Design)
            else design_for(network, sampled_by, **known)
        )
        return cls(design, estimate_by_design(design, attributes=attributes, rng=seed))

    @property
    def is_tree(self) -> bool:
        """Whether the sample holds only the link that led to each node, as a survey does."""
        spec, graph = self.design.spec, self.design.graph
        explores = spec is not None and SAMPLERS[spec.name].family in ("traversals", "walks")
        # The links overrule the name, whose default may not be what its collector did.
        most_links = graph.n_nodes * (STRAY_LINKS if self.design.keep == "tree" else 1)
        return explores and self.design.keep != "all" and graph.n_links < most_links

    def groups_to_test(self, groups: Any, finder: Any) -> Any:
        """The user's `groups`, or None to search; but none at all where the test does not hold."""
        if self.is_tree and not (groups is None and finder is None):
            raise InputError(
                f"groups cannot be tested in a sample by {self.estimates.sampler}, "
                "which holds only the link that led to each node"
            )
        return [] if self.is_tree else groups

    def findings(self, measured: Study) -> dict[str, Any]:
        """All that a `SampleStudy` says beyond the sample's groups, as values that JSON holds."""
        design, found = self
        kind = "tree" if self.is_tree else design.keep if design.is_induced else "thinned"
        # The shape of a recruitment forest says nothing of the population.
        own = {} if isinstance(design.network, Survey) else _own_figures(measured)
        rows = [*_estimated(found), *_uncorrected(found, own)]
        notes = {"given": found.given, "notes": found.notes, "advice": found.advice}
        return plain(
            notes | {"group_note": GROUP_NOTES[kind], "properties": rows, "survey": found.survey}
        )


def _own_figures(measured: Study) -> dict[str, tuple[str, float | None]]:
    """The title and value of each figure of the sample as it stands."""
    network, values = measured.network, measured.original.properties
    return {"nodes": ("nodes", network.n_nodes), "links": ("links", network.n_links)} | {
        SPELLINGS.get(name, name): (title, values[name])
        for name, title in measured.titles.items()
        if name not in measured.distances and values[name] is not None
    }


def _estimated(found: Estimates) -> Iterator[Row]:
    for row in found.rows():
        raw, low, high = row["raw"], row["low"], row["high"]
        bias = "too high" if raw > high else "too low" if raw < low else "about right"
        basis = f"estimated for {found.describes} by {found.method}"
        yield _row(row["quantity"], None, raw, bias, basis) | {
            "estimate": row["value"],
            "low": low,
            "high": high,
        }


def _uncorrected(found: Estimates, own: dict[str, tuple[str, float | None]]) -> Iterator[Row]:
    estimated = {row["quantity"] for row in found.rows()}
    attributes = [name for name in found.withheld if name in found.raw and name not in QUANTITIES]
    figures = {name: (name, found.raw[name]) for name in attributes} | own
    biases = {"max_core": CORE_BIAS, **found.biases}
    for name, (title, value) in figures.items():
        if name not in estimated:
            bias = biases.get(name if name in own else "attributes", UNKNOWN_BIAS)
            why = found.withheld.get(name, "no correction is known")
            yield _row(name, title, value, bias.direction, f"{bias.reason}; no estimate: {why}")


def _row(name: str, title: str | None, value: float | None, bias: str, basis: str) -> Row:
    row = {"property": name, "title": TITLES.get(name, title or name), "sample": value}
    return row | dict.fromkeys(("estimate", "low", "high")) | {"bias": bias, "basis": basis}
