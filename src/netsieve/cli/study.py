"""`netsieve study`: the main job."""

from pathlib import Path
from typing import Annotated

import typer

from netsieve.cli.collected import DegreesFile, Population, VisitsFile, read_design
from netsieve.cli.reading import (
    OptionalNetworkFile,
    Reading,
    UseDirection,
    UseWeights,
    tell_ignored,
    with_reading_options,
)
from netsieve.cli.terminal import AsJson, Seed, Workers, progress_bars, show, tell
from netsieve.errors import InputError


@with_reading_options
def study(
    file: OptionalNetworkFile = None,
    *,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Folder to save in, and resume from."),
    ] = None,
    realizations: Annotated[int, typer.Option(help="Samples for each sampler and fraction.")] = 100,
    samplers: Annotated[
        str, typer.Option(help="Samplers, such as rnd,bfs,ffs:p=0.5.")
    ] = "rnd,rls,rli,bfs,ffs,exs",
    fractions: Annotated[
        str | None,
        typer.Option(
            "--fractions",
            "--fraction",
            help="Shares of nodes, such as 0.05,0.15. With --sampled-by, the share that was drawn.",
            show_default="0.15",
        ),
    ] = None,
    curve: Annotated[bool, typer.Option(help="Tell how large a sample is enough.")] = True,
    finder: Annotated[
        str | None,
        typer.Option(help="Find groups with leiden, infomap or louvain.", show_default="netsieve"),
    ] = None,
    groups: Annotated[
        str | None,
        typer.Option(
            "--groups",
            "--given",
            metavar="GROUPS",
            help="Study your own groups: a file of them, or an attribute's name.",
        ),
    ] = None,
    protocol: Annotated[str, typer.Option(help="calibrated or published.")] = "calibrated",
    null: Annotated[
        str, typer.Option(help="What a group must beat: degrees, random, growth or none.")
    ] = "degrees",
    max_groups: Annotated[int | None, typer.Option(help="Most groups for each network.")] = None,
    refine: Annotated[
        bool | None, typer.Option(help="Read each group's shape.", show_default="if calibrated")
    ] = None,
    effort: Annotated[float, typer.Option(help="How hard to search for groups.")] = 1.0,
    use_direction: UseDirection = False,
    use_weights: UseWeights = False,
    properties: Annotated[bool, typer.Option(help="Measure more than groups.")] = True,
    track: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ATTRIBUTE",
            help="Measure this attribute's shares and homophily. May be repeated.",
        ),
    ] = None,
    control: Annotated[
        bool, typer.Option("--control", help="Repeat the study on a rewiring with equal degrees.")
    ] = False,
    sampled_by: Annotated[
        str | None,
        typer.Option(
            metavar="SAMPLER",
            help="FILE is one sample, drawn this way. Tell what it says of its original.",
        ),
    ] = None,
    nodes: Population = None,
    degrees: DegreesFile = None,
    visits: VisitsFile = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    workers: Workers = None,
    seed: Seed = None,
    as_json: AsJson = False,
    reading: Reading,
) -> None:
    """Tell which groups of a network are real, and what sampling does to it.

    With no FILE, study a built-in network with planted communities and modules. The same command
    resumes a study that was stopped.
    """
    import netsieve
    from netsieve.estimates import Survey
    from netsieve.io import check_output

    check_output(output, folder=True)
    shares = None if fractions is None else _numbers(fractions)
    network = design = None
    if sampled_by is not None:
        if file is None:
            raise InputError("--sampled-by needs the FILE that holds the sample")
        design = read_design(
            file,
            reading,
            sampled_by,
            nodes=nodes,
            fraction=shares[0] if shares else None,
            degrees=degrees,
            visits=visits,
            use_direction=use_direction or None,
            use_weights=use_weights,
        )
        network = design.network
    elif nodes or degrees or visits:
        raise InputError(
            "--nodes, --degrees and --visits describe a sample; name its sampler with --sampled-by"
        )
    elif file is not None:
        network = reading.network(file)
    # A survey's links run from recruiter to recruit, which no option could use.
    if network is not None and not isinstance(network, Survey):
        tell_ignored(network, use_direction=use_direction, use_weights=use_weights)
    try:
        with progress_bars() as progress:
            result = netsieve.study(
                network,
                samplers=samplers,
                realizations=realizations,
                fractions=shares,
                curve=curve,
                finder=finder,
                groups=groups,
                protocol=protocol,
                null=null,
                max_groups=max_groups,
                refine=refine,
                effort=effort,
                use_direction=use_direction,
                use_weights=use_weights,
                properties=properties,
                track=track,
                control=control,
                sampled_by=design,
                folder=output,
                name=file.name if file else None,
                workers=workers,
                client=scheduler,
                rng=seed,
                progress=progress,
            )
    except KeyboardInterrupt:
        tell("Stopped. The same command resumes." if output else "Stopped.")
        raise
    show(result, as_json=as_json)
    tell(
        f"Saved in {output}; open {output / 'report.html'}."
        if output
        else "Not saved; -o DIR keeps the study and writes its report."
    )


def _numbers(fractions: str) -> list[float]:
    try:
        return [float(part) for part in fractions.split(",")]
    except ValueError:
        raise InputError(
            f"fractions must be numbers such as 0.05,0.15, not {fractions!r}"
        ) from None
