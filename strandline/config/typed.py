"""Give a value its declared type, whether it was typed, read from a suite or passed in Python."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, get_args, get_origin

import msgspec

from strandline.common.errors import StrandlineError, unknown

_SWITCHES = {"yes": True, "no": False}


def choices_of(kind: Any) -> tuple[str, ...]:
    return get_args(kind) if get_origin(kind) is Literal else ()


def typed(value: Any, kind: Any, name: str) -> Any:
    """`value` as the type `kind`. `name` is what the user calls it."""
    if choices := choices_of(kind):
        if str(value).lower() not in choices:
            raise unknown(f"value of {name} called", str(value), choices)
        return str(value).lower()
    if kind is bool:
        value = _SWITCHES.get(str(value).lower(), value)
    try:
        return msgspec.convert(plain(value), kind, strict=False)
    except msgspec.ValidationError as error:
        limits = next((m for m in get_args(kind)[1:] if isinstance(m, msgspec.Meta)), None)
        is_range = limits and limits.ge is not None and limits.le is not None
        wanted = f"It runs from {limits.ge:,} to {limits.le:,}" if limits and is_range else error
        raise StrandlineError(f"{name} cannot be {value!r}. {wanted}.") from error


def plain(value: Any) -> Any:
    """In Python's own types, as NumPy's numbers and a document's sections are not."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, PathLike):
        return str(value)
    return next((kind(value) for kind in (bool, int, float, str) if isinstance(value, kind)), value)
