"""A study for a terminal: a few plain sentences, then the tables of one size of sample."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from netsieve.results import Row, Table, format_cell, printable, text_table
from netsieve.sampling import DEFAULT_FRACTION, SAMPLERS
from netsieve.studies.curve import GOALS, LEVELS
from netsieve.studies.facts import ORIGINAL, Settings

UNDEFINED = "–"
LINE = 100
MOST_NAMED = 4


def paragraphs(*texts: str | None) -> str:
    """The texts that exist, each on lines of its own."""
    return "\n".join(textwrap.fill(printable(text), LINE) for text in texts if text)


def groups_sentence(verdicts: Table, settings: Settings) -> str:
    """How many groups there are, how many of them are real, and how many are firm."""
    if not verdicts:
        return "It has no groups that chance could not give."
    count = f"{len(verdicts):,} group{'s' * (len(verdicts) > 1)}"
    source = (
        "Given" if settings.given else f"Found by {settings.finder}" if settings.finder else "Found"
    )
    tally = ", ".join(
        f"{number:,} {'that chance could give' if verdict == 'chance' else verdict}"
        for verdict, number in Counter(verdicts["verdict"]).most_common()
    )
    text = f"{source}: {count} ({tally})."
    if verdicts[0]["boundary"]:
        text += f" Other searches agree on the boundary of {verdicts['boundary'].count('firm'):,}."
    return text


def sampler_sentences(summary: Table, enough: Table) -> Iterator[str]:
    """Which sampler shows the most, which needs the fewest nodes, and which makes groups."""
    rows = _at_main_fraction(summary[1:])
    showing = [row for row in rows if row["detectable"] is not None]
    if showing:
        best, size = max(showing, key=lambda row: row["detectable"]), _percent(rows[0]["fraction"])
        yield (
            f"A sample of {size} by {_in_words(best['sampler'])} can show "
            f"{best['detectable']:.0%} of the real groups{', the most of any' * (len(rows) > 1)}."
            if best["detectable"]
            else f"No sample of {size} could show any of the real groups."
        )
    reached = [row for row in enough.where(goal="groups", level=LEVELS[-1]) if row["fraction"]]
    if reached:
        best = min(reached, key=lambda row: row["nodes"])
        yield (
            f"Showing {LEVELS[-1]:.0%} of them takes {'at most ' * _is_bound(best)}"
            f"{best['nodes']:,} nodes by {_in_words(best['sampler'])}."
        )
    making = [row for row in rows if row["made"] is not None]
    if making:
        worst = max(making, key=lambda row: row["made"])
        yield (
            f"Sampling made {worst['made']:.1%} of the groups in samples by "
            f"{_in_words(worst['sampler'])}{', the most of any' * (len(making) > 1)}."
            if worst["made"]
            else "Sampling made none of the groups in these samples."
        )


def properties_sentence(distortions: Table, titles: Mapping[str, str]) -> str | None:
    """The properties that no sampler gets nearly right."""
    rows = [row for row in _at_main_fraction(distortions) if row["close"] is not None]
    if not rows:
        return None
    judged, close = ({row["property"] for row in rows if row["close"] >= least} for least in (0, 1))
    missed = [title for name, title in titles.items() if name in judged - close]
    start = f"At {_percent(rows[0]['fraction'])}, "
    if not missed:
        return start + "some sampler comes within 10% of each property."
    others = [f"and {len(missed) - MOST_NAMED} more"] * (len(missed) > MOST_NAMED)
    return start + f"no sampler comes within 10% of: {', '.join(missed[:MOST_NAMED] + others)}."


def study_tables(
    summary: Table, enough: Table, distortions: Table, titles: Mapping[str, str]
) -> Iterator[str]:
    """The groups, the sizes and the properties, each under its caption."""
    rows = _at_main_fraction(summary[1:])
    if not rows:
        return
    size = _percent(rows[0]["fraction"])
    others = "; the other sizes are in the summary table" * (len(rows) < len(summary) - 1)
    yield (
        f"Groups in samples of {size} (τ is 1 for a community and 0 for a module{others})\n"
        + text_table([_groups(row) for row in (summary[0], *rows)])
    )
    if sizes := _sizes(enough):
        yield "The least sample that can show so much of the real groups\n" + text_table(sizes)
    if distortions:
        caption = f"Mean properties in samples of {size} (* marks an error within 10%)"
        yield repr(Table(caption, _properties(_at_main_fraction(distortions), titles)))


def sample_tables(properties: Table, advice: Sequence[str]) -> Iterator[str]:
    """The figures of one collected sample, and what to record next time."""
    estimated = [
        {"": row["title"], "sample": _value(row["sample"]), "estimate": _value(row["estimate"])}
        | {"95% interval": f"{_value(row['low'])} to {_value(row['high'])}"}
        for row in properties
        if row["estimate"] is not None
    ]
    uncorrected = [
        {"": row["title"], "sample": _value(row["sample"]), "which is": row["bias"] or UNDEFINED}
        for row in properties
        if row["estimate"] is None
    ]
    if estimated:
        yield repr(Table("What the original probably has", estimated))
    if uncorrected:
        yield repr(Table("What cannot be corrected (the properties table says why)", uncorrected))
    if advice:
        yield paragraphs("Next time:", *(f"- {sentence}" for sentence in advice))


def _at_main_fraction(rows: Sequence[Row]) -> list[Row]:
    """The rows of the size that is nearest to the usual one."""
    fractions = sorted({row["fraction"] for row in rows})
    main = min(fractions, key=lambda fraction: abs(fraction - DEFAULT_FRACTION), default=None)
    return [row for row in rows if row["fraction"] == main]


def _groups(row: Row) -> Row:
    low, high = row["tau_shift_low"], row["tau_shift_high"]
    shares = {"can show": "detectable", "found again": "recovered", "made by sampling": "made"}
    return {
        "sampler": row["sampler"],
        "links": _number(row["links_kept"], ".1%"),
        "groups": _number(row["groups"], ",.1f"),
        "mean τ": _number(row["tau"], ".3f"),
        "shift [95% interval]": _number(row["tau_shift"], "+.3f")
        + ("" if low is None else f" [{low:+.3f}, {high:+.3f}]"),
    } | {title: _number(row[name], ".1%") for title, name in shares.items()}


def _sizes(enough: Table) -> list[Row]:
    lines: dict[str, Row] = {}
    for row in enough:
        if row["goal"] in GOALS and row["level"] in LEVELS:
            if row["fraction"] is None:
                cell = (
                    "never" if row["largest_tried"] == 1 else f"> {_percent(row['largest_tried'])}"
                )
            else:
                cell = "≤ " * _is_bound(row) + f"{row['fraction']:.0%}"
            line = lines.setdefault(row["sampler"], {"sampler": row["sampler"]})
            line[f"{row['level']:.0%} of {row['goal']}"] = cell
    return list(lines.values())


def _properties(rows: Sequence[Row], titles: Mapping[str, str]) -> list[Row]:
    lines: dict[str, Row] = {}
    for row in rows:
        # The first column has no name, since any name might be a sampler's.
        start = {"": titles[row["property"]], ORIGINAL: _value(row["original"])}
        line = lines.setdefault(row["property"], start)
        line[row["sampler"]] = _value(row["mean"]) + "*" * bool(row["close"])
    return list(lines.values())


def _is_bound(row: Row) -> bool:
    return row["fraction"] == row["smallest_tried"]


def _in_words(sampler: str) -> str:
    return f"{sampler} ({SAMPLERS[sampler].description})" if sampler in SAMPLERS else sampler


def _percent(fraction: float) -> str:
    return f"{fraction * 100:g}%"


def _value(value: float | None) -> str:
    return f"{value:.3f}" if value is not None and abs(value) < 1 else format_cell(value)


def _number(value: float | None, form: str) -> str:
    return UNDEFINED if value is None else format(value, form)
