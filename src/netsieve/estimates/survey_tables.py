"""Read the table of a respondent-driven survey: one row a person."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve import io
from netsieve.compiled import Floats, Nodes
from netsieve.errors import InputError
from netsieve.estimates.attributes import is_missing
from netsieve.estimates.design import Design
from netsieve.network import Interactions, Network
from netsieve.network.labelled import attribute_array, label_array
from netsieve.sampling.catalog import Spec

# Headers in order of preference, without case, spaces or punctuation.
HEADERS = {
    "id": ("id", "respondent", "respondentid", "participant", "participantid", "subjectid"),
    "recruiter": ("recruiterid", "recruiter", "recruitedby", "referrer", "referrerid"),
    "degree": ("networksize", "degree", "netsize", "reporteddegree", "personalnetworksize"),
    "coupon": ("owncoupon", "coupon", "couponin", "redeemedcoupon", "couponredeemed", "couponr"),
}
HANDED_OUT = re.compile(r"coupon(out|given)?\d+")
# What software for these surveys adds to a table.
BOOKKEEPING = ("wave", "seed", "weights", "weight")
MISSING = ("", "na", "n/a", "nan", "null", "none", ".")
NOBODY = (*MISSING, "seed", "0", "-1")


class Survey(Network):
    """The people of a respondent-driven survey, with a link from each recruiter to each recruit.

    `read_survey` returns one. Nodes stand in the order of the table's rows, and the table's other
    columns are its `attributes`.

    Attributes
    ----------
    recruiters : ndarray
        The node number of each person's recruiter, and their own for a seed.
    reported_degrees : ndarray
        The number of contacts that each reported, or NaN.
    notes : tuple of str
        What was odd in the table, and how it was taken.

    Examples
    --------
    >>> import netsieve as ns
    >>> table = {"id": [1, 2, 3], "recruiter": [None, 1, 1], "degree": [5, 2, None]}
    >>> ns.read_survey(table).recruiters.tolist()
    [0, 0, 0]
    """

    def __init__(
        self,
        labels: Iterable[Any],
        recruiters: Nodes,
        reported_degrees: Floats,
        attributes: Mapping[str, NDArray[Any]],
        notes: tuple[str, ...] = (),
    ) -> None:
        recruits = np.flatnonzero(recruiters != np.arange(len(recruiters))).astype(np.int32)
        ends = np.column_stack((recruiters[recruits], recruits)).ravel()
        super().__init__(labels, Interactions(ends, directed=True), attributes=attributes)
        self.recruiters, self.reported_degrees, self.notes = recruiters, reported_degrees, notes


def read_survey(
    table: Any,
    *,
    id: str | None = None,
    recruiter: str | None = None,
    degree: str | None = None,
    coupon: str | None = None,
    coupons: Sequence[str] | None = None,
    **options: Any,
) -> Survey:
    """Read a respondent-driven survey.

    Each row is one person, with an id, a reported number of contacts, and either the recruiter's
    id or the coupon brought in and those handed out. Usual headers are recognized.

    Parameters
    ----------
    table : path, data frame or mapping of columns
        Rows should stand in the order of interview, which only the plots use.
    id, recruiter, degree : str, optional
        The names of these columns. A seed's recruiter is empty, ``seed``, 0, −1 or their own id.
    coupon : str, optional
        The column of the coupon that each person brought in.
    coupons : sequence of str, optional
        The columns of the coupons that each was given to hand out.
    **options
        How to read a file, as in `read`: `separator`, `sheet`, `skip`, `encoding` and so on.

    Returns
    -------
    Survey
        A network of who recruited whom, for `estimate`.

    References
    ----------
    Heckathorn, "Respondent-driven sampling: a new approach to the study of hidden populations",
    Social Problems 44 (1997).

    Examples
    --------
    >>> import netsieve as ns
    >>> table = {"id": ["ann", "bo"], "by": ["seed", "ann"], "degree": [5, 2], "ill": [0, 1]}
    >>> survey = ns.read_survey(table, recruiter="by")
    >>> survey.n_links, survey.attributes["ill"].tolist()
    (1, [0, 1])
    """
    if isinstance(table, Mapping):
        columns = {str(name): [_text(cell) for cell in cells] for name, cells in table.items()}
        if len(set(map(len, columns.values()))) > 1:
            raise InputError("the survey's columns differ in length")
    else:
        read = io.read_columns(table, **{"header": True} | options)
        columns = {name: [_text(cell) for cell in cells] for name, cells in read.items()}
        if next(iter(columns), "") in ("1", "Unnamed: 0") and id is None:
            del columns[next(iter(columns))]  # R and pandas save their row numbers with no header.
    ids = columns.pop(_column(columns, "id", id))
    number = _numbered(ids)
    degree = _column(columns, "degree", degree)
    reported = _degrees(degree, columns.pop(degree), ids)
    if recruiter or (not coupon and _usual_column(columns, "recruiter")):
        recruiters, notes = _by_ids(columns.pop(_column(columns, "recruiter", recruiter)), number)
    else:
        if not (coupon or _usual_column(columns, "coupon")):
            _column(columns, "recruiter", None)  # Raises, and asks for the recruiter.
        brought = columns.pop(_column(columns, "coupon", coupon))
        coupons = [coupons] if isinstance(coupons, str) else coupons
        names = coupons or [name for name in columns if HANDED_OUT.fullmatch(_bare(name))]
        names = names or [_column(columns, "coupons", None)]
        handed = [columns.pop(_column(columns, "coupons", name)) for name in names]
        recruiters, notes = _by_coupons(brought, handed)
    skipped = (*BOOKKEEPING, *(header for headers in HEADERS.values() for header in headers))
    attributes = {
        name: _typed(cells)
        for name, cells in columns.items()
        if _bare(name) not in skipped and not HANDED_OUT.fullmatch(_bare(name))
    }
    whole = all(re.fullmatch(r"0|-?[1-9]\d*", text) for text in ids)
    labels = label_array(map(int, ids) if whole else ids)
    _waves(recruiters, labels)
    return Survey(labels, recruiters, reported, attributes, notes)


def design_of_survey(survey: Survey, spec: Spec) -> Design:
    """The survey's design, with a degree for everyone."""
    reported, notes = survey.reported_degrees, list(survey.notes)
    usable = reported > 0
    design = Design(survey, spec, survey.labels, survey.graph, found_by=survey.recruiters)
    rows = np.arange(survey.n_nodes, dtype=np.int32)
    if (survey.recruiters > rows).any():
        rows = np.argsort(_waves(survey.recruiters, survey.labels), kind="stable").astype(np.int32)
        notes.append("Some recruits stand above their recruiter, so people are ordered by wave.")
    if not usable.any():
        return replace(design, visits=rows, notes=tuple(notes))
    median = np.median(reported[usable])
    degrees = np.ceil(np.where(usable, reported, median)).astype(np.int64)
    if not usable.all():
        notes.append(
            f"Degrees that are missing or 0 ({(~usable).sum():,}) count as the median, {median:g}."
        )
    if too_low := np.count_nonzero(degrees < survey.degrees):
        notes.append(
            f"Degrees below a person's own links in the survey ({too_low:,}) are raised to those."
        )
    degrees = np.maximum(degrees, survey.degrees)
    return replace(design, degrees=degrees, visits=rows, notes=tuple(notes))


