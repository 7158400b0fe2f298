"""A study's folder: whose it is, what it has finished, and how it loads."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import netsieve
from netsieve.errors import InputError
from netsieve.io import atomic_path
from netsieve.network import Network
from netsieve.studies import archive
from netsieve.studies.facts import WHOLE, Draw, Measurement, Settings
from netsieve.studies.result import Study

FORMAT_VERSION = 1
# Raise this with any change to what a seed gives, so that no study mixes old and new replicates.
METHODS_VERSION = 1

MANIFEST = "study.json"
NETWORK = "network.npz"
CONTROL = "control"
FORMAT = "netsieve study"
EXAMPLES = 3


class StudyFolder:
    """A folder that this run alone may write to. Get one from `claimed`."""

    def __init__(self, path: Path, n_nodes: int, manifest: dict[str, Any]) -> None:
        self.path, self.n_nodes, self.manifest = path, n_nodes, manifest

    @classmethod
    @contextmanager
    def claimed(
        cls, path: Path, network: Network, name: str, settings: Settings
    ) -> Iterator[StudyFolder]:
        """Lock `path` and start a study there, or take up the same study where it stopped."""
        from filelock import FileLock, Timeout

        arrays = archive.network_arrays(network)
        wanted = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "methods_version": METHODS_VERSION,
            "netsieve_version": netsieve.__version__,
            "name": name,
            "network_sha256": archive.fingerprint(arrays),
            "settings": asdict(settings),
            "samplers": [],
        }
        # Before the lock, which is a file, and again under it, when no other run can interfere.
        _agreeing_manifest(path, wanted)
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(path / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{path} is in use by another run; wait for it to end, or name another folder"
            ) from None
        with lock:
            folder = cls(path, network.n_nodes, _agreeing_manifest(path, wanted))
            if not (path / MANIFEST).exists():
                folder._write_manifest()
            try:
                archive.read_network(path / NETWORK)
            except archive.DamagedFile:
                with folder._saving():
                    archive.write_arrays(arrays, path / NETWORK)
            yield folder

    def add_samplers(self, names: Iterable[str]) -> None:
        """Record the samplers' order, which is that of the tables when the folder is loaded."""
        if new := [name for name in names if name not in self.manifest["samplers"]]:
            self.manifest["samplers"] += new
            self._write_manifest()

    def finished(self, draws: Iterable[Draw]) -> dict[Draw, Measurement]:
        """Those of `draws` that are stored and whole."""
        found = {}
        for draw in draws:
            with suppress(archive.DamagedFile):
                found[draw] = archive.read_measurement(_file(self.path, draw), self.n_nodes)
        return found

    def examples(self, samplers: Iterable[str]) -> Iterator[Measurement]:
        """A few stored replicates of each of these samplers, at whatever fraction."""
        for sampler in samplers:
            for file in sorted(self.path.glob(f"replicates/{_stem(sampler)}-*.npz"))[:EXAMPLES]:
                with suppress(archive.DamagedFile):
                    yield archive.read_measurement(file, self.n_nodes)

    def save(self, measurement: Measurement) -> None:
        """Store a measurement. Once this returns, it survives the end of the process."""
        with self._saving():
            arrays = archive.measurement_arrays(measurement)
            archive.write_arrays(arrays, _file(self.path, measurement.draw))

    def _write_manifest(self) -> None:
        with self._saving(), atomic_path(self.path / MANIFEST) as temporary:
            temporary.write_text(json.dumps(self.manifest, indent=2) + "\n", "utf-8")

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = "what was finished is saved, and the same command resumes"
            raise OSError(error.errno, f"{error.strerror}; {advice}", str(self.path)) from error


def load_study(folder: str | os.PathLike[str]) -> Study:
    """Every replicate that a study's folder holds, also while it runs or after it was stopped."""
    path = Path(folder).expanduser()
    manifest = _read_manifest(path)
    if manifest is None:
        raise InputError(f"{path} holds no study: it has no {MANIFEST}")
    if not _file(path, WHOLE).exists():
        raise InputError(f"the study in {path} has not measured the original yet; run it again")
    network = archive.read_network(path / NETWORK)
    files = [_file(path, WHOLE), *(path / "replicates").glob("[!.]*.npz")]
    original, *replicates = (archive.read_measurement(file, network.n_nodes) for file in files)
    place = {sampler: i for i, sampler in enumerate(manifest["samplers"])}

    def order(replicate: Measurement) -> tuple[int, float, int, str]:
        sampler, fraction, realization = replicate.draw
        return realization, fraction, place.get(sampler, len(place)), sampler

    return Study.of(
        manifest["name"],
        network,
        Settings(**manifest["settings"]),
        [original, *sorted(replicates, key=order)],
        manifest["netsieve_version"],
        load_study(path / CONTROL) if _file(path / CONTROL, WHOLE).exists() else None,
    )


def stored_seed(path: Path) -> int | None:
    """The seed of the study in `path`, if there is one."""
    manifest = _read_manifest(path)
    return None if manifest is None else manifest["settings"]["seed"]


def _read_manifest(path: Path) -> dict[str, Any] | None:
    """What the study in `path` says of itself, or None where there is no such file."""
    if not (path / MANIFEST).is_file():
        return None
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
        if not newer:
            Settings(**manifest["settings"])
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path / MANIFEST} is damaged or not netsieve's; name another folder"
        ) from None
    if newer:
        raise InputError(f"{path} was written by a newer netsieve; upgrade to open it")
    return manifest


def _agreeing_manifest(path: Path, wanted: dict[str, Any]) -> dict[str, Any]:
    """The manifest to go on with, unless `path` holds anything but the wanted study."""
    stored = _read_manifest(path)
    if stored is None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file; name a folder for the study")
        # Hidden files are left by a run killed at its start and by file managers.
        if any(path.glob("[!.]*")):
            raise InputError(f"{path} is not empty and holds no study; name a new or empty folder")
        return wanted
    if stored.get("network_sha256") != wanted["network_sha256"]:
        raise InputError(
            f"{path} holds a study of a different network ({stored.get('name')}); "
            "name another folder"
        )
    if stored.get("methods_version") != METHODS_VERSION:
        raise InputError(
            f"{path} was computed by netsieve {stored.get('netsieve_version')}, whose results "
            "differ from this version's; it still loads, but name another folder to compute"
        )
    changes = [
        f"{name} is {value}, not {wanted['settings'][name]}"
        for name, value in stored["settings"].items()
        if value != wanted["settings"][name]
    ]
    if changes:
        raise InputError(
            f"{path} holds a study with different settings ({'; '.join(changes)}); "
            "repeat them, or name another folder"
        )
    return stored


def _file(path: Path, draw: Draw) -> Path:
    if draw == WHOLE:
        return path / "original.npz"
    name = f"{_stem(draw.sampler)}-{draw.fraction!r}-{draw.realization:04}.npz"
    return path / "replicates" / name


def _stem(sampler: str) -> str:
    # A sampler's name may hold any text, and some file systems ignore letter case.
    readable = re.sub("[^a-z0-9]+", "_", sampler.lower())[:24]
    return f"{readable}-{hashlib.sha256(ascii(sampler).encode()).hexdigest()[:8]}"
