"""Measure the original and every planned sample that is not yet measured."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

import netsieve
from netsieve.errors import InputError
from netsieve.groups import extract_groups, rewire
from netsieve.network import Interactions, Network
from netsieve.sampling import Sample, SamplerLike, sample
from netsieve.streams import stream
from netsieve.studies.facts import ORIGINAL, WHOLE, Draw, Measurement, PackedGroups, Settings
from netsieve.studies.folder import StudyFolder
from netsieve.studies.pools import Pool
from netsieve.studies.properties import measure_properties
from netsieve.workers import Progress, no_progress


@dataclass(frozen=True)
class Job:
    """All that a worker needs to measure any draw of a study."""

    network: Network
    samplers: Mapping[str, SamplerLike]
    settings: Settings
    version: str = netsieve.__version__

    def rng(self, draw: Draw, purpose: str) -> np.random.Generator:
        """The stream for one step of one draw, whatever else the study holds."""
        sampler, fraction, realization = draw
        return stream(self.settings.seed, purpose, sampler, repr(fraction), realization)

    def sample(self, draw: Draw) -> Sample:
        """The sample of one draw."""
        rng = self.rng(draw, "sample")
        return sample(self.network, self.samplers[draw.sampler], fraction=draw.fraction, rng=rng)

    def rewired(self) -> Job:
        """The control: the same job on a random graph with the same degrees."""
        graph = rewire(self.network.graph, self.rng(WHOLE, "control"))
        network = Network(self.network.labels, Interactions(graph.links().ravel()))
        return replace(self, network=network)


def measure(job: Job, draw: Draw, workers: int | None, progress: Progress) -> Measurement:
    """Draw one sample, or take the original, and find its groups and properties."""
    if job.version != netsieve.__version__:
        raise InputError(
            f"a worker runs netsieve {netsieve.__version__}; install {job.version} on all of them"
        )
    network, settings = job.network, job.settings
    nodes = np.arange(network.n_nodes, dtype=np.int32)
    # The first search takes the study's own seed, so that `extract_groups` gives the same groups.
    rng = settings.seed if draw == WHOLE else job.rng(draw, "groups")
    if draw.sampler != ORIGINAL:
        network = job.sample(draw)
        nodes = network.nodes
    groups = extract_groups(
        network, **settings.extraction(), workers=workers, rng=rng, progress=progress
    )
    properties = {}
    if settings.properties and (draw == WHOLE or draw.sampler != ORIGINAL):
        properties = measure_properties(network, job.network, job.rng(draw, "properties"))
    return Measurement(draw, nodes, network.n_links, PackedGroups.pack(groups, nodes), properties)


def measure_all(
    job: Job, draws: list[Draw], pool: Pool, folder: StudyFolder | None, progress: Progress
) -> list[Measurement]:
    """The original and then `draws`, read from `folder` or else computed and saved there."""
    done = {}
    if folder:
        done = folder.finished([WHOLE, *draws])
        _require_same_samplers(job, folder)
        folder.add_samplers(job.samplers)
    missing = [draw for draw in (WHOLE, *draws) if draw not in done]
    samples = [draw for draw in draws if draw.sampler != ORIGINAL]
    n_done = sum(draw in done for draw in samples)
    for measurement in _computed(job, missing, pool, progress):
        if folder:
            folder.save(measurement)
        done[measurement.draw] = measurement
        if measurement.draw.sampler != ORIGINAL:
            n_done += 1
        progress("samples", n_done, len(samples))
    return [done[draw] for draw in (WHOLE, *draws)]


def _computed(job: Job, draws: list[Draw], pool: Pool, progress: Progress) -> Iterator[Measurement]:
    if not draws:
        return
    shared = pool.share(job)
    if pool.threads and draws[0] == WHOLE:
        # On one machine the original has every core to itself; on a cluster nobody waits for it.
        yield from pool.run(measure, [(shared, WHOLE, pool.threads, pool.relay(progress))])
        draws = draws[1:]
    quiet = pool.relay(no_progress)
    yield from pool.run(measure, [(shared, draw, 1, quiet) for draw in draws])


def _require_same_samplers(job: Job, folder: StudyFolder) -> None:
    """A name cannot tell whether a user's function was edited, but drawing again can."""
    for measurement in folder.examples(job.samplers):
        again = job.sample(measurement.draw)
        if again.n_links != measurement.n_links or not np.array_equal(
            again.nodes, measurement.nodes
        ):
            raise InputError(
                f"the sampler {measurement.draw.sampler} no longer draws the samples stored in "
                f"{folder.path}: it has changed, or it draws from something other than its rng; "
                "give it a new name, or name another folder"
            )
