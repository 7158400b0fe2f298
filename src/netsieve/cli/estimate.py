"""`netsieve estimate`: estimate a network from one sample of it."""

from typing import Annotated

import typer

from netsieve.cli.collected import (
    AttributeNames,
    DegreesFile,
    DrawnFraction,
    Population,
    VisitsFile,
    read_design,
)
from netsieve.cli.reading import NetworkFile, Reading, tell_ignored, with_reading_options
from netsieve.cli.terminal import AsJson, Seed, show


@with_reading_options
def estimate(
    file: NetworkFile,
    reading: Reading,
    sampler: Annotated[
        str | None,
        typer.Option(
            "--sampler",
            "-s",
            help="How FILE was drawn: nodes, bfs, walk and so on, or rds for a survey's table. "
            "Not needed for a file from `netsieve sample -o`.",
        ),
    ] = None,
    nodes: Population = None,
    fraction: DrawnFraction = None,
    degrees: DegreesFile = None,
    visits: VisitsFile = None,
    attribute: AttributeNames = None,
    use_direction: Annotated[
        bool | None,
        typer.Option(
            "--use-direction/--no-use-direction",
            help="Whether the collector could follow links only one way.",
            show_default="as the sample shows",
        ),
    ] = None,
    use_weights: Annotated[
        bool, typer.Option("--use-weights", help="The collector chose links by their weights.")
    ] = False,
    level: Annotated[float, typer.Option(help="Level of the intervals.")] = 0.95,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Estimate size, degrees, clustering and attributes from one sample."""
    from netsieve.estimates import Survey, estimate_by_design

    design = read_design(
        file,
        reading,
        sampler,
        nodes=nodes,
        fraction=fraction,
        degrees=degrees,
        visits=visits,
        use_direction=use_direction,
        use_weights=use_weights,
    )
    if not isinstance(design.network, Survey):
        tell_ignored(design.network)
    found = estimate_by_design(design, attributes=attribute, level=level, rng=seed, insist=True)
    show(found, as_json=as_json)
    if found.survey and found.survey.successive and not as_json:
        print(f"\n{found.survey}")
