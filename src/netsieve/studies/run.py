"""Do all the planned work of a study that its folder does not hold yet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from netsieve.errors import InputError
from netsieve.studies import job as units
from netsieve.studies.facts import ORIGINAL, WHOLE, Climb, Draw, Ladder, Measurement
from netsieve.studies.folder import StudyFolder
from netsieve.studies.functions import digest
from netsieve.studies.job import Baseline, Job
from netsieve.studies.packed import fingerprint
from netsieve.studies.plan import Plan
from netsieve.studies.result import Study
from netsieve.studies.runners import Runner, TaskMap
from netsieve.workers import Progress, no_progress


class Stage(NamedTuple):
    """A `unit` of work for each of `keys`. `against` names the groups that it compares with."""

    title: str
    unit: Callable[..., Measurement | Ladder]
    keys: Sequence[Draw | Climb]
    against: str | None = None


@dataclass(frozen=True)
class Run:
    """One pass through a plan, which saves each result in `folder` as it arrives."""

    job: Job
    plan: Plan
    runner: Runner
    folder: StudyFolder | None
    progress: Progress

    def study(self, name: str) -> Study:
        """The first search of the original comes first, since all else is compared with it."""
        job, plan, runner = self.job, self.plan, self.runner
        if self.folder:
            _require_same_samplers(job, self.folder)
            _require_same_functions(job, self.folder)
            self.folder.add_samplers(job.samplers)
        self.progress(ORIGINAL, 0, 1)
        search = partial(units.measure_original, workers=runner.threads)
        (original,) = self._done(runner.run_one, job, [Stage(ORIGINAL, search, [WHOLE])])[0]

        groups = original.groups
        climbs = plan.climbs(job.network.graph.n_links) if groups.real.any() else []
        against = fingerprint(groups.pairs)
        stages = [
            Stage("searches", units.search_again, plan.repeats(job.settings)),
            Stage("samples", units.measure_sample, plan.draws(), against),
            Stage("sizes", units.climb_ladder, climbs, against),
        ]
        repeats, replicates, ladders = self._done(runner.run_many, Baseline(job, groups), stages)
        measured = [original, *repeats, *replicates]
        return Study.of(name, job.network, job.settings, measured, ladders, job.version)

    def _done(self, run: TaskMap, shared: Any, stages: Sequence[Stage]) -> list[list[Any]]:
        """Each stage's results, from the folder or else computed. No stage waits for another."""
        done: dict[Draw | Climb, Any] = {}
        if self.folder:
            for stage in stages:
                done |= self.folder.finished(stage.keys, stage.against)
        missing = {key: stage for stage in stages for key in stage.keys if key not in done}
        left = Counter(stage.title for stage in missing.values())
        tasks = ((stage.unit, key) for key, stage in missing.items())
        for result in run(shared, tasks) if missing else ():
            key = result.climb if isinstance(result, Ladder) else result.draw
            title, _, keys, against = missing[key]
            if self.folder:
                self.folder.save(result, against)
            done[key] = result
            left[title] -= 1
            self.progress(title, len(keys) - left[title], len(keys))
        return [[done[key] for key in stage.keys] for stage in stages]


def _require_same_samplers(job: Job, folder: StudyFolder) -> None:
    """A name cannot tell whether a user's function was edited, but drawing again can."""
    for measurement in folder.examples(job.samplers):
        again = job.sample(measurement.draw)
        if again.graph.n_links != measurement.n_links or not np.array_equal(
            again.nodes, measurement.nodes
        ):
            raise InputError(
                f"the sampler {measurement.draw.sampler} no longer draws the samples stored in "
                f"{folder.path}: it has changed, or it draws from something other than its rng; "
                "give it a new name, or name another folder"
            )


def _require_same_functions(job: Job, folder: StudyFolder) -> None:
    """A function whose code has changed may go on only if it still gives the stored results."""
    digests = {title: digest(function) for title, function in job.users_functions().items()}
    stored = folder.manifest["functions"]
    changed = [title for title in digests | stored if digests.get(title) != stored.get(title)]
    if not changed:
        return
    for original in folder.finished([WHOLE], None).values():
        baseline = Baseline(job, original.groups)
        pairs = [(original, units.measure_original(job, WHOLE, no_progress))]
        pairs += [
            (example, units.measure_sample(baseline, example.draw, no_progress))
            for example in folder.examples(job.samplers)
        ]
        if not all(_agree(*pair) for pair in pairs):
            raise InputError(
                f"{' or '.join(changed)} has changed since the study in {folder.path} was "
                "computed, and gives other results; restore it, or name another folder"
            )
    folder.record(functions=digests)


def _agree(one: Measurement, other: Measurement) -> bool:
    same_groups = fingerprint(one.groups.pairs) == fingerprint(other.groups.pairs)
    return same_groups and one.properties == other.properties
