"""A study for a terminal: a few plain sentences, then the tables of one size of sample."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from netsieve.results import Row, Table, printable, text_table
from netsieve.sampling import SAMPLERS
from netsieve.studies.curve import GOALS, LEVELS
from netsieve.studies.facts import ORIGINAL, Settings

UNDEFINED = "–"
LINE = 100
MOST_NAMED = 3

KEY_TO_GROUPS = (
    "Can show: the share of the real groups of which a sample holds enough to pass the test. Found "
    "again: those that the search then finds. Made: the share of a sample's groups that the whole "
    "network does not support. τ is 1 for a community and 0 for a module."
)


def paragraphs(*texts: str | None) -> str:
    """The texts that exist, each on lines of its own."""
    return "\n".join(textwrap.fill(printable(text), LINE) for text in texts if text)


def groups_sentence(verdicts: Table, settings: Settings) -> str:
    """How many groups there are, how many of them are real, and how many are firm."""
    if not verdicts:
        return "It shows no group that chance could not give."
    count = f"{len(verdicts):,} group{'s' * (len(verdicts) > 1)}"
    by = f" by {settings.finder}" if settings.finder else ""
    source = "You gave" if settings.given else f"The search{by} found"
    tally = Counter(verdicts["verdict"])
    if verdicts[0]["evidence"] is None:
        return f"{source} {count}: {', '.join(f'{n:,} {word}' for word, n in tally.items())}."
    chance = "as many random links" if not settings.keeps_degrees else "the degrees"
    text = f"{source} {count}. Real (beyond what {chance} explain, p ≤ 0.01): {tally['real']:,}."
    if verdicts[0]["boundary"]:
        text += (
            f" Firm (other searches agree on the members): {verdicts['boundary'].count('firm'):,}."
        )
    return text


def sampler_sentences(rows: Sequence[Row], enough: Table, n_nodes: int) -> Iterator[str]:
    """What the samplers in `rows` of the summary show and make, and the least size that will do."""
    showing = [row for row in rows if row["detectable"] is not None]
    if showing:
        least, most = (pick(showing, key=lambda row: row["detectable"]) for pick in (min, max))
        start = f"A sample of {_percent(most['fraction'])} holds enough to show"
        if not most["detectable"]:
            yield f"{start} none of the real groups."
        elif least["detectable"] == most["detectable"]:
            yield f"{start} {most['detectable']:.1%} of the real groups."
        else:
            yield (
                f"{start} from {least['detectable']:.1%} of the real groups ({least['sampler']}) "
                f"to {most['detectable']:.1%} ({most['sampler']})."
            )
    reached = [row for row in enough.where(goal="groups", level=LEVELS[-1]) if row["fraction"]]
    if reached:
        best = min(reached, key=lambda row: row["nodes"])
        yield (
            f"To show {LEVELS[-1]:.0%} of them, {best['nodes']:,} nodes by {best['sampler']} are "
            f"enough, which is {best['nodes'] / n_nodes:.0%} of the network."
        )
    making = [row for row in rows if _usually_has_groups(row) and row["made"]]
    if making:
        worst = max(making, key=lambda row: row["made"])
        yield f"Sampling made {worst['made']:.1%} of the groups in samples by {worst['sampler']}."


def properties_sentence(rows: Sequence[Row], titles: Mapping[str, str]) -> str | None:
    """The properties that no sampler gets nearly right, in `rows` of the distortions."""
    rows = [row for row in rows if row["close"] is not None]
    if not rows:
        return None
    judged, close = ({row["property"] for row in rows if row["close"] >= least} for least in (0, 1))
    missed = [title for name, title in titles.items() if name in judged - close]
    start = f"At {_percent(rows[0]['fraction'])}, "
    if not missed:
        return start + "some sampler comes within 10% of each property."
    others = [f"and {len(missed) - MOST_NAMED} more"] * (len(missed) > MOST_NAMED)
    return start + f"no sampler comes within 10% of: {', '.join(missed[:MOST_NAMED] + others)}."


def control_sentence(summary: Table) -> str:
    """What the summary of a study's control says."""
    original, *rows = summary
    with_groups = round(sum(row["samples"] * (1 - row["no_group"]) for row in rows))
    return (
        f"Groups in a random graph with the same degrees: {original['groups']:,}. Samples of it "
        f"with a group: {with_groups:,} of {sum(row['samples'] for row in rows):,}."
    )


