"""The one table of properties: what a study measures on each network, besides its groups."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Floats
from netsieve.errors import InputError, require_choice
from netsieve.growth import fit_growth
from netsieve.network import Arcs, Graph, Network
from netsieve.sampling import Sample
from netsieve.streams import stream
from netsieve.studies import structure
from netsieve.studies.modularity import louvain
from netsieve.tails import fit_tail

# A sample's distances are averaged over replicates; the original's must be precise by themselves.
SAMPLE_STEPS = 200_000
ORIGINAL_STEPS = 60_000_000

Computed = TypeVar("Computed")
PropertyFunction: TypeAlias = Callable[[Network], float | None]
Properties: TypeAlias = (
    bool
    | str
    | PropertyFunction
    | Iterable[str | PropertyFunction]
    | Mapping[str, PropertyFunction]
)


class Profile:
    """A network being measured. It keeps what several properties share.

    `nodes` picks its nodes from an array over those of the `original`.
    """

    def __init__(
        self,
        network: Network,
        seed: int,
        original: Profile | None = None,
        *,
        directed: bool = False,
    ) -> None:
        self.network, self.graph, self.seed = network, network.graph, seed
        self.original = original or self
        self.nodes = network.nodes if original and isinstance(network, Sample) else slice(None)
        self.directed = directed
        # Not cached_property, which up to Python 3.11 lets only one thread compute at a time.
        self._parts: dict[Callable[[Profile], Any], Any] = {}

    def part(self, compute: Callable[[Profile], Computed]) -> Computed:
        """`compute(self)`, worked out once."""
        if compute not in self._parts:
            self._parts[compute] = compute(self)
        return self._parts[compute]


class Property(NamedTuple):
    """One number of a network, or None where it is undefined.

    A `distance` is measured from the original, which has 0. A property is measured by default
    unless it `needs` an option that is off. One that is not `compared` only completes a fit.
    """

    title: str
    measure: Callable[[Profile], Any]
    distance: bool = False
    needs: str | None = None
    compared: bool = True


class Distribution(NamedTuple):
    """Ascending values, and how often each occurs."""

    values: NDArray[Any]
    counts: Counts

    @classmethod
    def of(cls, values: NDArray[Any]) -> Distribution:
        return cls(*np.unique(values, return_counts=True))

    def mean(self) -> float | None:
        return float(np.average(self.values, weights=self.counts)) if self.counts.any() else None

    def distance(self, other: Distribution) -> float | None:
        """Kolmogorov and Smirnov's: the largest gap between the two cumulative distributions.

        >>> Distribution.of(np.array([1, 1, 2, 2])).distance(Distribution.of(np.array([2, 3])))
        0.5
        """
        if not (self.counts.any() and other.counts.any()):
            return None
        points = np.concatenate((self.values, other.values))
        return float(np.abs(self._at_most(points) - other._at_most(points)).max())

    def _at_most(self, points: NDArray[Any]) -> Floats:
        running = np.append(0, self.counts.cumsum())
        return running[np.searchsorted(self.values, points, "right")] / running[-1]


def _degrees(profile: Profile) -> Distribution:
    return Distribution.of(profile.graph.degrees)


def _arcs(profile: Profile) -> Arcs:
    return profile.network.arcs(use_direction=True)


def _out_degrees(profile: Profile) -> Distribution:
    return Distribution.of(_arcs(profile).degrees)


def _in_degrees(profile: Profile) -> Distribution:
    return Distribution.of(np.bincount(_arcs(profile).indices, minlength=profile.graph.n_nodes))


def _clustering(profile: Profile) -> Distribution:
    return Distribution.of(structure.local_clustering(profile.graph))


def _largest_component(profile: Profile) -> Graph:
    return profile.graph.induced(profile.graph.largest_component())


def _path_lengths(profile: Profile) -> Distribution:
    steps = ORIGINAL_STEPS if profile.original is profile else SAMPLE_STEPS
    rng = stream(profile.seed, "paths")
    counts = structure.distance_counts(profile.part(_largest_component), steps, rng)
    return Distribution(np.arange(len(counts)), counts)


def _tail(profile: Profile) -> Any:
    # The fits refuse degrees that cannot carry them, such as equal ones.
    with suppress(InputError):
        return fit_tail(profile.graph.degrees)


def _growth(profile: Profile) -> Any:
    with suppress(InputError):
        return fit_growth(profile.network, level=None)


def _distance(distribution: Callable[[Profile], Distribution], profile: Profile) -> float | None:
    return profile.part(distribution).distance(profile.original.part(distribution))


def _mean(distribution: Callable[[Profile], Distribution], profile: Profile) -> float | None:
    return profile.part(distribution).mean()


def _fitted(fit: Callable[[Profile], Any], name: str, profile: Profile) -> float | None:
    return None if profile.part(fit) is None else getattr(profile.part(fit), name)


def _assortativity(profile: Profile) -> float | None:
    return structure.assortativity(profile.graph, profile.graph.degrees)


def _largest_share(profile: Profile) -> float:
    return profile.part(_largest_component).n_nodes / profile.graph.n_nodes


def _max_core(profile: Profile) -> int:
    return structure.max_core(profile.graph)


def _modularity(profile: Profile) -> float | None:
    if not profile.graph.n_links:
        return None
    return louvain(profile.graph, stream(profile.seed, "modularity"))[0]


def _reciprocity(profile: Profile) -> float | None:
    n_arcs = len(_arcs(profile).indices)
    return 2 * (n_arcs - profile.graph.n_links) / n_arcs if n_arcs else None


def _mean_weight(profile: Profile) -> float | None:
    weights = profile.network.arcs(use_direction=profile.directed, use_weights=True).weights
    return weights.mean() if len(weights) else None


def _ks(of: str, distribution: Callable[[Profile], Distribution], **more: Any) -> Property:
    title = f"{of} distribution (KS distance)"
    return Property(title, partial(_distance, distribution), distance=True, **more)


PROPERTIES: Mapping[str, Property] = {
    "degree_ks": _ks("degree", _degrees),
    "clustering_ks": _ks("clustering", _clustering),
    "path_length_ks": _ks("path length", _path_lengths),
    "mean_degree": Property("mean degree", partial(_mean, _degrees)),
    "clustering": Property("clustering", partial(_mean, _clustering)),
    "assortativity": Property("assortativity", _assortativity),
    "path_length": Property("path length", partial(_mean, _path_lengths)),
    "largest_component": Property("share of the largest component", _largest_share),
    "max_core": Property("largest core number", _max_core),
    "modularity": Property("modularity", _modularity),
    "gamma": Property("tail exponent γ", partial(_fitted, _tail, "gamma")),
    "xmin": Property("start of the tail", partial(_fitted, _tail, "xmin"), compared=False),
    "alpha": Property("growth parameter α", partial(_fitted, _growth, "alpha")),
    "theta": Property("growth parameter θ", partial(_fitted, _growth, "theta"), compared=False),
    "in_degree_ks": _ks("in-degree", _in_degrees, needs="use_direction"),
    "out_degree_ks": _ks("out-degree", _out_degrees, needs="use_direction"),
    "reciprocity": Property("reciprocity", _reciprocity, needs="use_direction"),
    "mean_weight": Property("mean weight of a link", _mean_weight, needs="use_weights"),
}


@dataclass(frozen=True)
class UsersProperty:
    """A user's function of a network, as the `measure` of a property."""

    name: str
    function: PropertyFunction

    def __call__(self, profile: Profile) -> float | None:
        try:
            value = self.function(profile.network)
        except Exception as error:
            error.add_note(
                f"This came from the property {self.name!r}, on {profile.network}. "
                "Let it return None where it is undefined."
            )
            raise
        value = (
            value.item()
            if isinstance(value, np.generic | np.ndarray) and value.size == 1
            else value
        )
        if value is not None and not isinstance(value, Real):
            raise InputError(
                f"the property {self.name!r} must return one number or None, "
                f"not a {type(value).__name__}"
            )
        return value


