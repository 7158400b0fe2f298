"""Do all the planned work of a study that its folder does not hold yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from netsieve.errors import InputError
from netsieve.studies import job as units
from netsieve.studies.facts import WHOLE, Climb, Draw, Ladder, Measurement
from netsieve.studies.folder import StudyFolder
from netsieve.studies.functions import digest
from netsieve.studies.job import Baseline, Job
from netsieve.studies.packed import fingerprint
from netsieve.studies.plan import Plan
from netsieve.studies.result import Study
from netsieve.studies.runners import Runner, Task
from netsieve.workers import Progress, no_progress


@dataclass(frozen=True)
class Run:
    """One pass through a plan, which saves each result in `folder` as it arrives."""

    job: Job
    plan: Plan
    runner: Runner
    folder: StudyFolder | None
    progress: Progress

    def study(self, name: str) -> Study:
        """The searches of the original come first, since every sample is compared with them."""
        job, plan, runner = self.job, self.plan, self.runner
        if self.folder:
            _require_same_samplers(job, self.folder)
            _require_same_functions(job, self.folder)
            self.folder.add_samplers(job.samplers)

        draws = plan.searches(job.settings)
        threads = runner.threads and max(1, runner.threads // len(draws))
        search = partial(units.measure_original, workers=threads)
        searches = self._done("searches", search, draws, partial(runner.run_few, job), None)

        groups = searches[0].groups
        compare, against = (
            partial(runner.run_many, Baseline(job, groups)),
            fingerprint(groups.pairs),
        )
        replicates = self._done("samples", units.measure_sample, plan.draws(), compare, against)
        climbs = plan.climbs(job.network.graph.n_links) if groups.real.any() else []
        ladders = self._done("sizes", units.climb_ladder, climbs, compare, against)
        return Study.of(
            name, job.network, job.settings, searches + replicates, ladders, job.version
        )

    def _done(
        self,
        stage: str,
        unit: Callable[..., Measurement | Ladder],
        keys: Sequence[Draw | Climb],
        run: Callable[[Iterable[Task]], Iterator[Any]],
        against: str | None,
    ) -> list[Any]:
        """The result for each key: from the folder, or else by running the `unit` of work."""
        done = self.folder.finished(keys, against) if self.folder else {}
        if missing := [key for key in keys if key not in done]:
            self.progress(stage, len(done), len(keys))
            for result in run((unit, key) for key in missing):
                if self.folder:
                    self.folder.save(result, against)
                done[result.climb if isinstance(result, Ladder) else result.draw] = result
                self.progress(stage, len(done), len(keys))
        return [done[key] for key in keys]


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