def _text(cell: Any) -> str:
    """A cell's text. A column of whole numbers with a gap is often saved as 1.0, 2.0 and so on."""
    return "" if is_missing(cell) else re.sub(r"^(-?\d+)\.0$", r"\1", str(cell).strip())


def _bare(header: str) -> str:
    return re.sub(r"[\W_]", "", header).lower()


def _usual_column(columns: Mapping[str, Any], role: str) -> str | None:
    usual = HEADERS.get(role, ())
    return next((name for header in usual for name in columns if _bare(name) == header), None)


def _column(columns: Mapping[str, Any], role: str, name: str | None) -> str:
    found = _usual_column(columns, role) if name is None else name
    if found is None or found not in columns:
        wanted = f"for the {role}" if name is None else repr(name)
        raise InputError(
            f"the survey has no column {wanted}; name it with {role}= in read_survey, or "
            f"--columns {role}=NAME, among {', '.join(map(repr, columns))}"
        )
    return found


def _numbered(ids: list[str]) -> dict[str, int]:
    number: dict[str, int] = {}
    for row, text in enumerate(ids):
        if not text:
            raise InputError(f"person {row + 1:,} of the survey has no id")
        if number.setdefault(text, row) != row:
            raise InputError(f"the id {text!r} is in two rows of the survey")
    if not number:
        raise InputError("the survey has no rows")
    return number


