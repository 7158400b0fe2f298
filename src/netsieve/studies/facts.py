"""What a study records. Every table and verdict is derived from these facts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Flags, Nodes
from netsieve.studies.packed import PackedGroups

ORIGINAL = "original"


@dataclass(frozen=True)
class Settings:
    """What every measurement of one study has in common.

    `finder` is the name of a finder other than netsieve's default. `given` is the fingerprint of
    the groups that the user gave. `properties` names every property that is measured, and
    `tracked` the attributes that some of them describe. `sampled_by` is set in the study of one
    collected sample.
    """

    seed: int
    protocol: str = "calibrated"
    null: str | None = "degrees"
    max_groups: int | None = None
    refine: bool | None = None
    effort: float = 1.0
    use_direction: bool = False
    use_weights: bool = False
    finder: str | None = None
    given: str | None = None
    properties: tuple[str, ...] = ()
    tracked: tuple[str, ...] = ()
    sampled_by: str | None = None

    @property
    def searched(self) -> bool:
        """Whether samples are searched for groups. Otherwise the given ones are cut to fit them."""
        return self.given is None or self.finder is not None

    @property
    def keeps_degrees(self) -> bool:
        """Whether chance means the same degrees. The published null only stops its own search."""
        return self.null != "random" or self.protocol == "published"

    def link_options(self) -> dict[str, Any]:
        """The keywords that say what a link is, for samplers and groups alike."""
        return {"use_direction": self.use_direction, "use_weights": self.use_weights}

    def extraction(self) -> dict[str, Any]:
        """The keywords for `extract_groups`."""
        names = ("protocol", "null", "max_groups", "refine", "effort")
        return {name: getattr(self, name) for name in names} | self.link_options()


class Draw(NamedTuple):
    """Which sample of a study this is. Realizations count from 0."""

    sampler: str
    fraction: float
    realization: int


WHOLE = Draw(ORIGINAL, 1.0, 0)


class GroupOrigin(IntEnum):
    """What a group of a sample is, seen from the original. Folders store these numbers."""

    SAME = 0
    PIECE = 1
    MERGER = 2
    MISSED = 3
    MADE = 4
    CHANCE = 5

    @property
    def word(self) -> str:
        return self.name.lower()


class Matching(NamedTuple):
    """A sample's groups against the original's.

    For each group of the original, `seen` says whether the sample holds enough evidence of it,
    and `partner` gives the sample's group that it came back as, or −1. For each group of the
    sample, `support` is its evidence in the original, `origin` its `GroupOrigin`, and `match` the
    original's group that it is most like, or −1.
    """

    seen: Flags
    partner: Nodes
    support: NDArray[np.float64]
    origin: NDArray[np.int8]
    match: Nodes


@dataclass(frozen=True, eq=False, repr=False)
class Measurement:
    """One sample, or one search of the original: its nodes, its groups and its properties.

    `nodes` are node numbers of the original. A property is None where it is undefined. Only a
    sample has a `matching`, and only groups that the user gave have `names`.
    """

    draw: Draw
    nodes: Nodes
    n_links: int
    groups: PackedGroups
    properties: Mapping[str, float | None]
    matching: Matching | None = None
    names: Sequence[Any] | None = None

    def __repr__(self) -> str:
        sampler, fraction, realization = self.draw
        return (
            f"Measurement({sampler!r}, fraction {fraction:g}, realization {realization}: "
            f"{len(self.nodes):,} nodes, {self.n_links:,} links, {len(self.groups):,} groups)"
        )


class Measurements(tuple[Measurement, ...]):
    """A tuple of measurements that prints in a line."""

    def __repr__(self) -> str:
        return f"<{len(self):,} measurements{f', the first being {self[0]}' if self else ''}>"


Cells: TypeAlias = Mapping[tuple[str, float], Measurements]
"""The replicates of each sampler and fraction."""


class Climb(NamedTuple):
    """Which ladder of a study this is. Realizations count from 0."""

    sampler: str
    realization: int


class Ladder(NamedTuple):
    """Samples of rising size from one sampler, which are not searched.

    For each of the `fractions` that the sampler could draw, it holds the number of nodes and a
    row of `seen`: which of the original's groups that sample holds enough evidence of.
    """

    climb: Climb
    fractions: NDArray[np.float64]
    n_nodes: NDArray[np.int64]
    seen: Flags

    def __repr__(self) -> str:
        return f"Ladder({self.climb.sampler!r}, {self.climb.realization})"
