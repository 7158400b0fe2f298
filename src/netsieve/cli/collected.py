"""Options for what the collector of a sample knows, which `estimate` and `study` share."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netsieve.cli.reading import Reading
from netsieve.errors import InputError

if TYPE_CHECKING:
    from netsieve.estimates import Design, Survey

Population = Annotated[int | None, typer.Option("--nodes", help="Number of nodes in the original.")]
DrawnFraction = Annotated[
    float | None, typer.Option(help="Share of the nodes, links or interactions that was drawn.")
]
DegreesFile = Annotated[
    Path | None, typer.Option("--degrees", help="A table of two columns: label and true degree.")
]
VisitsFile = Annotated[
    Path | None,
    typer.Option("--visits", help="A walk's steps or a crawl's order, one label a line."),
]
AttributeNames = Annotated[
    list[str] | None,
    typer.Option(
        "--attribute",
        help="An attribute whose mean or shares to estimate. It may be repeated.",
        show_default="all with numbers or few classes",
    ),
]

SURVEY_ROLES = ("id", "recruiter", "degree", "coupon", "coupons")
TABLE_OPTIONS = ("format", "header", "skip", "footer", "separator", "comments", "sheet", "encoding")


def record_path(sample_file: Path) -> Path:
    """The file beside a sample that says how it was drawn."""
    return Path(f"{sample_file.expanduser()}.design.json")


def read_design(
    file: Path,
    reading: Reading,
    sampler: str | None,
    *,
    nodes: int | None = None,
    fraction: float | None = None,
    degrees: Path | None = None,
    visits: Path | None = None,
    use_direction: bool | None = None,
    use_weights: bool = False,
) -> "Design":
    """The design of the sample in `file`, from its record or from what the user says."""
    from netsieve.estimates import design_for
    from netsieve.estimates.estimate import require_same_sampler
    from netsieve.estimates.record import recorded_design
    from netsieve.sampling import parse_sampler

    named = None if sampler is None else parse_sampler(sampler)
    record, told = record_path(file), degrees is not None or visits is not None
    if record.is_file() and not told:
        network = reading.network(file)
        try:
            design = recorded_design(network, json.loads(record.read_bytes()))
        except ValueError as error:
            raise InputError(
                f"{record}: {error}; delete it and describe {file} by options"
            ) from None
        require_same_sampler(design, named)
        return design.amended(nodes, fraction)
    is_survey = named is not None and named.name == "rds" and not told
    network = _read_survey(file, reading) if is_survey else reading.network(file)
    known = set(map(str, network.labels.tolist()))
    return design_for(
        network,
        sampler,
        n_nodes=nodes,
        fraction=fraction,
        degrees=None if degrees is None else _read_degrees(degrees, reading.encoding),
        visits=None if visits is None else _read_visits(visits, reading.encoding, known),
        use_direction=use_direction,
        use_weights=use_weights,
    )


def _read_survey(file: Path, reading: Reading) -> "Survey":
    from netsieve.estimates import read_survey

    given = asdict(reading)
    options: dict[str, Any] = {name: given[name] for name in TABLE_OPTIONS if given[name]}
    for part in reading.columns.split(",") if reading.columns else ():
        role, equals, name = (text.strip() for text in part.partition("="))
        if not equals or role not in SURVEY_ROLES:
            raise InputError(
                "name a survey's columns as in --columns id=ID,recruiter=BY,degree=SIZE, or with "
                f"coupon=OWN,coupons=C1+C2+C3 in place of the recruiter, not as in {part!r}"
            )
        options[role] = name.split("+") if role == "coupons" else name
    return read_survey(file, **options)


def _read_degrees(path: Path, encoding: str | None) -> list[tuple[str, float]]:
    from netsieve.io import read_columns

    pairs = []
    columns = read_columns(path, header=False, encoding=encoding).values()
    for number, row in enumerate(zip(*columns, strict=True)):
        try:
            label, degree = row
            pairs.append((label, float(degree)))
        except ValueError:
            if number:  # The first row may name the columns.
                raise InputError(f"{path}: expected a label and a degree, not {row}") from None
    return pairs


def _read_visits(path: Path, encoding: str | None, known: set[str]) -> list[str]:
    from netsieve.io import read_columns

    columns = read_columns(path, header=False, separator="tab", encoding=encoding)
    labels = [label for column in list(columns.values())[:1] for label in column.tolist()]
    # A title is no node. Were it a lost first visit, the rest would still be a walk.
    return labels[1:] if labels and labels[0] not in known else labels
