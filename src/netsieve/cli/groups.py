"""`netsieve groups`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from netsieve.cli.reading import (
    NetworkFile,
    Reading,
    UseDirection,
    UseWeights,
    tell_ignored,
    with_reading_options,
)
from netsieve.cli.terminal import AsJson, Seed, Workers, progress_bars, show, tell
from netsieve.errors import InputError


def _published(text: str, default: float) -> Any:
    return typer.Option(help=f"Published protocol: {text}.", show_default=str(default))


@with_reading_options
def groups(
    file: NetworkFile,
    reading: Reading,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="Save the groups: .csv for a table of members, .gexf or .graphml for Gephi, "
            ".groups for nodegroups' two tables, .html for a page.",
        ),
    ] = None,
    given: Annotated[
        str | None,
        typer.Option(
            metavar="GROUPS",
            help="Test your own groups instead: a table of node and group, or a node attribute.",
        ),
    ] = None,
    compare: Annotated[
        str | None,
        typer.Option(
            metavar="ATTRIBUTE", help="Say what each group is made of, by this attribute."
        ),
    ] = None,
    use_direction: UseDirection = False,
    use_weights: UseWeights = False,
    protocol: Annotated[
        str, typer.Option(help="calibrated, or published for the paper's search and test.")
    ] = "calibrated",
    null: Annotated[
        str,
        typer.Option(
            help="What chance means: degrees (random graphs with the same degrees), random (with "
            "as many links), or none to keep what fails too."
        ),
    ] = "degrees",
    max_groups: Annotated[int | None, typer.Option(help="Stop after this many groups.")] = None,
    no_refine: Annotated[
        bool, typer.Option("--no-refine", help="Give the pairs that maximize W, as the paper does.")
    ] = False,
    effort: Annotated[float, typer.Option(help="Each unit above 1 adds a search.")] = 1.0,
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Visit nodes in random order, to see what varies.")
    ] = False,
    restarts: Annotated[int | None, _published("climbs a round", 2000)] = None,
    steps: Annotated[int | None, _published("most proposals a climb", 100_000)] = None,
    stop_window: Annotated[int | None, _published("proposals between notes of W", 1000)] = None,
    random_graphs: Annotated[int | None, _published("graphs in the null", 500)] = None,
    random_restarts: Annotated[int | None, _published("climbs on each of them", 10)] = None,
    percentile: Annotated[float | None, _published("the percentile to beat", 99)] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find a network's real communities, modules and mixtures, or test your own."""
    from netsieve.groups import PublishedSettings, assess_groups, extract_groups
    from netsieve.groups.composition import attribute_values
    from netsieve.io import check_output, groups_format, write_groups

    settings: dict[str, Any] = {
        "restarts": restarts,
        "steps": steps,
        "stop_window": stop_window,
        "random_graphs": random_graphs,
        "random_restarts": random_restarts,
        "percentile": percentile,
    }
    changed = {name: value for name, value in settings.items() if value is not None}
    searches = changed or max_groups or no_refine or shuffle or effort != 1
    if given is not None and (searches or protocol.lower() != "calibrated"):
        raise InputError("--given tests groups without a search, so it takes no search options")
    is_page = output is not None and output.suffix.lower() in (".html", ".htm")
    if output and not is_page:
        groups_format(output)
    check_output(output, inputs=[file, reading.attributes, reading.crawled, given])
    network = reading.network(file)
    uses = {"use_direction": use_direction, "use_weights": use_weights}
    tell_ignored(network, **uses)
    if compare is not None:
        attribute_values(network, compare)

    with progress_bars() as progress:
        found = (
            assess_groups(network, given, null=null, **uses)
            if given is not None
            else extract_groups(
                network,
                protocol=protocol,
                max_groups=max_groups,
                null=null,
                refine=False if no_refine else None,
                effort=effort,
                shuffle=shuffle,
                published=PublishedSettings(**changed) if changed else None,
                workers=workers,
                rng=seed,
                progress=progress,
                **uses,
            )
        )
    if output:
        if is_page:
            from netsieve.report.page import write_groups_page

            write_groups_page(found, network, output, attribute=compare)
        else:
            write_groups(found, output, network=network)
        tell(f"Saved the groups to {output}.")
    if compare is None:
        show(found, as_json=as_json)
    elif as_json:
        show(found.to_dict() | {"comparison": found.compare(compare)}, as_json=True)
    else:
        show(f"{found}\n\n{found.compare(compare)}", as_json=False)
