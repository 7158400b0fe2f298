"""Run the experiments of both papers, and set the results beside the published ones."""

import json
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from netsieve import datasets
from netsieve.api.study import study
from netsieve.errors import InputError, require_choice, require_count
from netsieve.io import atomic_path, check_output, write_table
from netsieve.papers import growth_paper
from netsieve.papers.reproduction import Reproduction
from netsieve.papers.sampling_paper import EXPERIMENTS, FRACTION, SEARCHES
from netsieve.report.paper_page import write_reproduction
from netsieve.streams import RngLike, seed_from
from netsieve.studies.facts import WHOLE
from netsieve.studies.folder import file_of, stored_seed
from netsieve.studies.loading import load_study
from netsieve.studies.result import Study
from netsieve.workers import Progress, no_progress

SIMULATIONS = "simulations"
PARTS = (*EXPERIMENTS, *growth_paper.PUBLISHED, SIMULATIONS)


def reproduce(
    folder: str | os.PathLike[str],
    *,
    protocol: str = "calibrated",
    realizations: int = 100,
    networks: str | Iterable[str] = PARTS,
    data: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    rng: RngLike = None,
    progress: Progress = no_progress,
) -> Reproduction:
    """Redo Tables 1 to 5 and Figures 4 to 6 of Blagus et al., and both of Crane and Dempsey's.

    The work is saved in `folder`/`protocol` as it is done, with a study folder for each network,
    and the same call resumes. The tables and report.html there cover all that the folder holds.

    Parameters
    ----------
    folder : path
        Where to save.
    protocol : {"calibrated", "strong", "published"}
        How groups are found: by netsieve's default, by a strong search for the paper's score W, or
        by the paper's own search. Once `folder` holds more than one, the table "searches" sets
        their answers side by side.
    realizations : int
        The samples for each network and sampler.
    networks : str or list of str
        Some of collab, pgp, p2p, citation, notredame (Blagus et al.); actors, enron, wiki-vote,
        facebook (Figure 1 of Crane and Dempsey); simulations (their Figure 2).
    data : path, optional
        A folder that holds the networks' files. By default they are downloaded.
    workers : int, optional
        The number of cores to use, by default all.
    rng : int or numpy.random.Generator, optional
        A seed. By default, that of the work already saved.
    progress : function, optional
        Called as samples finish.

    Returns
    -------
    Reproduction

    Examples
    --------
    >>> import netsieve as ns
    >>> result = ns.reproduce("papers", networks="pgp", realizations=10, rng=1)  # doctest: +SKIP
    >>> print(result.tables["shifts"])  # doctest: +SKIP

    References
    ----------
    Blagus, Šubelj, Weiss and Bajec, "Sampling promotes community structure in social and
    information networks", Physica A 432 (2015).

    Crane and Dempsey, "Atypical scaling behavior persists in real world interaction networks",
    arXiv:1509.08184 (2015).
    """
    protocol = require_choice("protocol", protocol, SEARCHES)
    realizations = require_count("realizations", realizations)
    names = networks.split(",") if isinstance(networks, str) else networks
    wanted = [require_choice("each of networks", name, PARTS) for name in names]
    if not wanted:
        raise InputError(f"networks must name at least one of {', '.join(PARTS)}")
    root = Path(folder).expanduser() / protocol
    check_output(root, folder=True)
    if root.is_dir() and any(root.iterdir()) and not any(map(partial(_holds, root), PARTS)):
        raise InputError(f"{root} holds other files; name a new or empty folder")
    # A missing file should stop the run now, not hours in.
    loaded = {name: datasets.load(name, folder=data) for name in wanted if name != SIMULATIONS}
    seed = None if rng is None else seed_from(rng)

    for name in wanted:
        if name == SIMULATIONS:
            # What was saved may come from another seed than the one that is asked for now.
            simulate = partial(growth_paper.figure_2, rng=seed)
            _save_once(root / f"{name}.json", simulate, again=seed is not None)
        elif name in growth_paper.PUBLISHED:
            _save_once(root / f"{name}.json", partial(growth_paper.figure_1, {name: loaded[name]}))
        else:
            experiment = EXPERIMENTS[name]
            study(
                loaded[name],
                samplers=experiment.samplers,
                fractions=FRACTION,
                realizations=realizations,
                curve=False,
                **SEARCHES[protocol],
                max_groups=experiment.max_groups,
                properties=False,
                folder=root / name,
                name=experiment.title,
                workers=workers,
                rng=seed,
                progress=partial(_titled, progress, experiment.title),
            )

    by_search = {search: _studies(root.parent / search) for search in SEARCHES}
    figures = _joined(root, growth_paper.PUBLISHED), _joined(root, [SIMULATIONS])
    result = Reproduction(protocol, by_search[protocol], *figures, by_search)
    for name, table in result.tables.items():
        write_table(table.rows(), root / f"{name}.csv")
    write_reproduction(result, root / "report.html")
    return result


def _titled(progress: Progress, title: str, stage: str, done: int, total: int | None) -> None:
    progress(f"{title}: {stage}", done, total)


def _studies(root: Path) -> dict[str, Study]:
    started = (name for name in EXPERIMENTS if file_of(root / name, WHOLE).exists())
    return {name: load_study(root / name) for name in started}


def _holds(root: Path, name: str) -> bool:
    if name in EXPERIMENTS:
        return stored_seed(root / name) is not None
    return (root / f"{name}.json").exists()


def _save_once(path: Path, compute: Callable[[], Any], again: bool = False) -> None:
    if again or not path.exists():
        text = json.dumps(compute())
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as temporary:
            temporary.write_text(text)


def _joined(root: Path, names: Iterable[str]) -> dict[str, list[Any]]:
    parts = [json.loads((root / f"{n}.json").read_text()) for n in names if _holds(root, n)]
    return {key: [item for part in parts for item in part[key]] for key in ("rows", "histograms")}
