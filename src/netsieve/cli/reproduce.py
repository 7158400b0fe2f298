"""`netsieve reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from netsieve.cli.terminal import AsJson, Seed, Workers, progress_bars, show, tell


def reproduce(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Folder to save in, and resume from."),
    ] = Path("reproduction"),
    protocol: Annotated[
        str,
        typer.Option(
            help="calibrated (the default finder), strong (a strong search for the paper's "
            "score) or published (the paper's own search)."
        ),
    ] = "calibrated",
    realizations: Annotated[int, typer.Option(help="Samples for each network and sampler.")] = 100,
    networks: Annotated[
        str | None,
        typer.Option(
            help="Some of collab, pgp, p2p, citation, notredame, actors, enron, wiki-vote, "
            "facebook and simulations, separated by commas.",
            show_default="all",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Folder with the networks.", show_default="download"),
    ] = None,
    workers: Workers = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Redo the tables and figures of both papers."""
    from netsieve.api import reproduce as papers

    with progress_bars() as progress:
        result = papers.reproduce(
            output,
            protocol=protocol,
            realizations=realizations,
            networks=papers.PARTS if networks is None else networks,
            data=data,
            workers=workers,
            rng=seed,
            progress=progress,
        )
    show(result, as_json=as_json)
    tell(f"Saved in {output}; open {output / result.protocol / 'report.html'}.")
