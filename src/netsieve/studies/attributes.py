"""Properties of a node attribute: how common each value is, and whether like links to like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.network import Network
from netsieve.studies import structure
from netsieve.studies.properties import Profile, Property

# Numbers are the names of categories if they are whole, and there are no more than this.
MOST_CATEGORIES = 50
MOST_SHARES = 12
MOST_BY_DEFAULT = 3


@dataclass(frozen=True, eq=False)
class Tracked:
    """An attribute of the original as numbers: a quantity, or else places in `categories`.

    NaN marks a missing value, and the commonest category comes first.
    """

    name: str
    values: Floats
    categories: tuple[Any, ...] | None

    @classmethod
    def of(cls, name: str, values: NDArray[Any]) -> Tracked:
        items = [None if item != item else item for item in values.tolist()]
        try:
            counts = Counter(item for item in items if item is not None)
        except TypeError:
            raise InputError(
                f"the attribute {name!r} holds lists, which cannot be tracked"
            ) from None
        if values.dtype.kind in "iuf" and (
            len(counts) > MOST_CATEGORIES or any(item % 1 for item in counts)
        ):
            return cls(name, np.where(np.isfinite(values), values, np.nan), None)
        place = {item: i for i, (item, _) in enumerate(counts.most_common())}
        return cls(name, np.array([place.get(item) for item in items], float), tuple(place))

    def properties(self) -> dict[str, Property]:
        """This attribute's rows for the table of properties."""
        measures = {"homophily": partial(_homophily, self)}
        if self.categories is None:
            measures["mean"] = partial(_mean, self)
        for place, category in enumerate((self.categories or ())[:MOST_SHARES]):
            text = f"{category:.15g}" if isinstance(category, float) else category
            measures[f"share of {text}"] = partial(_share, self, place)
        titles = {f"{self.name}: {what}": measure for what, measure in measures.items()}
        return {title: Property(title, measure) for title, measure in titles.items()}


def tracked_attributes(network: Network, names: str | Iterable[str] | None) -> list[Tracked]:
    """The attributes named, or by default the first few that sort nodes into a few categories."""
    if names is not None:
        names = [names] if isinstance(names, str) else list(names)
        for name in names:
            if name not in network.attributes:
                held = ", ".join(map(repr, network.attributes)) or "none"
                raise InputError(f"there is no attribute {name!r} to track; the network has {held}")
        return [Tracked.of(name, network.attributes[name]) for name in dict.fromkeys(names)]
    usable, most = [], min(MOST_SHARES, network.n_nodes // 2)
    for name, values in network.attributes.items():
        with suppress(InputError):
            attribute = Tracked.of(name, values)
            if 2 <= len(attribute.categories or ()) <= most:
                usable.append(attribute)
    return usable[:MOST_BY_DEFAULT]


def _known(attribute: Tracked, profile: Profile) -> Floats:
    """The values of the nodes that were reached. A crawl does not ask the far ends of its links."""
    values, crawled = attribute.values[profile.nodes], profile.network.crawled
    return values[~np.isnan(values) & (True if crawled is None else crawled)]


def _mean(attribute: Tracked, profile: Profile) -> float | None:
    known = _known(attribute, profile)
    return known.mean() if len(known) else None


def _share(attribute: Tracked, category: int, profile: Profile) -> float | None:
    known = _known(attribute, profile)
    return (known == category).mean() if len(known) else None


def _homophily(attribute: Tracked, profile: Profile) -> float | None:
    """Newman's assortativity: 1 if only equals are linked, and 0 if links ignore the attribute."""
    values = attribute.values[profile.nodes]
    known = np.flatnonzero(~np.isnan(values)).astype(np.int32)
    graph, values = profile.graph.induced(known), values[known]
    if attribute.categories is None or not graph.n_links:
        return structure.assortativity(graph, values)
    ends = values.astype(np.int64)[graph.links()]
    by_chance = ((np.bincount(ends.ravel()) / ends.size) ** 2).sum()
    alike = (ends[:, 0] == ends[:, 1]).mean()
    return (alike - by_chance) / (1 - by_chance) if by_chance < 1 else None
