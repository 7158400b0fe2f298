"""Node attributes as the columns of numbers whose means are estimated."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.estimates.design import Design
from netsieve.estimates.result import QUANTITIES
from netsieve.network.labelled import attribute_array

Attributes: TypeAlias = str | Iterable[str] | Mapping[str, Any]

# Whole numbers with so few values may be codes, so they get shares beside their mean.
MOST_CODES = 10
MOST_CLASSES = 100


def columns_of(design: Design, attributes: Attributes | None) -> dict[str, Floats]:
    """A column for each mean or share: one value a drawn node, NaN where it is missing.

    With no choice, they are the network's own attributes that are numbers or have few classes.
    """
    own = design.network.attributes
    names = (
        [attributes] if isinstance(attributes, str) else own if attributes is None else attributes
    )
    if not isinstance(names, Iterable):
        raise InputError(f"attributes must be names, or values by name, not {attributes!r:.80}")
    columns: dict[str, Floats] = {}
    for name in names:
        if hasattr(names, "keys"):
            values = names[name]  # type: ignore[index]
        elif name in own:
            values = own[name]
        else:
            offered = f"it has {', '.join(own)}" if own else "it has none"
            raise InputError(f"the sample has no attribute {name!r}; {offered}")
        try:
            most = MOST_CODES if attributes is None else MOST_CLASSES
            title = f"{name} (attribute)" if name in QUANTITIES else str(name)
            columns |= _columns(title, _of_drawn_nodes(design, name, values), most)
        except InputError:
            if attributes is not None:
                raise
    return columns


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or one of the missing values of pandas."""
    is_nan = isinstance(value, float | np.floating) and bool(np.isnan(value))
    return value is None or is_nan or _is_pandas_gap(value)


def _is_pandas_gap(value: Any) -> bool:
    return type(value).__name__ in ("NAType", "NaTType")


def _of_drawn_nodes(design: Design, name: str, values: Any) -> NDArray[Any]:
    labels = design.network.labels
    if not hasattr(values, "items"):
        if isinstance(values, str) or not hasattr(values, "__len__") or len(values) != len(labels):
            raise InputError(
                f"give the attribute {name!r} as a mapping from label to value, "
                f"or one value for each of the {len(labels):,} nodes"
            )
        if (
            isinstance(values, np.ndarray)
            and values.dtype.kind in "biuf"
            and design.labels is labels
        ):
            return values
        values = dict(zip(labels.tolist(), values, strict=True))
    by_label = values if isinstance(values, Mapping) else dict(values.items())
    found = [by_label.get(label) for label in design.labels.tolist()]
    if all(value is None for value in found):
        by_text = {str(label): value for label, value in by_label.items()}
        found = [by_text.get(str(label)) for label in design.labels.tolist()]
    found = [None if _is_pandas_gap(value) else value for value in found]
    if all(value is None for value in found):
        raise InputError(f"the attribute {name!r} has a value for none of the sampled nodes")
    # A yes or no counts as 1 or 0.
    return attribute_array(int(x) if isinstance(x, bool | np.bool_) else x for x in found)


def _columns(name: str, values: NDArray[Any], most_classes: int) -> dict[str, Floats]:
    if values.dtype.kind in "biuf":
        numbers = values.astype(np.float64)
        if np.isinf(numbers).any():
            raise InputError(f"the attribute {name!r} has an infinite value")
        codes = np.unique(numbers[~np.isnan(numbers)])
        if len(codes) > MOST_CODES or (codes % 1).any() or set(codes) <= {0, 1}:
            return {name: numbers}
        missing = np.where(np.isnan(numbers), np.nan, 0)
        return {name: numbers} | {
            f"{name}={code:.0f}": (numbers == code) + missing for code in codes
        }
    known = np.array([value is not None and value != "" for value in values.tolist()])
    texts = np.array([str(value) for value in values.tolist()], object)
    classes = sorted(set(texts[known]))
    if len(classes) > most_classes:
        raise InputError(
            f"the attribute {name!r} has {len(classes):,} classes; the limit is {most_classes}"
        )
    return {f"{name}={text}": np.where(known, texts == text, np.nan) for text in classes}
