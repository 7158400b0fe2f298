"""Test a user's own groups."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from netsieve.errors import InputError
from netsieve.groups.boundaries import Boundary, boundaries_of
from netsieve.groups.describing import given_groups
from netsieve.groups.extract import checked_null, crawl_remark, unused
from netsieve.groups.given import read_given
from netsieve.groups.judging.evidence import Judge
from netsieve.groups.pairs import Pairs
from netsieve.groups.result import Group, Groups
from netsieve.io import NetworkLike, as_network
from netsieve.results import Row, plain

GIVEN = "these were given"


@dataclass(frozen=True)
class _Advisor:
    """Looks for better boundaries when first asked, since that takes a search and the test none."""

    judge: Judge
    pairs: Pairs
    names: list[Any]

    @cached_property
    def boundaries(self) -> list[Boundary]:
        return boundaries_of(self.judge, self.pairs)

    @cached_property
    def naming_costs(self) -> list[float]:
        return self.judge.court.naming_costs(self.judge.arena.placed(self.pairs)).tolist()


@dataclass(frozen=True, repr=False, eq=False)
class AssessedGroup(Group):
    """A user's own `Group`, with advice on its boundary.

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> (both,) = ns.assess_groups(net, [net.origin[0].S + net.origin[1].S])
    >>> both.verdict, both.advice, sorted(map(len, both.pieces))
    ('real', 'split in 2', [50, 60])
    """

    _advisor: _Advisor = field(kw_only=True)

    @property
    def name(self) -> Any:
        """What the user calls it, or else its number."""
        return self._advisor.names[self.number - 1]

    @property
    def p_in_advance(self) -> float:
        """The p-value if the groups were named without looking at the links, as departments are.

        It is corrected for their number. For groups that any search found, only `p_value` holds.
        """
        ratio = self.evidence + self._advisor.naming_costs[self.number - 1]
        return min(len(self._advisor.names) * math.exp(-max(ratio, 0)), 1.0)

    @property
    def pieces(self) -> tuple[tuple[Any, ...], ...]:
        """The labels of the pieces that it is better split into, if any."""
        return tuple(tuple(self._labels[nodes].tolist()) for nodes in self._boundary.pieces)

    @property
    def merge_with(self) -> Any:
        """The name of a group that it is better merged with, or None."""
        partner = self._boundary.partner
        return None if partner is None else self._advisor.names[partner]

    @property
    def strays(self) -> tuple[Any, ...]:
        """The labels of members that it is better without."""
        return tuple(self._labels[self._boundary.strays].tolist())

    @property
    def advice(self) -> str:
        """The three in words, or "" if nothing improves on the group."""
        pieces, partner, strays = self._boundary
        changes = (
            f"split in {len(pieces)}" if pieces else "",
            f"merge with {self.merge_with}" if partner is not None else "",
            f"drop {len(strays):,} stray{'s' * (len(strays) > 1)}" if len(strays) else "",
        )
        return "; ".join(filter(None, changes))

    @property
    def _boundary(self) -> Boundary:
        return self._advisor.boundaries[self.number - 1]

    def rows(self) -> list[Row]:
        names = ("name", "kind", "s", "t", "evidence", "p_value", "verdict", "advice")
        return [{"group": self.number} | {name: getattr(self, name) for name in names}]

    def to_dict(self) -> dict[str, Any]:
        names = ("p_in_advance", "tau", "W", "links", "links_out", "pieces", "merge_with", "strays")
        return super().to_dict() | {name: plain(getattr(self, name)) for name in names}


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Groups):
    """A user's own `Groups`, in their order, each an `AssessedGroup`.

    `n_unknown` counts the nodes that were given a group, but are not in the network.

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> ns.assess_groups(net, net.origin).headline()
    '7 of 7 groups are real.'
    """

    groups: tuple[AssessedGroup, ...]
    n_unknown: int = 0

    def headline(self) -> str:
        real = sum(group.verdict == "real" for group in self.groups)
        failed, remark = len(self) - real, self.stopped.removeprefix(GIVEN)
        sentences = {
            f"{real:,} of {len(self):,} groups {'is' if real == 1 else 'are'} real{remark}.": True,
            f"A search could find the other {failed:,} in noise.": failed,
            f"Left out: {self.n_unknown:,} nodes that the network lacks.": self.n_unknown,
            f"Ignored: {' and '.join(self.ignored)}.": self.ignored,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)


def assess_groups(
    network: NetworkLike,
    groups: Any,
    *,
    null: str = "degrees",
    use_direction: bool = False,
    use_weights: bool = False,
) -> Assessment:
    """Say which of your own groups are real, and where a boundary could be better.

    The p-values hold however the groups were found, and however many there are.

    Parameters
    ----------
    network : network, path, graph, matrix, pairs or data frame
        The network that the groups are of.
    groups : any
        Sets of labels; (S, T) pairs of such sets; a mapping or pandas series from label to group;
        a mapping from group to members; a table or file with the columns node and group; the name
        of a node attribute; or a clustering of igraph, cdlib or networkit.
    null : {"degrees", "random", "growth"}
        What chance means, as in `extract_groups`.
    use_direction, use_weights : bool
        As in `extract_groups`.

    Returns
    -------
    Assessment
        The groups in their order, each with `evidence`, `p_value`, `verdict` and `advice`.

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> [group.verdict for group in ns.assess_groups(net, [net.origin[0].S, range(60)])]
    ['real', 'chance']
    """
    network = as_network(network)
    if (name := checked_null(null)) is None:
        raise InputError("assessing groups needs a null: degrees or random")
    given = read_given(network, groups)
    for label, sides in zip(given.names, given.sides, strict=True):
        if not all(map(len, sides)):
            raise InputError(f"group {label!r} is empty, or one of its sides is")
    judge = Judge(network, use_direction, use_weights, keep_degrees=name != "random")
    pairs = Pairs.of_sides(given.sides)
    advisor = _Advisor(judge, pairs, given.names)
    assessed = tuple(
        AssessedGroup(**vars(group), _advisor=advisor)
        for group in given_groups(network, judge, pairs)
    )
    ignored = unused(network, use_direction, use_weights)
    return Assessment(
        assessed,
        "given",
        name,
        0,
        GIVEN + crawl_remark(judge),
        ignored,
        None,
        network,
        use_direction,
        use_weights,
        given.n_unknown,
    )
