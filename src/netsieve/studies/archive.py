"""A network, a measurement or a ladder as one NumPy archive, without pickle."""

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
from netsieve.groups.pairs import Pairs
from netsieve.io import atomic_path
from netsieve.network import Interactions, Network, attribute_array
from netsieve.studies import format1
from netsieve.studies.facts import Climb, Draw, Ladder, Matching, Measurement
from netsieve.studies.packed import PackedGroups, Provenance

Arrays: TypeAlias = dict[str, NDArray[Any]]


class DamagedFile(InputError):
    """A file of a study that cannot be read back."""


def network_arrays(network: Network) -> Arrays:
    """What is stored of a network. A label or value that JSON cannot hold is stored as text."""
    recorded = network.interactions
    about: dict[str, Any] = {
        "directed": bool(recorded.directed),
        "weights_declared": bool(recorded.weights_declared),
        "attributes": {str(name): values.tolist() for name, values in network.attributes.items()},
    }
    arrays: dict[str, Any] = {
        "ends": recorded.ends,
        "offsets": recorded.offsets,
        "weights": recorded.weights,
    }
    arrays |= {"undirected_rows": recorded.undirected_rows}
    arrays |= {"modes": network.modes, "crawled": network.crawled}
    if network.labels.dtype == object:
        about["labels"] = network.labels.tolist()
    else:
        arrays["labels"] = network.labels
    present = {name: array for name, array in arrays.items() if array is not None}
    return present | about_arrays(about)


def fingerprint(arrays: Arrays) -> str:
    """The SHA-256 of some arrays, with their names and sizes."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.nbytes}\n".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def result_arrays(result: Measurement | Ladder, against: str | None) -> Arrays:
    """What is stored of a result. `against` names the groups that it was compared with."""
    if isinstance(result, Ladder):
        about: dict[str, Any] = {"climb": result.climb._asdict(), "against": against}
        arrays = {name: getattr(result, name) for name in ("fractions", "n_nodes", "seen")}
        return arrays | about_arrays(about)
    groups = result.groups
    about = {
        "draw": result.draw._asdict(),
        "against": against,
        "n_links": result.n_links,
        "provenance": groups.provenance._asdict(),
        "names": result.names,
        "properties": result.properties,
    }
    offsets, members, roles = groups.pairs
    arrays = {"groups": groups.records, "offsets": offsets, "members": members}
    arrays |= {"roles": roles.astype(np.int8), "log_odds": np.asarray(groups.log_odds)}
    arrays |= result.matching._asdict() if result.matching else {}
    return arrays | {"nodes": result.nodes} | about_arrays(about)


def about_arrays(about: dict[str, Any]) -> Arrays:
    """What is stored of values that JSON holds."""
    return {"about": _as_bytes(about)}


def read_about(path: Path) -> dict[str, Any]:
    """The values that `about_arrays` stored."""
    with _opened(path) as (_, about):
        return about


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
        recorded = Interactions(
            arrays["ends"],
            arrays.get("offsets"),
            about["directed"],
            arrays.get("weights"),
            undirected_rows=arrays.get("undirected_rows"),
            # In format 1 no weight removed a link.
            weights_declared=about.get("weights_declared", False),
        )
        attributes = {
            name: attribute_array(map(_hashable, values))
            for name, values in about.get("attributes", {}).items()
        }
        flags = {name: arrays.get(name) for name in ("modes", "crawled")}
        return Network(labels, recorded, attributes=attributes, **flags)


def read_result(path: Path, n_nodes: int) -> tuple[Any, str | None]:
    """The result and `against` that `result_arrays` stored, for a network of `n_nodes` nodes."""
    with _opened(path) as (arrays, about):
        if "climb" in about:
            rungs = arrays["fractions"], arrays["n_nodes"], arrays["seen"]
            return Ladder(Climb(**about["climb"]), *rungs), about["against"]
        nodes, members = arrays["nodes"], arrays["members"]
        # Kernels and sparse products do not check bounds.
        if any(((numbers < 0) | (numbers >= n_nodes)).any() for numbers in (nodes, members)):
            raise ValueError("it names nodes that the network lacks")
        groups = (_packed_groups if "groups" in arrays else format1.packed_groups)(arrays, about)
        compared = (
            Matching(*map(arrays.__getitem__, Matching._fields)) if "seen" in arrays else None
        )
        facts = nodes, about["n_links"], groups, about["properties"], compared, about.get("names")
        return Measurement(Draw(**about["draw"]), *facts), about.get("against")


def _packed_groups(arrays: Arrays, about: dict[str, Any]) -> PackedGroups:
    pairs = Pairs(arrays["offsets"], arrays["members"], arrays["roles"].astype(np.int32))
    provenance = Provenance(
        **{name: _hashable(value) for name, value in about["provenance"].items()}
    )
    return PackedGroups(arrays["groups"], pairs, arrays["log_odds"], provenance)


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
