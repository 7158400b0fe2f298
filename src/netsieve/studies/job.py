"""The work of a study, in units that any worker can do: measure a network, or climb a ladder."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

import netsieve
from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.groups import Groups, Judge, extract_groups
from netsieve.groups.describing import given_groups
from netsieve.groups.extract import unused
from netsieve.groups.given import Given, read_given
from netsieve.groups.pairs import Pairs
from netsieve.network import Network
from netsieve.results import plain
from netsieve.sampling import Sample, SamplerLike, sample
from netsieve.streams import seed_from, stream
from netsieve.studies.attributes import tracked_attributes
from netsieve.studies.control import rewired
from netsieve.studies.facts import ORIGINAL, WHOLE, Climb, Draw, Ladder, Measurement, Settings
from netsieve.studies.finders import OURS, FinderFunction, checked_finder, found_by
from netsieve.studies.matching import Matcher
from netsieve.studies.packed import PackedGroups, fingerprint
from netsieve.studies.plan import RUNGS, Plan, checked_settings
from netsieve.studies.planted import planted_network
from netsieve.studies.properties import (
    Profile,
    Properties,
    Property,
    UsersProperty,
    chosen_properties,
    measure_properties,
)
from netsieve.studies.support import cut_to, judge_of, seen_in
from netsieve.workers import Progress

# Starting a process takes about as long as half this many samples of a tiny network.
SAMPLES_A_PROCESS = 300
LINKS_THAT_DOUBLE_A_SAMPLE = 20_000
MOST_LINKS_COPIED = 2_000_000


@dataclass(frozen=True, eq=False)
class Job:
    """All that a worker needs to know of a study.

    `finder` is a user's function, and `given` the groups that they gave.
    """

    network: Network
    samplers: Mapping[str, SamplerLike]
    settings: Settings
    properties: Mapping[str, Property] = field(default_factory=dict)
    finder: FinderFunction | None = None
    given: Given | None = None
    version: str = netsieve.__version__

    @classmethod
    def checked(
        cls,
        network: Network,
        plan: Plan,
        settings: Settings,
        finder: str | FinderFunction | None,
        groups: Any,
        properties: Properties,
        track: str | Iterable[str] | None,
    ) -> Job:
        """The job that a user's options describe. What cannot work fails here, before any work."""
        if not network.graph.n_links:
            raise InputError(
                "a study needs links between different nodes, and this network has none"
            )
        plan.require_room(network)
        options = settings.link_options()
        if any(options.values()):
            network.arcs(**options)
        chosen = chosen_properties(properties, **options)
        usual = chosen.keys() >= chosen_properties(True).keys()
        tracked = tracked_attributes(network, () if track is None and not usual else track)
        for attribute in tracked:
            chosen |= attribute.properties()
        given = None if groups is None else read_given(network, groups)
        if given and not all(len(side) for sides in given.sides for side in sides):
            raise InputError("one of the groups given is empty, or one of its sides is")
        settings = replace(
            settings,
            finder=checked_finder(finder, plain_links=not any(options.values())),
            given=None if given is None else fingerprint(Pairs.of_sides(given.sides)),
            properties=tuple(chosen),
            tracked=tuple(attribute.name for attribute in tracked),
        )
        function = finder if callable(finder) else None
        job = cls(network, plan.samplers, checked_settings(settings), chosen, function, given)
        for draw in plan.draws_of(0):
            job.sample(draw)
        return job

    def rng(self, draw: Draw, purpose: str) -> np.random.Generator:
        """The stream for one step of one draw, whatever else the study holds."""
        sampler, fraction, realization = draw
        return stream(self.settings.seed, purpose, sampler, repr(fraction), realization)

    def sample(self, draw: Draw, purpose: str = "sample") -> Sample:
        """The sample of one draw."""
        sampler, options = self.samplers[draw.sampler], self.settings.link_options()
        rng = self.rng(draw, purpose)
        return sample(self.network, sampler, fraction=draw.fraction, rng=rng, **options)

    def control(self) -> Job:
        """The same job on a random graph with the same degrees."""
        return replace(
            self, network=rewired(self.network, self.settings, self.rng(WHOLE, "control"))
        )

    def users_functions(self) -> dict[str, Any]:
        """The finder and the properties that the user wrote, by what a message calls them."""
        return ({"the finder": self.finder} if self.finder else {}) | {
            f"the property {name!r}": one.measure.function
            for name, one in self.properties.items()
            if isinstance(one.measure, UsersProperty)
        }

    def most_processes(self, plan: Plan) -> int:
        """How many further processes would pay for their start.

        A user's functions stay in the user's process, and threads serve a large network well.
        """
        n_links, own = self.network.graph.n_links, any(map(callable, self.samplers.values()))
        if own or self.users_functions() or n_links > MOST_LINKS_COPIED:
            return 0
        return int(plan.n_samples * (1 + n_links / LINKS_THAT_DOUBLE_A_SAMPLE) / SAMPLES_A_PROCESS)

    @cached_property
    def profile(self) -> Profile:
        """The original, whose distributions those of samples are set against."""
        seed = seed_from(self.rng(WHOLE, "properties"))
        return Profile(self.network, seed, directed=self.settings.use_direction)

    def search(
        self, network: Network, draw: Draw, workers: int | None, progress: Progress
    ) -> PackedGroups:
        """The groups that the study's finder gives for the original or a sample."""
        settings, rng = self.settings, self.rng(draw, "groups")
        finder = self.finder or settings.finder
        if finder and finder != OURS:
            pairs = found_by(finder, network, settings, rng)
            return self.assess(network, pairs, f"{settings.finder} found no more")
        # The first search takes the study's own seed, so that `extract_groups` agrees with it.
        seed = settings.seed if draw == WHOLE else rng
        options = settings.extraction()
        options["shuffle"] = draw.sampler == ORIGINAL and draw != WHOLE
        found = extract_groups(network, workers=workers, rng=seed, progress=progress, **options)
        return PackedGroups.pack(found)

    def assess(
        self, network: Network, pairs: Pairs, stopped: str = "these were given"
    ) -> PackedGroups:
        """Groups that come from elsewhere, with their evidence in `network`."""
        settings, options = self.settings, self.settings.link_options()
        groups = given_groups(network, judge_of(network, settings), pairs) if pairs.n_pairs else []
        provenance = "given", settings.null, settings.seed, stopped, unused(network, **options)
        return PackedGroups.pack(Groups(tuple(groups), *provenance, **options))

    def require_version(self) -> None:
        if self.version != netsieve.__version__:
            raise InputError(
                f"a worker runs netsieve {netsieve.__version__}; install {self.version} on all"
            )


