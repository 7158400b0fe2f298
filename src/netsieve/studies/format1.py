"""Studies of format 1, with the verdicts that they had when netsieve 0.1.0 computed them.

That release had no measure of evidence. It called a group real if it beat random graphs on W and
came back in samples, and it kept no sample's links, so today's answers cannot be worked out.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy.special import bdtr, bdtrc

from netsieve.compiled import Flags, Floats
from netsieve.groups import Groups
from netsieve.groups.pairs import IN_S, IN_T, Pairs
from netsieve.results import Row, Table
from netsieve.studies.facts import GroupOrigin, Matching, Measurement, Measurements, Settings
from netsieve.studies.matching import Matcher
from netsieve.studies.packed import RECORD, PackedGroups, Provenance
from netsieve.studies.result import Study
from netsieve.studies.verdicts import Columns

VERDICTS = {
    "real": "it beat random graphs, and came back in over a quarter of the samples that held it",
    "fragile": "it came back in under a quarter of the samples that held it",
    "undecided": "the samples showed neither",
    "unseen": "no sample held enough of it",
}
PROPERTIES = (
    *("degree_ks", "mean_degree", "clustering", "assortativity", "path_length"),
    *("largest_component", "modularity", "gamma", "xmin", "alpha", "theta"),
)
# The columns that format 1 cannot fill, without their endings for spreads and intervals.
UNKNOWN = ("real_groups", "detectable", "same", "piece", "merger", "missed")

# Enough of a group was sampled with half of its nodes or PLENTY, and never with fewer than FEWEST.
FEWEST = 4
PLENTY = 10
RETURN_RATE = 0.25
LEVEL = 0.05


def settings_of(stored: dict[str, Any]) -> Settings:
    """The settings in a manifest of format 1."""
    return replace(Settings(**stored), properties=PROPERTIES if stored["properties"] else ())


def packed_groups(arrays: dict[str, Any], about: dict[str, Any]) -> PackedGroups:
    """The groups of an archive, whose `members` are S, T, located S and located T in turn."""
    stored, provenance = arrays["evidence"], Provenance("", None, about["seed"], about["stopped"])
    sizes = np.column_stack(
        [stored[pair][side] for pair in ("refined", "located") for side in "st"]
    )
    group, kind = np.divmod(np.repeat(np.arange(sizes.size), sizes.ravel()), 4)

    def packed(pair: str, wanted: Flags) -> PackedGroups:
        records = np.zeros(len(stored), RECORD)
        records["evidence"] = records["evidence_in_parent"] = np.nan
        records["parent"], records["in_remainder"] = -1, True
        for source in (stored, stored[pair]):
            for name in set(source.dtype.names) - {"refined", "located"}:
                records[name] = source[name]
        members = group[wanted], arrays["members"][wanted], IN_S + kind[wanted] % 2
        return PackedGroups(records, Pairs.gathered(len(stored), *members), None, provenance)

    return replace(packed("refined", kind < 2), located=packed("located", kind >= 2))


@dataclass(frozen=True, repr=False, eq=False)
class Format1Study(Study):
    """A study from a folder of netsieve 0.1.0. Its tables have the columns of any `Study`."""

    format: ClassVar[int] = 1
    verdict_names: ClassVar[tuple[str, ...]] = tuple(VERDICTS)

    def __post_init__(self) -> None:
        matcher, original = Matcher(self.original.groups, self.network.n_nodes), self.original
        compared = (
            replace(sample, matching=_compared(matcher, original.groups, sample))
            for sample in self.replicates
        )
        object.__setattr__(self, "replicates", Measurements(compared))

    @property
    def note(self) -> str:
        return (
            f"This study was computed by netsieve {self.version} and is shown as it was then. Its "
            "groups were tested by their score W against simulated random graphs, a test that hubs "
            "alone can pass. Its verdicts say whether a group came back in samples, and "
            "'made by sampling' only means that a group matched none of the original's. Run the "
            "study again in a new folder for today's answers."
        )

    def groups_of(self, measurement: Measurement) -> Groups:
        """As in any study. Format 1 kept the protocol and the null in the settings alone."""
        found, settings = super().groups_of(measurement), self.settings
        ignored = self.network.ignored_by_graph
        return replace(found, protocol=settings.protocol, null=settings.null, ignored=ignored)

    @cached_property
    def origins(self) -> Table:
        """Empty: format 1 does not say where a sample's groups come from."""
        return self._table("Format 1 does not say where groups come from.", [])

    def _verdict_columns(self) -> Columns:
        returns, n_groups = self._returns, len(self.original.groups)
        seen, returned, groups = returns.seen, returns.returned, np.arange(n_groups)
        trials = np.count_nonzero(seen, axis=0)
        p_values, rates = bdtrc(returned - 1, seen, RETURN_RATE), returned / seen.clip(1)
        best = np.lexsort((-seen, -rates, p_values), axis=0)[0]
        q_values = _false_discovery_rates(np.minimum(p_values[best, groups] * trials.clip(1), 1))
        rare = bdtr(returned, seen, RETURN_RATE) <= LEVEL
        conditions = [
            (q_values <= LEVEL) & ~np.isnan(self.original.groups.records["threshold"]),
            rare[best, groups] & (rates <= RETURN_RATE).all(axis=0),
            trials > 0,
        ]
        *decided, unseen = VERDICTS
        verdicts = np.select(conditions, decided, unseen).tolist()
        judged = {"verdict": verdicts, "q_value": q_values.tolist()}
        tested = {
            "located_tau": [group.located.tau for group in self.groups],
            "located_W": [group.located.W for group in self.groups],
            "threshold": [group.threshold for group in self.groups],
        }
        return super()._verdict_columns() | returns.in_cell(best) | judged | tested

    def _table(self, caption: str, rows: list[Row], columns: Any = (), **own: Any) -> Table:
        unknown = dict.fromkeys(
            name for row in rows[:1] for name in row if name.startswith(UNKNOWN)
        )
        return super()._table(caption, [row | unknown for row in rows], columns, **own)


def _compared(matcher: Matcher, groups: PackedGroups, sample: Measurement) -> Matching:
    sampled = np.bincount(sample.nodes, minlength=matcher.n_nodes).astype(float)
    kept, in_s, in_t = (
        groups.membership(matcher.n_nodes, roles) @ sampled for roles in (IN_S | IN_T, IN_S, IN_T)
    )
    seen = (kept >= np.clip(groups.pairs.sizes / 2, FEWEST, PLENTY)) & (in_s > 0) & (in_t > 0)
    shared = matcher.shared(sample.groups.membership(matcher.n_nodes), sampled)
    alike, n_found = shared.alike(), len(sample.groups)
    origin = np.full(n_found, GroupOrigin.MADE, np.int8)
    origin[shared.new[alike]] = GroupOrigin.SAME
    partner = np.where(seen, shared.partners(alike, len(groups)), -1)
    return Matching(seen, partner, np.full(n_found, np.nan), origin, np.full(n_found, -1, np.int32))


def _false_discovery_rates(p_values: Floats) -> Floats:
    # Only old folders pay for this slow import.
    from scipy.stats import false_discovery_control

    return false_discovery_control(p_values) if len(p_values) else p_values
