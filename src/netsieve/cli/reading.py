"""The FILE argument and the reading options that commands share.

A command takes `file: NetworkFile` and `reading: Reading`, is decorated with
`with_reading_options`, and calls `reading.network(file)`.
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netsieve.cli.terminal import tell

if TYPE_CHECKING:
    from netsieve.network import Network

_FILE = typer.Argument(metavar="FILE", help="A network file, or - for standard input.")
NetworkFile = Annotated[Path, _FILE]
OptionalNetworkFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help=_FILE.help, show_default=False)
]
UseDirection = Annotated[
    bool, typer.Option("--use-direction", help="Follow the direction of the links.")
]
UseWeights = Annotated[
    bool, typer.Option("--use-weights", help="Use the links' weights; repeats add up.")
]


def tell_ignored(
    network: "Network", *, use_direction: bool | None = None, use_weights: bool | None = None
) -> None:
    """Say in one line what a command leaves aside. The options are those of `ignored_line`."""
    from netsieve.io import ignored_line

    if line := ignored_line(network, use_direction=use_direction, use_weights=use_weights):
        tell(line)


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


@dataclass(frozen=True)
class Reading:
    """How to read FILE: the options of `netsieve.read`."""

    format: Annotated[
        str | None,
        _option(
            "Format of FILE: edgelist, csv, xlsx, parquet, adjacency, incidence, adjlist, pajek, "
            "gml, graphml, gexf, json, sif, dl, mtx or metis."
        ),
    ] = None
    columns: Annotated[
        str | None,
        _option("Columns to read, by name or from 1: '2,3' or 'source=2,target=3,time=1'."),
    ] = None
    directed: Annotated[
        bool | None, _option("Overrule what FILE says of direction.", "--directed/--undirected")
    ] = None
    casts: Annotated[
        bool, _option("Each line is one interaction among any number of nodes.", "--casts")
    ] = False
    header: Annotated[
        bool | None, _option("Whether the first row names the columns.", "--header/--no-header")
    ] = None
    skip: Annotated[int, _option("Lines to skip at the top of FILE.")] = 0
    footer: Annotated[int | None, _option("Rows to skip at the bottom of FILE.")] = None
    separator: Annotated[str | None, _option("One character, 'tab' or 'space'.")] = None
    comments: Annotated[str | None, _option("Characters that start a comment line.")] = None
    decimal: Annotated[str | None, _option("The decimal mark, '.' or ','.")] = None
    sheet: Annotated[str | None, _option("The sheet of a workbook.")] = None
    encoding: Annotated[str | None, _option("Encoding of FILE, if not UTF-8.")] = None
    two_mode: Annotated[
        bool | None,
        _option(
            "Sources and targets, rows and columns, or members and casts are two kinds of node.",
            "--two-mode/--no-two-mode",
        ),
    ] = None
    attributes: Annotated[
        Path | None,
        _option("A table with a row for each node: its label and attributes.", metavar="FILE"),
    ] = None
    crawled: Annotated[
        str | None,
        _option(
            "The nodes whose links were all recorded: a file with one label a line, or 'sources' "
            "for those in the first column.",
            metavar="FILE",
        ),
    ] = None

    def network(self, file: Path) -> "Network":
        """The network in `file`."""
        from netsieve.io import read

        return read(file, **asdict(self))


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `reading` parameter to Typer as one option for each of its fields."""
    options = inspect.signature(Reading).parameters
    own = inspect.signature(command, eval_str=True).parameters
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*own.values(), *options.values())
        if parameter.name != "reading"
    ]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        reading = Reading(**{name: given.pop(name) for name in options})
        command(reading=reading, **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
