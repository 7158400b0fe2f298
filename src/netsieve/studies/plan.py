"""Which samples a study draws and how it measures them, checked before any work is done."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from netsieve.errors import InputError, require_count
from netsieve.groups import extract_groups
from netsieve.network import Interactions, Network
from netsieve.sampling import SamplerLike, check_sampler
from netsieve.sampling.draw import require_fraction
from netsieve.studies.facts import ORIGINAL, WHOLE, Climb, Draw, Settings
from netsieve.studies.finders import OURS

PAPER_SAMPLERS = ("rnd", "rls", "rli", "bfs", "ffs", "exs")
MAX_SAMPLES = 1_000_000
# A study keeps the nodes and groups of every sample, at about 20 bytes a node.
MAX_SAMPLED_NODES = 500_000_000

# The original's groups depend on the seed too, so it is searched again, more often in a long study.
REALIZATIONS_A_REPEAT = 4
FEWEST_REPEATS, MOST_REPEATS = 2, 9

# The sizes on a ladder. A small network has few groups, so a steady curve takes more ladders.
RUNGS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
LINKS_CLIMBED = 80_000
FEWEST_LADDERS, MOST_LADDERS = 2, 20

Samplers: TypeAlias = SamplerLike | Iterable[SamplerLike] | Mapping[str, SamplerLike]


@dataclass(frozen=True)
class Plan:
    """Samplers by name, ascending fractions, and the number of realizations of each pair."""

    samplers: Mapping[str, SamplerLike]
    fractions: tuple[float, ...]
    realizations: int
    curve: bool

    @classmethod
    def checked(
        cls, samplers: Samplers, fractions: float | Iterable[float], realizations: int, curve: bool
    ) -> Plan:
        """The plan that a user's options describe."""
        if isinstance(fractions, str) or not isinstance(fractions, Iterable):
            fractions = [fractions]
        sizes = tuple(sorted(set(map(require_fraction, fractions))))
        plan = cls(_by_name(samplers), sizes, require_count("realizations", realizations), curve)
        count = plan.n_samples
        if not count:
            raise InputError("a study needs at least one sampler and one fraction")
        if count > MAX_SAMPLES:
            raise InputError(f"this study asks for {count:,} samples; the limit is {MAX_SAMPLES:,}")
        return plan

    @property
    def n_samples(self) -> int:
        return len(self.samplers) * len(self.fractions) * self.realizations

    def without_samples(self) -> Plan:
        """A plan that only searches the network itself."""
        return replace(self, samplers={})

    def require_room(self, network: Network) -> None:
        """Refuse a study whose results would not fit in memory."""
        n_nodes = round(self.n_samples * np.mean(self.fractions) * network.n_nodes)
        if n_nodes > MAX_SAMPLED_NODES:
            raise InputError(
                f"the samples of this study would hold {n_nodes:,} nodes in all, and the limit is "
                f"{MAX_SAMPLED_NODES:,}; ask for fewer realizations"
            )

    def repeats(self, settings: Settings) -> list[Draw]:
        """The further searches of the original. Groups that were given are the same every time."""
        repeats = np.clip(self.realizations // REALIZATIONS_A_REPEAT, FEWEST_REPEATS, MOST_REPEATS)
        return [
            WHOLE._replace(realization=i) for i in range(1, 1 if settings.given else 1 + repeats)
        ]

    def draws(self) -> list[Draw]:
        """Realization by realization, so that a study that is stopped early is balanced."""
        return [draw for number in range(self.realizations) for draw in self.draws_of(number)]

    def climbs(self, n_links: int) -> list[Climb]:
        """The ladders of sizes that give the curve."""
        wanted = np.clip(LINKS_CLIMBED // n_links, FEWEST_LADDERS, MOST_LADDERS)
        count = min(wanted, self.realizations) if self.curve else 0
        return [Climb(name, number) for number in range(count) for name in self.samplers]

    def draws_of(self, realization: int) -> list[Draw]:
        """One sample for each fraction and sampler."""
        return [Draw(name, size, realization) for size in self.fractions for name in self.samplers]


def checked_settings(given: Settings) -> Settings:
    """The settings in one standard spelling, so that equal ones compare equal in a folder."""
    # Group extraction knows which options it accepts, and has no work to do without links.
    loop = Network([0], Interactions(np.zeros(2, np.int32), directed=True))
    found = extract_groups(loop, **given.extraction())
    settings = replace(
        given,
        protocol=found.protocol,
        null=found.null,
        max_groups=None if given.max_groups is None else int(given.max_groups),
        refine=found.protocol == "calibrated" if given.refine is None else bool(given.refine),
        effort=float(given.effort),
        use_direction=bool(given.use_direction),
        use_weights=bool(given.use_weights),
        finder=None if given.finder == OURS and not given.given else given.finder,
    )
    usual = Settings(0, null=settings.null, refine=True, **settings.link_options()).extraction()
    changed = [name for name, value in settings.extraction().items() if value != usual[name]]
    if changed and not (settings.searched and settings.finder in (None, OURS)):
        raise InputError(
            f"{changed[0]} is an option of netsieve's own search, which is not used here"
        )
    return settings


def _by_name(samplers: Samplers) -> dict[str, SamplerLike]:
    if isinstance(samplers, str):
        samplers = [name for name in samplers.split(",") if name.strip()]
    elif not isinstance(samplers, Iterable):
        samplers = [samplers]
    given = samplers.items() if isinstance(samplers, Mapping) else ((None, s) for s in samplers)
    named: dict[str, SamplerLike] = {}
    for key, sampler in given:
        standard = check_sampler(sampler)
        name = standard if key is None else str(key)
        if name in named or name == ORIGINAL:
            raise InputError(
                f"the name {name!r} is taken; list each sampler once, or name them in a dictionary"
            )
        named[name] = sampler
    return named
