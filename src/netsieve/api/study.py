"""Run a study on any form of network, keep it in a folder, and load it back."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netsieve.errors import InputError
from netsieve.io import as_network, input_path
from netsieve.sampling import DEFAULT_FRACTION
from netsieve.streams import RngLike, seed_from
from netsieve.studies.export import write_tables
from netsieve.studies.facts import Settings
from netsieve.studies.folder import CONTROL, StudyFolder, load_study, stored_seed
from netsieve.studies.plan import PAPER_SAMPLERS, Plan, Samplers, checked_settings
from netsieve.studies.planted import planted_network
from netsieve.studies.pools import open_pool
from netsieve.studies.result import Study
from netsieve.studies.run import Job, measure_all
from netsieve.workers import Progress, no_progress

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["load_study", "study"]


def study(
    network: Any = None,
    *,
    samplers: Samplers = PAPER_SAMPLERS,
    realizations: int = 100,
    fractions: float | Iterable[float] = DEFAULT_FRACTION,
    protocol: str = "calibrated",
    null: str | None = "random",
    max_groups: int | None = None,
    refine: bool | None = None,
    effort: float = 1.0,
    properties: bool = True,
    control: bool = False,
    folder: str | os.PathLike[str] | None = None,
    name: str | None = None,
    workers: int | None = None,
    client: Client | str | None = None,
    rng: RngLike = None,
    progress: Progress = no_progress,
) -> Study:
    """Sample a network many times, and compare the samples' groups and properties with its own.

    Each of `samplers` (names, functions, or a dictionary that names them) draws `realizations`
    samples at each of `fractions`. The options from `protocol` to `effort` are those of
    `extract_groups`. `properties=False` measures groups alone. `control` repeats the study on a
    degree-preserving rewiring. With no network it studies `planted_network(rng=1)`.

    With a `folder`, each sample is saved as it is finished, the same call resumes (with the
    folder's seed, if `rng` is None), and the tables and report.html are written there. The work
    runs on `workers` threads, or on a Dask `client` or scheduler address, with the same result.

    >>> result = study(samplers=["rnd", "rli"], realizations=10, rng=1)
    >>> [row["sampler"] for row in result.summary]
    ['original', 'rnd', 'rli']
    >>> [row["verdict"] for row in result.verdicts].count("real")
    7

    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", Physica A 432 (2015).
    """
    plan = Plan.checked(samplers, fractions, realizations)
    path = None if folder is None else Path(folder).expanduser()
    seed = seed_from(stored_seed(path) if rng is None and path else rng)
    settings = checked_settings(
        Settings(seed, protocol, null, max_groups, refine, effort, properties)
    )
    if network is None:
        network, name = planted_network(rng=1), name or "planted network"
    job, draws = Job(as_network(network), plan.samplers, settings), plan.draws()
    if not job.network.n_links:
        raise InputError("a study needs links between different nodes, and this network has none")
    # A sampler that cannot work on this network fails here, before any folder is made.
    for draw in plan.draws_of(0):
        job.sample(draw)
    source = input_path(job.network)
    name = name or (source.name if source else "network")

    with ExitStack() as locks:

        def claim(job: Job, name: str, part: str) -> StudyFolder | None:
            if path is None:
                return None
            return locks.enter_context(
                StudyFolder.claimed(path / part, job.network, name, settings)
            )

        with open_pool(workers, client) as pool:
            measured = measure_all(job, draws, pool, claim(job, name, ""), progress)
            rewired = None
            if control:
                twin, title = job.rewired(), f"{name}, rewired"
                of_twin = measure_all(
                    twin,
                    draws,
                    pool,
                    claim(twin, title, CONTROL),
                    lambda stage, done, total: progress(f"{stage} (control)", done, total),
                )
                rewired = Study.of(title, twin.network, settings, of_twin, job.version)
        result = Study.of(name, job.network, settings, measured, job.version, rewired)
        if path:
            from netsieve.report.page import write_report

            write_tables(result, path, source)
            write_report(result, path / "report.html")
    return result
