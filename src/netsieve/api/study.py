"""Run a study on any form of network, and keep it in a folder with its tables and report."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netsieve.errors import InputError
from netsieve.io import as_network, check_output, input_path, input_paths
from netsieve.sampling import DEFAULT_FRACTION
from netsieve.streams import RngLike, seed_from
from netsieve.studies.collected import CollectedSample
from netsieve.studies.export import OUTPUTS, REPORT, write_tables
from netsieve.studies.facts import Settings
from netsieve.studies.finders import FinderFunction
from netsieve.studies.folder import CONTROL, StudyFolder, stored_seed
from netsieve.studies.job import Job
from netsieve.studies.plan import PAPER_SAMPLERS, Plan, Samplers
from netsieve.studies.planted import planted_network
from netsieve.studies.properties import Properties
from netsieve.studies.result import Study
from netsieve.studies.run import Run
from netsieve.studies.runners import open_runner
from netsieve.studies.single import SampleStudy
from netsieve.workers import Progress, no_progress

if TYPE_CHECKING:
    from distributed import Client

    from netsieve.estimates import Design


def study(
    network: Any = None,
    *,
    samplers: Samplers = PAPER_SAMPLERS,
    realizations: int = 100,
    fractions: float | Iterable[float] | None = None,
    curve: bool = True,
    finder: str | FinderFunction | None = None,
    groups: Any = None,
    protocol: str = "calibrated",
    null: str | None = "degrees",
    max_groups: int | None = None,
    refine: bool | None = None,
    effort: float = 1.0,
    use_direction: bool = False,
    use_weights: bool = False,
    properties: Properties = True,
    track: str | Iterable[str] | None = None,
    control: bool = False,
    sampled_by: str | Design | None = None,
    n_nodes: int | None = None,
    degrees: Any = None,
    visits: Iterable[Any] | None = None,
    folder: str | os.PathLike[str] | None = None,
    name: str | None = None,
    workers: int | None = None,
    client: Client | str | None = None,
    rng: RngLike = None,
    progress: Progress = no_progress,
) -> Any:
    """Tell which groups of a network are real, and what sampling does to it.

    The network is sampled many times, and each sample is measured as the whole was. If the network
    is itself a sample, name its design in `sampled_by` to learn what it says of its original.

    Parameters
    ----------
    network : network-like, optional
        A `Network`, a path, another library's graph or a table of links. By default
        ``planted_network(rng=1)``.
    samplers : str, function, or a list or dictionary of them
        Names as in `sample`, or functions ``(network, size, rng)``. A dictionary names them.
    realizations : int
        The samples for each sampler and fraction.
    fractions : float or list of float, optional
        The shares of the nodes to sample, by default 0.15. With `sampled_by`, the one share that
        was drawn, if it is known.
    curve : bool
        Whether to draw a few samples of every size too, to tell how large a sample is enough.
    finder : {"leiden", "infomap", "louvain", "netsieve"} or function, optional
        What finds the groups, by default `extract_groups`. A function ``(network, rng)`` may
        return them in any form that `assess_groups` takes.
    groups : optional
        Your own groups of the network, in any such form. Samples are then searched only if a
        `finder` is named too.
    protocol, null, max_groups, refine, effort
        The options of `extract_groups`.
    use_direction, use_weights : bool
        Whether samplers and groups heed the direction and the weights of links.
    properties : bool, dict or list
        A dictionary of functions of a network is measured beside the usual properties. A list of
        names and functions is measured in their place. False measures none.
    track : str or list of str, optional
        The node attributes whose shares and homophily are measured. By default, with the usual
        properties, the first three that have 2 to 12 values.
    control : bool
        Whether to repeat the study on a random graph with the same degrees.
    sampled_by : str, optional
        The sampler that drew `network`, such as "bfs". Nothing more is then sampled.
    n_nodes, degrees, visits : optional
        With `sampled_by`, what you know of the original, as in `estimate`.
    folder : path, optional
        Where to save each sample as it is finished, and then the tables and report.html. The same
        call resumes from there.
    name : str, optional
        The title, by default the name of the file.
    workers : int, optional
        The number of cores to use, by default all. It never changes the result.
    client : distributed.Client or str, optional
        A Dask client or a scheduler's address, to work on in place of this machine.
    rng : int or numpy.random.Generator, optional
        A seed. By default that of the `folder`, or else a random one.
    progress : function, optional
        Called with a stage's name, its steps done and its steps in all.

    Returns
    -------
    Study or SampleStudy
        The second with `sampled_by`.

    Examples
    --------
    >>> import netsieve as ns
    >>> result = ns.study(samplers=["rnd", "rli"], realizations=5, rng=1)
    >>> result.summary["sampler"]
    ['original', 'rnd', 'rli']
    >>> result.verdicts["verdict"].count("real")
    7
    >>> mine = {"kmax": lambda network: network.degrees.max()}
    >>> result = ns.study(samplers="bfs", realizations=5, finder="louvain", properties=mine, rng=1)
    >>> result.distortions.where(property="kmax")[0]["shift"] < 0
    True

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", Physica A 432 (2015).
    """
    path = None if folder is None else Path(folder).expanduser()
    check_output(path, folder=True)
    sizes = DEFAULT_FRACTION if fractions is None else fractions
    plan = Plan.checked(samplers, sizes, realizations, curve)
    seed = seed_from(stored_seed(path) if rng is None and path else rng)
    settings = Settings(
        seed, protocol, null, max_groups, refine, effort, use_direction, use_weights
    )

    known = {"n_nodes": n_nodes, "degrees": degrees, "visits": visits}
    if sampled_by is not None:
        if control or tuple(plan.samplers) != PAPER_SAMPLERS or plan.fractions[1:]:
            raise InputError(
                "sampled_by studies the one sample that you hold, so it takes no samplers, "
                "no control and at most one fraction"
            )
        known |= {"fraction": None if fractions is None else plan.fractions[0]}
        known |= {"use_direction": use_direction or None, "use_weights": use_weights}
        name = name or (Path(network).name if isinstance(network, str | os.PathLike) else None)
        collected = CollectedSample.of(network, sampled_by, known, track, seed)
        network, plan, track = collected.design.network, plan.without_samples(), ()
        groups = collected.groups_to_test(groups, finder)
        settings = replace(settings, sampled_by=collected.estimates.sampler)
    elif stated := [fact for fact, value in known.items() if value is not None]:
        raise InputError(
            f"{stated[0]} describes a sample that you collected; name its sampler in sampled_by"
        )
    elif network is None:
        network, name = planted_network(rng=1), name or "planted network"

    job = Job.checked(as_network(network), plan, settings, finder, groups, properties, track)
    twin = job.control() if control else None
    source = input_path(job.network)
    name = name or (source.name if source else "network")
    if path:
        inputs = input_paths(job.network)
        inputs += [groups] * isinstance(groups, str | os.PathLike)
        for output in OUTPUTS:
            check_output(path / output, inputs=inputs)

    with ExitStack() as locks:

        def claim(job: Job, title: str, part: str = "") -> StudyFolder | None:
            if path is None:
                return None
            return locks.enter_context(
                StudyFolder.claimed(path / part, job.network, title, job.settings)
            )

        def of_control(stage: str, done: int, total: int | None) -> None:
            progress(f"{stage} (control)", done, total)

        with open_runner(workers, client, job.most_processes(plan)) as runner:
            own = claim(job, name)
            if own:
                # Now, while the other processes start, rather than at the end, when they idle.
                import_module("netsieve.report.page")
            result: Any = Run(job, plan, runner, own, progress).study(name)
            if twin:
                title = f"{name}, rewired"
                run = Run(twin, plan, runner, claim(twin, title, CONTROL), of_control)
                result = replace(result, control=run.study(title))
        if sampled_by is not None:
            result = SampleStudy(result, collected.findings(result))
        if own:
            _write_outputs(result, own)
    return result


def _write_outputs(result: Study | SampleStudy, folder: StudyFolder) -> None:
    from netsieve.report.page import write_report

    with folder.saving():
        if isinstance(result, SampleStudy):
            folder.save_findings(result.findings)
        write_tables(result, folder.path)
        write_report(result, folder.path / REPORT)
