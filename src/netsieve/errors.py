"""The error that a user's mistake raises, and the checks that every area shares."""

from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """A file, network or option that netsieve cannot use. The message names the cause.

    Examples
    --------
    >>> import netsieve as ns
    >>> try:
    ...     ns.simulate_growth(0.5, 1, -5)
    ... except ns.InputError as error:
    ...     print(error)
    n_interactions must be a whole number of at least 0, not -5
    """


def require_count(name: str, value: object, *, least: int = 1, most: int | None = None) -> int:
    """Return `value` as an int from `least` to `most`, or refuse it by name."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise InputError(f"{name} is limited to {most:,}, and {int(value):,} is more")
    return int(value)


def require_level(level: object) -> None:
    """Refuse a confidence or significance level that is no probability."""
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}")


def require_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return the choice that `value` names in any letter case, or refuse it by name."""
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value.strip().lower()
