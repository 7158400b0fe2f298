"""What a study records. Every table and verdict is derived from these facts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats, Nodes
from netsieve.groups.result import Group, Groups, Pair

ORIGINAL = "original"

PAIR = np.dtype(
    [
        ("s", "<i4"),
        ("t", "<i4"),
        ("overlap", "<i4"),
        ("W", "<f8"),
        ("links", "<i8"),
        ("links_out", "<i8"),
    ]
)
EVIDENCE = np.dtype(
    [
        ("refined", PAIR),
        ("located", PAIR),
        ("threshold", "<f8"),
        ("n_nodes", "<i4"),
        ("links_removed", "<i8"),
    ]
)


@dataclass(frozen=True)
class Settings:
    """What every measurement of one study has in common."""

    seed: int
    protocol: str = "calibrated"
    null: str | None = "random"
    max_groups: int | None = None
    refine: bool | None = None
    effort: float = 1.0
    properties: bool = True

    def extraction(self) -> dict[str, Any]:
        """The keywords for `extract_groups`."""
        names = ("protocol", "null", "max_groups", "refine", "effort")
        return {name: getattr(self, name) for name in names}


class Draw(NamedTuple):
    """Which sample of a study this is. Realizations count from 0."""

    sampler: str
    fraction: float
    realization: int


WHOLE = Draw(ORIGINAL, 1.0, 0)


@dataclass(frozen=True, eq=False)
class PackedGroups:
    """A network's groups in two arrays, since a study holds hundreds of thousands of groups.

    `evidence` has one `EVIDENCE` record a group. `members` holds S, T, the located S and the
    located T of one group after another, as node numbers of the original network.
    """

    evidence: NDArray[np.void]
    members: Nodes
    seed: int
    stopped: str

    @classmethod
    def pack(cls, groups: Groups, nodes: Nodes) -> PackedGroups:
        """Pack the groups of a network whose node i is `nodes[i]` in the original."""

        def record(pair: Pair) -> tuple[float, ...]:
            return pair.s, pair.t, pair.overlap, pair.W, pair.links, pair.links_out

        evidence = [
            (record(g), record(g.located), g.threshold, g.n_nodes, g.links_removed) for g in groups
        ]
        sets = [side for g in groups for p in (g, g.located) for side in (p.s_nodes, p.t_nodes)]
        members = nodes[np.concatenate([np.empty(0, np.int32), *sets])]
        return cls(np.array(evidence, EVIDENCE), members, groups.seed, groups.stopped)

    def __len__(self) -> int:
        return len(self.evidence)

    def set_sizes(self) -> Nodes:
        """The sizes of the sets in `members`, four to a row."""
        return np.column_stack(
            [self.evidence[pair][side] for pair in ("refined", "located") for side in "st"]
        )

    def taus(self, *, located: bool = False) -> Floats:
        """Each group's τ, of its final pair or of the pair that located it."""
        pairs = self.evidence["located" if located else "refined"]
        return pairs["overlap"] / (pairs["s"] + pairs["t"] - pairs["overlap"])

    def unpack(self, labels: NDArray[Any]) -> tuple[Group, ...]:
        """The groups as objects, given the original's labels."""
        sets = iter(np.split(self.members, np.cumsum(self.set_sizes())[:-1]))

        def fields(pair: tuple[Any, ...]) -> list[Any]:
            return [np.sort(next(sets)), np.sort(next(sets)), *pair[2:], labels]

        groups = []
        for refined, located, threshold, *counts in self.evidence.tolist():
            arguments: list[Any] = [*fields(refined), Pair(*fields(located))]
            arguments += [None if np.isnan(threshold) else threshold, *counts]
            groups.append(Group(*arguments))
        return tuple(groups)


@dataclass(frozen=True, eq=False)
class Measurement:
    """One sample, or the original: its nodes, its groups and its properties.

    `nodes` are node numbers of the original. A property is None where it is undefined.
    """

    draw: Draw
    nodes: Nodes
    n_links: int
    groups: PackedGroups
    properties: Mapping[str, float | None]