def study_tables(
    rows: Sequence[Row], enough: Table, distortions: Sequence[Row], titles: Mapping[str, str]
) -> Iterator[str]:
    """The sizes, then the summary's `rows` and the `distortions` at one of them."""
    size = _percent(rows[-1]["fraction"])
    caption = "The samplers, and the least sample that can show so much of the real groups"
    if sizes := _sizes(enough):
        yield f"{caption}\n{text_table(sizes)}"
    table = text_table([_groups(row) for row in rows])
    yield f"Groups in samples of {size}\n{table}\n{paragraphs(KEY_TO_GROUPS)}"
    if properties := _properties(distortions, titles):
        caption = (
            f"Mean properties in samples of {size} (* is an error within 10%; a KS distance runs "
            "from 0, the same, to 1)"
        )
        yield repr(Table(caption, properties))


def sample_tables(properties: Table, advice: Sequence[str]) -> Iterator[str]:
    """The figures of one collected sample, and what to record next time."""
    estimated = [
        {"": row["title"], "sample": _value(row["sample"]), "estimate": _value(row["estimate"])}
        | {"95% interval": f"{_value(row['low'])} to {_value(row['high'])}"}
        for row in properties
        if row["estimate"] is not None
    ]
    uncorrected = [
        {"": row["title"], "sample": _value(row["sample"]), "which is": row["bias"]}
        for row in properties
        if row["estimate"] is None
    ]
    if estimated:
        yield repr(Table("What the original probably has", estimated))
    if uncorrected:
        yield repr(Table("What cannot be corrected (the properties table says why)", uncorrected))
    if advice:
        yield paragraphs("Next time:", *(f"- {sentence}" for sentence in advice))


def _usually_has_groups(row: Row) -> bool:
    """A mean over the few samples that happen to have a group says little of their sampler."""
    return row["no_group"] <= 0.5


def _groups(row: Row) -> Row:
    usual = row if _usually_has_groups(row) else dict.fromkeys(row)
    low, high = usual["tau_shift_low"], usual["tau_shift_high"]
    return {
        "sampler": row["sampler"],
        "links": _number(row["links_kept"], ".1%"),
        "with a group": _number(1 - row["no_group"], ".0%"),
        "groups": _number(row["groups"], ",.1f"),
        "can show": _number(row["detectable"], ".1%"),
        "found again": _number(row["recovered"], ".1%"),
        "made": _number(usual["made"], ".1%"),
        "mean τ": _number(usual["tau"], ".3f"),
        "shift [95% interval]": _number(usual["tau_shift"], "+z.3f")
        + ("" if low is None else f" [{low:+z.3f}, {high:+z.3f}]"),
    }


def _sizes(enough: Table) -> list[Row]:
    lines: dict[str, Row] = {}
    for row in enough:
        if row["goal"] in GOALS and row["level"] in LEVELS:
            if row["fraction"] is None:
                cell = f"not at {_percent(row['largest_tried'])}"
            else:
                cell = "≤ " * (row["fraction"] == row["smallest_tried"]) + f"{row['fraction']:.0%}"
            line = lines.setdefault(row["sampler"], {"sampler": _in_words(row["sampler"])})
            line[f"{row['level']:.0%} of {row['goal']}"] = cell
    return list(lines.values())


def _properties(rows: Sequence[Row], titles: Mapping[str, str]) -> list[Row]:
    lines: dict[str, Row] = {}
    for row in rows:
        if row["original"] is not None:
            # The first column has no name, since any name might be a sampler's.
            start = {"": titles[row["property"]], ORIGINAL: _value(row["original"])}
            line = lines.setdefault(row["property"], start)
            line[row["sampler"]] = _value(row["mean"]) + "*" * bool(row["close"])
    return list(lines.values())


def _in_words(sampler: str) -> str:
    known = SAMPLERS.get(sampler.partition(":")[0])
    return f"{sampler} ({known.description})" if known else sampler


def _percent(fraction: float) -> str:
    return f"{fraction * 100:g}%"


def _value(value: float | None) -> str:
    size = abs(value or 0)
    return _number(value, "z.3f" if size < 10 else "z.1f" if size < 1000 else ",.0f")


def _number(value: float | None, form: str) -> str:
    return UNDEFINED if value is None else format(value, form)