def chosen_properties(wanted: Properties, **options: bool) -> dict[str, Property]:
    """The rows of the table that a user asks for, and a row for each function of theirs.

    A list is measured as it stands. A dictionary or a single function adds to the usual ones.
    """
    usual = {
        name: one for name, one in PROPERTIES.items() if not one.needs or options.get(one.needs)
    }
    if wanted is None or isinstance(wanted, bool | np.bool_):
        return usual if wanted else {}
    if callable(wanted):
        return usual | chosen_properties([wanted])
    if isinstance(wanted, Mapping):
        return usual | {str(name): _of_user(str(name), one) for name, one in wanted.items()}
    if not isinstance(wanted, Iterable):
        raise InputError(f"properties must be True, False, names or functions, not {wanted!r}")
    chosen: dict[str, Property] = {}
    for one in wanted.split(",") if isinstance(wanted, str) else wanted:
        if isinstance(one, str):
            name = require_choice("each of properties", one, PROPERTIES)
        else:
            name = getattr(one, "__name__", type(one).__name__)
        if name in chosen:
            raise InputError(f"the property {name!r} is listed twice; name each in a dictionary")
        chosen[name] = PROPERTIES[name] if isinstance(one, str) else _of_user(name, one)
    return chosen


def titles_of(names: Iterable[str]) -> dict[str, str]:
    """The words for each property that is compared. A user's own is called by its name."""
    return {
        name: PROPERTIES[name].title if name in PROPERTIES else name
        for name in names
        if name not in PROPERTIES or PROPERTIES[name].compared
    }


def _of_user(name: str, function: Any) -> Property:
    if not callable(function):
        raise InputError(f"the property {name!r} must be a function of a network, not {function!r}")
    return Property(name, UsersProperty(name, function))


def measure_properties(
    properties: Mapping[str, Property], profile: Profile, between: Callable[[], None] = lambda: None
) -> dict[str, float | None]:
    """Each property's value, or None where it has no finite one. `between` may end the work."""
    found = {}
    for name, one in properties.items():
        between()
        value = one.measure(profile)
        found[name] = float(value) if value is not None and math.isfinite(value) else None
    return found
