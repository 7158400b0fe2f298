"""A network or a measurement as one NumPy archive, without pickle."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io import atomic_path
from netsieve.network import Interactions, Network
from netsieve.studies.facts import Draw, Measurement, PackedGroups

Arrays: TypeAlias = dict[str, NDArray[Any]]


class DamagedFile(InputError):
    """A file of a study that cannot be read back."""


def network_arrays(network: Network) -> Arrays:
    """What is stored of a network. A label that JSON cannot hold is stored as its text."""
    recorded = network.interactions
    about: dict[str, Any] = {"directed": bool(recorded.directed)}
    arrays = {"ends": recorded.ends, "offsets": recorded.offsets, "weights": recorded.weights}
    if network.labels.dtype == object:
        about["labels"] = network.labels.tolist()
    else:
        arrays["labels"] = network.labels
    present = {name: array for name, array in arrays.items() if array is not None}
    return present | {"about": _as_bytes(about)}


def fingerprint(arrays: Arrays) -> str:
    """The SHA-256 of some arrays, with their names and sizes."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.nbytes}\n".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def measurement_arrays(measurement: Measurement) -> Arrays:
    """What is stored of a sample or of the original."""
    groups = measurement.groups
    about = {
        "draw": measurement.draw._asdict(),
        "n_links": measurement.n_links,
        "seed": groups.seed,
        "stopped": groups.stopped,
        "properties": measurement.properties,
    }
    arrays = {"nodes": measurement.nodes, "evidence": groups.evidence, "members": groups.members}
    return {**arrays, "about": _as_bytes(about)}


def write_arrays(arrays: Arrays, path: Path) -> None:
    """Write an .npz file, whole or not at all, at the fastest level of compression."""
    with (
        atomic_path(path) as temporary,
        ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_network(path: Path) -> Network:
    """The network that `network_arrays` stored."""
    with _opened(path) as (arrays, about):
        labels = arrays["labels"] if "labels" in arrays else map(_hashable, about["labels"])
        recorded = arrays["ends"], arrays.get("offsets"), about["directed"], arrays.get("weights")
        return Network(labels, Interactions(*recorded))


def read_measurement(path: Path, n_nodes: int) -> Measurement:
    """The measurement that `measurement_arrays` stored, of a network with `n_nodes` nodes."""
    with _opened(path) as (arrays, about):
        nodes, members = arrays["nodes"], arrays["members"]
        # Sparse products do not check bounds.
        if any(((numbers < 0) | (numbers >= n_nodes)).any() for numbers in (nodes, members)):
            raise ValueError("it names nodes that the network lacks")
        groups = PackedGroups(arrays["evidence"], members, about["seed"], about["stopped"])
        draw = Draw(**about["draw"])
        return Measurement(draw, nodes, about["n_links"], groups, about["properties"])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Arrays, dict[str, Any]]]:
    try:
        with ZipFile(path) as archive:
            # Each member is read whole, so that its checksum is tested before NumPy parses it.
            arrays = {
                Path(name).stem: np.load(BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
        yield arrays, json.loads(arrays["about"].tobytes())
    except (BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError, zlib.error) as error:
        raise DamagedFile(
            f"{path} is missing or damaged ({error}); run the study again to restore it"
        ) from None


def _as_bytes(about: dict[str, Any]) -> NDArray[np.uint8]:
    def fallback(value: object) -> object:
        return value.item() if isinstance(value, np.number | np.bool_) else str(value)

    return np.frombuffer(json.dumps(about, default=fallback).encode(), np.uint8)


def _hashable(label: Any) -> Any:
    return tuple(map(_hashable, label)) if isinstance(label, list) else label
