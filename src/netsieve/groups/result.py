"""What group extraction returns."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats, Nodes
from netsieve.errors import InputError
from netsieve.groups.composition import Comparison, compare
from netsieve.groups.judging.evidence import REAL_EVIDENCE
from netsieve.network import Network
from netsieve.results import Record, Result, Row, plain

KINDS = ("community", "core-periphery", "mixture", "module", "hub and spokes")


@dataclass(frozen=True, repr=False, eq=False)
class Pair(Record):
    """A set of nodes S and the set T that it links to.

    Attributes
    ----------
    s_nodes, t_nodes : array of int
        The ascending node numbers of S and of T. `S` and `T` give their labels.
    overlap : int
        The number of nodes in both.
    W : float
        The score of Blagus et al.; see `score_pair`.
    links : int
        L(S, T), the linked ordered pairs from S to T. A link inside both sets counts twice.
    links_out : int
        L(S, not T).

    Examples
    --------
    >>> import netsieve as ns
    >>> pair = ns.score_pair([(1, 3), (1, 4), (2, 3), (2, 4), (4, 5)], [1, 2], [3, 4])
    >>> pair.S, pair.T, pair.tau
    ((1, 2), (3, 4), 0.0)
    """

    s_nodes: Nodes
    t_nodes: Nodes
    overlap: int
    W: float
    links: int
    links_out: int
    _labels: NDArray[Any]

    @property
    def S(self) -> tuple[Any, ...]:
        """The labels of the group's nodes."""
        return tuple(self._labels[self.s_nodes].tolist())

    @property
    def T(self) -> tuple[Any, ...]:
        """The labels of the nodes that the group links to."""
        return tuple(self._labels[self.t_nodes].tolist())

    @property
    def nodes(self) -> Nodes:
        """The ascending node numbers of S ∪ T."""
        is_community = self.overlap == self.s == self.t
        return self.s_nodes if is_community else np.union1d(self.s_nodes, self.t_nodes)

    @property
    def s(self) -> int:
        """The size of S."""
        return len(self.s_nodes)

    @property
    def t(self) -> int:
        """The size of T."""
        return len(self.t_nodes)

    @property
    def tau(self) -> float:
        """The Jaccard index of S and T: 1 for a community, 0 for a module."""
        return self.overlap / max(self.s + self.t - self.overlap, 1)

    @property
    def kind(self) -> str:
        """One of community, core-periphery, mixture, module, and hub and spokes."""
        smaller = min(self.s, self.t)
        if self.overlap == 0:
            return "hub and spokes" if smaller == 1 else "module"
        if self.overlap == smaller:
            return "community" if self.s == self.t else "core-periphery"
        return "mixture"

    def headline(self) -> str:
        return f"A {self.kind} with {self.s:,} nodes in S and {self.t:,} in T."

    def rows(self) -> list[Row]:
        names = ("kind", "s", "t", "tau", "W", "links", "links_out")
        return [{name: getattr(self, name) for name in names}]

    def to_dict(self) -> dict[str, Any]:
        return plain(self.rows()[0] | {"S": self.S, "T": self.T})


