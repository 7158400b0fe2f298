"""Numbers, names and lists as the pages write them, in sentences and tables alike."""

import math
from collections.abc import Callable, Iterable

from netsieve.results import Row, printable

UNDEFINED = "–"
NAME_LENGTH = 60


def shortened(text: object, length: int = NAME_LENGTH) -> str:
    """Printable text of at most `length` characters. Names often differ only at their ends.

    >>> shortened("spiky:mode=hubball:p=0.3", 15)
    'spiky:m…l:p=0.3'
    """
    full, half = printable(text), (length - 1) // 2
    return full if len(full) <= length else f"{full[:half]}…{full[-half:]}"


def sentence_case(text: str) -> str:
    """The text with a capital in front, unless it starts with a symbol such as τ."""
    return text[0].upper() + text[1:] if text[:1].isascii() and text else text


def number(value: float | None) -> str:
    """A number with as many decimals as its size calls for.

    >>> [number(x) for x in (1234.5, 12.345, 1.2345, -0.12345, 0.000123, -1e-15, 2e12, None)]
    ['1,234', '12.3', '1.23', '−0.123', '0.00012', '0', '2e+12', '–']
    """
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if abs(value) < 1e-12:
        return "0"
    decimals = sum(abs(value) < limit for limit in (1, 10, 100))
    if abs(value) < 0.001:
        decimals = 1 - math.floor(math.log10(abs(value)))
    form = f",.{decimals}f" if 1e-6 <= abs(value) < 1e10 else ".3g"
    return format(value, form).replace("-", "−")


def whole(value: float | None) -> str:
    """A count, or a mean of counts without its decimals."""
    return UNDEFINED if value is None else f"{value:,.0f}"


def shift(value: float | None) -> str:
    """A change in a quantity that runs from 0 to 1.

    >>> shift(0.25), shift(-0.0061), shift(-0.0001)
    ('+0.250', '−0.006', '0.000')
    """
    if value is None:
        return UNDEFINED
    return f"{value:+.3f}".replace("-", "−") if round(value, 3) else "0.000"


def percent(share: float | None) -> str:
    """A share that reads 0% or 100% only if it is.

    >>> [percent(x) for x in (0, 0.0001, 0.0254, 0.254, 0.999, 1)]
    ['0%', '<0.1%', '2.5%', '25%', '>99%', '100%']
    """
    if share is None:
        return UNDEFINED
    if 0 < share < 0.0995:
        return "<0.1%" if share < 0.001 else f"{share:.1%}"
    return ">99%" if 0.99 < share < 1 else f"{share:,.0%}"


def size(fraction: float) -> str:
    """A sample's fraction, as it was asked for."""
    return f"{100 * fraction:g}%"


def p_value(value: float | None) -> str:
    """A p-value, down to where its digits stop mattering."""
    if value is None:
        return UNDEFINED
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def bounds(row: Row, key: str, write: Callable[[float], str] = number) -> str:
    """The interval of a row's column in brackets, or nothing where it has none.

    >>> bounds({"made_low": 0.1, "made_high": 0.25}, "made", percent)
    '(10% to 25%)'
    """
    low, high = row.get(f"{key}_low"), row.get(f"{key}_high")
    return "" if low is None or high is None else f"({write(low)} to {write(high)})"


def counted(count: int, noun: str) -> str:
    """A count with its noun: "no group", "1 group", "2 groups"."""
    return f"{count:,} {noun}s" if count > 1 else f"{count or 'no'} {noun}"


def listed(items: Iterable[str], *, most: int = 6, word: str = "and") -> str:
    """A list in prose, of which only the first few are spelled out.

    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    names = list(items)
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    return f" {word} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def sentences(*texts: str | None) -> str:
    """The texts that exist, as one paragraph."""
    return " ".join(filter(None, texts))
