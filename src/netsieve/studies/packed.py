"""A network's groups in a few arrays, since a study holds hundreds of thousands of groups."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Flags, Floats, Nodes
from netsieve.groups import REAL_EVIDENCE, Group, Groups, Pair
from netsieve.groups.pairs import IN_BOTH, Pairs
from netsieve.network import Network

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The numbers of a `Group`, with NaN for None. `parent` is a place among the groups, or −1.
RECORD = np.dtype(
    [
        *((name, "<i4") for name in ("s", "t", "overlap", "n_nodes")),
        *((name, "<i8") for name in ("links", "links_out", "links_removed")),
        *((name, "<f8") for name in ("W", "threshold", "evidence", "evidence_in_parent")),
        ("in_remainder", "?"),
        ("parent", "<i4"),
    ]
)
MAY_BE_NONE = ("threshold", "evidence_in_parent")
OF_GROUP = ("n_nodes", "links_removed", "evidence", "in_remainder", *MAY_BE_NONE)


class Provenance(NamedTuple):
    """How some groups were found: the fields of `Groups` beside the groups themselves."""

    protocol: str
    null: str | None
    seed: int
    stopped: str
    ignored: tuple[str, ...] = ()
    score: float | None = None
    use_direction: bool = False
    use_weights: bool = False


@dataclass(frozen=True, eq=False)
class PackedGroups:
    """One `RECORD` a group, the groups' members, and each member's log odds of belonging.

    Only a study of format 1 has `located` pairs that differ from its groups, and no `log_odds`.
    """

    records: NDArray[np.void]
    pairs: Pairs
    log_odds: Floats | None
    provenance: Provenance
    located: PackedGroups | None = None

    @classmethod
    def pack(cls, groups: Groups) -> PackedGroups:
        """The groups of a search, or any others that have their evidence."""
        records = np.zeros(len(groups), RECORD)
        for name in set(records.dtype.names or ()) - {"parent"}:
            records[name] = [getattr(group, name) for group in groups]
        records["parent"] = [-1 if one.parent is None else one.parent.number - 1 for one in groups]
        pairs = Pairs.of_sides([(group.s_nodes, group.t_nodes) for group in groups])
        odds = [group.log_odds for group in groups if group.log_odds is not None]
        provenance = Provenance(*(getattr(groups, name) for name in Provenance._fields))
        return cls(records, pairs, np.concatenate([np.empty(0), *odds]), provenance)

    def unpack(self, network: Network) -> Groups:
        """The groups as objects, on the nodes of the original `network`."""
        located = (self.located or self)._as_pairs(network)
        odds = None if self.log_odds is None else np.split(self.log_odds, self.pairs.offsets[1:-1])
        groups: list[Group] = []
        pairs = self._as_pairs(network)
        for place, row in enumerate(self._rows()):
            fields = vars(pairs[place]) | {name: row[name] for name in OF_GROUP}
            fields |= {name: None for name in MAY_BE_NONE if np.isnan(row[name])}
            fields["parent"] = groups[row["parent"]] if row["parent"] >= 0 else None
            fields["log_odds"] = None if odds is None else odds[place]
            groups.append(Group(**fields, located=located[place], number=place + 1))
        return Groups(tuple(groups), **self.provenance._asdict(), _network=network)

    def _as_pairs(self, network: Network) -> list[Pair]:
        return [
            Pair(*sides, row["overlap"], row["W"], row["links"], row["links_out"], network.labels)
            for sides, row in zip(self.pairs.sides(), self._rows(), strict=True)
        ]

    def _rows(self) -> list[dict[str, Any]]:
        return [dict(zip(RECORD.names or (), row, strict=True)) for row in self.records.tolist()]

    def __len__(self) -> int:
        return len(self.records)

    @property
    def real(self) -> Flags:
        """Which groups pass the test in the network that they were found in."""
        return self.records["evidence"] >= REAL_EVIDENCE

    def taus(self, *, located: bool = False) -> Floats:
        """Each group's τ, or that of the pair that located it."""
        pairs = (self.located or self).records if located else self.records
        return pairs["overlap"] / (pairs["s"] + pairs["t"] - pairs["overlap"])

    def renumbered(self, nodes: Nodes) -> PackedGroups:
        """The groups of a sample whose node i is `nodes[i]` of the original, in those numbers."""
        return replace(self, pairs=self.pairs._replace(nodes=nodes[self.pairs.nodes]))

    def membership(self, n_nodes: int, roles: int = IN_BOTH) -> csr_array[np.int32]:
        """A row for each group, with a 1 for each of its nodes that has any of these `roles`."""
        from scipy.sparse import csr_array

        offsets, nodes, _ = self.pairs.keeping(self.pairs.roles & roles > 0)
        return csr_array((np.ones(len(nodes), np.int32), nodes, offsets), (len(self), n_nodes))


def fingerprint(pairs: Pairs) -> str:
    """A SHA-256 that is the same for the same pairs."""
    return hashlib.sha256(np.concatenate(pairs).astype("<i8").tobytes()).hexdigest()