@dataclass(frozen=True, repr=False, eq=False)
class Group(Pair):
    """A `Pair` with its evidence.

    Attributes
    ----------
    evidence : float
        The log of how much likelier the network is with this group than with its degrees alone,
        less the cost of naming the group. From 4.6, `p_value` is at most 0.01.
    parent : Group or None
        The group that this one lies inside; None at the top level.
    evidence_in_parent : float or None
        Its evidence among the links of its parent alone.
    number : int
        Its place in its `Groups`, from 1.
    log_odds : array of float or None
        For each of `nodes`, the log odds that it belongs. `firmness` gives them by label.
    links_removed : int
        The distinct links that it covers and no earlier group does.
    in_remainder : bool
        Whether `W` and the link counts are of the graph that earlier groups left, as in a search
        for W. Otherwise they are of the whole network.
    n_nodes : int
        The n in W.
    threshold : float or None
        The W that it beat under the published protocol.
    located : Pair
        The pair that was tested. It differs from the group only in a study folder of format 1.

    Examples
    --------
    >>> import netsieve as ns
    >>> group = ns.extract_groups(ns.planted_network(rng=1), rng=1)[0]
    >>> group.verdict, group.parent, min(group.firmness.values()) > 0.99
    ('real', None, True)
    """

    located: Pair
    threshold: float | None
    n_nodes: int
    links_removed: int
    evidence: float = math.nan
    parent: Group | None = None
    evidence_in_parent: float | None = None
    number: int = 0
    log_odds: Floats | None = None
    in_remainder: bool = False

    @property
    def p_value(self) -> float:
        """A bound on the chance that any group at all of a null graph has this much evidence."""
        return 1.0 if self.evidence < 0 else math.exp(-self.evidence)

    @property
    def verdict(self) -> str | None:
        """ "real" if `p_value` is at most 0.01, and "chance" if chance could have given it."""
        if math.isnan(self.evidence):
            return None
        return "real" if self.evidence >= REAL_EVIDENCE else "chance"

    @property
    def firmness(self) -> dict[Any, float]:
        """For each member, the probability that it belongs, given its links and the others."""
        if self.log_odds is None:
            return {}
        chances = np.exp(-np.logaddexp(0, -self.log_odds))
        return dict(zip(self._labels[self.nodes].tolist(), chances.tolist(), strict=True))

    def rows(self) -> list[Row]:
        row = {"group": self.number} | super().rows()[0]
        row |= {"evidence": self.evidence, "p_value": self.p_value, "verdict": self.verdict}
        row |= {"parent": self.parent and self.parent.number}
        return [row if self.threshold is None else row | {"threshold": self.threshold}]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "threshold": self.threshold,
            "evidence_in_parent": self.evidence_in_parent,
            "firmness": plain(list(self.firmness.items())),
            "located": self.located.to_dict(),
            "n_nodes": self.n_nodes,
            "links_removed": self.links_removed,
        }


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Result, Sequence[Group]):
    """The groups of a network, as a sequence of `Group`. A parent comes before its children.

    Attributes
    ----------
    protocol, null, seed, use_direction, use_weights
        How they were found. The seed repeats the search.
    stopped : str
        Why there are no more.
    ignored : tuple of str
        What the network held that was not used: direction, weights.
    score : float or None
        The joint score of the partition behind the top level, in the default search.

    Examples
    --------
    >>> import netsieve as ns
    >>> found = ns.extract_groups(ns.planted_network(rng=1), rng=1)
    >>> len(found), max(found.membership().values())
    (7, 10)
    """

    groups: tuple[Group, ...]
    protocol: str
    null: str | None
    seed: int
    stopped: str
    ignored: tuple[str, ...]
    score: float | None = None
    _network: Network | None = None
    use_direction: bool = False
    use_weights: bool = False

    @overload
    def __getitem__(self, index: int) -> Group: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Group, ...]: ...
    def __getitem__(self, index: int | slice) -> Group | tuple[Group, ...]:
        return self.groups[index]

    def __len__(self) -> int:
        return len(self.groups)

    def membership(self) -> dict[Any, int]:
        """Each label's block at the top level, from 1, or 0 for none.

        A group is one block, but a module's two sides are two. A node of several groups goes to
        the one in which it is firmest.
        """
        return dict(zip(self._known().labels.tolist(), self.blocks().tolist(), strict=True))

    def blocks(self) -> Nodes:
        """`membership` as an array, in the order of the network's labels."""
        n_nodes = self._known().n_nodes
        block, firmest = np.zeros(n_nodes, np.int32), np.full(n_nodes, -np.inf)
        n_blocks = 0
        for group in self.groups:
            if group.parent is None:
                nodes = group.nodes
                odds = np.zeros(len(nodes)) if group.log_odds is None else group.log_odds
                wins = odds > firmest[nodes]
                is_second = np.isin(nodes, group.t_nodes) if group.overlap == 0 else 0
                block[nodes] = np.where(wins, n_blocks + 1 + is_second, block[nodes])
                firmest[nodes[wins]] = odds[wins]
                n_blocks += 1 + (group.overlap == 0)
        return block

    def compare(self, attribute: Any) -> Comparison:
        """Compare the groups with an attribute of the nodes: its name, or a mapping from labels."""
        members = [group.nodes for group in self.groups]
        return compare(self._known(), members, self.blocks(), attribute)

    def _known(self) -> Network:
        if self._network is None:
            raise InputError("these groups do not know their network")
        return self._network

    def headline(self) -> str:
        kinds = Counter(group.kind for group in self.groups)
        tally = ", ".join(f"{kind} {kinds[kind]:,}" for kind in KINDS if kinds[kind])
        count = {0: "No groups", 1: "1 group"}.get(len(self), f"{len(self):,} groups")
        nested = sum(group.parent is not None for group in self.groups)
        return (
            f"{count} under the {self.protocol} protocol{f' ({tally})' if tally else ''}"
            + (f", {nested:,} of them inside another" if nested else "")
            + f". Stopped because {self.stopped}."
            + (f" Ignored: {' and '.join(self.ignored)}." if self.ignored else "")
        )

    def rows(self) -> list[Row]:
        return [group.rows()[0] | {"group": rank} for rank, group in enumerate(self.groups, 1)]
