"""Options dataclasses: the one source of keywords, flags, help text and saved provenance."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from wordhood.errors import OptionError


def option(
    default: Any,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    flag: Any = None,
) -> Any:
    """Declare a field of an `Options` class. The limits are inclusive.

    `flag` is the type on the command line, if Python takes more, such as a list in place of a file.
    """
    return field(default=default, metadata={"help": help, "low": low, "high": high, "flag": flag})


def checked(
    name: str, value: Any, kind: Any, low: float | None = None, high: float | None = None
) -> Any:
    """Return `value` as a plain `kind`, or say what the option takes."""
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise OptionError(f"{name} must be one of {', '.join(get_args(kind))}; got {value!r}.")
        return value
    if kind == tuple[str, ...]:
        return (value,) if isinstance(value, str) else tuple(value)
    if type(None) in get_args(kind):
        return None if value is None else checked(name, value, get_args(kind)[0], low, high)
    if kind is bool and not isinstance(value, bool):
        raise OptionError(f"{name} must be True or False, got {value!r}.")
    if kind not in (int, float):
        return value
    family, noun = (Integral, "a whole number") if kind is int else (Real, "a number")
    if isinstance(value, bool) or not isinstance(value, family) or not math.isfinite(value):
        raise OptionError(f"{name} must be {noun}, got {value!r}.")
    number = kind(value)
    if low is not None and number < low:
        raise OptionError(f"{name} must be at least {low:,}, got {number}.")
    if high is not None and number > high:
        raise OptionError(f"{name} must be at most {high:,}, got {number}.")
    return number


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checks every field against its type and limits on construction."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            limits = spec.metadata["low"], spec.metadata["high"]
            value = checked(spec.name, getattr(self, spec.name), spec.type, *limits)
            object.__setattr__(self, spec.name, value)

    @classmethod
    def names(cls) -> list[str]:
        return [spec.name for spec in fields(cls)]

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Like the constructor, but explains an unknown keyword."""
        for name in settings.keys() - cls.names():
            raise OptionError(f"There is no option {name} here, only {', '.join(cls.names())}.")
        return cls(**settings)

    def record(self) -> dict[str, Any]:
        """The settings as JSON values. Files and other large things are only named."""
        return {name: _recorded(getattr(self, name)) for name in self.names()}


def _recorded(value: Any) -> Any:
    if isinstance(value, os.PathLike | str):
        # Without its folders, which would tell whoever gets a model about the user's computer.
        return Path(value).name
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, tuple) and len(value) <= 20:
        return [str(item) for item in value]
    return getattr(value, "__name__", f"<{type(value).__name__}>")


def default(base: type[Options], name: str, value: Any, **limits: float) -> Any:
    """Declare an inherited option again, with another default or other limits."""
    inherited = next(spec for spec in fields(base) if spec.name == name)
    return field(default=value, metadata={**inherited.metadata, **limits})
