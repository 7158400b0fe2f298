"""The nine networks of the two papers, by name. Each stays under its makers' terms."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from netsieve.errors import InputError, require_choice
from netsieve.io import atomic_path, check_output, read
from netsieve.network import Network

__all__ = ["DATASETS", "Dataset", "cache_folder", "load"]

TIMEOUT_SECONDS = 30
_SNAP = "https://snap.stanford.edu/data/"


@dataclass(frozen=True)
class Dataset:
    """Where a network is published, whom to credit, and the counts that a sound copy has.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.datasets.DATASETS["collab"].file_name
    'ca-HepTh.txt.gz'
    """

    url: str
    credit: str
    n_nodes: int
    n_links: int
    casts: bool = False
    other_names: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        """The name of the publisher's file."""
        return self.url.rpartition("/")[2]


_GRAPH_EVOLUTION = "Leskovec, Kleinberg and Faloutsos; SNAP"
DATASETS = {
    "collab": Dataset(f"{_SNAP}ca-HepTh.txt.gz", _GRAPH_EVOLUTION, 9_877, 25_973),
    "pgp": Dataset(
        "http://deim.urv.cat/~alexandre.arenas/data/xarxes/PGP.zip",
        "Boguñá, Pastor-Satorras, Díaz-Guilera and Arenas",
        10_680,
        24_316,
        other_names=("pgp.net", "PGPgiantcompo.net", "pgp.graph", "PGPgiantcompo.graph"),
    ),
    "p2p": Dataset(
        f"{_SNAP}p2p-Gnutella06.txt.gz", "Ripeanu, Foster and Iamnitchi; SNAP", 8_717, 31_525
    ),
    "citation": Dataset(
        f"{_SNAP}cit-HepTh.txt.gz", "Gehrke, Ginsparg and Kleinberg; SNAP", 27_770, 352_285
    ),
    "notredame": Dataset(
        f"{_SNAP}web-NotreDame.txt.gz", "Albert, Jeong and Barabási; SNAP", 325_729, 1_090_108
    ),
    "enron": Dataset(f"{_SNAP}email-Enron.txt.gz", "Klimt and Yang; SNAP", 36_692, 183_831),
    "wiki-vote": Dataset(
        f"{_SNAP}wiki-Vote.txt.gz", "Leskovec, Huttenlocher and Kleinberg; SNAP", 7_115, 100_762
    ),
    "facebook": Dataset(
        f"{_SNAP}facebook_combined.txt.gz", "McAuley and Leskovec; SNAP", 4_039, 88_234
    ),
    "actors": Dataset(
        "http://www3.nd.edu/~networks/resources/actor/actor.dat.gz",
        "Barabási and Albert",
        383_640,
        15_038_083,
        casts=True,
    ),
}


def load(name: str, *, folder: str | os.PathLike[str] | None = None) -> Network:
    """One of the papers' networks, checked by its numbers of nodes and links.

    Parameters
    ----------
    name
        collab, pgp, p2p, citation, notredame, enron, wiki-vote, facebook or actors.
    folder
        Take the file from this folder, or from one just inside it, and download nothing. By
        default the file is downloaded from its publisher into `cache_folder()` on first use.

    Returns
    -------
    Network
        `DATASETS` says whom to credit for it.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.datasets.load("collab").n_nodes  # doctest: +SKIP
    9877
    """
    name = require_choice("name", name, DATASETS)
    dataset = DATASETS[name]
    place = cache_folder() if folder is None else Path(folder).expanduser()
    file = _find(dataset, place)
    if file is None and folder is not None:
        raise InputError(f"{name} is not in {place}. {_advice(dataset, place)}")
    return _checked(name, file or _download(name, place))


def cache_folder() -> Path:
    """Where downloads are kept.

    Returns
    -------
    pathlib.Path
        NETSIEVE_CACHE if it is set, and otherwise a folder in the user's cache.

    Examples
    --------
    >>> import netsieve as ns
    >>> downloaded = sorted(ns.datasets.cache_folder().glob("*.gz"))
    """
    if named := os.environ.get("NETSIEVE_CACHE"):
        return Path(named).expanduser()
    import pooch

    return Path(pooch.os_cache("netsieve"))


def _find(dataset: Dataset, folder: Path) -> Path | None:
    # Browsers unpack downloads, and the unpacked names differ in letter case.
    names = (dataset.file_name, dataset.file_name.removesuffix(".gz"), *dataset.other_names)
    files = {file.name.lower(): file for file in (*folder.glob("*/*"), *folder.glob("*"))}
    found = (files[name.lower()] for name in names if name.lower() in files)
    return next((file for file in found if file.is_file()), None)


def _checked(name: str, file: Path) -> Network:
    dataset = DATASETS[name]
    network = read(file, casts=dataset.casts)
    if (network.n_nodes, network.n_links) != (dataset.n_nodes, dataset.n_links):
        raise InputError(
            f"{file} has {network.n_nodes:,} nodes and {network.n_links:,} links, but {name} has "
            f"{dataset.n_nodes:,} and {dataset.n_links:,}; replace it with {dataset.url}"
        )
    return network


def _download(name: str, folder: Path) -> Path:
    """Fetch a file into `folder`, which it enters only once it has passed its check."""
    import pooch

    dataset = DATASETS[name]
    try:
        check_output(folder, folder=True)
    except InputError as error:
        raise InputError(
            f"could not download {name} ({error}). {_advice(dataset, folder)}"
        ) from None
    try:
        with atomic_path(folder / dataset.file_name) as fetched:
            pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(dataset.url, str(fetched), None)
            _checked(name, fetched)
        return folder / dataset.file_name
    except InputError:
        cause = "what arrived is not that network"
    except OSError as error:  # The errors of `requests` are among these.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
    raise InputError(f"could not download {name} ({cause}). {_advice(dataset, folder)}")


def _advice(dataset: Dataset, folder: Path) -> str:
    return f"Get {dataset.url} and save it as {folder / dataset.file_name}"
