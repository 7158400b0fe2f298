"""Load a study from its folder, whichever release wrote it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from netsieve.errors import InputError
from netsieve.studies import archive
from netsieve.studies.facts import ORIGINAL, WHOLE, Ladder, Measurement
from netsieve.studies.folder import (
    CONTROL,
    FINDINGS,
    LADDERS,
    MANIFEST,
    NETWORK,
    REPLICATES,
    file_of,
    read_manifest,
    settings_of,
)
from netsieve.studies.format1 import Format1Study
from netsieve.studies.packed import fingerprint
from netsieve.studies.result import Study
from netsieve.studies.single import SampleStudy


def load_study(folder: str | os.PathLike[str]) -> Any:
    """Load everything that a study's folder holds, also while it runs or after it was stopped.

    Parameters
    ----------
    folder : path
        A folder that `study` wrote, in this release or an earlier one.

    Returns
    -------
    Study or SampleStudy
        What `study` returned, with every sample in the folder. A study of release 0.1.0 keeps the
        verdicts that it had, and says so in its `note`.

    Examples
    --------
    >>> import tempfile, netsieve as ns
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     done = ns.study(samplers="rnd", realizations=2, folder=folder, rng=1)
    ...     ns.load_study(folder).summary == done.summary
    True
    """
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    if manifest is None:
        raise InputError(f"{path} holds no study: it has no {MANIFEST}")
    if not file_of(path, WHOLE).exists():
        raise InputError(f"the study in {path} has not measured the original yet; run it again")
    network, settings = archive.read_network(path / NETWORK), settings_of(manifest)
    original, _ = archive.read_result(file_of(path, WHOLE), network.n_nodes)
    name, version = manifest["name"], manifest["netsieve_version"]

    # A finder with a generator of its own gives other groups when a lost original is restored.
    current = (None, fingerprint(original.groups.pairs))
    files = (file for part in (REPLICATES, LADDERS) for file in (path / part).glob("[!.]*.npz"))
    stored = (archive.read_result(file, network.n_nodes) for file in files)
    results = [result for result, against in stored if against in current]
    place = {sampler: i for i, sampler in enumerate([ORIGINAL, *manifest["samplers"]])}

    def order(sampler: str, *numbers: float) -> tuple[Any, ...]:
        return *reversed(numbers), place.get(sampler, len(place)), sampler

    measured = [one for one in results if isinstance(one, Measurement)]
    ladders = [one for one in results if isinstance(one, Ladder)]
    measured.sort(key=lambda one: order(*one.draw))
    ladders.sort(key=lambda one: order(*one.climb))
    kind = Format1Study if manifest["format_version"] == 1 else Study
    study = kind.of(name, network, settings, [original, *measured], ladders, version)
    if settings.sampled_by:
        return SampleStudy(study, archive.read_about(path / FINDINGS))
    if file_of(path / CONTROL, WHOLE).exists():
        return replace(study, control=load_study(path / CONTROL))
    return study
