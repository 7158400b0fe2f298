"""A study's tables as CSV files."""

import json
from pathlib import Path

from netsieve.io import write_table
from netsieve.results import plain
from netsieve.studies.folder import CONTROL
from netsieve.studies.result import Study
from netsieve.studies.single import SampleStudy

TABLES = (
    *("summary", "curve", "enough", "measurements", "distortions"),
    *("fits", "residuals", "returns", "overlaps"),
)
REPORT = "report.html"
OUTPUTS = (REPORT, "groups.csv", *(f"{name}.csv" for name in TABLES))


def write_tables(study: Study | SampleStudy, folder: Path) -> None:
    """Write groups.csv, and each other table that has rows."""
    # JSON lists, because a label may hold any separator.
    groups = [
        row | {side: json.dumps(plain(getattr(group, side)), ensure_ascii=False) for side in "ST"}
        for row, group in zip(study.verdicts, study.groups, strict=True)
    ]
    write_table(groups, folder / "groups.csv", columns=(*study.verdicts.columns, "S", "T"))
    if isinstance(study, SampleStudy):
        write_table(study.properties, folder / "summary.csv")
        return
    for name in TABLES:
        if table := getattr(study, name):
            write_table(table, folder / f"{name}.csv")
        else:
            (folder / f"{name}.csv").unlink(missing_ok=True)
    if study.control:
        write_tables(study.control, folder / CONTROL)
