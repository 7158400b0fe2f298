"""Tell whether a user's function is still the one that a study's folder was computed with."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType, FunctionType
from typing import Any

CONSTANTS = (str, bytes, int, float, type(None))


def digest(function: Callable[..., Any]) -> str:
    """A SHA-256 of a function's code, the constants that it reads, and the helpers beside it.

    Its results cannot serve instead: many finders draw from a generator of their own.
    """
    return hashlib.sha256("\n".join(_described(function, set())).encode()).hexdigest()


def _described(value: Any, seen: set[int]) -> Iterator[str]:
    if isinstance(value, CONSTANTS):
        yield ascii(value)
    elif id(value) not in seen:
        seen.add(id(value))
        for part in _parts(value):
            yield from _described(part, seen)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return list(value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, set | frozenset):
        return sorted(ascii(item) for item in value if isinstance(item, (*CONSTANTS, tuple)))
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords, *value.keywords.values()]
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_names, *value.co_consts]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, FunctionType):
        used = inspect.getclosurevars(value)
        read = [item for _, item in sorted((dict(used.globals) | dict(used.nonlocals)).items())]
        own = [
            item for item in read if getattr(item, "__module__", None) in (None, value.__module__)
        ]
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return [value.__code__, *defaults, *own]
    if callable(value) and not isinstance(value, type):
        state = getattr(value, "__dict__", {}).values()
        return [getattr(value, "__qualname__", ""), type(value).__call__, *state]
    return []
