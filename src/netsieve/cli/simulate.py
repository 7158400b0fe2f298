"""`netsieve simulate`: grow a network by the edge-growth model."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

from netsieve.cli.terminal import AsJson, Seed, progress_bars, show, tell
from netsieve.errors import InputError, require_count

# Links are streamed in little memory. What needs the whole network has lower limits.
MOST_ENDS_HELD, MOST_ENDS_AS_JSON = 200_000_000, 10_000_000


def simulate(
    alpha: Annotated[
        float, typer.Option(help="Below 1. If above 0, the degrees have exponent 1 + alpha.")
    ] = 0.67,
    theta: Annotated[
        float | None, typer.Option(help="Above -alpha: the pull of new nodes.", show_default="1")
    ] = None,
    population: Annotated[
        int | None, typer.Option(help="With alpha below 0, the number of nodes, in place of theta.")
    ] = None,
    interactions: Annotated[
        int,
        typer.Option(
            "--interactions",
            "--links",
            "-n",
            help="Number of interactions: up to a billion links if streamed.",
        ),
    ] = 10_000,
    size: Annotated[int, typer.Option(help="Ends of each interaction.")] = 2,
    directed: Annotated[bool, typer.Option("--directed", help="Give links a direction.")] = False,
    simple: Annotated[bool, typer.Option("--simple", help="Drop loops, merge repeats.")] = False,
    start: Annotated[Path | None, typer.Option(help="A network file to go on from.")] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="File to write, or - for standard output.")
    ] = Path("-"),
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Grow a network by the edge-growth model of Crane and Dempsey."""
    from netsieve import io
    from netsieve.growth import simulate_growth, stream_growth
    from netsieve.growth.simulate import LARGEST_SIZE
    from netsieve.growth.urn import MAX_ENDS
    from netsieve.streams import seed_from

    if population is not None:
        if theta is not None or alpha >= 0:
            raise InputError("--population needs --alpha below 0, and takes the place of --theta")
        theta = -alpha * require_count("--population", population)
    elif theta is None and alpha < 0:
        raise InputError("with --alpha below 0, give the number of nodes as --population")
    theta = 1.0 if theta is None else theta
    seed, to_terminal = seed_from(seed), str(output) == "-"
    streams = io.output_format(output) in ("edgelist", "csv")
    streams = streams and not (simple or start or (as_json and to_terminal))
    most = MOST_ENDS_AS_JSON if as_json and to_terminal else MOST_ENDS_HELD
    size = require_count("--size", size, most=LARGEST_SIZE)
    require_count("--interactions", interactions, most=(MAX_ENDS if streams else most) // size)
    io.check_output(output, inputs=[start])
    if directed and size != 2:
        raise InputError("--directed needs interactions with two ends; leave out --size")
    summary: dict[str, Any] = {"alpha": alpha, "theta": theta, "seed": seed}

    if streams:
        pieces = stream_growth(alpha, theta, interactions, size=size, rng=seed)
        summary |= {"n_nodes": 0, "n_interactions": 0}
        with progress_bars() as progress:

            def counted(piece: Any) -> Any:
                summary["n_nodes"] = max(summary["n_nodes"], int(piece.max()) + 1)
                summary["n_interactions"] += len(piece)
                progress("Interactions", summary["n_interactions"], interactions)
                return piece

            io.write_chunks(map(counted, pieces), output, directed=directed)
    else:
        network = simulate_growth(
            alpha,
            theta,
            interactions,
            size=size,
            directed=directed or None,
            simple=simple,
            start=io.read(start) if start else None,
            rng=seed,
        )
        summary |= {"n_nodes": network.n_nodes, "n_interactions": network.n_interactions}
        if as_json and to_terminal:
            ends, offsets = network.labels[network.interactions.ends], network.interactions.offsets
            summary["interactions"] = (
                ends.reshape(-1, 2)
                if offsets is None
                else [ends[a:b] for a, b in pairwise(offsets)]
            )
        else:
            io.write(network, output)

    if as_json:
        show(summary | {"output": None if to_terminal else output}, as_json=True)
    else:
        kind = "links" if simple else "interactions"
        tell(f"{summary['n_interactions']:,} {kind} on {summary['n_nodes']:,} nodes; seed {seed}.")
