"""`netsieve estimate`: estimate a network from one sample of it."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from netsieve.cli.reading import NetworkFile, Reading, with_reading_options
from netsieve.cli.sample import record_path
from netsieve.cli.terminal import AsJson, Seed, show
from netsieve.errors import InputError


@with_reading_options
def estimate(
    file: NetworkFile,
    reading: Reading,
    sampler: Annotated[
        str | None,
        typer.Option(
            "--sampler",
            "-s",
            help="How FILE was drawn: nodes, rls, interactions, walk and so on. Not needed for "
            "a file from `netsieve sample -o`.",
        ),
    ] = None,
    nodes: Annotated[int | None, typer.Option(help="Number of nodes in the original.")] = None,
    fraction: Annotated[
        float | None, typer.Option(help="Share of the nodes, links or interactions drawn.")
    ] = None,
    degrees: Annotated[
        Path | None, typer.Option(help="A table of two columns: label and true degree.")
    ] = None,
    visits: Annotated[
        Path | None, typer.Option(help="A walk's visits, one label a line, in order.")
    ] = None,
    level: Annotated[float, typer.Option(help="Level of the intervals.")] = 0.95,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Estimate size, degrees and clustering from one sample."""
    from netsieve import estimates, sampling
    from netsieve.estimates.estimate import estimate_by_design
    from netsieve.estimates.record import recorded_design

    named = None if sampler is None else sampling.parse_sampler(sampler)
    network = reading.network(file)
    record = record_path(file)
    if record.is_file() and degrees is None and visits is None:
        try:
            design = recorded_design(network, json.loads(record.read_bytes()))
        except ValueError as error:
            raise InputError(
                f"{record}: {error}; delete it and describe {file} by options"
            ) from None
        result = estimate_by_design(network, design.amended(nodes, fraction), named, level, seed)
    else:
        known = set(map(str, network.labels.tolist()))
        result = estimates.estimate(
            network,
            sampler,
            n_nodes=nodes,
            fraction=fraction,
            degrees=None if degrees is None else _read_degrees(degrees, reading.encoding),
            visits=None if visits is None else _read_visits(visits, reading.encoding, known),
            level=level,
            rng=seed,
        )
    show(result, as_json=as_json)


def _read_rows(path: Path, encoding: str | None, separator: str | None) -> list[list[str]]:
    from netsieve.io import read

    table = read(path, casts=True, header=False, separator=separator, encoding=encoding)
    cells = list(map(str, table.labels[table.interactions.ends].tolist()))
    offsets = table.interactions.offsets
    bounds = range(0, len(cells) + 1, 2) if offsets is None else offsets.tolist()
    return [cells[start:stop] for start, stop in pairwise(bounds)]


def _read_degrees(path: Path, encoding: str | None) -> list[tuple[str, float]]:
    pairs = []
    for number, row in enumerate(_read_rows(path, encoding, None)):
        try:
            label, degree = row
            pairs.append((label, float(degree)))
        except ValueError:
            if number:  # The first row may name the columns.
                raise InputError(f"{path}: expected a label and a degree, not {row}") from None
    return pairs


def _read_visits(path: Path, encoding: str | None, known: set[str]) -> list[str]:
    labels = [row[0] for row in _read_rows(path, encoding, "tab")]
    # A title is no node. Were it a lost first visit, the rest would still be a walk.
    return labels[1:] if labels[0] not in known else labels
