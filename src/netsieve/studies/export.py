"""A study's tables as CSV files."""

import json
from pathlib import Path

from netsieve.io import write_table
from netsieve.results import plain
from netsieve.studies.folder import CONTROL
from netsieve.studies.result import Study

TABLES = ("summary", "measurements", "distortions", "fits", "residuals", "returns", "overlaps")


def write_tables(study: Study, folder: Path, source: Path | None = None) -> None:
    """Write groups.csv and each table that has rows, but never over the `source` file."""
    import polars as pl

    for name in TABLES:
        if rows := getattr(study, name).rows():
            write_table(rows, folder / f"{name}.csv", inputs=[source])
        elif source is None or source.resolve() != (folder / f"{name}.csv").resolve():
            (folder / f"{name}.csv").unlink(missing_ok=True)
    # JSON lists, because a label may hold any separator.
    groups = [
        row | {side: json.dumps(plain(getattr(group, side)), ensure_ascii=False) for side in "ST"}
        for row, group in zip(study.verdicts, study.groups, strict=True)
    ]
    header_only = pl.DataFrame(schema=["group", "kind", "s", "t", "tau", "W", "verdict", "S", "T"])
    write_table(groups or header_only, folder / "groups.csv", inputs=[source])
    if study.control:
        write_tables(study.control, folder / CONTROL, source)
