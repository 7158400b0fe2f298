"""`netsieve sample`: draw one sample of a network."""

import json
from pathlib import Path
from typing import Annotated

import typer

from netsieve.cli.collected import record_path
from netsieve.cli.reading import (
    NetworkFile,
    Reading,
    UseDirection,
    UseWeights,
    tell_ignored,
    with_reading_options,
)
from netsieve.cli.terminal import AsJson, Seed, show, tell


def _list_samplers(asked: bool) -> None:
    if asked:
        from netsieve.results import text_table
        from netsieve.sampling import SAMPLERS

        rows = [
            {
                "sampler": name,
                "picks": sampler.description,
                "options": " ".join(f"{k}={v or 'LABEL'}" for k, v in sampler.defaults.items()),
            }
            for name, sampler in SAMPLERS.items()
        ]
        print(text_table(rows))
        raise typer.Exit


@with_reading_options
def sample(
    file: NetworkFile,
    reading: Reading,
    sampler: Annotated[
        str, typer.Option("--sampler", "-s", help="A name, with options as in ffs:p=0.5.")
    ] = "rnd",
    fraction: Annotated[
        float | None, typer.Option(help="Share of the nodes to draw.", show_default="0.15")
    ] = None,
    size: Annotated[int | None, typer.Option(help="Number of nodes to draw.")] = None,
    use_direction: UseDirection = False,
    use_weights: UseWeights = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="File to write, in the format that its name shows. How it was drawn goes into "
            "OUTPUT.design.json, for `netsieve estimate`.",
            show_default="standard output",
        ),
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
    list_samplers: Annotated[
        bool,
        typer.Option("--list", is_eager=True, callback=_list_samplers, help="List the samplers."),
    ] = False,
) -> None:
    """Draw one sample of a network."""
    import numpy as np

    from netsieve import io, sampling
    from netsieve.estimates.record import record_of
    from netsieve.results import printable
    from netsieve.sampling.routes import Routes

    sampling.check_sampler(sampler)
    output = None if str(output) == "-" else output
    if output:
        io.output_format(output)
        io.check_output(output, inputs=[file, reading.attributes])
    network = reading.network(file)
    part = sampling.sample(
        network,
        sampler,
        fraction=fraction,
        size=size,
        use_direction=use_direction,
        use_weights=use_weights,
        rng=seed,
    )
    # An option that this sampler cannot follow is not offered.
    follows = sampling.SAMPLERS[sampling.parse_sampler(sampler).name].follows
    tell_ignored(
        network,
        use_direction=part.use_direction or (False if "direction" in follows else None),
        use_weights=part.use_weights if "weights" in follows else None,
    )
    if output:
        io.write(part, output)
        if output.expanduser().is_file():
            with io.atomic_path(record_path(output), inputs=[io.input_path(network)]) as path:
                path.write_text(json.dumps(record_of(part)))
    summary = (
        f"Drew {part.n_nodes:,} of {network.n_nodes:,} nodes and {part.n_links:,} of "
        f"{network.n_links:,} links by {part.sampler}, with seed {part.seed}."
    )
    if part.crawled is not None:
        summary += f" Of these nodes, {part.crawled.sum():,} were crawled."
    if part.forced_moves:
        summary += f" Times that the walk was stuck and moved on: {part.forced_moves:,}."
    if as_json:
        facts = (
            "sampler",
            "seed",
            "n_nodes",
            "n_links",
            "n_interactions",
            "forced_moves",
            "use_direction",
            "use_weights",
            "labels",
            "crawled",
        )
        routes = Routes(part, use_direction=part.use_direction)
        every = np.arange(part.n_nodes, dtype=np.int32)
        links = {} if output else {"links": part.labels[routes.links_among(every)]}
        show(
            {name: getattr(part, name) for name in facts} | {"output": output} | links, as_json=True
        )
    elif output:
        print(printable(f"{summary} Wrote {output}."))
    else:
        io.write(part, "-")
        tell(summary)
