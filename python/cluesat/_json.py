"""Arguments on their way to the native half, which checks them."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    raise TypeError(f"cluesat has no use for a value of type {type(value).__name__}")


dumps = json.JSONEncoder(default=_plain, allow_nan=False).encode


def settled(value: object) -> Any:
    """A copy in lists and dicts. An iterator would be empty when it is read again."""
    return json.loads(dumps(value))


def picked(options: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """The options with these names. One that is None was not given."""
    return {key: options[key] for key in keys if options.get(key) is not None}


def names(given: str | Iterable[str] | None) -> list[str]:
    """A list of names, which may come as on the command line, with commas between."""
    if isinstance(given, str):
        return [name.strip() for name in given.split(",")]
    return [] if given is None else list(given)