@dataclass(frozen=True, eq=False)
class Baseline:
    """The original's groups, which every sample is compared with."""

    job: Job
    groups: PackedGroups

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.groups, self.job.network.n_nodes)

    @cached_property
    def _judge(self) -> Judge:
        return judge_of(self.job.network, self.job.settings)

    def support(self, found: PackedGroups) -> Floats:
        """The evidence that the original holds for each group of a sample."""
        return self._judge.evidence(found.pairs) if len(found) else np.empty(0)


def warm_up() -> None:
    """Load the properties' kernels in a process that would otherwise wait for the first search.

    After installing, this compiles them while the caller compiles that search.
    """
    profile = Profile(planted_network(rng=0), 0, directed=False)
    measure_properties(chosen_properties(True), profile)


def measure_original(
    job: Job, draw: Draw, progress: Progress, workers: int | None = None
) -> Measurement:
    """Search the original for groups. The first search measures its properties too."""
    job.require_version()
    network = job.network
    if job.given is None:
        groups = job.search(network, draw, workers, progress)
    else:
        groups = job.assess(network, Pairs.of_sides(job.given.sides))
    wanted = job.properties if draw == WHOLE else {}
    properties = measure_properties(wanted, job.profile, lambda: progress(ORIGINAL, 0, None))
    nodes = np.arange(network.n_nodes, dtype=np.int32)
    names = job.given and plain(job.given.names)
    return Measurement(draw, nodes, network.graph.n_links, groups, properties, names=names)


def search_again(baseline: Baseline, draw: Draw, progress: Progress) -> Measurement:
    """Search the original from another seed, which puts its nodes in another order."""
    return measure_original(baseline.job, draw, progress, workers=1)


def measure_sample(baseline: Baseline, draw: Draw, progress: Progress) -> Measurement:
    """Draw one sample, find its groups and properties, and compare it with the original."""
    job = baseline.job
    job.require_version()
    part = job.sample(draw)
    if job.settings.searched:
        found = job.search(part, draw, 1, progress)
    else:
        found = job.assess(part, cut_to(part, baseline.groups.pairs)[1])
    found = found.renumbered(part.nodes)
    seen = seen_in(part, baseline.groups.pairs, job.settings)
    degrees = np.zeros(job.network.n_nodes)
    degrees[part.nodes] = part.degrees
    matching = baseline.matcher.compare(found, degrees, seen, baseline.support(found))
    seed = seed_from(job.rng(draw, "properties"))
    profile = Profile(part, seed, job.profile, directed=job.settings.use_direction)
    properties = measure_properties(job.properties, profile, lambda: progress("sample", 0, None))
    return Measurement(draw, part.nodes, part.graph.n_links, found, properties, matching)


def climb_ladder(baseline: Baseline, climb: Climb, progress: Progress) -> Ladder:
    """Draw a sample of each size, and see which of the original's groups it could show."""
    job = baseline.job
    job.require_version()
    parts = {}
    for fraction in RUNGS:
        progress("ladder", 0, None)
        part = None
        # The user did not ask for this size, which may round to no node or be beyond their sampler.
        with suppress(ValueError, LookupError):
            part = job.sample(Draw(climb.sampler, fraction, climb.realization), "ladder")
        if part is not None:
            parts[fraction] = part.n_nodes, seen_in(part, baseline.groups.pairs, job.settings)
    n_nodes = np.array([n_nodes for n_nodes, _ in parts.values()], np.int64)
    seen = np.array([flags for _, flags in parts.values()], bool).reshape(-1, len(baseline.groups))
    return Ladder(climb, np.array(list(parts)), n_nodes, seen)