def _degrees(name: str, cells: list[str], ids: list[str]) -> Floats:
    degrees = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if cell.lower() in MISSING:
            continue
        if not re.fullmatch(r"\d{1,9}(\.\d*)?(e\+?0?[0-8])?", cell):
            raise InputError(
                f"the {name} of {ids[row]!r} is {cell!r}; give a count, or leave it empty"
            )
        degrees[row] = float(cell)
    return degrees


def _by_ids(cells: list[str], number: dict[str, int]) -> tuple[Nodes, tuple[str, ...]]:
    recruiters = np.array([number.get(cell, row) for row, cell in enumerate(cells)], np.int32)
    strangers = [cell for cell in cells if cell not in number and cell.lower() not in NOBODY]
    if 2 * len(strangers) > len(cells):
        raise InputError(
            f"most recruiters, such as {strangers[0]!r}, are not among the survey's ids"
        )
    note = f"People whose recruiter is not in the table ({len(strangers):,}) count as seeds."
    return recruiters, (note,) * bool(strangers)


def _by_coupons(brought: list[str], handed: list[list[str]]) -> tuple[Nodes, tuple[str, ...]]:
    holders: dict[str, list[int]] = {}
    for row, cells in enumerate(zip(*handed, strict=True)):
        for cell in {cell for cell in cells if cell.lower() not in NOBODY}:
            holders.setdefault(cell, []).append(row)
    givers = [
        [one for one in holders.get(cell, ()) if one != row] for row, cell in enumerate(brought)
    ]
    unknown = sum(
        not found and cell.lower() not in NOBODY
        for found, cell in zip(givers, brought, strict=True)
    )
    if 2 * unknown > len(brought):
        raise InputError("most coupons that were brought in are not among those handed out")
    counts = {
        "People whose coupon nobody handed out ({:,}) count as seeds.": unknown,
        "Coupons that two people held ({:,}) count for the first.": sum(len(x) > 1 for x in givers),
    }
    recruiters = np.array(
        [found[0] if found else row for row, found in enumerate(givers)], np.int32
    )
    return recruiters, tuple(note.format(count) for note, count in counts.items() if count)


def _waves(recruiters: Nodes, labels: NDArray[Any]) -> Nodes:
    """Each person's number of steps from their seed, by doubling the steps taken at once."""
    is_recruit = recruiters != np.arange(len(recruiters))
    waves, above = is_recruit.astype(np.int64), recruiters
    for _ in range(len(recruiters).bit_length()):
        waves, above = waves + waves[above], above[above]
    for person in labels[above[is_recruit[above]][:1]].tolist():
        raise InputError(f"the recruiters run in a circle through {person!r}")
    return waves


def _typed(cells: list[str]) -> NDArray[Any]:
    """Numbers or text. "None" and "." may be answers, so they are missing only among numbers."""
    # Python reads the band 18_24 as the number 1824.
    for kind in () if any("_" in cell for cell in cells) else (int, float):
        try:
            return attribute_array(
                None if cell.lower() in MISSING else kind(cell) for cell in cells
            )
        except ValueError:
            continue
    return attribute_array(None if cell in ("", "NA") else cell for cell in cells)
