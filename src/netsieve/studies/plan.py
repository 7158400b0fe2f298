"""Which samples a study draws and how it measures them, checked before any work is done."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from netsieve.errors import InputError, require_count
from netsieve.groups import extract_groups
from netsieve.network import Interactions, Network
from netsieve.sampling import SamplerLike, check_sampler
from netsieve.sampling.draw import require_fraction
from netsieve.studies.facts import ORIGINAL, WHOLE, Draw, Settings

PAPER_SAMPLERS = ("rnd", "rls", "rli", "bfs", "ffs", "exs")
MAX_SAMPLES = 1_000_000
# The original's groups depend on the seed too, so it is searched again every few realizations.
REPEAT_EVERY = 4
MOST_REPEATS = 9

Samplers: TypeAlias = SamplerLike | Iterable[SamplerLike] | Mapping[str, SamplerLike]


@dataclass(frozen=True)
class Plan:
    """Samplers by name, ascending fractions, and the number of realizations of each pair."""

    samplers: Mapping[str, SamplerLike]
    fractions: tuple[float, ...]
    realizations: int

    @classmethod
    def checked(
        cls, samplers: Samplers, fractions: float | Iterable[float], realizations: int
    ) -> Plan:
        """The plan that a user's options describe."""
        if isinstance(fractions, str) or not isinstance(fractions, Iterable):
            fractions = [fractions]
        sizes = tuple(sorted(set(map(require_fraction, fractions))))
        plan = cls(_by_name(samplers), sizes, require_count("realizations", realizations))
        count = len(plan.samplers) * len(plan.fractions) * plan.realizations
        if not count:
            raise InputError("a study needs at least one sampler and one fraction")
        if count > MAX_SAMPLES:
            raise InputError(f"this study asks for {count:,} samples; the limit is {MAX_SAMPLES:,}")
        return plan

    def draws(self) -> list[Draw]:
        """Realization by realization, so that a study that is stopped early is balanced."""
        draws = []
        for realization in range(self.realizations):
            draws += self.draws_of(realization)
            repeat, rest = divmod(realization + 1, REPEAT_EVERY)
            if not rest and repeat <= MOST_REPEATS:
                draws.append(WHOLE._replace(realization=repeat))
        return draws

    def draws_of(self, realization: int) -> list[Draw]:
        """One sample for each fraction and sampler."""
        return [Draw(name, size, realization) for size in self.fractions for name in self.samplers]


def checked_settings(given: Settings) -> Settings:
    """The settings in one standard spelling, so that equal ones compare equal in a folder."""
    # Group extraction knows which options it accepts, and has no work to do without links.
    found = extract_groups(Network([0], Interactions(np.zeros(2, np.int32))), **given.extraction())
    return Settings(
        given.seed,
        found.protocol,
        found.null,
        None if given.max_groups is None else int(given.max_groups),
        found.protocol == "calibrated" if given.refine is None else bool(given.refine),
        float(given.effort),
        bool(given.properties),
    )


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
