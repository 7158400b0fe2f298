"""What the names of columns say."""

import re
from collections.abc import Sequence
from functools import lru_cache

MISSING = ("", "na", "n/a", "nan", "null", "none", "-", "\\n")
_NUMBER = re.compile(r"[-+−]?(?:\d[\d.,]*+|\.\d++)(?:[eE][-+]?[0-9]++)?")
_DATE = re.compile(
    r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T].*)?|[0-9]{1,2}:[0-5][0-9](?::[0-9.]+)?"
)

_THING = (
    "(?:node|vertex|id|name|label|user|person|author|actor|character|gene|protein|interactor"
    "|page|paper|city|country|airport|station|item|entity|account|member|player|team|word"
    "|address|participant)"
)
# Pairs of names that mean the two ends of a link, the surest first.
_ENDS = [
    (re.compile(f"{_THING}*(?:{source}){_THING}*"), re.compile(f"{_THING}*(?:{target}){_THING}*"))
    for source, target in [
        ("sources?", "targets?"),
        ("from|src|source|origin|start", "to|dst|dest|tgt|trg|destination|target|end"),
        ("sender|caller|citing|follower", "receiver|recipient|callee|cited|followee|followed"),
        ("ego|parent|quelle|von|origen|origem", "alter|child|ziel|nach|destino|cible"),
    ]
]
_NUMBERED_ENDS = re.compile(rf"({_THING}*|v|n|col|column)(?:1 (?:\1)2|a \1b|0 (?:\1)1)")
_LETTER_ENDS = {"u v", "i j"}
_OTHER_ROLES = {
    "weight": re.compile(
        "(?:edge|link)?(?:weights?|w|value|count|strength|sign|freq|frequency|degree)"
        "|gewicht|poids|peso"
    ),
    "time": re.compile("t|ts|(?:unix|date)?(?:time|timestamp|date)|year"),
    "type": re.compile("type"),
    "marks": re.compile("netsieve"),
}
_ABOUT_THE_ROW = re.compile("unnamed0|index|level0|layer(?:id)?|(?:row|edge|link)(?:id|names?|no)?")
_RATER = re.compile("(?:user|customer|reviewer|viewer|buyer)(?:id|no)?")
_RATED = re.compile("(?:item|movie|film|product|book|song|artist|track|business|event)(?:id|no)?")
_ANY_THING = re.compile(f"{_THING}+s?")


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_date(cell: str) -> bool:
    """Whether a cell looks like a date or a time of day."""
    return _DATE.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return is_number(cell) or is_date(cell)


def series_of(cell: str) -> str:
    """What the names of a series, such as gene7 and gene12, have in common."""
    return re.sub(r"\d+", "0", cell)


@lru_cache(maxsize=1024)
def squeeze(name: str) -> str:
    """A column's name without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", name[:60]).casefold()


def names_both_ends(cells: Sequence[str]) -> bool:
    """Whether a row surely is a header, such as Source, Target."""
    return _named_ends(cells) is not None


def _named_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    names = {i: squeeze(cell) for i, cell in enumerate(cells[:100]) if not cell.isdigit()}
    for source, target in _ENDS if len(names) > 1 else ():
        sources = [i for i, name in names.items() if source.fullmatch(name)]
        if sources and (targets := [i for i, name in names.items() if target.fullmatch(name)]):
            return min(sources, key=lambda i: len(names[i])), min(
                targets, key=lambda i: len(names[i])
            )
    return None


def _numbered_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    names = list(map(squeeze, cells))
    for i in range(len(names) - 1):
        pair = f"{names[i]} {names[i + 1]}"
        if pair in _LETTER_ENDS or ((match := _NUMBERED_ENDS.fullmatch(pair)) and match[1]):
            return i, i + 1
    return None


def names_two_kinds(names: Sequence[str]) -> bool:
    """Whether two names, such as user and item, are those of things that are numbered apart."""
    return all(any(kind.fullmatch(squeeze(name)) for name in names) for kind in (_RATER, _RATED))


def names_nodes(name: str) -> bool:
    """Whether a column of a table of nodes may hold their labels."""
    return _ANY_THING.fullmatch(squeeze(name)) is not None


def names_no_node(name: str) -> bool:
    """Whether a column counts or files the rows, as a data frame's index does."""
    return not name or _ABOUT_THE_ROW.fullmatch(squeeze(name)) is not None


def named_roles(names: Sequence[str]) -> dict[str, int]:
    """The columns whose names say what they hold: source, target, weight, time or type."""
    ends = _named_ends(names) or _numbered_ends(names)
    roles = {"source": ends[0], "target": ends[1]} if ends else {}
    for role, pattern in _OTHER_ROLES.items():
        matches = [i for i, name in enumerate(names) if pattern.fullmatch(squeeze(name))]
        if matches:
            roles[role] = min(matches, key=lambda i: squeeze(names[i]) != role)
    # pandas calls the values of a stacked table 0.
    if len(names) == 3 and names[2] == "0":
        roles.setdefault("weight", 2)
    return roles
