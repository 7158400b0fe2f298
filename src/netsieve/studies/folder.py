"""A study's folder: whose it is, and what it has finished."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeAlias

import netsieve
from netsieve.errors import InputError
from netsieve.io import atomic_path, remove_abandoned
from netsieve.network import Network
from netsieve.studies import archive, format1
from netsieve.studies.facts import WHOLE, Climb, Draw, Ladder, Measurement, Settings

FORMAT_VERSION = 2
# Raise this with any change to what a seed gives, so that no study mixes old and new replicates.
METHODS_VERSION = 2

MANIFEST = "study.json"
# Every other file can be computed again, so this one alone is kept twice.
SPARE_MANIFEST = "study.spare.json"
NETWORK = "network.npz"
FINDINGS = "findings.npz"
CONTROL = "control"
REPLICATES = "replicates"
LADDERS = "ladders"
FORMAT = "netsieve study"
EXAMPLES = 3

Manifest: TypeAlias = dict[str, Any]


class StudyFolder:
    """A folder that this run alone may write to. Get one from `claimed`."""

    def __init__(self, path: Path, n_nodes: int, manifest: Manifest) -> None:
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
            "functions": {},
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
            for part in (path, path / REPLICATES, path / LADDERS):
                remove_abandoned(part)
            folder.record()
            try:
                archive.read_network(path / NETWORK)
            except archive.DamagedFile:
                with folder.saving():
                    archive.write_arrays(arrays, path / NETWORK)
            yield folder

    def record(self, **changes: Any) -> None:
        """Bring both copies of the manifest up to date."""
        self.manifest |= changes
        text = (json.dumps(self.manifest, indent=2) + "\n").encode()
        for file in (self.path / MANIFEST, self.path / SPARE_MANIFEST):
            if not file.exists() or file.read_bytes() != text:
                with self.saving(), atomic_path(file) as temporary:
                    temporary.write_bytes(text)

    def add_samplers(self, names: Iterable[str]) -> None:
        """Record the samplers' order, which is that of the tables when the folder is loaded."""
        self.record(samplers=list(dict.fromkeys([*self.manifest["samplers"], *names])))

    def finished(self, keys: Iterable[Draw | Climb], against: str | None) -> dict[Any, Any]:
        """The results for `keys` that are stored whole, and compared with the groups `against`."""
        found = {}
        for key in keys:
            with suppress(archive.DamagedFile):
                result, compared_with = archive.read_result(file_of(self.path, key), self.n_nodes)
                if compared_with == against:
                    found[key] = result
        return found

    def examples(self, samplers: Iterable[str]) -> Iterator[Measurement]:
        """A few stored replicates of each of these samplers, at whatever fraction."""
        for sampler in samplers:
            for file in sorted(self.path.glob(f"{REPLICATES}/{_stem(sampler)}-*.npz"))[:EXAMPLES]:
                with suppress(archive.DamagedFile):
                    yield archive.read_result(file, self.n_nodes)[0]

    def save(self, result: Measurement | Ladder, against: str | None) -> None:
        """Store a result. Once this returns, it survives the end of the process."""
        key = result.climb if isinstance(result, Ladder) else result.draw
        with self.saving():
            archive.write_arrays(archive.result_arrays(result, against), file_of(self.path, key))

    def save_findings(self, findings: dict[str, Any]) -> None:
        """Store what follows from the design of a collected sample, in place of what did before."""
        archive.write_arrays(archive.about_arrays(findings), self.path / FINDINGS)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Let a failure to write, such as a full disk, say that nothing is lost."""
        try:
            yield
        except OSError as error:
            advice = "what was finished is saved, and the same command resumes"
            raise OSError(error.errno, f"{error.strerror}; {advice}", str(self.path)) from error


def stored_seed(path: Path) -> int | None:
    """The seed of the study in `path`, if there is one."""
    manifest = read_manifest(path)
    return None if manifest is None else manifest["settings"]["seed"]


def read_manifest(path: Path) -> Manifest | None:
    """What the study in `path` says of itself, or None where there is no such file."""
    files = [path / name for name in (MANIFEST, SPARE_MANIFEST) if (path / name).is_file()]
    for file in files:
        with suppress(json.JSONDecodeError, UnicodeError, LookupError, TypeError):
            manifest = json.loads(file.read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer netsieve; upgrade to open it")
            settings_of(manifest)
            if manifest.keys() >= {"name", "samplers", "netsieve_version"}:
                return manifest
    if files:
        raise InputError(f"{files[0]} is damaged or not netsieve's; name another folder")
    return None


def settings_of(manifest: Manifest) -> Settings:
    """The settings that a manifest of any format records."""
    stored = manifest["settings"]
    if manifest["format_version"] == 1:
        return format1.settings_of(stored)
    return Settings(**stored | {name: tuple(stored[name]) for name in ("properties", "tracked")})


def file_of(path: Path, key: Draw | Climb) -> Path:
    """Where the study in `path` keeps one result."""
    if isinstance(key, Climb):
        return path / LADDERS / f"{_stem(key.sampler)}-{key.realization:04}.npz"
    if key == WHOLE:
        return path / "original.npz"
    return path / REPLICATES / f"{_stem(key.sampler)}-{key.fraction!r}-{key.realization:04}.npz"


def _agreeing_manifest(path: Path, wanted: Manifest) -> Manifest:
    """The manifest to go on with, unless `path` holds anything but the wanted study."""
    stored = read_manifest(path)
    if stored is None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file; name a folder for the study")
        # Hidden files are left by a run killed at its start and by file managers.
        if any(path.glob("[!.]*")):
            raise InputError(f"{path} is not empty and holds no study; name a new or empty folder")
        return wanted
    if stored.get("methods_version") != METHODS_VERSION:
        raise InputError(
            f"{path} was computed by netsieve {stored.get('netsieve_version')}, whose results "
            "differ from this version's; it still loads, but name another folder to compute"
        )
    if stored.get("network_sha256") != wanted["network_sha256"]:
        raise InputError(
            f"{path} holds a study of a different network ({stored.get('name')}); "
            "name another folder"
        )
    changes = [
        _change(name, value, wanted["settings"][name])
        for name, value in asdict(settings_of(stored)).items()
        if value != wanted["settings"][name]
    ]
    if changes:
        raise InputError(
            f"{path} holds a study with different settings ({'; '.join(changes)}); "
            "repeat them, or name another folder"
        )
    return stored


def _change(name: str, stored: Any, wanted: Any) -> str:
    if name == "given":
        return "the groups given differ"
    if isinstance(stored, tuple):
        odd = [one for one in (*stored, *wanted) if (one in stored) != (one in wanted)]
        return f"{name} differ in {', '.join(odd[:5]) or 'order'}"
    return f"{name} is {stored}, not {wanted}"


def _stem(sampler: str) -> str:
    # A sampler's name may hold any text, and some file systems ignore letter case.
    readable = re.sub("[^a-z0-9]+", "_", sampler.lower())[:24]
    return f"{readable}-{hashlib.sha256(ascii(sampler).encode()).hexdigest()[:8]}"
